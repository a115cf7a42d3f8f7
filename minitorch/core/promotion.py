"""Type promotion: the dtype in which operands of different dtypes meet.

Operands come in three ranks: tensors with dimensions, 0-dim tensors, and Python numbers. A lower
rank counts only when it brings a higher category, so ``float32_tensor * 2.0`` stays float32 and
``int_tensor * 2.0`` becomes floating.

Upstream: ``promoteTypes`` in ``c10/core/ScalarType.h`` and ``aten/native/TypeProperties.cpp``.
"""

from collections.abc import Iterable
from enum import IntEnum
from functools import reduce

import numpy as np

from minitorch.core.caching import cached, forget_decisions
from minitorch.core.type_meta import (
    Category,
    TypeMeta,
    bool_,
    float32,
    int8,
    int16,
    int64,
    uint8,
)

Number = bool | int | float | complex

_default_dtype = float32


def get_default_dtype() -> TypeMeta:
    """The dtype of a Python float, and of factories that are given none."""
    return _default_dtype


def set_default_dtype(dtype: TypeMeta) -> None:
    """Choose the floating dtype that Python floats and factories take."""
    global _default_dtype
    if not isinstance(dtype, TypeMeta) or not dtype.is_floating_point:
        raise TypeError(f"only floating-point types are supported as the default, not {dtype!r}")
    _default_dtype = dtype
    forget_decisions()


class NotANumberError(TypeError):
    """An operand is neither a tensor nor a number."""


@cached
def number_dtype(kind: type) -> TypeMeta:
    """The dtype that a number of this class has when it stands alone."""
    if issubclass(kind, bool | np.bool_):
        return bool_
    if issubclass(kind, int | np.integer):
        return int64
    if issubclass(kind, float | np.floating):
        return _default_dtype
    if issubclass(kind, complex | np.complexfloating):
        return _default_dtype.to_complex()
    raise NotANumberError(f"expected a tensor or a number, got {kind.__name__}")


def promote_types(type1: TypeMeta, type2: TypeMeta) -> TypeMeta:
    """The smallest dtype that serves for both: the higher category wins, then the wider type."""
    if type1 is type2:
        return type1
    low, high = sorted((type1, type2), key=lambda dtype: (dtype.category, dtype.itemsize))
    if low.category is Category.NONE:
        raise RuntimeError(f"there is no promotion between {type1} and {type2}")
    if high.is_complex and low.is_floating_point:
        return promote_types(high, low.to_complex())
    if low.category is high.category and low.itemsize == high.itemsize:
        # Neither holds the other: uint8 with int8, or float16 with bfloat16.
        return int16 if low in (uint8, int8) else float32
    return high


class Rank(IntEnum):
    """How much say an operand has in promotion."""

    NUMBER = 0
    ZERO_DIM = 1
    DIMENSIONED = 2


def promote_ranked(operands: Iterable[tuple[Rank, TypeMeta]]) -> TypeMeta:
    """The common dtype of operands of any rank."""
    by_rank: dict[Rank, TypeMeta] = {}
    for rank, dtype in operands:
        by_rank[rank] = promote_types(by_rank.get(rank, dtype), dtype)
    return reduce(_outrank, (by_rank[rank] for rank in sorted(by_rank)))


def _outrank(junior: TypeMeta, senior: TypeMeta) -> TypeMeta:
    """The dtype of the senior rank stands, unless the junior rank's is of a higher category."""
    if Category.NONE < junior.category <= senior.category:
        return senior
    if junior.is_complex and senior.is_floating_point:
        return senior.to_complex()  # the category rises, and the precision stays
    return promote_types(senior, junior)


def can_cast(from_: TypeMeta, to: TypeMeta) -> bool:
    """Whether a result may be written into a tensor of another dtype: never down a category."""
    return from_ is to or Category.NONE < from_.category <= to.category


def accumulation_dtype(dtype: TypeMeta) -> TypeMeta:
    """The dtype to calculate in. Sixteen bits can store a result, but cannot hold a running sum."""
    return float32 if dtype.is_floating_point and dtype.itemsize == 2 else dtype
