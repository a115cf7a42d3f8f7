"""Tensors in device memory. A CUDA tensor's handle is the address of its first element.

Upstream: ``aten/src/ATen/cuda/EmptyTensor.cpp`` and ``CachingHostAllocator.cpp``.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from minitorch.aten.spec import Spec
from minitorch.aten.storage import Storage
from minitorch.aten.tensor_impl import make_tensor
from minitorch.backends.cuda import runtime
from minitorch.backends.cuda.allocator import CachingAllocator
from minitorch.core.caching import cached

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor


class CUDAStorage(Storage):
    """Its ``data`` is a Block of the caching allocator."""

    def data_ptr(self) -> int:
        return int(self.data.address)


@cached
def _request(spec: Spec) -> tuple[CachingAllocator, int]:
    return runtime.gpu(spec.device).allocator, spec.geometry.span * spec.dtype.itemsize


def empty(spec: Spec) -> Tensor:
    allocator, nbytes = _request(spec)
    block = allocator.allocate(nbytes)
    return make_tensor(spec, block.address, storage=CUDAStorage(block, nbytes, spec.device))


def view(tensor: Tensor, spec: Spec, offset: int) -> Tensor:
    storage = tensor.untyped_storage()
    address = storage.data_ptr() + offset * spec.dtype.itemsize
    return make_tensor(spec, address, storage=storage, offset=offset)


def overlap(a: Tensor, b: Tensor) -> bool:
    """Whether the two might have an element in common."""
    shared = a.untyped_storage() is b.untyped_storage()
    return shared and a.data_handle < _end(b) and b.data_handle < _end(a)


def _end(tensor: Tensor) -> int:
    return int(tensor.data_handle + tensor.spec.geometry.span * tensor.spec.dtype.itemsize)


class _PinnedBytes:
    """An array made from this keeps it, and so its Block, alive."""

    def __init__(self, nbytes: int) -> None:
        self.block = runtime.pinned_allocator().allocate(nbytes)
        data = (self.block.address, False)
        self.__array_interface__ = {"shape": (nbytes,), "typestr": "|u1", "data": data}


def pinned_bytes(nbytes: int) -> NDArray[Any]:
    """Host memory that the system may not page out, so that a GPU can read it directly."""
    return np.asarray(_PinnedBytes(nbytes))
