"""Recording what is more than one plain call: ``cat``, ``split``, composites and in-place updates.

Upstream: the generated ``CatBackward0``, ``SplitBackward0`` and ``UnbindBackward0``.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Sequence
from typing import TYPE_CHECKING

from minitorch.aten.op import Op
from minitorch.aten.ops.factories import zeros_for
from minitorch.aten.spec import Spec
from minitorch.aten.tensor import Tensor
from minitorch.autograd.formula import DERIVATIVES, OperatorBackward, node_class, record
from minitorch.autograd.node import Edge, Gradients, Node
from minitorch.autograd.saved_variable import SavedVariable
from minitorch.autograd.variable import Variable, any_requires_grad, as_variable_ref
from minitorch.autograd.view_meta import Restriction
from minitorch.core.grad_mode import grad_mode

if TYPE_CHECKING:
    from minitorch.aten.type import Arguments, Results
    from minitorch.autograd.variable_type import VariableType


class CatBackward0(Node):
    """The table has one formula for each argument, so ``cat`` can have no row in it."""

    def __init__(self, tensors: Sequence[Tensor], dim: int, result: Spec) -> None:
        super().__init__([as_variable_ref(x).gradient_edge() for x in tensors], [result])
        self.dim, self.lengths = dim, [tensor.spec.sizes[dim] for tensor in tensors]

    def apply(self, grads: Gradients, unwanted: Container[int]) -> Gradients:
        (grad,) = grads
        assert grad is not None
        return grad.split(self.lengths, self.dim)


class MultiOutputBackward(OperatorBackward):
    """Its formulas take a list of gradients, with zeros for the outputs that were not used."""

    def apply(self, grads: Gradients, unwanted: Container[int]) -> Gradients:
        filled = [
            zeros_for(spec) if grad is None else grad for grad, spec in zip(grads, self.specs)
        ]
        return [
            self.evaluate(rule, filled) if edge.is_valid() and position not in unwanted else None
            for position, (rule, edge) in enumerate(zip(self.rules, self.next_edges))
        ]


def composite(
    self: VariableType, op: Op, function: Callable[..., Results], arguments: Arguments
) -> Results:
    """If the table has its derivative, record one Node for it all, and none for its steps."""
    if op.name not in DERIVATIVES:
        return self.inner.composite(op, function, arguments)
    enabled = grad_mode.enabled
    recording = enabled and any_requires_grad(arguments)
    try:  # as `with AutoGradMode(False)`, which costs as much as a small kernel
        grad_mode.enabled = False
        result = self.inner.composite(op, function, arguments)
    finally:
        grad_mode.enabled = enabled
    if isinstance(result, tuple):
        _record_views(op, result, arguments, recording)
        return result
    result = _as_new_variable(result, arguments)
    if op.name == "conj":  # its memory is its own, but is kept in step as a view's would be
        result.become_view_of(as_variable_ref(arguments[0]), Restriction.CONJUGATE)
    if recording:
        record(op, result, arguments)
        if op.name in _SAVED_AS_VIEWS:
            _save_as_views(result, _SAVED_AS_VIEWS[op.name])
    return result


#: The arguments that PyTorch saves only as a view or a copy. An assignment to such an argument's
#: ``data`` after the forward pass does not reach the backward pass, and programs rely on that.
_SAVED_AS_VIEWS = {"linear": ["weight"], "batched_matmul": ["input", "other"], "rdiv": ["input"]}


def _save_as_views(result: Variable, names: list[str]) -> None:
    node = result.grad_fn_unsafe()
    if isinstance(node, OperatorBackward):
        for name in names:
            if isinstance(saved := node.saved.get(name), SavedVariable):
                saved.variable = saved.variable.detach()
                saved.variable.set_gradient_edge(node.next_edges[node.op.parameters.index(name)])


def _record_views(op: Op, views: Sequence[Tensor], arguments: Arguments, recording: bool) -> None:
    """Declare that a composite made several views. If ``recording``, they share one Node."""
    node = None
    if recording and views:
        node = node_class(op, MultiOutputBackward)(op, arguments, as_variable_ref(views[0]))
        node.specs = [view.spec for view in views]
    parent = as_variable_ref(arguments[0])
    shared = None if parent.is_sparse else parent.untyped_storage()
    for output_nr, view in enumerate(map(as_variable_ref, views)):
        if shared is not None and view.untyped_storage() is shared:
            view.become_view_of(parent, Restriction.MULTI_OUTPUT_NODE)
        if node is not None:
            view.set_gradient_edge(Edge(node, output_nr))


def _as_new_variable(result: Tensor, arguments: Arguments) -> Variable:
    """What a composite's function returned, as a new Variable that may be given a history."""
    variable = as_variable_ref(result)
    # The function may have returned one of its own arguments, or a weight, or ended in a `view`.
    # Each of those has, or shares, a history of its own, which must stay as it is.
    for argument in arguments:
        if argument is variable:
            return variable.detach()
    if variable.autograd_meta is None:
        return variable
    if variable.is_view() or variable.requires_grad:
        return variable.detach()
    return variable.mark_as_new()


def free_after_update(node: Node, target: Variable) -> None:
    """Drop two needless references from the Node that an in-place operator gave its target."""
    for name, saved in node.saved_variables().items():
        if saved.is_output and saved.variable.dtype is target.dtype:
            # `exp` saved its result, which the target now equals. Save the target, and let the
            # result go. As in PyTorch, a later write to the target is then an error in backward.
            node.saved[name] = SavedVariable(target, is_output=True)
        elif saved.variable is target:
            # `y.mul_(y)` ran `old * y` and saved `y`, which now holds the Node. Break that cycle.
            saved.variable = target.detach()
