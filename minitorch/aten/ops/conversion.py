"""Copies: to another dtype, device or arrangement in memory.

Upstream: ``native/TensorConversions.cpp``, and ``toType`` and ``toBackend`` of ``ATen/Tensor.h``.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from minitorch.aten.op import CLONE, TO_COPY
from minitorch.aten.ops.in_place import copier, warn_if_imaginary_is_lost
from minitorch.aten.python.arguments import takes_tensors
from minitorch.aten.spec import Spec
from minitorch.aten.tensor_impl import TensorImpl
from minitorch.core.backend import Backend, backend_to_device_type, backend_to_layout
from minitorch.core.deprecated_type_properties import DeprecatedTypeProperties
from minitorch.core.device import Device, DeviceLike
from minitorch.core.promotion import accumulation_dtype
from minitorch.core.scalar_type import ScalarType, check_scalar_type
from minitorch.core.tensor_options import TensorOptions
from minitorch.core.type_meta import DtypeLike, TypeMeta, as_type_meta

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor


_OPTIONS = {"device", "dtype", "non_blocking", "copy"}


def clone(input: Tensor) -> Tensor:
    """A copy with its own memory, and its dimensions in the same order there."""
    spec = input.spec.like()
    return spec.dispatch_type().copy(CLONE, input, spec)


def contiguous(self: Tensor) -> Tensor:
    """The tensor itself if it is row-major with no gaps, else such a copy."""
    return self if self.spec.geometry.is_contiguous else row_major_copy(self)


def row_major_copy(input: Tensor) -> Tensor:
    spec = input.spec.with_sizes(input.spec.sizes)
    return spec.dispatch_type().copy(CLONE, input, spec)


def to(self: Tensor, *targets: Any, **options: Any) -> Tensor:
    """Convert to a dtype, a device, both, or those of another tensor.

    If nothing would change it returns the tensor itself, unless ``copy=True``.
    """
    if len(targets) == 1 and not options:
        if targets[0] is self.spec.dtype or targets[0] is self.spec.device:
            return self
        if isinstance(targets[0], TypeMeta):
            return copy_to(self, self.spec.like(targets[0]))
    if not options.keys() <= _OPTIONS:
        raise TypeError(
            f"to() does not support {', '.join(options.keys() - _OPTIONS)}: leave it out"
        )
    return _to(self, **_name_targets(targets), **options) if targets else _to(self, **options)


def _name_targets(targets: tuple[Any, ...]) -> dict[str, Any]:
    named: dict[str, Any] = {}
    for target in targets:
        if isinstance(target, (TypeMeta, ScalarType, type)):
            named["dtype"] = target
        elif isinstance(target, TensorImpl):
            named.update(dtype=target.spec.dtype, device=target.spec.device)
        elif isinstance(target, TensorOptions):
            named["dtype"] = target.dtype() if target.has_dtype() else None
            named["device"] = target.device() if target.has_device() else None
        elif isinstance(target, bool):
            named["copy" if "non_blocking" in named else "non_blocking"] = target
        elif target is not None:
            named["device"] = target if isinstance(target, (Device, str)) else Device(target)
    return named


def _to(
    input: Tensor,
    device: DeviceLike | None = None,
    dtype: DtypeLike | None = None,
    non_blocking: bool = False,  # a permission to return early, which no copy here takes
    copy: bool = False,
) -> Tensor:
    old = input.spec
    spec = old.like(None if dtype is None else as_type_meta(dtype))
    if device is not None and device is not old.device:
        spec = spec.moved(device)
    if spec.dtype is old.dtype and spec.device == old.device and not copy:
        return input
    return copy_to(input, spec)


def copy_to(input: Tensor, spec: Spec) -> Tensor:
    if input.spec.dtype.is_complex:
        warn_if_imaginary_is_lost(spec.dtype)
    return copier(spec, input.spec).dispatch_type().copy(TO_COPY, input, spec)


def widened(input: Tensor) -> Tensor:
    """16-bit floats in 32 bits. A calculation that rounded after each step would lose too much."""
    dtype = input.spec.dtype
    return input if dtype.itemsize > 2 else input.to(accumulation_dtype(dtype))


def in_float32(function: Callable[..., Tensor], dtype: TypeMeta, *arguments: Any) -> Tensor:
    """Round a composition to 16 bits once, at the end, as a single kernel would."""
    wide = (x.float() if isinstance(x, TensorImpl) else x for x in arguments)  # type: ignore[attr-defined]
    return function(*wide).to(dtype)


def caster(dtype: TypeMeta) -> Callable[[Tensor], Tensor]:
    """A method such as ``float()``."""

    def cast(self: Tensor) -> Tensor:
        return self if self.spec.dtype is dtype else copy_to(self, self.spec.like(dtype))

    cast.__qualname__ = f"the conversion to {dtype.name}"  # for the error about a wrong argument
    cast.__doc__ = f"Convert to ``{dtype.name}``."
    return cast


def cpu(self: Tensor) -> Tensor:
    """Move to the CPU."""
    return _to(self, "cpu")


def cuda(self: Tensor, device: DeviceLike | None = None, non_blocking: bool = False) -> Tensor:
    """Move to a GPU: the current one, unless another is named."""
    if device is not None and not Device(device).is_cuda():
        raise RuntimeError(f"Invalid device {device!r}: it must be a CUDA device")
    return _to(self, "cuda" if device is None else device)


@takes_tensors
def type_as(self: Tensor, other: Tensor) -> Tensor:
    """Convert to another tensor's dtype and device."""
    return to(self, other)


def to_type(self: Tensor, type: ScalarType | DeprecatedTypeProperties) -> Tensor:
    """C++'s ``toType``. It takes a ScalarType or a ``type()``, and so since #12766 no ``dtype``."""
    if isinstance(type, DeprecatedTypeProperties):
        return to_backend(to(self, type.scalar_type()), type.backend())
    return to(self, check_scalar_type(type))


def to_backend(self: Tensor, backend: Backend) -> Tensor:
    """C++'s ``toBackend``. It takes a Backend, and so since #10478 not ``kCPU``."""
    if backend_to_layout(backend) is not self.layout:
        raise RuntimeError("to_backend() keeps the layout: call to_sparse() or to_dense() first")
    return (
        self if backend is self.spec.type.backend() else to(self, backend_to_device_type(backend))
    )
