"""The derivatives of the four operations. The other files of this package do the same for the rest.

Each is the chain rule: the result's gradient, times the slope of the result in one argument. They
are written in operators, so they can be recorded and differentiated in turn.

``conj`` leaves a real tensor as it is. For complex numbers, descent needs the conjugate slope.
"""

from __future__ import annotations

from minitorch.aten.tensor import Tensor
from minitorch.autograd.formula import derivative


@derivative("add sub", "input")
@derivative("add", "other")
def unchanged(grad: Tensor) -> Tensor:
    return grad


@derivative("sub", "other")
@derivative("neg", "input")
def negated(grad: Tensor) -> Tensor:
    return -grad


@derivative("mul", "input")
def mul_input(grad: Tensor, other: Tensor) -> Tensor:
    return grad * other.conj()


@derivative("mul", "other")
def mul_other(grad: Tensor, input: Tensor) -> Tensor:
    return grad * input.conj()


@derivative("div", "input")
def div_input(grad: Tensor, other: Tensor) -> Tensor:
    return grad / other.conj()


@derivative("div", "other")
def div_other(grad: Tensor, input: Tensor, other: Tensor) -> Tensor:
    return -grad * (input / other / other).conj()
