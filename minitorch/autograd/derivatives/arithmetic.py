"""The derivatives of the four operations and of ``sum``. The files beside this one have the rest.

``@derivative("mul", "input")`` files a function in a table, as the gradient of ``mul``'s ``input``.
A function's parameters name what it needs from the forward call, as ``formula.py`` explains.
Importing ``minitorch`` imports this package, and so fills the table.

Each is the chain rule: the result's gradient, times the slope of the result in one argument. They
are written in operators, so they can be recorded and differentiated in turn.

``conj`` leaves a real tensor as it is. It is there only for complex numbers.
"""

from __future__ import annotations

from minitorch.aten.spec import Spec
from minitorch.aten.tensor import Tensor
from minitorch.autograd.formula import derivative
from minitorch.core.geometry import Ints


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


@derivative("sum", "input")
def sum_input(grad: Tensor, input_spec: Spec, dims: Ints) -> Tensor:
    """Each element went into its sum with a slope of 1, so each gets that sum's gradient.

    ``expand`` copies nothing: it asks ``as_strided`` for a view whose new strides are 0.
    """
    return with_kept_dims(grad, input_spec, dims).expand(*input_spec.sizes)


def with_kept_dims(reduced: Tensor, input: Spec, dims: Ints) -> Tensor:
    """A reduction's result or gradient, in a shape that broadcasts against the input."""
    if len(reduced.spec.sizes) in (0, len(input.sizes)):
        return reduced
    return reduced.view([1 if dim in dims else size for dim, size in enumerate(input.sizes)])
