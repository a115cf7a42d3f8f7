"""Tensors in host memory. A CPU tensor's handle is an ndarray with the tensor's strides.

Upstream: ``aten/src/ATen/EmptyTensor.cpp`` and ``c10/core/CPUAllocator.cpp``.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from minitorch.aten.errors import OutOfMemoryError
from minitorch.aten.spec import Spec
from minitorch.aten.storage import Storage

Array = NDArray[Any]

# glibc returns memory to the system as soon as a few large temporaries are freed, and the next
# operator then waits for fresh pages. Once it has seen one block this large freed, it keeps them.
np.empty(31 * 2**20, np.uint8)  # it ignores a block of 32 MiB or more


class CPUStorage(Storage):
    """The bytes of a tensor that is not a view, from its first element to its last.

    Its ``data`` is a contiguous array of them, in whatever shape and dtype.
    """

    def __init__(self, array: Array, spec: Spec) -> None:
        if not spec.geometry.is_contiguous:
            cells = array.view(f"V{array.itemsize}")  # as_strided loses a dtype that is not NumPy's
            array = as_strided(cells, (spec.geometry.span,), (array.itemsize,))
        self.data, self._nbytes, self.device = array, array.nbytes, spec.device

    def data_ptr(self) -> int:
        return self._address

    @cached_property
    def _address(self) -> int:
        return int(self.data.ctypes.data)


def allocate(spec: Spec, new: Callable[..., Array] = np.empty) -> Array:
    """A new array with the Spec's sizes, strides and dtype."""
    try:
        if spec.geometry.is_contiguous:
            return new(spec.sizes, spec.dtype.numpy)
        cells = new(spec.geometry.span, spec.dtype.numpy)
        return np.ndarray(spec.sizes, spec.dtype.numpy, cells, 0, spec.byte_strides)
    except MemoryError:
        nbytes = spec.geometry.span * spec.dtype.itemsize
        raise OutOfMemoryError(f"can't allocate memory: {spec} needs {nbytes} bytes") from None


def adopt(array: Any, spec: Spec) -> Array:
    """A new array that NumPy arranged as it liked, in the arrangement that the Spec asks for."""
    if spec.geometry.is_contiguous:
        return np.asarray(array, order="C")
    arranged = allocate(spec)
    arranged[...] = array
    return arranged
