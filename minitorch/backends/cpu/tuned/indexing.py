"""Tuned kernels that read and write elements by index.

NumPy is several times as quick with one flat index as with any other kind, so a large job first
works out flat positions.
"""

from __future__ import annotations

from math import prod
from typing import Any

import numpy as np

from minitorch.aten.ops.pieces import WHOLE, part, pieces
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
            merged, sizes = _merged(x, dim, indices), np.broadcast(*indices).shape
            if len(pieces(sizes)) == 1:
                return merged.take(_positions(x, dim, indices), dim)
            result = np.empty((*x.shape[:dim], *sizes, *merged.shape[dim + 1 :]), x.dtype)
            for piece in pieces(sizes):
                positions = _positions(x, dim, [part(index, piece) for index in indices])
                result[(*[WHOLE] * dim, *piece)] = merged.take(positions, dim)
            return result
    return plain.gather(x, dim, indices)


def scatter(x: Array, dim: int, indices: list[Array], values: Array) -> None:
    is_middling = values.size >= _LARGE and len(pieces(values.shape)) == 1
    if x.flags.c_contiguous and len(indices) > 1 and is_middling:
        x, indices = _merged(x, dim, indices), [_positions(x, dim, indices)]
    plain.scatter(x, dim, indices, values)


def scatter_add(x: Array, dim: int, indices: list[Array], values: Array) -> None:
    if plain.has_16_bit_floats(x):
        _scatter_add_in_float32(x, dim, indices, values.astype(np.float32))
    elif x.ndim == 1 and values.shape == indices[0].shape:
        np.add.at(x, indices[0].ravel(), values.ravel())
    elif x.flags.c_contiguous and values.size >= _LARGE:
        _scatter_add_flat(x, dim, indices, values)
    else:
        plain.scatter_add(x, dim, indices, values)


def _scatter_add_flat(x: Array, dim: int, indices: list[Array], values: Array) -> None:
    before, after = x.shape[:dim], x.shape[dim + len(indices) :]
    chosen = np.broadcast(*indices).shape
    grid = (*before, *chosen, *after)
    outer = np.arange(prod(before)).reshape(before + (1,) * len(grid[dim:])) * prod(x.shape[dim:])
    inner = np.arange(prod(after)).reshape(after)
    if len(pieces(grid)) > 1:
        _check_range(x, dim, indices)  # now, so that a refusal writes nothing
        # And one piece must not read what another has written.
        values, *indices = (
            y.copy() if np.may_share_memory(x, y) else y for y in (values, *indices)
        )
    values = np.broadcast_to(values, grid)
    for piece in pieces(grid):
        some = [part(index, piece[dim : dim + len(chosen)]) for index in indices]
        positions = _positions(x, dim, some)
        if after:
            positions = np.add.outer(positions * prod(after), part(inner, piece))
        if before:
            positions = part(outer, piece) + positions
        np.add.at(x.ravel(), positions.ravel(), values[piece].ravel())


def _scatter_add_in_float32(x: Array, dim: int, indices: list[Array], values: Array) -> None:
    """If the indices name only a small share of ``x``, widen just that share."""
    sizes = x.shape[dim : dim + len(indices)]
    if prod(sizes) <= 16 * np.broadcast(*indices).size:
        wide = x.astype(np.float32)
        scatter_add(wide, dim, indices, values)
        x[...] = wide
        return
    distinct, places = np.unique(_positions(x, dim, indices), return_inverse=True)
    named: list[Array] = list(np.unravel_index(distinct, sizes))
    wide = plain.gather(x, dim, named).astype(np.float32)
    scatter_add(wide, dim, [np.asarray(places)], values)
    plain.scatter(x, dim, named, wide)


def _merged(x: Array, dim: int, indices: list[Array]) -> Array:
    """The array with its indexed dimensions made one."""
    end = dim + len(indices)
    return x.reshape(*x.shape[:dim], prod(x.shape[dim:end]), *x.shape[end:])


def _positions(x: Array, dim: int, indices: list[Array]) -> Any:
    """The one index that serves for ``_merged``."""
    positions = None
    for index, size, is_negative in zip(indices, x.shape[dim:], _check_range(x, dim, indices)):
        index = index % size if is_negative else index
        positions = index if positions is None else positions * size + index
    return positions


def _check_range(x: Array, dim: int, indices: list[Array]) -> list[bool]:
    """Raises if an index is out of range. Says of each whether any of it counts from the end."""
    negative = []
    for index, size in zip(indices, x.shape[dim:]):
        low, high = index.min(initial=0), index.max(initial=-size)
        if low < -size or high >= size:
            raise IndexError(
                f"index {high if high >= size else low} is out of bounds for size {size}"
            )
        negative.append(bool(low < 0))
    return negative
