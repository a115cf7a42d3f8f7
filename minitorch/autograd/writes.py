"""How a write is recorded, although it destroys the values that the graph was built on.

To autograd, ``y.mul_(w)`` is ``y = y * w``. The write gets a Node, that Node's Edge leads to the
history that ``y`` had, and ``y`` is *rebased* onto the new Node:

    before:  y -> Old              after:  y -> MulBackward0 -> Old
                                                             -> AccumulateGrad of w

So every write has three steps: make the Node, have the backend write, and ``finish``. VariableType
takes those steps with the functions here, in one of two ways. Read its methods again beside them.

The derivatives of ``copy_`` and ``scatter_`` need none of the target's old values:

    edge = edge_for(COPY_, (y, source));  the backend writes;  finish(y, edge)

Others may need them, so ``update_`` runs the ordinary operator on a copy. For ``y.exp_()``:

    result = exp(old_values(y));  the backend copies result into y;  finish_update(y, result)

Upstream: ``check_inplace`` and ``rebase_history`` in ``torch/csrc/autograd/VariableTypeUtils.h``.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from minitorch.aten.op import Op
from minitorch.aten.tensor import Tensor
from minitorch.autograd.formula import node_class
from minitorch.autograd.node import NO_EDGE, Edge, Node
from minitorch.autograd.saved_variable import SavedVariable
from minitorch.autograd.variable import Variable, any_requires_grad, as_variable_ref
from minitorch.core.grad_mode import grad_mode

if TYPE_CHECKING:
    from minitorch.aten.type import Arguments


def edge_for(op: Op, arguments: Arguments) -> Edge:
    """The new history of the first argument, or NO_EDGE if the write is not to be recorded."""
    if not (grad_mode.enabled and any_requires_grad(arguments) and arguments[0].dtype.is_inexact):
        return NO_EDGE
    target = as_variable_ref(arguments[0])
    target.check_may_rebase()
    return Edge(node_class(op)(op, arguments, target), 0)


def finish(target: Tensor, edge: Edge) -> None:
    """After any write: increment the target's version, and give it any new history."""
    variable = as_variable_ref(target)
    variable.bump_version()
    if edge.is_valid():
        variable.rebase_history(edge)


def old_values(target: Tensor) -> Tensor:
    """A copy of the target that has the target's history, and that the write will not change."""
    variable = as_variable_ref(target)
    variable.check_may_rebase()
    old = as_variable_ref(variable.detach().clone())
    old.set_gradient_edge(variable.gradient_edge())
    return old


def finish_update(target: Tensor, result: Tensor) -> None:
    """``finish``, once ``result`` has been copied into the target: the target takes its Node."""
    edge = as_variable_ref(result).gradient_edge()
    finish(target, edge)
    assert edge.function is not None
    _free_sooner(edge.function, as_variable_ref(target))


def _free_sooner(node: Node, target: Variable) -> None:
    """Swap two kinds of saved tensor that would hold on to memory. Neither changes a gradient."""
    for name, saved in node.saved_variables().items():
        if saved.is_output and saved.variable.dtype is target.dtype:
            # `exp` saves its result. The target has the same values now, so the result can go.
            node.saved[name] = SavedVariable(target, is_output=True)
        elif saved.variable is target:
            # `y.mul_(y)` saves the target, which holds the Node. Break that cycle.
            saved.variable = target.detach()
