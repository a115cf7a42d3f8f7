"""Comparisons, and logical and bitwise operators. Upstream: ``native/BinaryOps.cpp``."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from minitorch.aten.op import INEXACT, INTEGRAL, ORDERED, Op
from minitorch.aten.ops.elementwise import BINARY, binary, unary
from minitorch.aten.python.arguments import check_tensor, takes_tensors
from minitorch.aten.spec import check_same_device
from minitorch.core.type_meta import Category, TypeMeta, bool_

if TYPE_CHECKING:
    from minitorch.aten.ops.elementwise import Operand
    from minitorch.aten.tensor import Tensor


def _truth(dtype: TypeMeta) -> TypeMeta:
    return bool_


EQ = Op("eq", BINARY, returns=_truth)
NE = Op("ne", BINARY, returns=_truth)
LT = Op("lt", BINARY, ORDERED, returns=_truth)
LE = Op("le", BINARY, ORDERED, returns=_truth)
GT = Op("gt", BINARY, ORDERED, returns=_truth)
GE = Op("ge", BINARY, ORDERED, returns=_truth)
BITWISE_AND = Op("bitwise_and", BINARY, INTEGRAL)
BITWISE_OR = Op("bitwise_or", BINARY, INTEGRAL)
BITWISE_XOR = Op("bitwise_xor", BINARY, INTEGRAL)
BITWISE_LEFT_SHIFT = Op("bitwise_left_shift", BINARY, (Category.INTEGER,))
BITWISE_RIGHT_SHIFT = Op("bitwise_right_shift", BINARY, (Category.INTEGER,))
BITWISE_NOT = Op("bitwise_not", accepts=INTEGRAL)


def eq(input: Operand, other: Operand) -> Tensor:
    """``input == other``."""
    return binary(EQ, input, other)


def ne(input: Operand, other: Operand) -> Tensor:
    """``input != other``."""
    return binary(NE, input, other)


def lt(input: Operand, other: Operand) -> Tensor:
    """``input < other``."""
    return binary(LT, input, other)


def le(input: Operand, other: Operand) -> Tensor:
    """``input <= other``."""
    return binary(LE, input, other)


def gt(input: Operand, other: Operand) -> Tensor:
    """``input > other``."""
    return binary(GT, input, other)


def ge(input: Operand, other: Operand) -> Tensor:
    """``input >= other``."""
    return binary(GE, input, other)


def bitwise_and(input: Operand, other: Operand) -> Tensor:
    """``input & other``."""
    return binary(BITWISE_AND, input, other)


def bitwise_or(input: Operand, other: Operand) -> Tensor:
    """``input | other``."""
    return binary(BITWISE_OR, input, other)


def bitwise_xor(input: Operand, other: Operand) -> Tensor:
    """``input ^ other``."""
    return binary(BITWISE_XOR, input, other)


def bitwise_left_shift(input: Operand, other: Operand) -> Tensor:
    """``input << other``."""
    return binary(BITWISE_LEFT_SHIFT, input, other)


def bitwise_right_shift(input: Operand, other: Operand) -> Tensor:
    """``input >> other``."""
    return binary(BITWISE_RIGHT_SHIFT, input, other)


def bitwise_not(input: Tensor) -> Tensor:
    """``~input``."""
    return unary(BITWISE_NOT, input)


def invert(self: Tensor) -> Tensor:
    if self.spec.dtype.is_inexact:
        raise TypeError(f"~ takes an integer or bool tensor, not {self.dtype}. Use logical_not().")
    return unary(BITWISE_NOT, self)


@takes_tensors
def logical_and(input: Tensor, other: Tensor) -> Tensor:
    """Where both are non-zero."""
    return input.bool() & other.bool()


@takes_tensors
def logical_or(input: Tensor, other: Tensor) -> Tensor:
    """Where either is non-zero."""
    return input.bool() | other.bool()


@takes_tensors
def logical_xor(input: Tensor, other: Tensor) -> Tensor:
    """Where just one is non-zero."""
    return input.bool() ^ other.bool()


def logical_not(input: Tensor) -> Tensor:
    """Where it is zero."""
    return ~input.bool()


def isnan(input: Tensor) -> Tensor:
    """Where it is NaN, the one value that differs from itself."""
    check_tensor(input, "the input")
    return ne(input, input)


def isinf(input: Tensor) -> Tensor:
    """Where it is infinite."""
    if input.dtype.is_complex:
        return isinf(input.real) | isinf(input.imag)
    if input.dtype.is_floating_point:
        return eq(input.abs(), math.inf)
    return ne(input, input)


def isfinite(input: Tensor) -> Tensor:
    """Where it is neither infinite nor NaN."""
    return ~(isinf(input) | isnan(input))


@takes_tensors
def isclose(
    input: Tensor, other: Tensor, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False
) -> Tensor:
    """Where ``abs(input - other) <= atol + rtol * abs(other)``."""
    if input.dtype is not other.dtype:
        raise RuntimeError(f"{input.dtype} did not match {other.dtype}: convert one with .to()")
    if rtol < 0 or atol < 0:
        raise RuntimeError(f"rtol and atol must be at least zero, got {rtol} and {atol}")
    close = eq(input, other)
    if equal_nan:
        close = close | (isnan(input) & isnan(other))
    if rtol == 0 == atol:
        return close
    if input.dtype.category not in INEXACT:
        input, other = input * 1.0, other * 1.0
    error = (input - other).abs()
    return close | (lt(error, math.inf) & le(error, (other * rtol).abs() + atol))


@takes_tensors
def allclose(
    input: Tensor, other: Tensor, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False
) -> bool:
    """Whether ``isclose`` holds everywhere."""
    return bool(isclose(input, other, rtol, atol, equal_nan).all())


@takes_tensors
def equal(input: Tensor, other: Tensor) -> bool:
    """Whether the two have the same shape and the same values."""
    check_same_device(input.spec, other.spec)
    return input.spec.sizes == other.spec.sizes and bool(eq(input, other).all())
