"""Operators that order elements, or pick them by rank.

Each finds positions and then takes the values from there, so the gradient is that of indexing.

Upstream: ``native/Sorting.cpp``, ``TensorCompare.cpp``, ``Unique.cpp`` and ``SummaryOps.cpp``.
"""

from __future__ import annotations

import math
from dataclasses import replace
from operator import index as as_index
from typing import TYPE_CHECKING, Any

from minitorch.aten import return_types
from minitorch.aten.errors import UnsupportedError, check_dtype
from minitorch.aten.op import ORDERED, REAL, Op
from minitorch.aten.ops.gathering import along
from minitorch.aten.ops.indexing import INDEX, put_, take
from minitorch.aten.ops.more_reductions import AMAX, AMIN, ARGMAX, ARGMIN
from minitorch.aten.ops.pieces import Piece, assemble, part, pieces
from minitorch.aten.ops.reductions import reduce
from minitorch.aten.ops.views import unsafe_view
from minitorch.aten.python.arguments import check_flag, check_tensor, either, numpy_names
from minitorch.aten.return_types import ValuesAndIndices
from minitorch.aten.tensor_impl import TensorImpl
from minitorch.core.geometry import wrap_dim
from minitorch.core.type_meta import Category, float32, float64, int64

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor

MAX = Op("gather", INDEX.parameters, node_name="MaxBackward0")
MIN = Op("gather", INDEX.parameters, node_name="MinBackward0")
SORT = Op("gather", INDEX.parameters, node_name="SortBackward0")
TOPK = Op("gather", INDEX.parameters, node_name="TopkBackward0")
MEDIAN = Op("gather", INDEX.parameters, node_name="MedianBackward1")
MAX_OF_ALL = replace(AMAX, node_name="MaxBackward1")
MIN_OF_ALL = replace(AMIN, node_name="MinBackward1")
_RESULTS = {
    MAX: return_types.max,
    MIN: return_types.min,
    SORT: return_types.sort,
    TOPK: return_types.topk,
    MEDIAN: return_types.median,
}


def _pick(op: Op, input: Tensor, dim: int, indices: Tensor, keepdim: bool) -> ValuesAndIndices:
    check_flag("keepdim", keepdim)
    if not input.spec.sizes:
        return _RESULTS[op](input.clone(), indices)
    coordinates = along(indices, dim)
    if not keepdim:
        sizes = indices.spec.sizes
        indices = unsafe_view(indices, sizes[:dim] + sizes[dim + 1 :])
        outer = (c.squeeze(dim - len(sizes)) for c in coordinates[:dim])
        coordinates = [*outer, indices, *coordinates[dim + 1 :]]
    return _RESULTS[op](take(input, 0, coordinates, op), coordinates[dim])


def _extreme(op: Op, of_all: Op, find: Op, input: Tensor, dim: int | None, keepdim: bool) -> Any:
    if dim is None:
        return reduce(of_all, input, None, False)
    dim = wrap_dim(dim, input.dim())
    return _pick(op, input, dim, reduce(find, input, dim, True), keepdim)


@numpy_names
def max(
    input: Tensor,
    dim_or_other: Any = None,
    keepdim: bool = False,
    *,
    dim: int | None = None,
    other: Tensor | None = None,
) -> Any:
    """The greatest element; the values and indices along ``dim``; or ``maximum`` of two tensors."""
    if other is not None or isinstance(dim_or_other, TensorImpl):
        return input.maximum(either("other", dim_or_other, other))
    return _extreme(MAX, MAX_OF_ALL, ARGMAX, input, either("dim", dim_or_other, dim), keepdim)


@numpy_names
def min(
    input: Tensor,
    dim_or_other: Any = None,
    keepdim: bool = False,
    *,
    dim: int | None = None,
    other: Tensor | None = None,
) -> Any:
    """The least element; the values and indices along ``dim``; or ``minimum`` of two tensors."""
    if other is not None or isinstance(dim_or_other, TensorImpl):
        return input.minimum(either("other", dim_or_other, other))
    return _extreme(MIN, MIN_OF_ALL, ARGMIN, input, either("dim", dim_or_other, dim), keepdim)


@numpy_names
def argsort(input: Tensor, dim: int = -1, descending: bool = False, stable: bool = False) -> Tensor:
    """The positions that would sort a dimension. It is always stable."""
    check_dtype("sort", input.dtype, ORDERED)
    check_flag("descending", descending)
    dim, spec = wrap_dim(dim, input.dim()), input.spec.with_sizes(input.spec.sizes, int64)
    if not spec.sizes:
        return spec.dispatch_type().full(spec, 0)
    return spec.dispatch_type().argsort(input, dim, descending, spec)


