"""Recording what is not one primitive with one result: ``cat``, ``split`` and other composites.

Upstream: the generated ``CatBackward0``, ``SplitBackward0`` and ``UnbindBackward0``.
"""

from __future__ import annotations

from collections.abc import Container, Sequence
from typing import TYPE_CHECKING

from minitorch.aten.op import Op
from minitorch.aten.ops.factories import zeros_for
from minitorch.aten.spec import Spec
from minitorch.aten.tensor import Tensor
from minitorch.autograd.formula import OperatorBackward, node_class
from minitorch.autograd.node import Edge, Gradients, Node
from minitorch.autograd.variable import Variable, as_variable_ref
from minitorch.autograd.view_meta import Restriction

if TYPE_CHECKING:
    from minitorch.aten.type import Arguments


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


def record_views(op: Op, views: Sequence[Tensor], arguments: Arguments, recording: bool) -> None:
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


def as_new_variable(result: Tensor, arguments: Arguments) -> Variable:
    """What a composite's function returned, as a new Variable that may be given a history."""
    variable = as_variable_ref(result)
    # The function may have ended in a `view`, or returned a weight or one of its own arguments.
    # Each of those has, or shares, a history of its own, which must stay as it is.
    if variable.is_view() or variable.requires_grad or id(variable) in map(id, arguments):
        return variable.detach()
    return variable.mark_as_new()
