"""Ways out of a tensor and into one: Python's numbers, NumPy, DLPack and the CUDA array interface.

Upstream: ``torch/csrc/utils/tensor_numpy.cpp`` and ``torch/_tensor.py``.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from minitorch.aten.op import INTEGRAL
from minitorch.aten.ops.conjugate import is_conjugate
from minitorch.aten.python.numbers import warn_if_history_is_lost
from minitorch.aten.spec import Spec, cpu_spec
from minitorch.aten.type import Type, get_type
from minitorch.core.backend import Backend
from minitorch.core.caching import cached
from minitorch.core.geometry import Ints, strided
from minitorch.core.type_meta import bfloat16, numpy_to_type_meta

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor

#: DLPack's number for the CPU, and the device's index.
_DLPACK_CPU = (1, 0)


class NotOneElementError(RuntimeError, ValueError):
    """Only a single element is a number. PyTorch raises either, by the way of asking."""


def share_array(kind: Type, array: NDArray[Any]) -> Tensor:
    """A CPU tensor of the array's own memory."""
    if not isinstance(array, np.ndarray):
        raise TypeError(f"expected np.ndarray (got {type(array).__name__}). Use tensor().")
    spec = _spec_of(kind, array.dtype, array.shape, array.strides)
    result = spec.dispatch_type().from_numpy(array.view(np.ndarray), spec)
    # Making the Storage now also makes every later write check the array's strides.
    storage = result.untyped_storage()
    storage.exported, storage.read_only = True, not array.flags.writeable
    return result


@cached
def _spec_of(kind: Type, dtype: np.dtype[Any], sizes: Ints, byte_strides: Ints) -> Spec:
    if not dtype.isnative:
        raise ValueError("the array's byte order is not this machine's. Convert it with astype().")
    spec = cpu_spec(kind, numpy_to_type_meta(dtype), sizes)
    if any(stride < 0 or stride % dtype.itemsize for stride in byte_strides):
        raise ValueError(
            f"the array's strides, {byte_strides}, must be whole elements and not negative. "
            "Pass array.copy()."
        )
    strides = tuple([stride // dtype.itemsize for stride in byte_strides])
    return spec.with_geometry(strided(sizes, strides)) if spec.geometry.numel else spec


def item(self: Tensor) -> Any:
    """The one element, as a Python number."""
    if self.spec.geometry.numel != 1:
        raise NotOneElementError(
            f"a Tensor with {self.numel()} elements cannot be converted to Scalar. "
            "Reduce it first, or call tolist()."
        )
    return self.spec.dispatch_type().to_numpy(self).item()


def tolist(self: Tensor) -> Any:
    """The elements as nested lists of Python numbers."""
    return self.spec.dispatch_type().to_numpy(self).tolist()


def to_bool(self: Tensor) -> bool:
    if self.spec.geometry.numel != 1:
        raise RuntimeError(
            f"Boolean value of Tensor with {self.numel()} values is ambiguous. Use any() or all()."
        )
    return bool(item(self))


def _real_item(input: Tensor) -> Any:
    value = item(input)
    if value.imag:
        raise RuntimeError(f"{value} cannot be converted to a real number. Take .real or abs().")
    return value.real


def to_int(self: Tensor) -> int:
    return int(_real_item(self))


def to_float(self: Tensor) -> float:
    warn_if_history_is_lost(self)
    return float(_real_item(self))


def to_complex(self: Tensor) -> complex:
    warn_if_history_is_lost(self)
    return complex(item(self))


def to_index(self: Tensor) -> int:
    if self.spec.dtype.category not in INTEGRAL or self.spec.geometry.numel != 1:
        raise TypeError("only integer tensors of a single element can be converted to an index")
    return int(item(self))


def iterate(self: Tensor) -> Iterator[Tensor]:
    if not self.spec.sizes:
        raise TypeError("iteration over a 0-d tensor")
    return iter(self.unbind())


def reverse(self: Tensor) -> Tensor:
    return self.flip(0)


def contains(self: Tensor, value: Any) -> bool:
    return bool(self.eq(value).any())


def numpy(self: Tensor, *, force: bool = False) -> NDArray[Any]:
    """An array that shares this CPU tensor's memory. ``force`` detaches and moves it first."""
    if self.is_sparse or self.dtype is bfloat16:
        raise TypeError("NumPy has no sparse or bfloat16 arrays: call to_dense() or float() first")
    if not force:
        if not self.is_cpu:
            raise TypeError(f"can't convert a {self.device} tensor to numpy. Call .cpu() first.")
        self.check_may_export("numpy()")
    array, storage = self.spec.dispatch_type().to_numpy(self).view(), self.untyped_storage()
    storage.exported = True
    if storage.read_only or is_conjugate(storage):  # NumPy's writes would not reach its source
        array = array.copy() if force else array
        array.flags.writeable = force
    return array


def to_array(self: Tensor, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
    return np.array(numpy(self), dtype, copy=copy)


def _check_offers_dlpack(tensor: Tensor) -> None:
    """Other libraries ask ``hasattr``. On finding no DLPack they try the CUDA array interface."""
    if not tensor.is_cpu:
        raise AttributeError("only a CPU tensor has DLPack's methods. Call .cpu() first.")


def dlpack(self: Tensor) -> Callable[..., Any]:
    _check_offers_dlpack(self)

    def export(**options: Any) -> Any:
        try:
            return numpy(self).__dlpack__(**options)
        except (TypeError, RuntimeError) as error:
            raise BufferError(f"this tensor cannot be exported through DLPack: {error}") from None

    return export


def dlpack_device(self: Tensor) -> Callable[[], tuple[int, int]]:
    _check_offers_dlpack(self)
    return lambda: _DLPACK_CPU


def cuda_array_interface(self: Tensor) -> dict[str, Any]:
    """How CuPy, Numba and PyTorch find this tensor's memory on the GPU."""
    if not self.is_cuda or self.is_sparse:
        raise AttributeError("only a dense CUDA tensor has __cuda_array_interface__")
    self.check_may_export("__cuda_array_interface__")
    strides = tuple(stride * self.element_size() for stride in self.stride())
    storage = self.untyped_storage()
    storage.exported = True
    return {
        "shape": tuple(self.shape),
        "typestr": self.dtype.numpy.str,
        "strides": None if self.is_contiguous() else strides,
        "data": (self.data_ptr(), storage.read_only),
        "version": 2,
    }


def pin_memory(self: Tensor) -> Tensor:
    """A copy in host memory that a GPU can read directly, or the tensor itself if it is there."""
    if not self.is_cpu or self.is_sparse:
        raise RuntimeError("only dense CPU tensors can be pinned")
    if self.is_pinned():
        return self
    spec = self.spec.like()
    memory = get_type(Backend.CUDA).pinned_bytes(self.numel() * self.element_size())
    strides = [stride * self.element_size() for stride in spec.geometry.strides]
    result = share_array(spec.type, np.ndarray(spec.sizes, spec.dtype.numpy, memory, 0, strides))
    result.untyped_storage().pinned = True
    return result.copy_(self)
