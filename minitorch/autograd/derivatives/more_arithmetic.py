"""Derivatives of the rest of arithmetic, and of the operators that choose between operands."""

from __future__ import annotations

from typing import Any

from minitorch.aten.ops.choosing import where
from minitorch.aten.ops.like import zeros_like
from minitorch.aten.tensor import Tensor
from minitorch.autograd.derivatives.arithmetic import div_other, negated, unchanged
from minitorch.autograd.formula import derivative
from minitorch.core.promotion import Number, accumulation_dtype

derivative("remainder fmod")(unchanged)
derivative("rsub")(negated)


@derivative("rdiv")
def rdiv(grad: Tensor, input: Tensor, other: Any) -> Tensor:
    return div_other(grad, other, input)


@derivative("sign floor ceil round trunc floor_divide trunc_divide copy_")
@derivative("floor_divide trunc_divide threshold_backward", "other")
def flat(grad: Tensor) -> Tensor:
    return zeros_like(grad)


@derivative("remainder", "other")
def remainder_other(grad: Tensor, input: Tensor, other: Tensor) -> Tensor:
    return -grad * input.div(other, rounding_mode="floor")


@derivative("fmod", "other")
def fmod_other(grad: Tensor, input: Tensor, other: Tensor) -> Tensor:
    return -grad * input.div(other, rounding_mode="trunc")


@derivative("pow_number")
def pow_number(grad: Tensor, input: Tensor, exponent: Number) -> Tensor:
    if exponent == 0:  # or 0 ** -1 would make it NaN
        return zeros_like(grad)
    lowered = input if exponent == 2 else input ** (exponent - 1)
    return grad * (lowered * exponent).conj()


@derivative("pow")
def pow_base(grad: Tensor, input: Tensor, other: Tensor) -> Tensor:
    return (grad * (other * input ** (other - 1)).conj()).masked_fill(other == 0, 0)


@derivative("pow", "other")
def pow_exponent(grad: Tensor, input: Tensor, other: Tensor, result: Tensor) -> Tensor:
    constant = (input == 0) & (other == other.abs())  # 0 ** x is flat for x >= 0
    return grad * (result * input.log()).conj().masked_fill(constant, 0)


@derivative("rpow")
def rpow(grad: Tensor, input: Tensor, other: Number, result: Tensor) -> Tensor:
    base = result.new_full((), other, dtype=accumulation_dtype(result.dtype))
    return pow_exponent(grad, base, input, result)


def _over_squared_radius(grad: Tensor, y: Tensor, x: Tensor) -> Tensor:
    squared = y * y + x * x
    return grad * squared.reciprocal().masked_fill(squared == 0, 0)


@derivative("atan2")
def atan2_input(grad: Tensor, input: Tensor, other: Tensor) -> Tensor:
    return _over_squared_radius(grad, input, other) * other


@derivative("atan2", "other")
def atan2_other(grad: Tensor, input: Tensor, other: Tensor) -> Tensor:
    return _over_squared_radius(grad, input, other) * -input


def _unless_less(grad: Tensor, a: Tensor, b: Tensor) -> Tensor:
    """All of the gradient, or none where ``a < b``, or half on a tie."""
    return grad.where(a != b, grad / 2).masked_fill(a < b, 0)


@derivative("maximum")
@derivative("minimum", "other")
def if_input_is_greater(grad: Tensor, input: Tensor, other: Tensor) -> Tensor:
    return _unless_less(grad, input, other)


@derivative("maximum", "other")
@derivative("minimum")
def if_other_is_greater(grad: Tensor, input: Tensor, other: Tensor) -> Tensor:
    return _unless_less(grad, other, input)


@derivative("where")
def where_input(grad: Tensor, condition: Tensor) -> Tensor:
    return grad.where(condition, 0)


@derivative("where", "other")
def where_other(grad: Tensor, condition: Tensor) -> Any:
    return where(condition, 0, grad)


@derivative("clamp")
def clamp_input(grad: Tensor, input: Tensor, min: Any, max: Any) -> Tensor:
    grad = grad if min is None else grad.where(input >= min, 0)
    return grad if max is None else grad.where(input <= max, 0)


@derivative("clamp", "min")
def clamp_min(grad: Tensor, input: Tensor, min: Tensor, max: Any) -> Tensor:
    return grad.where(input < min if max is None else (input < min) & (min < max), 0)


@derivative("clamp", "max")
def clamp_max(grad: Tensor, input: Tensor, min: Any, max: Tensor) -> Tensor:
    return grad.where(input > max if min is None else (input > max) | (max < min), 0)
