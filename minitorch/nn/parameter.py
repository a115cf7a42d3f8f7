"""Parameter: a Variable that a Module counts as its own. Upstream: ``torch/nn/parameter.py``."""

from typing import Any, Self

import minitorch
from minitorch import Tensor, Variable
from minitorch.autograd import as_variable_ref
from minitorch.autograd.pickling import copy_around
from minitorch.autograd.python.methods import recast


class Parameter(Variable):
    """A leaf that shares the memory of ``data``. Operators on it give ordinary Variables."""

    def __new__(cls, data: Tensor | None = None, requires_grad: bool = True) -> Self:
        if not isinstance(data, Tensor | None):
            raise TypeError(f"a Parameter is made from a tensor, not a {type(data).__name__}")
        variable = as_variable_ref(minitorch.empty(0) if data is None else data)
        return recast(variable.detach(), cls).requires_grad_(requires_grad)

    def __deepcopy__(self, memo: dict[int, Any]) -> Variable:
        """Unlike another tensor's, the copy has no ``grad``, and has memory of its own."""
        return copy_around(self, self.tensor_data().clone(), memo)

    def __repr__(self) -> str:
        return f"Parameter containing:\n{super().__repr__()}"
