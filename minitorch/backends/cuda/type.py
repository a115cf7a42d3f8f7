"""CUDAType: the primitives for dense tensors on a GPU.

Each method hands its work to the module that launches the kernel of that name.

Upstream: the generated ``CUDAType.cpp`` of 1.1.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

from minitorch.aten.generator import Generator
from minitorch.aten.op import Op
from minitorch.aten.spec import Spec
from minitorch.aten.type import Distribution, Type, get_type
from minitorch.backends.cuda import copying, indexing, memory, pointwise, runtime
from minitorch.backends.cuda.indexer import words
from minitorch.backends.cuda.matmul import matmul
from minitorch.backends.cuda.reduce import reduce
from minitorch.backends.cuda.runtime import BLOCK, grid_for
from minitorch.backends.cuda.scan import cumsum
from minitorch.backends.cuda.sort import argsort
from minitorch.core.backend import Backend
from minitorch.core.device import CPU, Device
from minitorch.core.geometry import Ints
from minitorch.core.promotion import Number

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor

DIVISIONS = frozenset(["floor_divide", "trunc_divide", "remainder", "fmod"])


class CUDAType(Type):
    def __init__(self) -> None:
        super().__init__(Backend.CUDA)

    def resolve_device(self, device: Device) -> Device:
        return runtime.gpu(device).device

    def empty(self, spec: Spec) -> Tensor:
        return memory.empty(spec)

    def from_numpy(self, array: NDArray[Any], spec: Spec) -> Tensor:
        result = memory.empty(spec)
        copying.upload_(result, array, spec.dtype)
        return result

    def to_numpy(self, input: Tensor) -> NDArray[Any]:
        return copying.download(input)

    def pinned_bytes(self, nbytes: int) -> NDArray[Any]:
        return memory.pinned_bytes(nbytes)

    def as_strided(self, op: Op, input: Tensor, spec: Spec, offset: int, how: Any) -> Tensor:
        return memory.view(input, spec, offset)

    def copy_(self, target: Tensor, source: Tensor) -> None:
        copying.copy_(target, source)

    def full(self, spec: Spec, value: Number) -> Tensor:
        result, host = memory.empty(spec), get_type(Backend.CPU)
        copying.copy_(result, host.full(spec.with_sizes(()).moved(CPU), value))
        return result

    def arange(self, spec: Spec) -> Tensor:
        return _generate("copy", "arange", spec)

    def random(self, kind: Distribution, spec: Spec, generator: Generator, high: int) -> Tensor:
        return _generate("random", f"random_{kind}", spec, generator.next_key(), high % 2**64)

    def unary(self, op: Op, input: Tensor, spec: Spec) -> Tensor:
        result = memory.empty(spec)
        pointwise.launch(pointwise.unary, op.name, result, input)
        return result

    def binary(self, op: Op, input: Tensor, other: Tensor, spec: Spec) -> Tensor:
        if op.name in DIVISIONS:
            _check_divisor(other, spec)
        result = memory.empty(spec)
        pointwise.launch(pointwise.binary, op.name, result, input, other)
        return result

    def binary_(self, op: Op, target: Tensor, other: Tensor) -> None:
        if op.name in DIVISIONS:
            _check_divisor(other, target.spec)
        other = copying.apart_from(target, other)
        pointwise.launch(pointwise.binary, op.name, target, target, other)

    def where(self, condition: Tensor, input: Tensor, other: Tensor, spec: Spec) -> Tensor:
        result = memory.empty(spec)
        pointwise.launch(pointwise.where, "where", result, condition, input, other)
        return result

    def reduce(self, op: Op, input: Tensor, dims: Ints, spec: Spec) -> Tensor:
        return reduce(op.name, input, dims, spec)

    def matmul(self, op: Op, input: Tensor, other: Tensor, spec: Spec) -> Tensor:
        return matmul(input, other, spec)

    def cumsum(self, input: Tensor, dim: int, spec: Spec) -> Tensor:
        return cumsum(input, dim, spec)

    def argsort(self, input: Tensor, dim: int, descending: bool, spec: Spec) -> Tensor:
        return argsort(input, dim, descending, spec)

    def nonzero(self, mask: Tensor) -> Tensor:
        return indexing.nonzero(mask)

    def gather(self, op: Op, input: Tensor, dim: int, indices: list[Tensor], spec: Spec) -> Tensor:
        return indexing.gather(input, dim, indices, spec)

    def scatter_(
        self, target: Tensor, dim: int, indices: list[Tensor], values: Tensor, accumulate: bool
    ) -> None:
        indexing.scatter_(target, dim, indices, values, accumulate)


def _check_divisor(divisor: Tensor, result: Spec) -> None:
    """A kernel cannot raise. Upstream lets an integer over zero give an arbitrary value."""
    if result.dtype.is_floating_point or not result.geometry.numel:
        return
    if not divisor.all().item():
        raise RuntimeError("ZeroDivisionError: an integer has no infinity. Divide with `/`.")


def _generate(file: str, name: str, spec: Spec, *parameters: int) -> Tensor:
    """A new contiguous tensor, from a kernel that makes each element out of its number."""
    result, count = memory.empty(spec), spec.geometry.numel
    if count:
        kernel = runtime.gpu(spec.device).kernel(file, name, spec.dtype)
        kernel.launch(grid_for(count), BLOCK, words(result.data_handle, count, *parameters))
    return result
