"""VariableType's primitives that write. A write destroys values that the graph was built on.

Every write increments the target's version, so that a Node which saved the old values will notice.

If the write involves a tensor that requires grad, it is also recorded. To autograd ``y.mul_(w)`` is
then ``y = y * w``. It gets a Node, whose Edge leads to the history that ``y`` had, and ``y`` is
*rebased* onto that Node:

    before:  y -> Old              after:  y -> MulBackward0 -> Old
                                                             -> AccumulateGrad of w

Upstream: ``check_inplace`` and ``rebase_history`` in ``torch/csrc/autograd/VariableTypeUtils.h``.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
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
    from minitorch.autograd.variable_type import VariableType

COPY_ = Op("copy_", ("input", "source"), node_name="CopyBackwards")
SCATTER_ = Op(
    "scatter_", ("input", "values", "dim", "indices", "accumulate"), node_name="IndexPutBackward0"
)

# The derivatives of these two need none of the target's values, so they have Nodes of their own.


def copy_(self: VariableType, target: Tensor, source: Tensor) -> None:
    edge = _new_history(COPY_, (target, source))
    self.inner.copy_(target, source)
    _finish(target, edge)


def scatter_(
    self: VariableType,
    target: Tensor,
    dim: int,
    indices: list[Tensor],
    values: Tensor,
    accumulate: bool,
) -> None:
    edge = _new_history(SCATTER_, (target, values, dim, indices, accumulate))
    self.inner.scatter_(target, dim, indices, values, accumulate)
    _finish(target, edge)


def _new_history(op: Op, arguments: Arguments) -> Edge:
    """The Edge to the Node of a write to the first argument, or NO_EDGE if none is needed."""
    if not (grad_mode.enabled and any_requires_grad(arguments) and arguments[0].dtype.is_inexact):
        return NO_EDGE
    target = as_variable_ref(arguments[0])
    target.check_may_rebase()
    return Edge(node_class(op)(op, arguments, target), 0)


def _finish(target: Tensor, edge: Edge) -> None:
    variable = as_variable_ref(target)
    variable.bump_version()
    if edge.is_valid():
        variable.rebase_history(edge)


# Any other derivative may need the values that the write destroys. So these borrow the Node of the
# ordinary operator, which they run on a copy.


def update_(
    self: VariableType,
    target: Tensor,
    function: Callable[[Tensor], Tensor],
    operands: Sequence[object],
) -> None:
    """For ``y.sin_()``: take ``sin`` of a copy of ``y``, and give ``y`` its values and its Node."""
    variable = as_variable_ref(target)
    if not (grad_mode.enabled and any_requires_grad([variable, *operands])):
        self.copy_(variable, function(variable))
        return
    variable.check_may_rebase()
    old = as_variable_ref(variable.detach().clone())
    old.set_gradient_edge(variable.gradient_edge())  # so the copy stands for `y` as it was
    result = as_variable_ref(function(old))
    if result.grad_fn is None or not variable.dtype.is_inexact:
        self.copy_(variable, result)  # `y.lt_(w)` compares, and so has no Node to borrow
        return
    self.inner.copy_(variable, result)  # below autograd, so that this copy gets no Node too
    _finish(variable, result.gradient_edge())
    _drop_needless_references(result.grad_fn, variable)


def binary_(self: VariableType, op: Op, target: Tensor, other: Tensor) -> None:
    """For ``y.mul_(w)``. Only a write that is not recorded can go straight into the target."""
    if grad_mode.enabled and (target.requires_grad or other.requires_grad):
        spec = target.spec.like()
        self.update_(target, lambda old: self.binary(op, old, other, spec), (other,))
    else:
        self.inner.binary_(op, target, other)
        assert isinstance(target, Variable)
        target.bump_version()


def _drop_needless_references(node: Node, target: Variable) -> None:
    """This only lets memory be freed sooner. It changes no gradient."""
    for name, saved in node.saved_variables().items():
        if saved.is_output and saved.variable.dtype is target.dtype:
            # `exp` saves its result. The target has the same values now, so save that instead.
            node.saved[name] = SavedVariable(target, is_output=True)
        elif saved.variable is target:
            # `y.mul_(y)` saves the target, which holds the Node. That is a cycle, and a useless
            # one, since the write has changed the version and a backward pass will be refused.
            saved.variable = target.detach()


# A write that changes no element


def restride_(self: VariableType, target: Tensor, view: Callable[[Tensor], Tensor]) -> None:
    """For ``y.unsqueeze_(0)``: make ``y.unsqueeze(0)``, and give ``y`` its shape and its Node."""
    variable = as_variable_ref(target)
    if grad_mode.enabled and variable.requires_grad:
        variable.check_may_rebase()
    result = as_variable_ref(view(variable))
    variable.take_data(result)
    variable.bump_version()
    if result.grad_fn is not None:
        variable.set_gradient_edge(result.gradient_edge())
