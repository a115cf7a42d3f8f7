"""The ways to make a Variable of a plain Tensor. Since #5127 there is no constructor for it.

Upstream: ``make_variable`` and ``make_variable_view`` in ``torch/csrc/autograd/variable.h`` of 1.0.
"""

from minitorch.aten.tensor import Tensor
from minitorch.autograd.node import Edge
from minitorch.autograd.variable import Variable, as_variable_ref
from minitorch.autograd.variable_type import variable_type


def make_variable(data: Tensor, history: bool | Edge = False) -> Variable:
    """A Variable of a plain tensor's memory: a leaf that may require grad, or an Edge's result."""
    if not isinstance(data, Tensor) or not isinstance(history, (bool, Edge)):
        raise TypeError("make_variable takes a plain Tensor, and then requires_grad or an Edge")
    if data.is_variable():
        raise RuntimeError("Must not create a new variable from a variable: use its tensor_data()")
    if not data.defined():
        return Variable()
    variable = as_variable_ref(data.shallow_copy(variable_type(data.spec.type)))
    if isinstance(history, Edge):
        variable.set_gradient_edge(history)
        return variable
    return variable.requires_grad_(history)


def make_variable_view(base: Variable, data: Tensor, edge: Edge | None = None) -> Variable:
    """A Variable of ``data``, a plain view of ``base``'s memory, that autograd knows for a view."""
    variable = make_variable(data)
    if data.defined():
        variable.become_view_of(as_variable_ref(base))
        variable.set_gradient_edge(edge or Edge())
    return variable
