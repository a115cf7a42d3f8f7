"""Tuned kernels that read and write elements by index.

NumPy is several times as quick with one flat index as with any other kind, so a large job first
works out flat positions.
"""

from __future__ import annotations

from math import prod
from typing import Any

import numpy as np

from minitorch.aten.ops.pieces import part, pieces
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
    if plain.has_16_bit_floats(x):
        _scatter_add_in_float32(x, dim, indices, values.astype(np.float32))
    elif x.ndim == 1 and values.shape == indices[0].shape:
        np.add.at(x, indices[0].ravel(), values.ravel())
    elif x.flags.c_contiguous and values.size >= _LARGE:
        _scatter_add_flat(*_merge(x, dim, indices), dim, values)
    else:
        plain.scatter_add(x, dim, indices, values)


def _scatter_add_flat(x: Array, index: Array, dim: int, values: Array) -> None:
    before, after = x.shape[:dim], x.shape[dim + 1 :]
    index = np.expand_dims(index * prod(after), tuple(range(-len(after), 0)))
    outer = np.arange(prod(before)).reshape(before + (1,) * index.ndim) * prod(x.shape[dim:])
    inner = np.arange(prod(after)).reshape(after)
    values = np.broadcast_to(values, np.broadcast_shapes(outer.shape, index.shape, after))
    if np.may_share_memory(x, values):  # or one piece could read what another has written
        values = values.copy()
    for piece in pieces(values.shape):
        positions = part(outer, piece) + part(index, piece) + part(inner, piece)
        np.add.at(x.ravel(), positions.ravel(), values[piece].ravel())


def _scatter_add_in_float32(x: Array, dim: int, indices: list[Array], values: Array) -> None:
    """If the indices name only a small share of ``x``, widen just that share."""
    sizes = x.shape[dim : dim + len(indices)]
    if prod(sizes) <= 16 * np.broadcast(*indices).size:
        wide = x.astype(np.float32)
        scatter_add(wide, dim, indices, values)
        x[...] = wide
        return
    distinct, places = np.unique(_positions(sizes, indices), return_inverse=True)
    named: list[Array] = list(np.unravel_index(distinct, sizes))
    wide = plain.gather(x, dim, named).astype(np.float32)
    scatter_add(wide, dim, [np.asarray(places)], values)
    plain.scatter(x, dim, named, wide)


def _merge(x: Array, dim: int, indices: list[Array]) -> tuple[Array, Any]:
    """The array with its indexed dimensions made one, and the one index that then serves."""
    end = dim + len(indices)
    sizes = x.shape[dim:end]
    return x.reshape(*x.shape[:dim], prod(sizes), *x.shape[end:]), _positions(sizes, indices)


def _positions(sizes: tuple[int, ...], indices: list[Array]) -> Any:
    positions = None
    for index, size in zip(indices, sizes):
        low, high = index.min(initial=0), index.max(initial=-size)
        if low < -size or high >= size:
            raise IndexError(
                f"index {high if high >= size else low} is out of bounds for size {size}"
            )
        index = index % size if low < 0 else index
        positions = index if positions is None else positions * size + index
    return positions
