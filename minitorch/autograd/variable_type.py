"""VariableType: the layer that records history.

It wraps a backend's Type. Each primitive passes the call down, and then, if an operand needs a
gradient, gives the result a Node. A write also raises the target's version. Primitives that have
no gradient are not here, so they only pass down. No other code joins operators to autograd.

Upstream: the generated ``VariableType.cpp`` of 1.1, and ``VariableTypeUtils.h``.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING

from minitorch.aten.layer import Layer
from minitorch.aten.op import Op
from minitorch.aten.spec import Spec
from minitorch.aten.tensor import Tensor
from minitorch.aten.type import Type
from minitorch.autograd.formula import DERIVATIVES, node_class
from minitorch.autograd.node import Edge, Node
from minitorch.autograd.saved_variable import SavedVariable
from minitorch.autograd.variable import Variable, as_variable_ref
from minitorch.autograd.variadic import CatBackward0, record_views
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


def any_requires_grad(arguments: Iterable[object]) -> bool:
    for argument in arguments:  # noqa: SIM110 (a generator would cost more than the test)
        if isinstance(argument, Variable) and argument.requires_grad:
            return True
    return False


def record(op: Op, result: Tensor, arguments: Arguments) -> None:
    """Give the result a Node, unless it is of a dtype that has no gradient."""
    if result.spec.dtype.is_inexact:
        assert isinstance(result, Variable)
        result.set_gradient_edge(Edge(node_class(op)(op, arguments, result), 0))


class VariableType(Layer):
    """Serves the Variables of one Backend, by way of ``inner``, which serves its plain tensors."""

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
        if not op.is_temporary and not spec.is_sparse:  # a sparse tensor has no Storage to share
            assert isinstance(result, Variable) and isinstance(input, Variable)
            result.become_view_of(input)
        if grad_mode.enabled and input.requires_grad:
            record(op, result, (input, how))
        return result

    def composite(self, op: Op, function: Callable[..., Results], arguments: Arguments) -> Results:
        """If the table has its derivative, record one Node for it all, and none for its steps."""
        if op.name not in DERIVATIVES:
            return self.inner.composite(op, function, arguments)
        recording = grad_mode.enabled and any_requires_grad(arguments)
        with AutoGradMode(False):
            result = self.inner.composite(op, function, arguments)
        if isinstance(result, tuple):
            record_views(op, result, arguments, recording)
            return result
        result = _as_new_result(as_variable_ref(result), arguments)
        if recording:
            record(op, result, arguments)
        return result

    # Primitives that write. Each raises the target's version, and may give it a new history.

    def copy_(self, target: Tensor, source: Tensor) -> None:
        node = _node_for_write(COPY_, (target, source))
        self.inner.copy_(target, source)
        _finish_write(target, node)

    def scatter_(
        self, target: Tensor, dim: int, indices: list[Tensor], values: Tensor, accumulate: bool
    ) -> None:
        node = _node_for_write(SCATTER_, (target, values, dim, indices, accumulate))
        self.inner.scatter_(target, dim, indices, values, accumulate)
        _finish_write(target, node)

    def binary_(self, op: Op, target: Tensor, other: Tensor) -> None:
        if grad_mode.enabled and (target.requires_grad or other.requires_grad):
            # The derivative may need the values that the write would destroy.
            spec = target.spec.like()
            self.update_(target, lambda old: self.binary(op, old, other, spec), (other,))
        else:
            self.inner.binary_(op, target, other)
            assert isinstance(target, Variable)
            target.bump_version()

    def update_(
        self, target: Tensor, function: Callable[[Tensor], Tensor], operands: Sequence[object]
    ) -> None:
        """Record the out-of-place operator on a copy of the old values, then take its history."""
        variable = as_variable_ref(target)
        if not (grad_mode.enabled and any_requires_grad([variable, *operands])):
            self.copy_(variable, function(variable))
            return
        variable.check_may_rebase()
        old = as_variable_ref(variable.detach().clone())
        old.set_gradient_edge(variable.gradient_edge())
        result = as_variable_ref(function(old))
        if result.grad_fn is None or not variable.dtype.is_inexact:  # as after `lt_`
            self.copy_(variable, result)
            return
        self.inner.copy_(variable, result)
        variable.bump_version()
        variable.rebase_history(result.gradient_edge())
        _save_target(result.grad_fn, variable)

    def restride_(self, target: Tensor, view: Callable[[Tensor], Tensor]) -> None:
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


def _as_new_result(result: Variable, arguments: Arguments) -> Variable:
    """What a composite returned, as a Variable of its own, which is free to be given a history."""
    if result.is_view() or result.requires_grad or id(result) in map(id, arguments):
        return result.detach()
    return result.mark_as_new()


def _node_for_write(op: Op, arguments: Arguments) -> Node | None:
    """The Node of a write to the first argument, if the write is to be recorded."""
    target = as_variable_ref(arguments[0])
    if not (grad_mode.enabled and any_requires_grad(arguments) and target.dtype.is_inexact):
        return None
    target.check_may_rebase()
    return node_class(op)(op, arguments, target)


def _finish_write(target: Tensor, node: Node | None) -> None:
    variable = as_variable_ref(target)
    variable.bump_version()
    if node is not None:
        variable.rebase_history(Edge(node, 0))


def _save_target(node: Node, target: Variable) -> None:
    """After ``update_``, correct what the operator's Node saved, now that it is the target's."""
    for name, saved in node.saved_variables().items():
        if saved.is_output and saved.variable.dtype is target.dtype:
            # It saved the result, as `exp` does. The target has those values, so one copy will do.
            node.saved[name] = SavedVariable(target, is_output=True)
        elif saved.variable is target:
            # As in `y.mul_(y)`. The target now holds the Node, so this would be a cycle.
            saved.variable = target.detach()
