"""TensorOptions: the dtype, device, layout and ``requires_grad`` of a tensor yet to be made.

C++ has no keyword arguments, so factories take this one value. Each field may be unset, which is
not the same as holding its default: confusing the two was one of the bugs that #28523 fixed.

Upstream: ``c10/core/TensorOptions.h``, less pinned memory and memory formats.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import overload

from minitorch.core.backend import Backend, backend_of
from minitorch.core.device import CPU, Device, DeviceLike
from minitorch.core.layout import Layout
from minitorch.core.promotion import get_default_dtype
from minitorch.core.scalar_type import ScalarType
from minitorch.core.type_meta import DtypeLike, TypeMeta, as_type_meta


@dataclass(frozen=True)
class _Fields:
    dtype: TypeMeta | None = None
    device: Device | None = None
    layout: Layout | None = None
    requires_grad: bool | None = None


class TensorOptions:
    """Immutable. ``options.dtype(x)`` returns a changed copy, and ``options.dtype()`` reads."""

    __slots__ = ("_fields",)
    _fields: _Fields

    def __init__(self, value: OptionsLike | None = None) -> None:
        if value is None:
            self._fields = _Fields()
        elif isinstance(value, TensorOptions):
            self._fields = value._fields
        elif isinstance(value, TypeMeta | ScalarType):
            self._fields = _Fields(dtype=as_type_meta(value))
        elif isinstance(value, Layout):
            self._fields = _Fields(layout=value)
        else:
            self._fields = _Fields(device=Device(value))

    def _with(self, fields: _Fields) -> TensorOptions:
        options = TensorOptions()
        options._fields = fields
        return options

    @overload
    def dtype(self) -> TypeMeta: ...
    @overload
    def dtype(self, value: DtypeLike) -> TensorOptions: ...
    def dtype(self, value: DtypeLike | None = None) -> TypeMeta | TensorOptions:
        if value is None:
            return self._fields.dtype or get_default_dtype()
        return self._with(replace(self._fields, dtype=as_type_meta(value)))

    @overload
    def device(self) -> Device: ...
    @overload
    def device(self, value: DeviceLike, index: int | None = None) -> TensorOptions: ...
    def device(
        self, value: DeviceLike | None = None, index: int | None = None
    ) -> Device | TensorOptions:
        if value is None:
            return self._fields.device or CPU
        return self._with(replace(self._fields, device=Device(value, index)))

    @overload
    def layout(self) -> Layout: ...
    @overload
    def layout(self, value: Layout) -> TensorOptions: ...
    def layout(self, value: Layout | None = None) -> Layout | TensorOptions:
        if value is None:
            return self._fields.layout or Layout.Strided
        return self._with(replace(self._fields, layout=Layout(value)))

    @overload
    def requires_grad(self) -> bool: ...
    @overload
    def requires_grad(self, value: bool) -> TensorOptions: ...
    def requires_grad(self, value: bool | None = None) -> bool | TensorOptions:
        if value is None:
            return bool(self._fields.requires_grad)
        return self._with(replace(self._fields, requires_grad=bool(value)))

    def has_dtype(self) -> bool:
        return self._fields.dtype is not None

    def has_device(self) -> bool:
        return self._fields.device is not None

    def has_layout(self) -> bool:
        return self._fields.layout is not None

    def has_requires_grad(self) -> bool:
        return self._fields.requires_grad is not None

    def backend(self) -> Backend:
        """The Backend is no field: it follows from the device and the layout."""
        return backend_of(self.device().type, self.layout())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TensorOptions) and self._fields == other._fields

    def __hash__(self) -> int:
        return hash(self._fields)

    def __repr__(self) -> str:
        return (
            f"TensorOptions(dtype={self.dtype().name}, device={self.device()}, "
            f"layout={self.layout().name}, requires_grad={self.requires_grad()})"
        )


OptionsLike = TensorOptions | TypeMeta | ScalarType | Layout | Device | str
