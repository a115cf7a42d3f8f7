"""Tuned kernels that read and write elements by index.

NumPy is several times as quick with one flat index as with any other kind, so a large job first
works out flat positions.
"""

from __future__ import annotations

from math import prod
from typing import Any

import numpy as np

from minitorch.backends.cpu import plain
from minitorch.backends.cpu.memory import Array

#: Below so many elements, working out flat positions costs more than it saves.
_LARGE = 1024


def gather(x: Array, dim: int, indices: list[Array], count: int) -> Any:
    """``count`` is how many elements the result has."""
    if x.flags.c_contiguous:  # or `take` would first copy all of it
        if len(indices) == 1:
            return x.take(indices[0], dim)
        if count >= _LARGE:
            merged, positions = _merge(x, dim, indices)
            return merged.take(positions, dim)
    return plain.gather(x, dim, indices)


def scatter(x: Array, dim: int, indices: list[Array], values: Array) -> None:
    if x.flags.c_contiguous and len(indices) > 1 and values.size >= _LARGE:
        x, positions = _merge(x, dim, indices)
        indices = [positions]
    plain.scatter(x, dim, indices, values)


def scatter_add(x: Array, dim: int, indices: list[Array], values: Array) -> None:
    if x.ndim == 1 and values.shape == indices[0].shape:
        np.add.at(x, indices[0].ravel(), values.ravel())
        return
    if not x.flags.c_contiguous or values.size < _LARGE:
        plain.scatter_add(x, dim, indices, values)
        return
    x, positions = _merge(x, dim, indices)
    before, after = x.shape[:dim], x.shape[dim + 1 :]
    if after:
        positions = np.add.outer(positions * prod(after), np.arange(prod(after)).reshape(after))
    if before:
        starts = np.arange(prod(before)).reshape(before) * prod(x.shape[dim:])
        positions = np.add.outer(starts, positions)
    np.add.at(x.ravel(), positions.ravel(), np.broadcast_to(values, positions.shape).ravel())


def _merge(x: Array, dim: int, indices: list[Array]) -> tuple[Array, Any]:
    """The array with its indexed dimensions made one, and the one index that then serves."""
    sizes, positions = x.shape[dim : dim + len(indices)], None
    for index, size in zip(indices, sizes):
        low, high = index.min(initial=0), index.max(initial=-size)
        if low < -size or high >= size:
            raise IndexError(
                f"index {high if high >= size else low} is out of bounds for size {size}"
            )
        index = index % size if low < 0 else index
        positions = index if positions is None else positions * size + index
    return x.reshape(*x.shape[:dim], prod(sizes), *x.shape[dim + len(indices) :]), positions
