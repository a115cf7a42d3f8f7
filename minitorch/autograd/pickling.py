"""``pickle`` and ``copy.deepcopy`` of a Variable: its data, its class and the user's attributes.

Pickles name ``rebuild_variable``, so it keeps its name and its arguments for good.

Upstream: ``torch/_tensor.py``.
"""

from __future__ import annotations

from copy import deepcopy
from typing import TYPE_CHECKING, Any

from minitorch.aten.tensor import Tensor

if TYPE_CHECKING:
    from minitorch.autograd.variable import Variable


def reduce(self: Variable) -> tuple[Any, ...]:
    """The history and the gradient are left behind."""
    arguments = (type(self), self.tensor_data(), self.requires_grad)
    return rebuild_variable, arguments, _user_attributes(self)


def rebuild_variable(cls: type[Variable], data: Tensor, requires_grad: bool) -> Variable:
    from minitorch.autograd.factories import make_variable  # which imports Variable

    return make_variable(data).as_subclass(cls).requires_grad_(requires_grad)


def deep_copy(self: Variable, memo: dict[int, Any]) -> Variable:
    if not self.is_leaf:
        raise RuntimeError("only a leaf can be deep-copied, not its history. Call detach() first.")
    copy = rebuild_variable(type(self), deepcopy(self.tensor_data(), memo), self.requires_grad)
    memo[id(self)] = copy
    copy._meta().grad = deepcopy(self.grad, memo)
    vars(copy).update(deepcopy(_user_attributes(self), memo))
    return copy


def _user_attributes(variable: Variable) -> dict[str, Any]:
    return {name: value for name, value in vars(variable).items() if name != "autograd_meta"}
