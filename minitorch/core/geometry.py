"""Geometry: the sizes and strides that turn a flat storage into a tensor.

Element ``(i, j)`` lives at ``offset + i * strides[0] + j * strides[1]``, counted in elements. The
offset stays with the tensor, so that all the rows of a matrix share one Geometry.

Upstream: ``ATen/TensorGeometry.h`` and ``ExpandUtils.h``.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest
from math import prod
from numbers import Integral
from typing import SupportsIndex, overload

from minitorch.core.caching import cached, interned

MAX_DIMS = 64
Ints = tuple[int, ...]


class Size(Ints):
    """A tensor's shape: a tuple that can count its elements."""

    def numel(self) -> int:
        return prod(self)

    @overload
    def __getitem__(self, key: SupportsIndex) -> int: ...
    @overload
    def __getitem__(self, key: slice) -> Size: ...
    def __getitem__(self, key: SupportsIndex | slice) -> int | Size:
        if isinstance(key, slice):
            return Size(tuple.__getitem__(self, key))
        return tuple.__getitem__(self, key)

    def __add__(self, other: Ints) -> Size:  # type: ignore[override]
        return Size(super().__add__(other))

    def __mul__(self, times: SupportsIndex) -> Size:
        return Size(super().__mul__(times))

    def __repr__(self) -> str:
        return f"minitorch.Size({list(self)})"


class Geometry:
    """Sizes and strides, and what follows from them. Get one from ``strided`` or ``contiguous``."""

    def __init__(self, sizes: Ints, strides: Ints) -> None:
        if len(sizes) > MAX_DIMS:
            raise RuntimeError(f"a tensor has at most {MAX_DIMS} dimensions, got {len(sizes)}")
        if min(sizes, default=0) < 0:
            raise RuntimeError(f"Trying to create tensor with negative dimension: {list(sizes)}")
        if prod(filter(None, sizes)) >= 2**63:
            raise RuntimeError(f"Storage size calculation overflowed with sizes={list(sizes)}")
        self.sizes, self.strides = tuple(sizes), strides
        self.shape, self.numel = Size(sizes), prod(sizes)
        # A dimension of size 1 never takes a step, so its stride means nothing.
        steps = [(stride, size) for size, stride in zip(sizes, strides) if size > 1]
        #: The storage cells from the first element to the last.
        self.span = 1 + sum(stride * (size - 1) for stride, size in steps) if self.numel else 0
        #: Whether it fills its span in row-major order.
        self.is_contiguous = not self.numel or _tiles(steps[::-1])
        #: Whether it fills its span with no gap, in some order of the dimensions, as a transpose
        #: does. This is not the "dense" that is the opposite of a sparse layout.
        self.is_dense = self.is_contiguous or _tiles(sorted(steps))
        #: Whether a stride of 0 makes several elements share a cell.
        self.is_expanded = bool(self.numel) and any(stride == 0 for stride, _ in steps)

    def __repr__(self) -> str:
        return f"Geometry(sizes={self.sizes}, strides={self.strides})"


def _tiles(steps: list[tuple[int, int]]) -> bool:
    """Whether these dimensions, innermost first, leave no gap and use no cell twice."""
    covered = 1
    for stride, size in steps:
        if stride != covered:
            return False
        covered *= size
    return True


@interned
def strided(sizes: Ints, strides: Ints) -> Geometry:
    """The one Geometry that has these sizes and strides."""
    return Geometry(sizes, strides)


@cached
def contiguous(sizes: Ints) -> Geometry:
    """Row-major: the last dimension takes the shortest step."""
    return packed(sizes, range(len(sizes))[::-1])


def packed(sizes: Ints, innermost_first: Sequence[int]) -> Geometry:
    """No gaps, with the dimensions in this order in memory."""
    strides, step = [0] * len(sizes), 1
    for dim in innermost_first:
        strides[dim] = step
        step *= max(sizes[dim], 1)
    return strided(sizes, tuple(strides))


def broadcast_sizes(*shapes: Ints) -> Ints:
    """Align the shapes at their last dimension, and stretch each size of 1."""
    result = []
    for from_end, sizes in enumerate(zip_longest(*map(reversed, shapes), fillvalue=1), start=1):
        size = next((size for size in sizes if size != 1), 1)
        if clashing := [other for other in sizes if other not in (1, size)]:
            raise RuntimeError(
                f"The size of tensor a ({size}) must match the size of tensor b ({clashing[0]}) "
                f"at non-singleton dimension {max(map(len, shapes)) - from_end}"
            )
        result.append(size)
    return tuple(reversed(result))


def broadcast_strides(geometry: Geometry, sizes: Ints) -> Ints:
    """The strides that read ``geometry`` as if it had ``sizes``: 0 wherever it is stretched."""
    new = len(sizes) - len(geometry.sizes)
    kept = zip(geometry.sizes, geometry.strides, sizes[new:])
    return (0,) * new + tuple(stride if old == size else 0 for old, stride, size in kept)


@cached
def broadcasts_to(sizes: Ints, target: Ints) -> bool:
    """Whether ``sizes`` can be stretched to ``target``, with no change to the target."""
    pairs = zip(reversed(sizes), reversed(target))
    return len(sizes) <= len(target) and all(size in (1, wanted) for size, wanted in pairs)


def wrap_dim(dim: int, ndim: int) -> int:
    """Count a negative dimension from the end. A 0-dim tensor accepts 0 and -1."""
    if type(dim) is not int and (type(dim) is bool or not isinstance(dim, Integral)):
        raise TypeError(f"a dimension must be an int, not {type(dim).__name__}")
    ndim = ndim or 1
    if not -ndim <= dim < ndim:
        raise IndexError(
            f"Dimension out of range (expected to be in range of [{-ndim}, {ndim - 1}], "
            f"but got {dim})"
        )
    return int(dim) % ndim


def wrap_dims(dims: int | Sequence[int], ndim: int) -> Ints:
    wrapped = tuple(wrap_dim(dim, ndim) for dim in (dims if isinstance(dims, Sequence) else [dims]))
    if len(set(wrapped)) < len(wrapped):
        raise RuntimeError(f"a dimension appears more than once in {dims}")
    return wrapped
