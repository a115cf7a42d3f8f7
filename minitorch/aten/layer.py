"""Layer: a Type that stands in front of another, and passes each call down to it.

This class adds nothing on the way. A subclass overrides the primitives that it cares about, as
autograd's VariableType does.

Upstream: one *dispatch key* of today's dispatcher, where passing down is called fallthrough.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from minitorch.aten.generator import Generator
from minitorch.aten.op import Op
from minitorch.aten.spec import Spec
from minitorch.aten.storage import Storage
from minitorch.aten.tensor_impl import TensorImpl
from minitorch.aten.type import Distribution, Type
from minitorch.core.backend import Backend
from minitorch.core.device import Device
from minitorch.core.geometry import Ints
from minitorch.core.promotion import Number

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor
    from minitorch.aten.type import Arguments, Results


class Layer(Type):
    """A Type that passes every primitive down to ``inner``."""

    def __init__(self, inner: Type) -> None:
        super().__init__(inner.backend())
        #: The Type below: another layer, or a backend's.
        self.inner = inner

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.inner})"

    # The rest of this file is the same line for each method that passes down.

    def is_variable(self) -> bool:
        return self.inner.is_variable()

    def to_backend(self, backend: Backend) -> Type:
        return self.inner.to_backend(backend)

    def resolve_device(self, device: Device) -> Device:
        return self.inner.resolve_device(device)

    def storage(self, input: TensorImpl) -> Storage:
        return self.inner.storage(input)

    def alias(self, input: TensorImpl, spec: Spec) -> Tensor:
        return self.inner.alias(input, spec)

    def empty(self, spec: Spec) -> Tensor:
        return self.inner.empty(spec)

    def from_numpy(self, array: np.ndarray, spec: Spec) -> Tensor:
        return self.inner.from_numpy(array, spec)

    def to_numpy(self, input: Tensor) -> np.ndarray:
        return self.inner.to_numpy(input)

    def pinned_bytes(self, nbytes: int) -> np.ndarray:
        return self.inner.pinned_bytes(nbytes)

    def as_strided(self, op: Op, input: Tensor, spec: Spec, offset: int, how: object) -> Tensor:
        return self.inner.as_strided(op, input, spec, offset, how)

    def copy_(self, target: Tensor, source: Tensor) -> None:
        self.inner.copy_(target, source)

    def copy(self, op: Op, input: Tensor, spec: Spec) -> Tensor:
        return self.inner.copy(op, input, spec)

    def full(self, spec: Spec, value: Number) -> Tensor:
        return self.inner.full(spec, value)

    def arange(self, spec: Spec) -> Tensor:
        return self.inner.arange(spec)

    def random(self, kind: Distribution, spec: Spec, generator: Generator, high: int) -> Tensor:
        return self.inner.random(kind, spec, generator, high)

    def unary(self, op: Op, input: Tensor, spec: Spec) -> Tensor:
        return self.inner.unary(op, input, spec)

    def binary(self, op: Op, input: Tensor, other: Tensor, spec: Spec) -> Tensor:
        return self.inner.binary(op, input, other, spec)

    def binary_(self, op: Op, target: Tensor, other: Tensor) -> None:
        self.inner.binary_(op, target, other)

    def where(self, condition: Tensor, input: Tensor, other: Tensor, spec: Spec) -> Tensor:
        return self.inner.where(condition, input, other, spec)

    def reduce(self, op: Op, input: Tensor, dims: Ints, spec: Spec) -> Tensor:
        return self.inner.reduce(op, input, dims, spec)

    def matmul(self, op: Op, input: Tensor, other: Tensor, spec: Spec) -> Tensor:
        return self.inner.matmul(op, input, other, spec)

    def cumsum(self, input: Tensor, dim: int, spec: Spec) -> Tensor:
        return self.inner.cumsum(input, dim, spec)

    def argsort(self, input: Tensor, dim: int, descending: bool, spec: Spec) -> Tensor:
        return self.inner.argsort(input, dim, descending, spec)

    def nonzero(self, mask: Tensor) -> Tensor:
        return self.inner.nonzero(mask)

    def gather(self, op: Op, input: Tensor, dim: int, indices: list[Tensor], spec: Spec) -> Tensor:
        return self.inner.gather(op, input, dim, indices, spec)

    def scatter_(
        self, target: Tensor, dim: int, indices: list[Tensor], values: Tensor, accumulate: bool
    ) -> None:
        self.inner.scatter_(target, dim, indices, values, accumulate)

    def cat(self, tensors: Sequence[Tensor], dim: int, spec: Spec) -> Tensor:
        return self.inner.cat(tensors, dim, spec)

    def composite(self, op: Op, function: Callable[..., Results], arguments: Arguments) -> Results:
        return self.inner.composite(op, function, arguments)

    def update_(
        self, target: Tensor, function: Callable[[Tensor], Tensor], operands: Sequence[object]
    ) -> None:
        self.inner.update_(target, function, operands)

    def restride_(self, target: Tensor, view: Callable[[Tensor], Tensor]) -> None:
        self.inner.restride_(target, view)
