"""CPUType: the primitives for dense tensors in host memory.

Each method takes the arrays out of its tensors, finds a kernel, and makes a tensor of the result.

Upstream: the generated ``CPUType.cpp`` of 1.1.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from minitorch.aten.generator import Generator
from minitorch.aten.op import Op, OutOfRangeError
from minitorch.aten.spec import Spec
from minitorch.aten.storage import Storage
from minitorch.aten.tensor_impl import TensorImpl, make_tensor
from minitorch.aten.type import Distribution, Type
from minitorch.backends.cpu import indexing, reductions
from minitorch.backends.cpu.memory import Array, CPUStorage, adopt, allocate
from minitorch.backends.cpu.parallel import GRAIN
from minitorch.backends.cpu.pointwise import (
    Kernel,
    allocating,
    in_float32,
    kernel_for,
    maker_for,
    select,
)
from minitorch.backends.cpu.reductions import reducer_for
from minitorch.backends.cpu.sorting import argsort
from minitorch.core.backend import Backend
from minitorch.core.caching import cached
from minitorch.core.device import CPU, Device
from minitorch.core.geometry import Ints
from minitorch.core.promotion import Number, accumulation_dtype
from minitorch.core.quiet import quiet
from minitorch.core.type_meta import Category, bfloat16, int64

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor


class CPUType(Type):
    """A subclass can serve another Backend whose memory is the host's."""

    def __init__(self, backend: Backend = Backend.CPU) -> None:
        super().__init__(backend)

    def resolve_device(self, device: Device) -> Device:
        return CPU if device is CPU or device.is_cpu() else device

    def empty(self, spec: Spec) -> Tensor:
        return make_tensor(spec, allocate(spec))

    def storage(self, input: TensorImpl) -> Storage:
        if input._storage is None:
            input._storage = CPUStorage(input.data_handle, input.spec)
        return input._storage

    def from_numpy(self, array: Array, spec: Spec) -> Tensor:
        return make_tensor(spec, array)

    def to_numpy(self, input: Tensor) -> Array:
        array: Array = input.data_handle
        return array

    def as_strided(self, op: Op, input: Tensor, spec: Spec, offset: int, how: Any) -> Tensor:
        storage = input._storage or self.storage(input)
        start = offset * spec.dtype.itemsize if spec.geometry.numel else 0
        array = np.ndarray(spec.sizes, spec.dtype.numpy, storage.data, start, spec.byte_strides)
        result = make_tensor(spec, array)
        result._storage, result._offset = storage, offset
        return result

    def copy_(self, target: Tensor, source: Tensor) -> None:
        to, origin = target.spec.dtype, source.spec.dtype
        if to is origin:
            target.data_handle[...] = source.data_handle
        else:
            drops_imag = origin.is_complex and Category.BOOL < to.category < Category.COMPLEX
            values = source.data_handle.real if drops_imag else source.data_handle
            if origin is bfloat16:  # its own conversions to integers do not wrap around
                values = values.astype(np.float32)
            quiet().run(target.data_handle.__setitem__, ..., values)

    def copy(self, op: Op, input: Tensor, spec: Spec) -> Tensor:
        if spec is input.spec and spec.geometry.is_contiguous:
            return make_tensor(spec, input.data_handle.copy())
        result = make_tensor(spec, allocate(spec))
        self.copy_(result, input)
        return result

    def full(self, spec: Spec, value: Number) -> Tensor:
        if value is False:  # how `zeros` asks. Fresh pages are zero already.
            return make_tensor(spec, allocate(spec, np.zeros))
        out = allocate(spec)
        quiet().run(out.fill, value)
        return make_tensor(spec, out)

    def arange(self, spec: Spec) -> Tensor:
        # By way of `allocate`, for its error when there is no room.
        counted = allocate(spec, lambda *_: np.arange(spec.geometry.numel, dtype=np.int64))
        return make_tensor(spec, counted.reshape(spec.sizes))

    def random(self, kind: Distribution, spec: Spec, generator: Generator, high: int) -> Tensor:
        stream = generator.numpy
        draw: Any = {
            "uniform": stream.random,
            "normal": stream.standard_normal,
            "integers": lambda sizes, dtype: stream.integers(0, high, sizes, dtype),
        }[kind]
        return make_tensor(spec, allocate(spec, draw))

    def unary(self, op: Op, input: Tensor, spec: Spec) -> Tensor:
        kernel = maker_for(op, spec, input.spec)
        return make_tensor(spec, quiet().run(kernel, input.data_handle))

    def binary(self, op: Op, input: Tensor, other: Tensor, spec: Spec) -> Tensor:
        kernel = maker_for(op, spec, input.spec, other.spec)
        return make_tensor(spec, quiet().run(kernel, input.data_handle, other.data_handle))

    def binary_(self, op: Op, target: Tensor, other: Tensor) -> None:
        quiet().run(
            kernel_for(op, target.spec), target.data_handle, other.data_handle, target.data_handle
        )

    def where(self, condition: Tensor, input: Tensor, other: Tensor, spec: Spec) -> Tensor:
        chosen = select(condition.data_handle, input.data_handle, other.data_handle)
        return make_tensor(spec, adopt(chosen, spec))

    def reduce(self, op: Op, input: Tensor, dims: Ints, spec: Spec) -> Tensor:
        reducer = reducer_for(op, input.spec, dims, spec)
        return make_tensor(spec, quiet().run(reducer, input.data_handle))

    def matmul(self, op: Op, input: Tensor, other: Tensor, spec: Spec) -> Tensor:
        kernel = _multiplier(input.spec, spec)
        return make_tensor(spec, quiet().run(kernel, input.data_handle, other.data_handle))

    def cumsum(self, input: Tensor, dim: int, spec: Spec) -> Tensor:
        sums = quiet().run(reductions.cumsum, input.data_handle, dim, spec.dtype)
        return make_tensor(spec, adopt(sums, spec))

    def argsort(self, input: Tensor, dim: int, descending: bool, spec: Spec) -> Tensor:
        values = reductions.widened(input.data_handle, input.spec.dtype)
        return make_tensor(spec, adopt(quiet().run(argsort, values, dim, descending), spec))

    def nonzero(self, mask: Tensor) -> Tensor:
        (found,) = mask.data_handle.ravel().nonzero()
        return make_tensor(mask.spec.with_sizes(found.shape, int64), found)

    def gather(self, op: Op, input: Tensor, dim: int, indices: list[Tensor], spec: Spec) -> Tensor:
        arrays = [index.data_handle for index in indices]
        try:
            chosen = indexing.gather(input.data_handle, dim, arrays, spec.geometry.numel)
        except IndexError as error:
            raise _out_of_range(error) from None
        return make_tensor(spec, adopt(chosen, spec))

    def scatter_(
        self, target: Tensor, dim: int, indices: list[Tensor], values: Tensor, accumulate: bool
    ) -> None:
        kernel = indexing.scatter_add if accumulate else indexing.scatter
        arrays = [index.data_handle for index in indices]
        try:
            quiet().run(kernel, target.data_handle, dim, arrays, values.data_handle)
        except IndexError as error:
            raise _out_of_range(error) from None

    def cat(self, tensors: Sequence[Tensor], dim: int, spec: Spec) -> Tensor:
        out = allocate(spec)
        np.concatenate([tensor.data_handle for tensor in tensors], dim, out)
        return make_tensor(spec, out)


@cached
def _multiplier(input: Spec, result: Spec) -> Kernel:
    kernel: Kernel = np.matmul
    if input.sizes[-1] == 1:  # there is nothing to sum, and `dot` would take 0 * NaN for 0
        kernel = np.multiply
    if accumulation_dtype(result.dtype) is not result.dtype:
        kernel = in_float32(kernel)
    if kernel is np.matmul and len(result.sizes) == 2 and result.geometry.numel < GRAIN:
        return np.ndarray.dot  # it starts three times as quickly
    return allocating(kernel, result)


def _out_of_range(error: IndexError) -> OutOfRangeError:
    return OutOfRangeError(str(error).replace("axis", "dimension"))
