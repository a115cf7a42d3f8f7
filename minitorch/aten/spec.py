"""Spec: all that is known of a tensor but its values and where they start.

An operator's checks, broadcasting and promotion depend on nothing but its operands' Specs. So
each operator has a pure *plan* that maps them to its result's Spec, and the plan is cached.

Upstream: the metadata fields of ``TensorImpl``. A plan is a structured kernel's ``meta`` function.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from minitorch.core.backend import Backend, backend_of
from minitorch.core.caching import cached
from minitorch.core.device import CPU, Device, DeviceLike
from minitorch.core.geometry import Geometry, Ints, contiguous, dense_like
from minitorch.core.layout import Layout
from minitorch.core.promotion import number_dtype
from minitorch.core.type_meta import TypeMeta

if TYPE_CHECKING:
    from minitorch.aten.type import Type


class Spec:
    """Immutable, interned by ``make_spec``, and hashed by identity."""

    __slots__ = ("byte_strides", "device", "dtype", "geometry", "sizes", "tensor_class", "type")

    def __init__(self, type: Type, dtype: TypeMeta, device: Device, geometry: Geometry) -> None:
        self.type = type
        self.dtype = dtype
        self.device = device
        self.geometry = geometry
        # These follow from the four above. Every call needs them, so they are kept at hand.
        self.tensor_class = type.tensor_class
        self.sizes = geometry.sizes
        self.byte_strides = tuple([stride * dtype.itemsize for stride in geometry.strides])

    def with_type(self, type: Type) -> Spec:
        return make_spec(type, self.dtype, self.device, self.geometry)

    @cached
    def with_geometry(self, geometry: Geometry, dtype: TypeMeta | None = None) -> Spec:
        return make_spec(self.type, dtype or self.dtype, self.device, geometry)

    @cached
    def with_sizes(self, sizes: Ints, dtype: TypeMeta | None = None) -> Spec:
        """The Spec of a new contiguous tensor."""
        return self.with_geometry(contiguous(sizes), dtype)

    @cached
    def like(self, dtype: TypeMeta | None = None) -> Spec:
        """The Spec of a copy, which keeps the order of the strides and closes any gaps."""
        own = self.geometry
        return self.with_geometry(own if own.is_dense else dense_like(own.sizes, own), dtype)

    def moved(self, device: DeviceLike, layout: Layout | None = None) -> Spec:
        """The Spec of the same tensor on another device, or in another layout."""
        type, device = _serving(self.type, device, layout)
        return make_spec(type, self.dtype, type.resolve_device(device), self.geometry)

    def __repr__(self) -> str:
        return f"{self.dtype.name}{list(self.sizes)} on {self.device}"


@cached
def make_spec(type: Type, dtype: TypeMeta, device: Device, geometry: Geometry) -> Spec:
    if geometry.span * dtype.itemsize >= 2**63:
        raise RuntimeError(f"Storage size calculation overflowed with sizes={list(geometry.sizes)}")
    return Spec(type, dtype, device, geometry)


@cached
def _serving(kind: Type, device: DeviceLike, layout: Layout | None) -> tuple[Type, Device]:
    """The Type that serves this device and layout, and makes Variables if ``kind`` does."""
    device = Device(device)
    return kind.to_backend(backend_of(device.type, layout or kind.layout())), device


@cached
def host_spec(kind: Type, dtype: TypeMeta | type | None, sizes: Ints) -> Spec:
    """The Spec of a new CPU tensor that is a Variable if tensors of Type ``kind`` are.

    For its dtype, the class of a Python number stands for that number's, and None for the default.
    """
    if not isinstance(dtype, TypeMeta):
        dtype = number_dtype(dtype or float)
    return make_spec(kind.to_backend(Backend.CPU), dtype, CPU, contiguous(sizes))


def check_same_kind(*specs: Spec) -> None:
    """Refuse an undefined tensor, and a mixture of Variables and plain Tensors."""
    if not all(spec.type.is_defined() for spec in specs):
        raise RuntimeError("Expected a proper Tensor, but got an undefined one")
    if len({spec.type.is_variable() for spec in specs}) > 1:
        raise RuntimeError(
            "Expected all operands to be Variables or all to be plain Tensors, but got both. "
            "Convert one with make_variable() or tensor_data()."
        )


@cached
def check_same_device(*specs: Spec) -> None:
    check_same_kind(*specs)
    for spec in specs:
        if spec.device != specs[0].device:
            raise RuntimeError(
                "Expected all tensors to be on the same device, but found at least two devices, "
                f"{specs[0].device} and {spec.device}! Move one with .to(device)."
            )
