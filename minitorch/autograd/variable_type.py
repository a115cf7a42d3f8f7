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
from typing import TYPE_CHECKING

from minitorch.aten.layer import Layer
from minitorch.aten.op import Op
from minitorch.aten.spec import Spec
from minitorch.aten.tensor import Tensor
from minitorch.aten.type import Type
from minitorch.autograd import writes
from minitorch.autograd.composites import CatBackward0, as_new_variable, record_views
from minitorch.autograd.formula import DERIVATIVES, node_class
from minitorch.autograd.node import Edge
from minitorch.autograd.variable import Variable, any_requires_grad, as_variable_ref
from minitorch.core.backend import Backend
from minitorch.core.geometry import Ints
from minitorch.core.grad_mode import AutoGradMode, grad_mode

if TYPE_CHECKING:
    from minitorch.aten.type import Arguments, Results

# A primitive that serves only one operator is given no Op, so these name it for the table.
WHERE = Op("where", ("input", "other", "condition"))
CUMSUM = Op("cumsum", ("input", "dim"))
COPY_ = Op("copy_", ("input", "source"), node_name="CopyBackwards")
SCATTER_ = Op(
    "scatter_", ("input", "values", "dim", "indices", "accumulate"), node_name="IndexPutBackward0"
)


def record(op: Op, result: Tensor, arguments: Arguments) -> None:
    """Give the result a Node, unless it is of a dtype that has no gradient."""
    if result.spec.dtype.is_inexact:
        assert isinstance(result, Variable)
        node = node_class(op)(op, arguments, result)
        result.set_gradient_edge(Edge(node, 0))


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
            as_variable_ref(result).set_gradient_edge(Edge(CatBackward0(tensors, dim, spec), 0))
        return result

    def as_strided(self, op: Op, input: Tensor, spec: Spec, offset: int, how: object) -> Tensor:
        result = self.inner.as_strided(op, input, spec, offset, how)
        if op.tracks_view and not spec.is_sparse:  # a sparse tensor has no Storage to share
            assert isinstance(result, Variable) and isinstance(input, Variable)
            result.become_view_of(input)
        if grad_mode.enabled and input.requires_grad:
            record(op, result, (input, how))
        return result

    def composite(self, op: Op, function: Callable[..., Results], arguments: Arguments) -> Results:
        """Softmax, say, runs five operators. They go unrecorded, and one Node stands for all."""
        if op.name not in DERIVATIVES:  # the whole has no formula, so record each step
            return self.inner.composite(op, function, arguments)
        recording = grad_mode.enabled and any_requires_grad(arguments)
        with AutoGradMode(False):
            result = self.inner.composite(op, function, arguments)
        if isinstance(result, tuple):  # the pieces of a `split`, which share one Node
            record_views(op, result, arguments, recording)
            return result
        result = as_new_variable(result, arguments)  # detached, if the function returned an old one
        if recording:
            record(op, result, arguments)
        return result

    # Primitives that write elements. Leave these four until you reach `writes.py`.

    def copy_(self, target: Tensor, source: Tensor) -> None:
        edge = writes.edge_for(COPY_, (target, source))
        self.inner.copy_(target, source)
        writes.finish(target, edge)

    def scatter_(
        self, target: Tensor, dim: int, indices: list[Tensor], values: Tensor, accumulate: bool
    ) -> None:
        edge = writes.edge_for(SCATTER_, (target, values, dim, indices, accumulate))
        self.inner.scatter_(target, dim, indices, values, accumulate)
        writes.finish(target, edge)

    def update_(
        self, target: Tensor, function: Callable[[Tensor], Tensor], operands: Sequence[object]
    ) -> None:
        recording = grad_mode.enabled and any_requires_grad([target, *operands])
        result = function(writes.old_values(target) if recording else target)
        if recording and result.requires_grad and target.dtype.is_inexact:
            self.inner.copy_(target, result)
            writes.finish_update(target, result)
        else:  # the function has no history to hand over, so this is only a copy
            self.copy_(target, result)

    def binary_(self, op: Op, target: Tensor, other: Tensor) -> None:
        """If it is to be recorded, it is an ``update_`` like any other."""
        if grad_mode.enabled and (target.requires_grad or other.requires_grad):
            spec = target.spec.like()
            self.update_(target, lambda old: self.binary(op, old, other, spec), (other,))
        else:
            self.inner.binary_(op, target, other)
            assert isinstance(target, Variable)
            target.bump_version()

    # A write that changes no element

    def restride_(self, target: Tensor, view: Callable[[Tensor], Tensor]) -> None:
        """``x.unsqueeze_(0)`` makes ``x.unsqueeze(0)``, and gives ``x`` its shape and history."""
        variable = as_variable_ref(target)
        if grad_mode.enabled and variable.requires_grad:
            variable.check_may_rebase()
        result = as_variable_ref(view(variable))
        variable.take_data(result)
        variable.bump_version()
        if result.grad_fn is not None:
            variable.set_gradient_edge(result.gradient_edge())


@cache
def variable_type(inner: Type) -> VariableType:
    """The one VariableType that wraps this Type."""
    return VariableType(inner)
