"""Arithmetic beyond the four operations. Upstream: ``native/BinaryOps.cpp`` and ``Pow.cpp``."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from minitorch.aten.errors import check_dtype
from minitorch.aten.op import FLOATING, INEXACT, NUMERIC, ORDERED, REAL, Op
from minitorch.aten.ops.arithmetic import DIV, FLOOR_DIVIDE, MUL
from minitorch.aten.ops.composite import composite
from minitorch.aten.ops.conversion import in_float32
from minitorch.aten.ops.elementwise import (
    BINARY,
    binary,
    common_dtype,
    result_type,
)
from minitorch.aten.ops.reflections import reflection
from minitorch.aten.python.arguments import takes_tensors
from minitorch.aten.python.numbers import as_number
from minitorch.aten.tensor_impl import TensorImpl
from minitorch.core.limits import check_fits
from minitorch.core.promotion import Number, accumulation_dtype
from minitorch.core.type_meta import Category

if TYPE_CHECKING:
    from minitorch.aten.ops.elementwise import Operand
    from minitorch.aten.tensor import Tensor

REMAINDER = Op("remainder", BINARY, REAL)
FMOD = Op("fmod", BINARY, REAL)
POW = Op("pow", BINARY, NUMERIC, node_name="PowBackward1")
ATAN2 = Op("atan2", BINARY, FLOATING, to_float=True)
MAXIMUM = Op("maximum", BINARY, ORDERED)
MINIMUM = Op("minimum", BINARY, ORDERED)


def floor_divide(input: Operand, other: Operand) -> Tensor:
    """``input // other``."""
    return binary(FLOOR_DIVIDE, input, other)


def remainder(input: Operand, other: Operand) -> Tensor:
    """``input % other``, which has the divisor's sign, as in Python."""
    return binary(REMAINDER, input, other)


def fmod(input: Tensor, other: Operand) -> Tensor:
    """The remainder that has the dividend's sign, as in C."""
    return binary(FMOD, input, other)


def pow(input: Operand, exponent: Operand) -> Tensor:
    """``input ** exponent``."""
    if isinstance(exponent, TensorImpl):
        return _rpow(exponent, input)
    if not isinstance(input, TensorImpl):
        return binary(POW, input, exponent)
    dtype = common_dtype(input.spec, type(exponent))
    if not dtype.is_inexact:
        check_fits(exponent, dtype)
        if exponent.real < 0:
            raise RuntimeError("Integers to negative integer powers are not allowed.")
    return _pow_number(input.to(dtype), exponent)


_rpow = reflection(POW, "PowBackward2")

# The usual exponents have kernels that are many times as fast as pow's.
_POWERS: dict[Number, Callable[[Any], Tensor]] = {
    0: lambda x: x.clone().fill_(1),
    1: lambda x: x.clone(),
    2: lambda x: x * x,
    3: lambda x: x * x * x,
    0.5: lambda x: x.sqrt(),
    -0.5: lambda x: x.rsqrt(),
    -1: lambda x: x.reciprocal(),
    -2: lambda x: (x * x).reciprocal(),
}


@composite("pow_number", "PowBackward0")
def _pow_number(input: Tensor, exponent: Number) -> Tensor:
    shortcut = _POWERS.get(exponent)
    return shortcut(input) if shortcut else binary(POW, input, exponent)


def square(input: Tensor) -> Tensor:
    """``input ** 2``."""
    return pow(input, 2)


@takes_tensors
def atan2(input: Tensor, other: Tensor) -> Tensor:
    """The angle of the point ``(other, input)``."""
    return binary(ATAN2, input, other)


@takes_tensors
def maximum(input: Tensor, other: Tensor) -> Tensor:
    """The greater of each pair, or NaN if either is NaN."""
    return binary(MAXIMUM, input, other)


@takes_tensors
def minimum(input: Tensor, other: Tensor) -> Tensor:
    """The lesser of each pair, or NaN if either is NaN."""
    return binary(MINIMUM, input, other)


@takes_tensors
def lerp(input: Tensor, end: Tensor, weight: Operand) -> Tensor:
    """The point that lies ``weight`` of the way from ``input`` to ``end``."""
    dtype = input.spec.dtype
    if end.spec.dtype is not dtype or result_type(input, weight) is not dtype:
        raise RuntimeError(f"lerp expected `end` and `weight` to have the input's dtype, {dtype}")
    check_dtype("lerp", dtype, INEXACT)
    if accumulation_dtype(dtype) is not dtype:
        return in_float32(lerp, dtype, input, end, weight)
    gap = end - input
    # Step from the nearer end, so that weights of 0 and 1 give the ends exactly.
    if isinstance(weight, TensorImpl):
        return (input + gap * weight).where(weight.abs() < 0.5, end + gap * (weight - 1))
    return input + gap * weight if abs(weight) < 0.5 else end + gap * (weight - 1)


@takes_tensors
def addcmul(input: Tensor, tensor1: Tensor, tensor2: Tensor, *, value: Number = 1) -> Tensor:
    """``input + value * tensor1 * tensor2``."""
    return _add_combined(MUL, as_number(value), input, tensor1, tensor2)


@takes_tensors
def addcdiv(input: Tensor, tensor1: Tensor, tensor2: Tensor, *, value: Number = 1) -> Tensor:
    """``input + value * tensor1 / tensor2``."""
    check_dtype("addcdiv", common_dtype(tensor1.spec, tensor2.spec), INEXACT)
    return _add_combined(DIV, as_number(value), input, tensor1, tensor2)


def _add_combined(op: Op, value: Number, input: Tensor, first: Tensor, second: Tensor) -> Tensor:
    dtype = common_dtype(input.spec, first.spec, second.spec)
    if accumulation_dtype(dtype) is not dtype:
        return in_float32(_add_combined, dtype, op, value, input, first, second)
    if dtype.category is not Category.FLOATING or first.spec.dtype is not dtype:
        check_dtype("addcmul", dtype, NUMERIC)
        first, value = first.to(dtype), value if dtype.category in INEXACT else int(value.real)
    return input + binary(op, first if value == 1 else first * value, second)