@numpy_names
def sort(
    input: Tensor, dim: int = -1, descending: bool = False, *, stable: bool = False
) -> ValuesAndIndices:
    """Sort along a dimension, with NaN as the greatest value. It is always stable."""
    return _pick(SORT, input, wrap_dim(dim, input.dim()), argsort(input, dim, descending), True)


@numpy_names
def topk(
    input: Tensor, k: int, dim: int = -1, largest: bool = True, sorted: bool = True
) -> ValuesAndIndices:
    """The ``k`` greatest, or least, values along a dimension. They are always sorted."""
    check_dtype("topk", input.dtype, REAL)
    check_flag("largest", largest)
    dim, k = wrap_dim(dim, input.dim()), as_index(k)
    if not 0 <= k <= (input.shape or (1,))[dim]:
        raise RuntimeError(f"selected index k={k} is out of range for shape {list(input.shape)}")
    return _pick(TOPK, input, dim, _ranked(input, dim, largest, 0, k), True)


def _ranked(input: Tensor, dim: int, descending: bool, start: int, length: int) -> Tensor:
    """``argsort(...).narrow(dim, start, length)``, without holding the order of every row."""
    if not input.spec.sizes:
        return argsort(input)
    before, (size, *after) = input.spec.sizes[:dim], input.spec.sizes[dim:]

    def chosen(rows: Piece) -> tuple[Piece, Tensor]:
        piece = (*rows[:dim], slice(None), *rows[dim:])
        return piece, argsort(part(input, piece), dim, descending).narrow(
            dim, start, length
        ).clone()

    return assemble((*before, length, *after), map(chosen, pieces((*before, *after), size)))


@numpy_names
def median(input: Tensor, dim: int | None = None, keepdim: bool = False) -> Any:
    """The middle value, or the lower of the middle two. NaN if there is one."""
    check_dtype("median", input.dtype, REAL)
    if dim is None:
        return _median_of_all(input)
    dim = wrap_dim(dim, input.dim())
    if not input.dim():
        return _pick(MEDIAN, input, dim, argsort(input), keepdim)
    if not input.shape[dim]:
        raise IndexError(f"median() needs dimension {dim} to have at least one element")
    nan = input.isnan()
    middle = _ranked(input, dim, False, (input.shape[dim] - 1) // 2, 1)
    chosen = middle.where(~nan.any(dim, True), reduce(ARGMAX, nan, dim, True))
    return _pick(MEDIAN, input, dim, chosen, keepdim)


def _median_of_all(input: Tensor) -> Tensor:
    if not input.numel():
        return input.sum(dtype=input.dtype) * (math.nan if input.dtype.is_floating_point else 0)
    value: Tensor = median(input.flatten(), 0).values
    if not input.dtype.is_floating_point:
        return value
    # All the elements that equal the median share its gradient, which is what amax does.
    return input.where((input == value) | input.isnan(), -math.inf).amax()


def unique(
    input: Tensor,
    sorted: bool = True,
    return_inverse: bool = False,
    return_counts: bool = False,
    dim: None = None,
) -> Any:
    """The distinct values in order; if asked, also which one each element is, and their counts."""
    if dim is not None:
        raise UnsupportedError("unique(dim=) is not supported: only single elements are compared")
    values, order = sort(input.flatten())
    is_first = values.new_ones(values.shape, dtype=bool)
    is_first[1:] = values[1:] != values[:-1]
    results = [values[is_first]]
    if return_inverse or return_counts:
        group = is_first.cumsum(0) - 1
        if return_inverse:
            inverse = put_(group.new_empty(group.shape), 0, [order], group)
            results.append(unsafe_view(inverse, input.shape))
        if return_counts:
            results.append(bincount(group))
    return tuple(results) if len(results) > 1 else results[0]


def bincount(input: Tensor, weights: Tensor | None = None, minlength: int = 0) -> Tensor:
    """How often each non-negative integer occurs, or the sum of its weights."""
    if weights is not None:
        check_tensor(weights, "weights")
    empty = not input.numel()
    if (
        input.dim() != 1
        or input.dtype.category is not Category.INTEGER
        or not (empty or input.amin() >= 0)
    ):
        raise RuntimeError("bincount only supports 1-d non-negative integral inputs")
    if minlength < 0 or (weights is not None and weights.shape != input.shape):
        raise RuntimeError("bincount needs a minlength of at least 0, and one weight an element")
    if weights is None or empty:
        amounts = input.new_ones((), dtype=int64)
    else:
        amounts = weights.to(float32 if weights.dtype is float32 else float64)
    length = 0 if empty else int(input.amax()) + 1
    totals = amounts.new_zeros(length if length > minlength else minlength)
    return put_(totals, 0, [input.long()], amounts, accumulate=True)
