"""Derivatives of the functions of one element. Where the result serves, it is what is saved."""

from __future__ import annotations

import math

from minitorch.aten.ops.elementwise import binary, unary
from minitorch.aten.ops.like import zeros_like
from minitorch.aten.ops.pointwise import CONJ, SIGMOID_BACKWARD, TANH_BACKWARD, THRESHOLD_BACKWARD
from minitorch.aten.tensor import Tensor
from minitorch.autograd.formula import derivative


@derivative("reciprocal")
def reciprocal(grad: Tensor, result: Tensor) -> Tensor:
    return -grad * (result * result).conj()


@derivative("sqrt")
def sqrt(grad: Tensor, result: Tensor) -> Tensor:
    return grad / (result * 2).conj()


@derivative("rsqrt")
def rsqrt(grad: Tensor, result: Tensor) -> Tensor:
    return grad * -0.5 * (result**3).conj()


@derivative("exp")
def exp(grad: Tensor, result: Tensor) -> Tensor:
    return grad * result.conj()


@derivative("expm1")
def expm1(grad: Tensor, result: Tensor) -> Tensor:
    return grad * (result + 1).conj()


@derivative("log")
def log(grad: Tensor, input: Tensor) -> Tensor:
    return grad / input.conj()


@derivative("log1p")
def log1p(grad: Tensor, input: Tensor) -> Tensor:
    return grad / (input + 1).conj()


@derivative("log2")
def log2(grad: Tensor, input: Tensor) -> Tensor:
    return grad / (input * math.log(2)).conj()


@derivative("log10")
def log10(grad: Tensor, input: Tensor) -> Tensor:
    return grad / (input * math.log(10)).conj()


@derivative("sin")
def sin(grad: Tensor, input: Tensor) -> Tensor:
    return grad * input.cos().conj()


@derivative("cos")
def cos(grad: Tensor, input: Tensor) -> Tensor:
    return -grad * input.sin().conj()


@derivative("tan")
def tan(grad: Tensor, result: Tensor) -> Tensor:
    return grad * (result * result + 1).conj()


@derivative("atan")
def atan(grad: Tensor, input: Tensor) -> Tensor:
    return grad / (input * input + 1).conj()


@derivative("erf")
def erf(grad: Tensor, input: Tensor) -> Tensor:
    return grad * (-input * input).exp() * (2 / math.sqrt(math.pi))


@derivative("conj")
def conj(grad: Tensor) -> Tensor:
    return unary(CONJ, grad)  # a gradient of its own, where `grad.conj()` would be a view


def direction(input: Tensor) -> Tensor:
    """``input / abs(input)``, and 0 at 0."""
    return (input / input.abs()).masked_fill(input == 0, 0) if input.is_complex() else input.sign()


@derivative("abs")
def abs(grad: Tensor, input: Tensor) -> Tensor:
    return grad * direction(input)


@derivative("angle")
def angle(grad: Tensor, input: Tensor) -> Tensor:
    if not input.is_complex():
        return zeros_like(grad)
    return (grad * 1j / input.conj()).masked_fill(input == 0, 0)


# Three activations have a kernel for their gradient, and so each such kernel needs a formula too.


@derivative("relu")
def relu(grad: Tensor, result: Tensor) -> Tensor:
    return binary(THRESHOLD_BACKWARD, grad, result)


@derivative("tanh")
def tanh(grad: Tensor, result: Tensor) -> Tensor:
    if result.spec.dtype.is_complex:
        return grad * (1 - result * result).conj()
    return binary(TANH_BACKWARD, grad, result)


@derivative("sigmoid")
def sigmoid(grad: Tensor, result: Tensor) -> Tensor:
    if result.spec.dtype.is_complex:
        return grad * ((1 - result) * result).conj()
    return binary(SIGMOID_BACKWARD, grad, result)


@derivative("threshold_backward")
def threshold_backward_input(grad: Tensor, other: Tensor) -> Tensor:
    return relu(grad, other)


@derivative("tanh_backward")
def tanh_backward_input(grad: Tensor, other: Tensor) -> Tensor:
    return tanh(grad, other)


@derivative("tanh_backward", "other")
def tanh_backward_other(grad: Tensor, input: Tensor, other: Tensor) -> Tensor:
    return grad * input * other * -2


@derivative("sigmoid_backward")
def sigmoid_backward_input(grad: Tensor, other: Tensor) -> Tensor:
    return sigmoid(grad, other)


@derivative("sigmoid_backward", "other")
def sigmoid_backward_other(grad: Tensor, input: Tensor, other: Tensor) -> Tensor:
    return grad * input * (1 - other * 2)
