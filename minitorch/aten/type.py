"""Type: the only way from an operator to a kernel.

One Type has the kernels of each Backend, for all dtypes, which is what #17991 set out to allow.
Most of its methods are *primitives*. Every other operator is composed from them, so a new backend
is one subclass. A name that ends in ``_`` writes to its ``target``.

By the time a primitive is called, the operator has checked the arguments and worked out ``spec``,
the result's Spec. A backend makes the result to that Spec, strides included, with ``make_tensor``.

Upstream: ``ATen/core/Type.h`` of 1.1, which had a virtual method for each of some 300 operators.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, ClassVar, Literal

import numpy as np

from minitorch.aten.errors import UnsupportedError
from minitorch.aten.generator import Generator
from minitorch.aten.op import Op
from minitorch.aten.spec import Spec
from minitorch.aten.storage import Storage
from minitorch.aten.tensor_impl import TensorImpl, make_tensor
from minitorch.core.backend import Backend, backend_to_device_type, backend_to_layout, check_backend
from minitorch.core.caching import forget_decisions
from minitorch.core.device import Device, DeviceType
from minitorch.core.geometry import Ints
from minitorch.core.layout import Layout
from minitorch.core.promotion import Number
from minitorch.core.removed import removed

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor

    #: An operator's arguments, in the order of its Op's ``parameters``. The first is a tensor.
    Arguments = tuple[Tensor, *tuple[object, ...]]
    Results = Tensor | tuple[Tensor, ...]

Distribution = Literal["uniform", "normal", "integers"]


class Type:
    """The primitives of one Backend. Those with no default raise until a subclass has them."""

    #: The class of the tensors that have this Type: Tensor, or for a VariableType, Variable.
    tensor_class: ClassVar[type[Tensor]]

    def __init__(self, backend: Backend) -> None:
        self._backend = check_backend(backend)
        self._layout = backend_to_layout(backend)

    def backend(self) -> Backend:
        return self._backend

    def device_type(self) -> DeviceType:
        return backend_to_device_type(self._backend)

    def layout(self) -> Layout:
        return self._layout

    def is_defined(self) -> bool:
        return self._backend is not Backend.Undefined

    scalar_type = removed("one Type serves every dtype, so ask the tensor for its scalar_type()")

    def is_variable(self) -> bool:
        return False

    def to_backend(self, backend: Backend) -> Type:
        """The Type that serves ``backend``, and makes Variables if this one does."""
        return get_type(backend)

    def with_layer_below(self, make: Callable[[Type], Type]) -> Type:
        """For ``use_layer``: put the layer that ``make`` gives just in front of the kernels."""
        return make(self)

    def resolve_device(self, device: Device) -> Device:
        """Fill in the index, so that ``cuda`` becomes ``cuda:0``. Raises if it does not exist."""
        return device

    def __repr__(self) -> str:
        return f"{self._backend.name}Type"

    def _missing(self, primitive: str) -> Exception:
        if not self.is_defined():
            return RuntimeError(f"cannot call {primitive} on an undefined tensor")
        return UnsupportedError(f"{self} has no kernel for {primitive}")

    # Memory

    def empty(self, spec: Spec) -> Tensor:
        """A new tensor whose elements are whatever the memory held."""
        raise self._missing("empty")

    def storage(self, input: TensorImpl) -> Storage:
        """A Storage for a tensor that this Type made without one. It is asked only once."""
        raise RuntimeError("a sparse or undefined tensor has no storage of its own")

    def from_numpy(self, array: np.ndarray, spec: Spec) -> Tensor:
        """A tensor of an array that has the Spec's dtype and strides. It may share the memory."""
        raise self._missing("from_numpy")

    def to_numpy(self, input: Tensor) -> np.ndarray:
        """The tensor's elements on the host. The array may share the memory."""
        raise self._missing("to_numpy")

    def pinned_bytes(self, nbytes: int) -> np.ndarray:
        """Host memory that this Type's devices can read directly."""
        raise self._missing("pinned_bytes")

    def as_strided(self, op: Op, input: Tensor, spec: Spec, offset: int, how: object) -> Tensor:
        """A view of the input's Storage, which ``spec`` and ``offset`` fully describe.

        Every view comes here. A backend ignores ``op`` and ``how``, which are for the derivative.
        For ``x.permute(1, 0)`` they are the Op named permute, and the order ``(1, 0)``.
        """
        raise self._missing(op.name)

    def alias(self, input: TensorImpl, spec: Spec) -> Tensor:
        """A tensor of the same memory, for ``shallow_copy``. Only the Spec's Type may differ."""
        storage = None if input.data_handle is None else input.untyped_storage()
        return make_tensor(spec, input.data_handle, None, storage, input._storage_offset)

    def copy_(self, target: Tensor, source: Tensor) -> None:
        """Broadcast, convert and write. Between the CPU and a GPU, the GPU's Type is called."""
        raise self._missing("copy_")

    def copy(self, op: Op, input: Tensor, spec: Spec) -> Tensor:
        """A new tensor of the same values, converted and moved as the Spec says."""
        result = spec.type.empty(spec)
        self.copy_(result, input)
        return result

    # Values from nothing

    def full(self, spec: Spec, value: Number) -> Tensor:
        """A tensor of one value, which is known to fit the dtype."""
        raise self._missing("full")

    def arange(self, spec: Spec) -> Tensor:
        """0, 1, 2 and so on, as contiguous int64."""
        raise self._missing("arange")

    def random(self, kind: Distribution, spec: Spec, generator: Generator, high: int) -> Tensor:
        """Contiguous float32 or float64 in [0, 1) or standard normal; or int64 in [0, high)."""
        raise self._missing("random")

    # Arithmetic. The operands broadcast, and share a dtype and a device. The exception is a 0-dim
    # CPU tensor, which is how the 2 in `x * 2` arrives. It stays on the CPU when `x` is on a GPU,
    # and may be float32 when `x` has 16-bit floats.

    def unary(self, op: Op, input: Tensor, spec: Spec) -> Tensor:
        raise self._missing(op.name)

    def binary(self, op: Op, input: Tensor, other: Tensor, spec: Spec) -> Tensor:
        raise self._missing(op.name)

    def binary_(self, op: Op, target: Tensor, other: Tensor) -> None:
        """``binary``, with the result written over its first operand."""
        self.copy_(target, self.binary(op, target, other, target.spec.like()))

    def where(self, condition: Tensor, input: Tensor, other: Tensor, spec: Spec) -> Tensor:
        raise self._missing("where")

    def reduce(self, op: Op, input: Tensor, dims: Ints, spec: Spec) -> Tensor:
        """sum, prod, amax or amin over sorted ``dims``; argmax or argmin over at most one.

        The result is contiguous, with or without those dimensions. ``any`` and ``all`` are the sum
        and prod of bools. NaN beats every number, and the first of equals wins.
        """
        raise self._missing(op.name)

    def matmul(self, op: Op, input: Tensor, other: Tensor, spec: Spec) -> Tensor:
        """Multiply the last two dimensions, and broadcast over any others."""
        raise self._missing(op.name)

    def cumsum(self, input: Tensor, dim: int, spec: Spec) -> Tensor:
        raise self._missing("cumsum")

    # Finding and moving elements. The results are contiguous.

    def argsort(self, input: Tensor, dim: int, descending: bool, spec: Spec) -> Tensor:
        """Stable in both directions. NaN counts as the greatest value."""
        raise self._missing("argsort")

    def nonzero(self, mask: Tensor) -> Tensor:
        """The row-major positions of the True elements. No plan can know how many there are."""
        raise self._missing("nonzero")

    def gather(self, op: Op, input: Tensor, dim: int, indices: list[Tensor], spec: Spec) -> Tensor:
        """``input[:, ..., :, *indices]``, with the int64 indices starting at dimension ``dim``.

        They broadcast together, and count from the end when negative. One that is out of range
        raises OutOfRangeError.
        """
        raise self._missing(op.name)

    def scatter_(
        self, target: Tensor, dim: int, indices: list[Tensor], values: Tensor, accumulate: bool
    ) -> None:
        """Write or add ``values``, broadcast, to the elements that ``gather`` would read."""
        raise self._missing("scatter_")

    def cat(self, tensors: Sequence[Tensor], dim: int, spec: Spec) -> Tensor:
        result, start = self.empty(spec), 0
        for tensor in tensors:
            length = tensor.spec.sizes[dim]
            self.copy_(result.narrow(dim, start, length), tensor)
            start += length
        return result

    # These three run a function that calls other operators. A backend has nothing to add. They
    # are here so that a layer, such as autograd's, can treat the whole function as one step.

    def composite(self, op: Op, function: Callable[..., Results], arguments: Arguments) -> Results:
        """An operator that is made of others but has a derivative of its own, as softmax has."""
        return function(*arguments)

    def update_(
        self, target: Tensor, function: Callable[[Tensor], Tensor], operands: Sequence[object]
    ) -> None:
        """Write ``function(target)`` over the target, as ``sin_`` does.

        ``operands`` are the other values that the function reads.
        """
        self.copy_(target, function(target))

    def restride_(self, target: Tensor, view: Callable[[Tensor], Tensor]) -> None:
        """Make the target into ``view(target)``, as ``unsqueeze_`` does. No element changes."""
        target.take_data(view(target))


# `backends/__init__.py` registers the library's own, such as CPUType, when minitorch is imported.
_TYPES: dict[Backend, Type] = {Backend.Undefined: Type(Backend.Undefined)}


def register_type(type: Type) -> None:
    """Make ``type`` the one that serves its Backend."""
    _TYPES[type.backend()] = type
    forget_decisions()


def get_type(backend: Backend) -> Type:
    """The Type that serves plain tensors of this Backend."""
    if check_backend(backend) not in _TYPES:
        raise RuntimeError(f"no Type serves Backend.{backend.name}: add one with register_type()")
    return _TYPES[backend]
