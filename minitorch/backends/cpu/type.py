"""CPUType: the primitives for dense tensors in host memory.

A CPU tensor's ``data_handle`` is an ndarray. Each method takes the arrays out of its tensors, runs
a kernel on them, and makes a tensor of the result. A kernel is a function of arrays: one from
``plain`` is a line or two of NumPy, and one from ``tuned`` gives the same result sooner.
``tuned.reducer`` and ``tuned.multiplier`` choose a kernel, in effect ``np.sum`` and ``np.matmul``.

``allocate(spec)`` gives a new array with a Spec's strides, from ``np.empty`` or the function given.
``adopt(array, spec)`` puts an array that NumPy made into those strides.

Upstream: the generated ``CPUType.cpp`` of 1.1.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from minitorch.aten.errors import OutOfRangeError
from minitorch.aten.generator import Generator
from minitorch.aten.op import Op
from minitorch.aten.spec import Spec
from minitorch.aten.storage import Storage
from minitorch.aten.tensor_impl import TensorImpl, make_tensor
from minitorch.aten.type import Distribution, Type
from minitorch.backends.cpu import plain, tuned
from minitorch.backends.cpu.choose import kernel_for, maker_for
from minitorch.backends.cpu.memory import Array, CPUStorage, adopt, allocate
from minitorch.core.backend import Backend
from minitorch.core.device import CPU, Device
from minitorch.core.geometry import Ints
from minitorch.core.promotion import Number
from minitorch.core.quiet import quiet
from minitorch.core.type_meta import int64

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor


class CPUType(Type):
    """The Type of the CPU. A subclass can serve any other device that uses the host's memory."""

    def __init__(self, backend: Backend = Backend.CPU) -> None:
        super().__init__(backend)

    def resolve_device(self, device: Device) -> Device:
        return CPU if device.is_cpu() else device

    # Memory

    def empty(self, spec: Spec) -> Tensor:
        return make_tensor(spec, allocate(spec))

    def storage(self, input: TensorImpl) -> Storage:
        return CPUStorage(input.data_handle, input.spec)

    def from_numpy(self, array: Array, spec: Spec) -> Tensor:
        return make_tensor(spec, array)

    def to_numpy(self, input: Tensor) -> Array:
        array: Array = input.data_handle
        return array

    def as_strided(self, op: Op, input: Tensor, spec: Spec, offset: int, how: object) -> Tensor:
        storage = input.untyped_storage()
        start = offset * spec.dtype.itemsize if spec.geometry.numel else 0
        array = np.ndarray(spec.sizes, spec.dtype.numpy, storage.data, start, spec.byte_strides)
        return make_tensor(spec, array, None, storage, offset)

    def copy_(self, target: Tensor, source: Tensor) -> None:
        to, origin = target.spec.dtype, source.spec.dtype
        if to is origin:
            target.data_handle[...] = source.data_handle
        else:
            quiet().run(plain.convert, target.data_handle, to, source.data_handle, origin)

    def copy(self, op: Op, input: Tensor, spec: Spec) -> Tensor:
        if spec.dtype is input.spec.dtype and spec.geometry.is_contiguous:
            return make_tensor(spec, input.data_handle.copy())
        result = make_tensor(spec, allocate(spec))
        self.copy_(result, input)
        return result

    # Values from nothing

    def full(self, spec: Spec, value: Number) -> Tensor:
        if value is False:  # from `minitorch.zeros`. The system hands out zeroed memory faster.
            return make_tensor(spec, allocate(spec, np.zeros))
        out = allocate(spec)
        quiet().run(out.fill, value)
        return make_tensor(spec, out)

    def arange(self, spec: Spec) -> Tensor:
        # Through `allocate`, so that a lack of memory raises the same error as anywhere else.
        counted = allocate(spec, lambda *_: np.arange(spec.geometry.numel, dtype=np.int64))
        return make_tensor(spec, counted.reshape(spec.sizes))

    def random(self, kind: Distribution, spec: Spec, generator: Generator, high: int) -> Tensor:
        return make_tensor(spec, allocate(spec, partial(plain.draw, kind, generator, high)))

    # Arithmetic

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
        chosen = tuned.where(condition.data_handle, input.data_handle, other.data_handle)
        return make_tensor(spec, adopt(chosen, spec))

    def reduce(self, op: Op, input: Tensor, dims: Ints, spec: Spec) -> Tensor:
        reducer = tuned.reducer(op, input.spec, dims, spec)
        return make_tensor(spec, quiet().run(reducer, input.data_handle))

    def matmul(self, op: Op, input: Tensor, other: Tensor, spec: Spec) -> Tensor:
        kernel = tuned.multiplier(input.spec, spec)
        return make_tensor(spec, quiet().run(kernel, input.data_handle, other.data_handle))

    def cumsum(self, input: Tensor, dim: int, spec: Spec) -> Tensor:
        sums = quiet().run(plain.cumsum, input.data_handle, dim, spec.dtype)
        return make_tensor(spec, adopt(sums, spec))

    # Finding and moving elements

    def argsort(self, input: Tensor, dim: int, descending: bool, spec: Spec) -> Tensor:
        values = plain.widened(input.data_handle, input.spec.dtype)
        return make_tensor(spec, adopt(quiet().run(tuned.argsort, values, dim, descending), spec))

    def nonzero(self, mask: Tensor) -> Tensor:
        (found,) = mask.data_handle.ravel().nonzero()
        return make_tensor(mask.spec.with_sizes(found.shape, int64), found)

    def gather(self, op: Op, input: Tensor, dim: int, indices: list[Tensor], spec: Spec) -> Tensor:
        arrays = [index.data_handle for index in indices]
        try:
            chosen = tuned.gather(input.data_handle, dim, arrays, spec.geometry.numel)
        except IndexError as error:
            raise _out_of_range(error) from None
        return make_tensor(spec, adopt(chosen, spec))

    def scatter_(
        self, target: Tensor, dim: int, indices: list[Tensor], values: Tensor, accumulate: bool
    ) -> None:
        kernel = tuned.scatter_add if accumulate else tuned.scatter
        arrays = [index.data_handle for index in indices]
        try:
            quiet().run(kernel, target.data_handle, dim, arrays, values.data_handle)
        except IndexError as error:
            raise _out_of_range(error) from None

    def cat(self, tensors: Sequence[Tensor], dim: int, spec: Spec) -> Tensor:
        out = allocate(spec)
        np.concatenate([tensor.data_handle for tensor in tensors], dim, out)
        return make_tensor(spec, out)


def _out_of_range(error: IndexError) -> OutOfRangeError:
    return OutOfRangeError(str(error).replace("axis", "dimension"))
