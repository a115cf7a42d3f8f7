"""The four operations. Every other pointwise operator is made the same way: an Op and a line.

Upstream: ``native/BinaryOps.cpp``.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from minitorch.aten.op import NUMERIC, REAL, Op
from minitorch.aten.ops.elementwise import BINARY, binary, describe, plan
from minitorch.aten.python.numbers import as_number
from minitorch.aten.tensor_impl import TensorImpl
from minitorch.core.promotion import Number, number_dtype
from minitorch.core.type_meta import Category, bool_

if TYPE_CHECKING:
    from minitorch.aten.ops.elementwise import Operand
    from minitorch.aten.tensor import Tensor

ADD = Op("add", BINARY)
SUB = Op("sub", BINARY, NUMERIC)
MUL = Op("mul", BINARY)
DIV = Op("div", BINARY, to_float=True)
FLOOR_DIVIDE = Op("floor_divide", BINARY, REAL)
TRUNC_DIVIDE = Op("trunc_divide", BINARY, REAL)

#: The default ``alpha``. Any other goes to ``scaled``, even a tensor that equals 1.
ONE = 1

_DIVISIONS = {None: DIV, "floor": FLOOR_DIVIDE, "trunc": TRUNC_DIVIDE}


def add(input: Operand, other: Operand, *, alpha: Number = ONE) -> Tensor:
    """``input + alpha * other``."""
    return binary(ADD, input, other if alpha is ONE else scaled(ADD, input, other, alpha))


def sub(input: Operand, other: Operand, *, alpha: Number = ONE) -> Tensor:
    """``input - alpha * other``."""
    return binary(SUB, input, other if alpha is ONE else scaled(SUB, input, other, alpha))


def mul(input: Operand, other: Operand) -> Tensor:
    """``input * other``."""
    return binary(MUL, input, other)


def div(input: Operand, other: Operand, *, rounding_mode: str | None = None) -> Tensor:
    """``input / other``, rounded if ``rounding_mode`` is ``"floor"`` or ``"trunc"``."""
    return binary(division(rounding_mode), input, other)


def division(rounding_mode: str | None) -> Op:
    if rounding_mode not in _DIVISIONS:
        raise RuntimeError(
            f"rounding_mode must be None, 'trunc' or 'floor', but found {rounding_mode!r}"
        )
    return _DIVISIONS[rounding_mode]


def scaled(op: Op, input: Operand, other: Operand, alpha: Operand) -> Operand:
    """``alpha * other``. The two operands alone decide the result's dtype, so alpha must fit it."""
    factor = as_number(alpha)
    if factor == 1:
        return other
    dtype = plan(op, describe(input), describe(other))[0].dtype
    if number_dtype(type(factor)).category > max(dtype.category, Category.INTEGER):
        raise RuntimeError(f"for {dtype} operands, alpha must not be a {type(factor).__name__}")
    if isinstance(other, TensorImpl):
        return mul(other.to(dtype), bool(factor) if dtype is bool_ else factor)
    return bool(other * factor) if dtype is bool_ else other * factor
