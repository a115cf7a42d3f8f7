"""Functions of one element at a time. Upstream: ``native/UnaryOps.cpp``."""

from __future__ import annotations

from typing import TYPE_CHECKING

from minitorch.aten.errors import check_dtype
from minitorch.aten.op import FLOATING, NUMERIC, ORDERED, REAL, Op
from minitorch.aten.ops.elementwise import BINARY, unary
from minitorch.core.promotion import accumulation_dtype
from minitorch.core.type_meta import TypeMeta

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor

NEG = Op("neg", accepts=NUMERIC)
RECIPROCAL = Op("reciprocal", to_float=True)
SQRT = Op("sqrt", to_float=True)
RSQRT = Op("rsqrt", to_float=True)
EXP = Op("exp", to_float=True)
EXPM1 = Op("expm1", to_float=True)
LOG = Op("log", to_float=True)
LOG1P = Op("log1p", to_float=True)
LOG2 = Op("log2", to_float=True)
LOG10 = Op("log10", to_float=True)
SIN = Op("sin", to_float=True)
COS = Op("cos", to_float=True)
TAN = Op("tan", to_float=True)
ATAN = Op("atan", to_float=True)
TANH = Op("tanh", to_float=True)
SIGMOID = Op("sigmoid", to_float=True)
ERF = Op("erf", accepts=FLOATING, to_float=True)
RELU = Op("relu", accepts=REAL)
SIGN = Op("sign", accepts=ORDERED)
FLOOR = Op("floor", accepts=REAL)
CEIL = Op("ceil", accepts=REAL)
TRUNC = Op("trunc", accepts=REAL)
ROUND = Op("round", accepts=REAL)
ABS = Op("abs", accepts=NUMERIC, returns=TypeMeta.to_real)
ANGLE = Op("angle", to_float=True, returns=TypeMeta.to_real)
CONJ = Op("conj")

# The gradients of three activations, each as one kernel of (gradient, the activation's result).
THRESHOLD_BACKWARD = Op("threshold_backward", BINARY, FLOATING)
TANH_BACKWARD = Op("tanh_backward", BINARY, FLOATING)
SIGMOID_BACKWARD = Op("sigmoid_backward", BINARY, FLOATING)


def neg(input: Tensor) -> Tensor:
    """``-input``."""
    return unary(NEG, input)


def positive(input: Tensor) -> Tensor:
    """``+input``, which is the tensor itself."""
    check_dtype("positive", input.spec.dtype, NUMERIC)
    return input


def reciprocal(input: Tensor) -> Tensor:
    """``1 / input``."""
    return unary(RECIPROCAL, input)


def sqrt(input: Tensor) -> Tensor:
    """The square root."""
    return unary(SQRT, input)


def rsqrt(input: Tensor) -> Tensor:
    """``1 / sqrt(input)``."""
    return unary(RSQRT, input)


def exp(input: Tensor) -> Tensor:
    """e to the power of each element."""
    return unary(EXP, input)


def expm1(input: Tensor) -> Tensor:
    """``exp(input) - 1``, accurate near zero."""
    return unary(EXPM1, input)


def log(input: Tensor) -> Tensor:
    """The natural logarithm."""
    return unary(LOG, input)


def log1p(input: Tensor) -> Tensor:
    """``log(1 + input)``, accurate near zero."""
    return unary(LOG1P, input)


def log2(input: Tensor) -> Tensor:
    """The logarithm to base 2."""
    return unary(LOG2, input)


def log10(input: Tensor) -> Tensor:
    """The logarithm to base 10."""
    return unary(LOG10, input)


def sin(input: Tensor) -> Tensor:
    """The sine, of radians."""
    return unary(SIN, input)


def cos(input: Tensor) -> Tensor:
    """The cosine, of radians."""
    return unary(COS, input)


def tan(input: Tensor) -> Tensor:
    """The tangent, of radians."""
    return unary(TAN, input)


def atan(input: Tensor) -> Tensor:
    """The inverse tangent."""
    return unary(ATAN, input)


def tanh(input: Tensor) -> Tensor:
    """The hyperbolic tangent."""
    return unary(TANH, input)


def sigmoid(input: Tensor) -> Tensor:
    """``1 / (1 + exp(-input))``."""
    return unary(SIGMOID, input)


def erf(input: Tensor) -> Tensor:
    """The error function."""
    return unary(ERF, input)


def relu(input: Tensor) -> Tensor:
    """Each element, or zero if it is negative."""
    return unary(RELU, input)


def sign(input: Tensor) -> Tensor:
    """-1, 0 or 1."""
    return unary(SIGN, input)


def floor(input: Tensor) -> Tensor:
    """Round down."""
    return unary(FLOOR, input)


def ceil(input: Tensor) -> Tensor:
    """Round up."""
    return unary(CEIL, input)


def trunc(input: Tensor) -> Tensor:
    """Round towards zero."""
    return unary(TRUNC, input)


def abs(input: Tensor) -> Tensor:
    """The absolute value, which is real for complex input."""
    return unary(ABS, input)


def angle(input: Tensor) -> Tensor:
    """The argument of each complex number. For a real one it is 0 or pi."""
    return unary(ANGLE, input)


def round(input: Tensor, *, decimals: int = 0) -> Tensor:
    """Round to the nearest, and halves to even."""
    if decimals == 0:
        return unary(ROUND, input)
    check_dtype("round with decimals", input.dtype, FLOATING)
    wide, scale = input.to(accumulation_dtype(input.dtype)), 10.0 ** max(decimals, -decimals)
    rounded = round(wide * scale) / scale if decimals > 0 else round(wide / scale) * scale
    return rounded.to(input.dtype)
