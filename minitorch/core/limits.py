"""The range of each dtype, and the check that a number fits it.

Upstream: ``torch/csrc/TypeInfo.cpp`` and ``checked_convert`` in ``c10/util/TypeCast.h``.
"""

import math
from importlib import import_module
from typing import Any

import numpy as np

from minitorch.core.caching import cached
from minitorch.core.promotion import Number, get_default_dtype, number_dtype
from minitorch.core.type_meta import Category, TypeMeta, as_type_meta, bfloat16


class TooLargeError(RuntimeError, ValueError):
    """A number does not fit a dtype. PyTorch raises the second for an integer past 64 bits."""


class finfo:
    """The limits of a floating or complex dtype."""

    def __init__(self, type: TypeMeta | None = None) -> None:
        dtype = as_type_meta(type or get_default_dtype())
        if not dtype.is_inexact:
            raise TypeError(f"finfo() needs a floating dtype, not {dtype!r}. Use iinfo().")
        info: Any = (import_module("ml_dtypes") if dtype is bfloat16 else np).finfo(dtype.numpy)
        self.dtype, self.bits, self.eps = dtype.to_real().name, int(info.bits), float(info.eps)
        self.min, self.max = float(info.min), float(info.max)
        self.tiny = self.smallest_normal = float(info.smallest_normal)
        self.resolution = 10.0 ** -int(info.precision)

    def __repr__(self) -> str:
        names = ("resolution", "min", "max", "eps", "smallest_normal", "tiny")
        limits = ", ".join(f"{name}={getattr(self, name):g}" for name in names)
        return f"finfo({limits}, dtype={self.dtype})"


class iinfo:
    """The limits of an integer dtype."""

    def __init__(self, type: TypeMeta) -> None:
        if not isinstance(type, TypeMeta) or type.category is not Category.INTEGER:
            raise TypeError(f"iinfo() needs an integer dtype, not {type!r}. Use finfo().")
        info = np.iinfo(type.numpy)
        self.dtype, self.bits, self.min, self.max = type.name, info.bits, info.min, info.max

    def __repr__(self) -> str:
        return f"iinfo(min={self.min}, max={self.max}, dtype={self.dtype})"


@cached
def bounds(dtype: TypeMeta) -> tuple[float, float]:
    """The least and the greatest finite value."""
    info = iinfo(dtype) if dtype.category is Category.INTEGER else finfo(dtype)
    return info.min, info.max


def check_fits(value: Number, dtype: TypeMeta) -> None:
    """Refuse a number that is too large for ``dtype``. Rounding and truncation are allowed."""
    kind = number_dtype(type(value))
    if value in (0, 1) or dtype.category <= Category.BOOL:
        return
    low, high = bounds(dtype)
    if low == 0 and kind.category is Category.INTEGER:
        low = -high  # as in C, -1 is a way to write 255
    real = value.real.item() if isinstance(value, np.generic) else value.real
    special = dtype.category >= Category.FLOATING and (real != real or abs(real) == math.inf)
    if not (low <= real <= high or special) or (value.imag and not dtype.is_complex):
        raise TooLargeError(f"value {value} cannot be converted to type {dtype} without overflow")


def as_element(value: Number, dtype: TypeMeta) -> Number:
    """The number as a C cast to ``dtype`` leaves it: an integer wraps around."""
    if dtype.category is Category.INTEGER:
        whole = int(value.real)
        if not -(2**63) <= whole < 2**64:
            raise OverflowError(f"the integer {whole} does not fit in 64 bits")
        low, high = bounds(dtype)
        return (whole - low) % (high - low + 1) + low
    if dtype.category is Category.BOOL:
        return bool(value)
    return float(value.real) if dtype.is_floating_point else value
