"""Tuned reductions, for which ``plain.reduce`` is the reference. Each is made for one Spec."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from math import inf, prod
from typing import Any

import numpy as np

from minitorch.aten.op import Op
from minitorch.aten.spec import Spec
from minitorch.backends.cpu import plain
from minitorch.backends.cpu.memory import Array
from minitorch.core.caching import cached
from minitorch.core.geometry import Geometry, Ints
from minitorch.core.type_meta import TypeMeta, float32, float64

Reducer = Callable[[Array], Any]


#: Adding numbers one by one loses accuracy in proportion to their count, so go in blocks.
_BLOCK = 256


@cached
def reducer(op: Op, input: Spec, dims: Ints, result: Spec) -> Reducer:
    """A function from the input's array to a new one of the result's Spec."""
    if op.name == "sum" and len(input.sizes) == 2 and len(dims) == 1 and _is_short(input, dims[0]):
        # The usual case needs no reshaping, which would take as long as the sum.
        ones = np.ones([input.sizes[dims[0]], 1][: len(result.sizes)], input.dtype.numpy)
        return (lambda x: x.dot(ones)) if dims == (1,) else ones.T.dot
    in_any_shape, sizes = _in_any_shape(op, input, dims), result.sizes
    return lambda x: in_any_shape(x).reshape(sizes)


def _in_any_shape(op: Op, input: Spec, dims: Ints) -> Reducer:
    ufunc, dtype, geometry = plain.REDUCTIONS.get(op.name), input.dtype, input.geometry
    if (
        ufunc
        and dims
        and dtype in (float32, float64)
        and 0 < geometry.numel < _most_copied(geometry)
    ):
        first, *others = _runs(input.sizes, dims)
        if ufunc is np.add:
            return reduce(_then, [_summer(*run, dtype) for run in others], _summer(*first, dtype))
        _, count, inner = first
        if not others and inner == 1:  # `reduce` takes three times as long to start each row
            return lambda x: ufunc.reduceat(x.ravel(), np.arange(0, x.size, count))
    return lambda x: plain.reduce(op.name, x, dims, dtype)


def _is_short(input: Spec, dim: int) -> bool:
    quick = input.dtype in (float32, float64) and input.geometry.is_dense
    return quick and 1 < input.sizes[dim] <= _BLOCK


def _most_copied(geometry: Geometry) -> float:
    """The quick kernels need contiguous input. To copy a small one costs less than they save."""
    return inf if geometry.is_contiguous else 2**16


def _then(first: Reducer, second: Reducer) -> Reducer:
    return lambda x: second(first(x))


def _runs(sizes: Ints, dims: Ints) -> list[tuple[int, int, int]]:
    """See each run of adjacent ``dims``, innermost first, as the middle of three dimensions."""
    runs, remaining, pending = [], list(sizes), list(dims)
    while pending:
        start = end = pending.pop()
        while pending and pending[-1] == start - 1:
            start = pending.pop()
        outer, middle, inner = remaining[:start], remaining[start : end + 1], remaining[end + 1 :]
        runs.append((prod(outer), prod(middle), prod(inner)))
        remaining = outer + inner
    return runs


def _summer(outer: int, count: int, inner: int, dtype: TypeMeta) -> Reducer:
    """A sum is a product with ones, and NumPy's products are far quicker than its sums."""
    block = min(count, _BLOCK if inner > 1 else 8 * _BLOCK)  # a row is added in several lanes
    ones = np.ones(block, dtype.numpy)
    if count == block:
        if inner == 1:
            return lambda x: x.reshape(outer, count).dot(ones)
        if outer == 1:
            return lambda x: ones.dot(x.reshape(count, inner))
        return lambda x: np.matmul(ones, x.reshape(outer, count, inner), order="C")
    blocks, left = divmod(count, block)
    add_blocks = _summer(outer, blocks, inner, dtype)

    def in_blocks(x: Array) -> Any:
        x = x.reshape(outer, count, inner)
        sums = ones @ x[:, left:].reshape(outer, blocks, block, inner)
        if left:
            sums[:, 0] += ones[:left] @ x[:, :left]
        return add_blocks(sums)

    return in_blocks
