"""``pickle`` and ``copy.deepcopy`` of a Variable: its data, its class and the user's attributes.

Pickles name ``rebuild_variable``, so it keeps its name and its arguments for good.

Upstream: ``torch/_tensor.py``.
"""

from __future__ import annotations

from copy import deepcopy
from typing import TYPE_CHECKING, Any

from minitorch.aten.tensor import Tensor
from minitorch.autograd.python.methods import recast

if TYPE_CHECKING:
    from minitorch.autograd.variable import Variable


def reduce(self: Variable) -> tuple[Any, ...]:
    """The history and the gradient are left behind."""
    arguments = (type(self), self.tensor_data(), self.requires_grad)
    is_custom = type(self).__getstate__ is not object.__getstate__
    return (
        rebuild_variable,
        arguments,
        user_attributes(self.__getstate__() if is_custom else vars(self)),
    )


def rebuild_variable(cls: type[Variable], data: Tensor, requires_grad: bool) -> Variable:
    from minitorch.autograd.factories import make_variable  # which imports Variable

    return recast(make_variable(data), cls).requires_grad_(requires_grad)


def deep_copy(self: Variable, memo: dict[int, Any]) -> Variable:
    if not self.is_leaf:
        raise RuntimeError("only a leaf can be deep-copied, not its history. Call detach() first.")
    copy = copy_around(self, deepcopy(self.tensor_data(), memo), memo)
    copy._ensure_meta().grad = deepcopy(self.grad, memo)
    return copy


def copy_around(self: Variable, data: Tensor, memo: dict[int, Any]) -> Variable:
    """A leaf of the plain tensor ``data``, with this one's class and copies of its attributes."""
    copy = memo[id(self)] = rebuild_variable(type(self), data, self.requires_grad)
    vars(copy).update(deepcopy(user_attributes(vars(self)), memo))
    return copy


def user_attributes(state: Any) -> Any:
    if not isinstance(state, dict):
        return state
    return {name: value for name, value in state.items() if name != "autograd_meta"}
