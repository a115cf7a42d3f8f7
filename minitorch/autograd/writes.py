"""VariableType's primitives that write. A write destroys values that the graph was built on.

Every write increments the target's version, so that a Node which saved the old values will notice.

If the write involves a tensor that requires grad, it is also recorded. To autograd ``y.mul_(w)`` is
then ``y = y * w``. It gets a Node, whose Edge leads to the history that ``y`` had, and ``y`` is
*rebased* onto that Node:

    before:  y -> Old              after:  y -> MulBackward0 -> Old
                                                             -> AccumulateGrad of w

There are three cases, by where that Node comes from:

1. Assignment, which is ``copy_`` and ``scatter_``. Its derivative needs none of the old values, so
   it simply makes a Node and writes.
2. Arithmetic, such as ``sin_`` and ``mul_``. Its derivative may need the values that the write
   destroys. So it runs the ordinary operator on a copy, and takes that operator's Node.
3. A change of shape, such as ``unsqueeze_``. It makes the ordinary view, and takes that one's Node.

Upstream: ``check_inplace`` and ``rebase_history`` in ``torch/csrc/autograd/VariableTypeUtils.h``.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from minitorch.aten.op import Op
from minitorch.aten.tensor import Tensor
from minitorch.autograd.composites import free_after_update
from minitorch.autograd.formula import node_class
from minitorch.autograd.node import NO_EDGE, Edge
from minitorch.autograd.variable import Variable, any_requires_grad, as_variable_ref
from minitorch.core.grad_mode import grad_mode

if TYPE_CHECKING:
    from minitorch.aten.type import Arguments
    from minitorch.autograd.variable_type import VariableType

COPY_ = Op("copy_", ("input", "source"), node_name="CopyBackwards")
SCATTER_ = Op(
    "scatter_", ("input", "values", "dim", "indices", "accumulate"), node_name="IndexPutBackward0"
)


# 1. Assignment


def copy_(self: VariableType, target: Tensor, source: Tensor) -> None:
    edge = _edge_for_assignment(COPY_, (target, source))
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
    edge = _edge_for_assignment(SCATTER_, (target, values, dim, indices, accumulate))
    self.inner.scatter_(target, dim, indices, values, accumulate)
    _finish(target, edge)


def _edge_for_assignment(op: Op, arguments: Arguments) -> Edge:
    """The target's new history, or NO_EDGE. This comes first, so that a refusal writes nothing."""
    if not (grad_mode.enabled and any_requires_grad(arguments) and arguments[0].dtype.is_inexact):
        return NO_EDGE
    target = as_variable_ref(arguments[0])
    target.check_may_rebase()
    node = node_class(op)(op, arguments, target)  # the target is both an argument and the result
    return Edge(node, 0)


def _finish(target: Tensor, edge: Edge) -> None:
    """After the elements are written: count the write, and rebase if it was recorded."""
    variable = as_variable_ref(target)
    variable.bump_version()
    if edge.is_valid():
        variable.rebase_history(edge)


# 2. Arithmetic


def update_(
    self: VariableType,
    target: Tensor,
    function: Callable[[Tensor], Tensor],
    operands: Sequence[object],
) -> None:
    """``y.sin_()``, with ``sin`` as the function."""
    variable = as_variable_ref(target)
    if not (grad_mode.enabled and any_requires_grad([variable, *operands])):
        self.copy_(variable, function(variable))  # there is nothing to record
        return
    variable.check_may_rebase()
    # First, make a copy that stands for `y` as it was, with its values and its history.
    old = as_variable_ref(variable.detach().clone())
    old.set_gradient_edge(variable.gradient_edge())
    # Second, run the ordinary operator on it, which records a Node in the ordinary way.
    result = as_variable_ref(function(old))
    if result.grad_fn is None or not variable.dtype.is_inexact:
        self.copy_(variable, result)  # `y.lt_(w)` records no Node, so it is only an assignment
        return
    # Last, give `y` the result's values, by `inner` so that nothing more is recorded, and its Node.
    self.inner.copy_(variable, result)
    _finish(variable, result.gradient_edge())
    free_after_update(result.grad_fn, variable)  # housekeeping, which lets memory go sooner


def binary_(self: VariableType, op: Op, target: Tensor, other: Tensor) -> None:
    """``y.mul_(w)``. If it is not recorded, the kernel can write straight into ``y``."""
    if grad_mode.enabled and (target.requires_grad or other.requires_grad):
        spec = target.spec.like()
        self.update_(target, lambda old: self.binary(op, old, other, spec), (other,))
    else:
        self.inner.binary_(op, target, other)
        assert isinstance(target, Variable)
        target.bump_version()


# 3. A change of shape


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
