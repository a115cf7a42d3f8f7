"""Spec: what an operator needs to know of a tensor, apart from its values.

An operator's checks, broadcasting and promotion never look at a tensor's values. So each operator
has a *plan*: a cached function that works out the result's Spec from the operands' Specs, and from
options such as ``dim``.

One of the four things in a Spec is the tensor's Type: the object that has its kernels. That also
says whether the tensor is a Variable, which can record gradients, or a plain Tensor, which cannot.

Upstream: the metadata fields of ``TensorImpl``. It calls an operator's plan its ``meta`` function.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from minitorch.aten.dispatch import active_layers
from minitorch.core.backend import Backend, backend_of
from minitorch.core.caching import cached, cached_by_type, interned
from minitorch.core.device import CPU, Device, DeviceLike
from minitorch.core.geometry import Geometry, Ints, contiguous
from minitorch.core.layout import Layout
from minitorch.core.stride_order import dense_like
from minitorch.core.type_meta import TypeMeta

if TYPE_CHECKING:
    from minitorch.aten.type import Type


class Spec:
    """A Type, a dtype, a device and a Geometry. It never changes, and equal ones are one object."""

    def __init__(self, type: Type, dtype: TypeMeta, device: Device, geometry: Geometry) -> None:
        if geometry.span * dtype.itemsize >= 2**63:
            sizes = list(geometry.sizes)
            raise RuntimeError(f"Storage size calculation overflowed with sizes={sizes}")
        self.type = type
        self.dtype = dtype
        self.device = device
        self.geometry = geometry
        # These follow from the four above.
        self.tensor_class = type.tensor_class
        self.sizes = geometry.sizes
        self.byte_strides = tuple([stride * dtype.itemsize for stride in geometry.strides])
        self.is_sparse = type.layout() is Layout.Sparse

    def dispatch_type(self) -> Type:
        """The Type to call. It is ``self.type``, unless a user has added a layer in front."""
        return active_layers.top(self.type) if active_layers.blocks else self.type

    @cached
    def with_type(self, type: Type) -> Spec:
        """The Spec of the same tensor, served by another Type."""
        return make_spec(type, self.dtype, self.device, self.geometry)

    @cached
    def with_geometry(self, geometry: Geometry, dtype: TypeMeta | None = None) -> Spec:
        """The Spec of a tensor of other sizes or strides, and perhaps of another dtype."""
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

    def agrees_with(self, other: Spec) -> bool:
        """Whether the two agree in sizes, dtype and device, as a tensor and its gradient must."""
        return (self.sizes, self.dtype, self.device) == (other.sizes, other.dtype, other.device)

    def __repr__(self) -> str:
        return f"{self.dtype.name}{list(self.sizes)} on {self.device}"


@cached  # only for speed: `interned` is what gives equal arguments the same Spec
@interned
def make_spec(type: Type, dtype: TypeMeta, device: Device, geometry: Geometry) -> Spec:
    """The one Spec that has these four."""
    return Spec(type, dtype, device, geometry)


@cached_by_type
def _serving(like_type: Type, device: DeviceLike, layout: Layout | None) -> tuple[Type, Device]:
    """The Type that serves this device and layout, and makes Variables if ``like_type`` does."""
    device = Device(device)
    return like_type.to_backend(backend_of(device.type, layout or like_type.layout())), device


@cached
def cpu_spec(like_type: Type, dtype: TypeMeta, sizes: Ints) -> Spec:
    """The Spec of a new CPU tensor, which is a Variable if ``like_type`` makes Variables."""
    return make_spec(like_type.to_backend(Backend.CPU), dtype, CPU, contiguous(sizes))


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
    """``check_same_kind``, and refuse a mixture of devices too."""
    check_same_kind(*specs)
    for spec in specs:
        if spec.device != specs[0].device:
            raise RuntimeError(
                "Expected all tensors to be on the same device, but found at least two devices, "
                f"{specs[0].device} and {spec.device}! Move one with .to(device)."
            )
