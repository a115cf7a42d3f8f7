"""The kernels that combine elements along dimensions, called as ``kernel(x)``.

Upstream: ``native/cpu/SumKernel.cpp``, ``ReduceOpsKernel.cpp`` and ``SortingKernel.cpp``.
"""

from __future__ import annotations

from collections.abc import Callable
from math import prod
from typing import Any

import numpy as np

from minitorch.aten.op import Op
from minitorch.aten.spec import Spec
from minitorch.backends.cpu.memory import Array
from minitorch.core.caching import cached
from minitorch.core.geometry import Ints
from minitorch.core.promotion import accumulation_dtype
from minitorch.core.type_meta import Category, TypeMeta, float32, float64

Reducer = Callable[[Array], Any]

_UFUNCS: dict[str, np.ufunc] = {
    "sum": np.add,
    "prod": np.multiply,
    "amax": np.maximum,
    "amin": np.minimum,
}

#: Adding numbers one by one loses accuracy in proportion to their count, so go in blocks.
_BLOCK = 256


@cached
def reducer_for(op: Op, input: Spec, dims: Ints) -> Reducer:
    """A function that gives the results in order, as a new array of any shape."""
    dtype = input.dtype
    if op.name in ("argmax", "argmin"):
        find, axis = getattr(np.ndarray, op.name), dims[0] if dims else None
        return lambda x: find(widened(x, dtype), axis)
    if op.name == "sum" and dtype in (float32, float64) and input.geometry.is_contiguous:
        runs = _runs(input.sizes, dims)
        if runs and input.geometry.numel:
            return lambda x: _sum_runs(x, runs)
    reduce, count = _UFUNCS[op.name].reduce, prod(input.sizes[dim] for dim in dims)
    running = _exact(dtype) if op.name == "sum" and count > _BLOCK else accumulation_dtype(dtype)
    if running is dtype:
        return lambda x: reduce(x, dims, dtype.numpy)
    return lambda x: reduce(x, dims, running.numpy).astype(dtype.numpy)


def widened(x: Array, dtype: TypeMeta) -> Array:
    return x.astype(np.float32) if dtype.is_floating_point and dtype.itemsize == 2 else x


def _exact(dtype: TypeMeta) -> TypeMeta:
    """A dtype in which a long running sum of ``dtype`` stays accurate."""
    if dtype.category < Category.FLOATING:
        return dtype
    return float64.to_complex() if dtype.is_complex else float64


def _runs(sizes: Ints, dims: Ints) -> list[Ints]:
    """See each run of adjacent ``dims``, innermost first, as the middle of three dimensions."""
    runs, remaining, pending = [], list(sizes), list(dims)
    while pending:
        start = end = pending.pop()
        while pending and pending[-1] == start - 1:
            start = pending.pop()
        outer, middle, inner = remaining[:start], remaining[start : end + 1], remaining[end + 1 :]
        runs.append((prod(outer), prod(middle), prod(inner)))
        remaining = outer + inner
    return runs  # type: ignore[return-value]


def _sum_runs(x: Array, runs: list[Ints]) -> Array:
    for outer, count, inner in runs:
        x = _sum_middle(x, outer, count, inner)
    return x


def _sum_middle(x: Array, outer: int, count: int, inner: int) -> Any:
    """A sum is a product with ones, and NumPy's products are far quicker than its sums."""
    if count <= _BLOCK:
        ones = _ones(count, x.dtype)
        if inner == 1:
            return x.reshape(outer, count).dot(ones)
        if outer == 1:
            return ones.dot(x.reshape(count, inner))
        return ones @ x.reshape(outer, count, inner)
    blocks, left = divmod(count, _BLOCK)
    x = x.reshape(outer, count, inner)
    if left and inner == 1:
        return np.add.reduce(x, 1)  # along the last dimension, NumPy adds in pairs itself
    partial = _sum_middle(x[:, left:], outer * blocks, _BLOCK, inner)
    total = _sum_middle(partial, outer, blocks, inner).reshape(outer, inner)
    return total + np.add.reduce(x[:, :left], 1) if left else total


@cached
def _ones(count: int, dtype: np.dtype[Any]) -> Array:
    return np.ones(count, dtype)


def cumsum(x: Array, dim: int, dtype: TypeMeta) -> Any:
    return np.cumsum(x, dim, _exact(dtype).numpy).astype(dtype.numpy, copy=False)


def argsort(x: Array, dim: int, descending: bool) -> Array:
    if not descending:
        return x.argsort(dim, stable=True)
    # Sort the reversed row and read it backwards, which leaves equal elements in their order.
    return x.shape[dim] - 1 - np.flip(np.flip(x, dim).argsort(dim, stable=True), dim)
