"""Operators that choose each element from one operand or another.

Upstream: ``native/TensorCompare.cpp``.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from minitorch.aten.errors import check_dtype
from minitorch.aten.op import ORDERED
from minitorch.aten.ops.composite import composite
from minitorch.aten.ops.elementwise import (
    Description,
    binary,
    common_dtype,
    conversion,
    convert,
    describe,
    result_spec,
)
from minitorch.aten.ops.in_place import as_scalar, in_place
from minitorch.aten.ops.more_arithmetic import MAXIMUM, MINIMUM
from minitorch.aten.ops.rearranging import complex
from minitorch.aten.python.arguments import check_tensor
from minitorch.aten.spec import Spec
from minitorch.aten.tensor_impl import TensorImpl
from minitorch.core.caching import cached
from minitorch.core.limits import bounds, check_fits
from minitorch.core.type_meta import bool_

if TYPE_CHECKING:
    from minitorch.aten.ops.elementwise import Operand
    from minitorch.aten.tensor import Tensor


def where(condition: Tensor, input: Any = None, other: Any = None) -> Any:
    """``input`` where the condition holds, else ``other``. Alone, the indices where it holds."""
    if input is None and other is None:
        return condition.nonzero(as_tuple=True)
    spec, input_as, other_as = _plan_where(condition.spec, describe(input), describe(other))
    if input_as:
        input = _converted(input, input_as)
    if other_as:
        other = _converted(other, other_as)
    return spec.dispatch_type().where(condition, input, other, spec)


def _converted(operand: Operand, spec: Spec) -> Tensor:
    if type(operand) is int and not spec.dtype.is_inexact:  # arithmetic would let it wrap around
        check_fits(operand, spec.dtype)
    return convert(operand, spec)


@cached
def _plan_where(
    condition: Spec, input: Description, other: Description
) -> tuple[Spec, Spec | None, Spec | None]:
    if condition.dtype is not bool_:
        raise RuntimeError(f"a mask must be a bool tensor, but this one is {condition.dtype}")
    dtype = common_dtype(input, other)
    spec = result_spec(dtype, condition, input, other)
    return spec, conversion(input, spec, dtype, dtype), conversion(other, spec, dtype, dtype)


def keep_where(self: Tensor, condition: Tensor, other: Operand) -> Tensor:
    """This tensor where the condition holds, else ``other``."""
    check_tensor(condition, "the condition")
    result: Tensor = where(condition, self, other)
    return result


def masked_fill(input: Tensor, mask: Tensor, value: Operand) -> Tensor:
    """``value`` where the mask is True, else ``input``."""
    check_tensor(mask, "the mask")
    if isinstance(value, TensorImpl) and value.dtype is not input.dtype and not value.dim():
        check_fits(value.item(), input.dtype)
    result: Tensor = where(mask, as_scalar(value, input.spec).to(input.spec.dtype), input)
    return result.contiguous()


def masked_fill_(self: Tensor, mask: Tensor, value: Operand) -> Tensor:
    """``masked_fill``, in place. The value may be one of this tensor's own elements."""
    return _masked_fill_(self, mask, value.clone() if isinstance(value, TensorImpl) else value)


_masked_fill_ = in_place(masked_fill)


def clamp(input: Tensor, min: Operand | None = None, max: Operand | None = None) -> Tensor:
    """Raise each element to at least ``min``, then lower it to at most ``max``."""
    limits = [bound for bound in (min, max) if bound is not None]
    if not limits:
        raise RuntimeError("clamp: at least one of 'min' or 'max' must not be None")
    dtype = common_dtype(input.spec, *map(describe, limits))
    check_dtype("clamp", dtype, ORDERED)
    for bound in limits:
        if not isinstance(bound, TensorImpl):
            check_fits(bound, dtype)
    return _clamp(input.to(dtype), min, max)


@composite("clamp", "ClampBackward1")
def _clamp(input: Tensor, min: Operand | None, max: Operand | None) -> Tensor:
    raised = input if min is None else binary(MAXIMUM, input, min)
    return raised if max is None else binary(MINIMUM, raised, max)


def clamp_min(input: Tensor, min: Operand) -> Tensor:
    """``clamp`` from below."""
    return clamp(input, min)


def clamp_max(input: Tensor, max: Operand) -> Tensor:
    """``clamp`` from above."""
    return clamp(input, None, max)


def nan_to_num(
    input: Tensor, nan: float | None = 0.0, posinf: float | None = None, neginf: float | None = None
) -> Tensor:
    """Replace NaN by zero and the infinities by the dtype's extremes, or by the given values."""
    if input.dtype.is_complex:
        return complex(*(nan_to_num(x, nan, posinf, neginf) for x in (input.real, input.imag)))
    if not input.dtype.is_floating_point:
        return input.clone()
    largest = bounds(input.dtype)[1]
    result = keep_where(input, input == input, 0.0 if nan is None else nan)
    result = keep_where(result, input != math.inf, largest if posinf is None else posinf)
    return keep_where(result, input != -math.inf, -largest if neginf is None else neginf)
