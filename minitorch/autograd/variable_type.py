"""VariableType: the layer that records history.

It wraps a backend's Type. Each primitive passes the call down, and then, if an operand needs a
gradient, gives the result a Node. Primitives that have no gradient are not here, so Layer only
passes them down.

Every tensor that comes here is a Variable, since a plan refuses a mixture. An ``assert`` or an
``as_variable_ref`` says so where a Variable's methods are needed.

Upstream: the generated ``VariableType.cpp`` of 1.1, and ``VariableTypeUtils.h``.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache

from minitorch.aten.layer import Layer
from minitorch.aten.op import Op
from minitorch.aten.spec import Spec
from minitorch.aten.tensor import Tensor
from minitorch.aten.type import Type
from minitorch.autograd import composites, writes
from minitorch.autograd.formula import record
from minitorch.autograd.node import Edge
from minitorch.autograd.variable import Variable, any_requires_grad, as_variable_ref
from minitorch.core.backend import Backend
from minitorch.core.geometry import Ints
from minitorch.core.grad_mode import grad_mode

# A primitive that serves only one operator is given no Op, so these name it for the table.
WHERE = Op("where", ("input", "other", "condition"))
CUMSUM = Op("cumsum", ("input", "dim"))


class VariableType(Layer):
    """Serves the Variables of one Backend. ``inner`` is that Backend's Type, which does the work.

    ``inner`` is given the Variables as they are, and treats them as any tensors. Its results are
    Variables too, since ``make_tensor`` takes their class from the Spec's Type, which is this one.
    """

    tensor_class = Variable

    def is_variable(self) -> bool:
        return True

    def to_backend(self, backend: Backend) -> Type:
        return variable_type(self.inner.to_backend(backend))

    def with_layer_below(self, make: Callable[[Type], Type]) -> Type:
        return VariableType(make(self.inner))

    # Primitives that give a new tensor

    def unary(self, op: Op, input: Tensor, spec: Spec) -> Tensor:
        result = self.inner.unary(op, input, spec)
        if grad_mode.enabled and input.requires_grad:
            record(op, result, (input,))
        return result

    def binary(self, op: Op, input: Tensor, other: Tensor, spec: Spec) -> Tensor:
        result = self.inner.binary(op, input, other, spec)
        if grad_mode.enabled and (input.requires_grad or other.requires_grad):
            record(op, result, (input, other))
        return result

    def where(self, condition: Tensor, input: Tensor, other: Tensor, spec: Spec) -> Tensor:
        result = self.inner.where(condition, input, other, spec)
        if grad_mode.enabled and (input.requires_grad or other.requires_grad):
            record(WHERE, result, (input, other, condition))
        return result

    def reduce(self, op: Op, input: Tensor, dims: Ints, spec: Spec) -> Tensor:
        result = self.inner.reduce(op, input, dims, spec)
        if grad_mode.enabled and input.requires_grad:
            record(op, result, (input, dims))
        return result

    def matmul(self, op: Op, input: Tensor, other: Tensor, spec: Spec) -> Tensor:
        result = self.inner.matmul(op, input, other, spec)
        if grad_mode.enabled and (input.requires_grad or other.requires_grad):
            record(op, result, (input, other))
        return result

    def cumsum(self, input: Tensor, dim: int, spec: Spec) -> Tensor:
        result = self.inner.cumsum(input, dim, spec)
        if grad_mode.enabled and input.requires_grad:
            record(CUMSUM, result, (input, dim))
        return result

    def gather(self, op: Op, input: Tensor, dim: int, indices: list[Tensor], spec: Spec) -> Tensor:
        result = self.inner.gather(op, input, dim, indices, spec)
        if grad_mode.enabled and input.requires_grad:
            record(op, result, (input, dim, indices))
        return result

    def copy(self, op: Op, input: Tensor, spec: Spec) -> Tensor:
        result = self.inner.copy(op, input, spec)
        if grad_mode.enabled and input.requires_grad:
            record(op, result, (input,))
        return result

    def cat(self, tensors: Sequence[Tensor], dim: int, spec: Spec) -> Tensor:
        result = self.inner.cat(tensors, dim, spec)
        if grad_mode.enabled and any_requires_grad(tensors):
            node = composites.CatBackward0(tensors, dim, spec)  # it has an Edge for each tensor
            as_variable_ref(result).set_gradient_edge(Edge(node, 0))
        return result

    def as_strided(self, op: Op, input: Tensor, spec: Spec, offset: int, how: object) -> Tensor:
        result = self.inner.as_strided(op, input, spec, offset, how)
        if op.tracks_view and not spec.is_sparse:  # a sparse tensor has no Storage to share
            assert isinstance(result, Variable) and isinstance(input, Variable)
            result.become_view_of(input)
        if grad_mode.enabled and input.requires_grad:
            record(op, result, (input, how))
        return result

    # An operator that is made of others, such as softmax, gets one Node for all its steps.

    composite = composites.composite

    # The primitives that write are in `writes.py`, later on the reading path.

    copy_, scatter_, update_ = writes.copy_, writes.scatter_, writes.update_
    binary_, restride_ = writes.binary_, writes.restride_


@cache
def variable_type(inner: Type) -> VariableType:
    """The one VariableType that wraps this Type."""
    return VariableType(inner)
