"""Evenly spaced numbers, all composed from the one primitive that counts.

Upstream: ``native/RangeFactories.cpp``.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from minitorch.aten.errors import check_dtype
from minitorch.aten.op import NUMERIC, REAL
from minitorch.aten.spec import Spec
from minitorch.core.type_meta import Category, complex128, float64, int64

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor


def positions(like: Spec, size: int, trailing_dims: int = 0) -> Tensor:
    """0 to ``size - 1`` as int64, with dimensions of size 1 after it so that it broadcasts."""
    spec = like.with_sizes((size,) + (1,) * trailing_dims, int64)
    return spec.dispatch_type().arange(spec)


def count_steps(start: float, end: float, step: float) -> int:
    if not (step and math.isfinite(start) and math.isfinite(end) and step == step):
        raise RuntimeError(f"arange needs finite bounds and a non-zero step: {start, end, step}")
    if (end - start) * step < 0:
        raise RuntimeError(f"a step of {step} never gets from {start} to {end}: change its sign")
    if isinstance(start + end + step, int):
        return int(-((start - end) // step))
    return math.ceil((end - start) / step)


def arange(spec: Spec, start: float, step: float) -> Tensor:
    if spec.dtype is int64 and start == 0 and step == 1:
        return spec.dispatch_type().arange(spec)
    check_dtype("arange", spec.dtype, REAL)
    result = positions(spec, *spec.sizes)
    if spec.dtype.category is Category.INTEGER:
        if not int(step):
            raise ValueError(f"a step of {step} is zero as {spec.dtype}: use a floating dtype")
        start, step = int(start), int(step)
    elif (start, step) != (0, 1):
        result = result.to(float64)
    result = result if step == 1 else result * step
    return (result + start if start else result).to(spec.dtype)


def linspace(spec: Spec, start: complex, end: complex) -> Tensor:
    check_dtype("linspace", spec.dtype, NUMERIC)
    if (start.imag or end.imag) and not spec.dtype.is_complex:
        raise RuntimeError(f"linspace between complex ends needs a complex dtype, not {spec.dtype}")
    if spec.dtype.category is Category.INTEGER:
        start, end = int(start.real), int(end.real)
    (steps,) = spec.sizes
    wide = positions(spec, steps).to(complex128 if spec.dtype.is_complex else float64)
    # Each half counts from its own end, so that both ends are exact.
    half, step = max(steps // 2, 1), (end - start) / max(steps - 1, 1)
    wide[:half].mul_(step).add_(start)
    wide[half:].sub_(steps - 1).mul_(step).add_(end)
    return wide.to(spec.dtype, copy=True)
