"""CPUType: the primitives for dense tensors in host memory.

Each method takes the arrays out of its tensors, finds a kernel, and makes a tensor of the result.

Upstream: the generated ``CPUType.cpp`` of 1.1.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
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
    as_arrays,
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
            input._storage = CPUStorage(input._handle, input._spec)
        return input._storage

    def from_numpy(self, array: Array, spec: Spec) -> Tensor:
        return make_tensor(spec, array)

    def to_numpy(self, input: Tensor) -> Array:
        array: Array = input._handle
        return array

    def as_strided(self, op: Op, input: Tensor, spec: Spec, offset: int, how: Any) -> Tensor:
        storage = input._storage or self.storage(input)
        start = offset * spec.dtype.itemsize if spec.geometry.numel else 0
        array = np.ndarray(spec.sizes, spec.dtype.numpy, storage.data, start, spec.byte_strides)
        result = make_tensor(spec, array)
        result._storage, result._offset = storage, offset
        return result

    def copy_(self, target: Tensor, source: Tensor) -> None:
        to, origin = target._spec.dtype, source._spec.dtype
        if to is origin:
            target._handle[...] = source._handle
        else:
            drops_imag = origin.is_complex and Category.BOOL < to.category < Category.COMPLEX
            values = source._handle.real if drops_imag else source._handle
            if origin is bfloat16:  # its own conversions to integers do not wrap around
                values = values.astype(np.float32)
            quiet().run(target._handle.__setitem__, ..., values)

    def copy(self, op: Op, input: Tensor, spec: Spec) -> Tensor:
        if spec is input._spec and spec.geometry.is_contiguous:
            return make_tensor(spec, input._handle.copy())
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
        kernel = maker_for(op, spec, input._spec)
        return make_tensor(spec, quiet().run(kernel, input._handle))

    def binary(self, op: Op, input: Tensor, other: Tensor, spec: Spec) -> Tensor:
        kernel = maker_for(op, spec, input._spec, other._spec)
        return make_tensor(spec, quiet().run(kernel, input._handle, other._handle))

    def binary_(self, op: Op, target: Tensor, other: Tensor) -> None:
        quiet().run(kernel_for(op, target._spec), target._handle, other._handle, target._handle)

    def fused_(self, function: Callable[..., None], arguments: Sequence[Any], writes: int) -> None:
        """Arrays have ``*=`` and its kin too. Where they would not do, it gets the tensors."""
        quiet().run(function, *(as_arrays(arguments) or arguments))

    def where(self, condition: Tensor, input: Tensor, other: Tensor, spec: Spec) -> Tensor:
        chosen = select(condition._handle, input._handle, other._handle)
        return make_tensor(spec, adopt(chosen, spec))

    def reduce(self, op: Op, input: Tensor, dims: Ints, spec: Spec) -> Tensor:
        reducer = reducer_for(op, input._spec, dims, spec)
        return make_tensor(spec, quiet().run(reducer, input._handle))

    def matmul(self, op: Op, input: Tensor, other: Tensor, spec: Spec) -> Tensor:
        kernel = _multiplier(input._spec, spec)
        return make_tensor(spec, quiet().run(kernel, input._handle, other._handle))

    def cumsum(self, input: Tensor, dim: int, spec: Spec) -> Tensor:
        sums = quiet().run(reductions.cumsum, input._handle, dim, spec.dtype)
        return make_tensor(spec, adopt(sums, spec))

    def argsort(self, input: Tensor, dim: int, descending: bool, spec: Spec) -> Tensor:
        values = reductions.widened(input._handle, input._spec.dtype)
        return make_tensor(spec, adopt(quiet().run(argsort, values, dim, descending), spec))

    def nonzero(self, mask: Tensor) -> Tensor:
        (found,) = mask._handle.ravel().nonzero()
        return make_tensor(mask._spec.with_sizes(found.shape, int64), found)

    def gather(self, op: Op, input: Tensor, dim: int, indices: list[Tensor], spec: Spec) -> Tensor:
        arrays = [index._handle for index in indices]
        try:
            chosen = indexing.gather(input._handle, dim, arrays, spec.geometry.numel)
        except IndexError as error:
            raise _out_of_range(error) from None
        return make_tensor(spec, adopt(chosen, spec))

    def scatter_(
        self, target: Tensor, dim: int, indices: list[Tensor], values: Tensor, accumulate: bool
    ) -> None:
        kernel = indexing.scatter_add if accumulate else indexing.scatter
        arrays = [index._handle for index in indices]
        try:
            quiet().run(kernel, target._handle, dim, arrays, values._handle)
        except IndexError as error:
            raise _out_of_range(error) from None

    def cat(self, tensors: Sequence[Tensor], dim: int, spec: Spec) -> Tensor:
        out = allocate(spec)
        np.concatenate([tensor._handle for tensor in tensors], dim, out)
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
