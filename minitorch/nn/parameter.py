"""Parameter: a Variable that a Module counts as its own. Upstream: ``torch/nn/parameter.py``."""

from typing import Self

import minitorch
from minitorch import Tensor, Variable
from minitorch.autograd import as_variable_ref


class Parameter(Variable):
    """A leaf that shares the memory of ``data``. Operators on it give ordinary Variables."""

    def __new__(cls, data: Tensor | None = None, requires_grad: bool = True) -> Self:
        if not isinstance(data, Tensor | None):
            raise TypeError(f"a Parameter is made from a tensor, not a {type(data).__name__}")
        variable = as_variable_ref(minitorch.empty(0) if data is None else data)
        return variable.detach().as_subclass(cls).requires_grad_(requires_grad)

    def __repr__(self) -> str:
        return f"Parameter containing:\n{super().__repr__()}"
