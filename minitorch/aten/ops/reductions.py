"""``sum``, and the plan that every reduction shares. The others are made in the same way.

Upstream: ``native/ReduceOps.cpp``.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from minitorch.aten.errors import check_dtype
from minitorch.aten.op import INTEGRAL, Op
from minitorch.aten.python.arguments import check_flag, hashable_dims, int_tuple, numpy_names
from minitorch.aten.spec import Spec
from minitorch.core.caching import cached, cached_by_type
from minitorch.core.geometry import Ints, broadcasts_to, wrap_dims
from minitorch.core.type_meta import DtypeLike

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor

#: The dimensions to reduce: one, several, or None for all.
Dims = int | Sequence[int] | None

REDUCTION = ("input", "dims")
SUM = Op("sum", REDUCTION)
SUM_DIMS = Op("sum", REDUCTION, node_name="SumBackward1")  # for a sum that is given `dim`


@numpy_names  # which lets `axis` stand for `dim`
def sum(
    input: Tensor, dim: Dims = None, keepdim: bool = False, *, dtype: DtypeLike | None = None
) -> Tensor:
    """The sum. Integers and bools are summed as int64."""
    return reduce(SUM if dim is None else SUM_DIMS, summable(input, dtype), dim, keepdim)


def summable(input: Tensor, dtype: DtypeLike | None) -> Tensor:
    """The input in the dtype that was asked for, or else in one that will not soon overflow."""
    if dtype is not None:
        return input.to(dtype)
    return input.long() if input.spec.dtype.category in INTEGRAL else input


def reduce(op: Op, input: Tensor, dim: Dims, keepdim: bool) -> Tensor:
    """Apply an Op such as ``sum`` along some dimensions."""
    dims, spec = _plan(op, input.spec, hashable_dims(dim), keepdim)
    return spec.dispatch_type().reduce(op, input, dims, spec)


@cached_by_type
def _plan(op: Op, input: Spec, dim: Dims, keepdim: bool) -> tuple[Ints, Spec]:
    """The dimensions to reduce, and the result's Spec."""
    check_dtype(op.name, input.dtype, op.accepts)
    check_flag("keepdim", keepdim)
    dims = reduced_dims(input, dim)
    if op.name not in ("sum", "prod") and not count(input, dims):
        error = RuntimeError if dim is None and op.name in ("amax", "amin") else IndexError
        raise error(f"{op.name}() needs at least one element to choose, but its input is empty")
    sizes = [
        1 if d in dims else size for d, size in enumerate(input.sizes) if keepdim or d not in dims
    ]
    return dims, input.with_sizes(tuple(sizes), op.returns(input.dtype) if op.returns else None)


def reduced_dims(input: Spec, dim: Dims) -> Ints:
    """The dimensions in order, with none negative. None and ``()`` both mean all of them."""
    return _reduced_dims(len(input.sizes), hashable_dims(dim))


@cached_by_type
def _reduced_dims(ndim: int, dim: Dims) -> Ints:
    named = () if dim is None else wrap_dims(dim, ndim)
    return tuple(sorted(named)) if named and ndim else tuple(range(ndim))


@cached
def count(input: Spec, dims: Ints) -> int:
    """How many elements go into each result."""
    return math.prod([input.sizes[dim] for dim in dims])


def sum_to_size(self: Tensor, *size: int | Sequence[int]) -> Tensor:
    """Undo broadcasting: sum over the dimensions that a tensor of ``size`` was stretched along."""
    sizes = int_tuple(size)
    if not sizes:
        return sum(self)
    added, stretched = _broadcast_dims(self.spec.sizes, sizes)
    result = reduce(SUM_DIMS, summable(self, None), added, False) if added else self
    return reduce(SUM_DIMS, summable(result, None), stretched, True) if stretched else result


@cached
def _broadcast_dims(sizes: Ints, original: Ints) -> tuple[Ints, Ints]:
    """The dimensions that broadcasting added in front, and the original ones that it stretched."""
    if not broadcasts_to(original, sizes):
        raise RuntimeError(f"size {list(original)} is not expandable to size {list(sizes)}")
    added = len(sizes) - len(original)
    stretched = (dim for dim, size in enumerate(original) if size != sizes[added + dim])
    return tuple(range(added)), tuple(stretched)
