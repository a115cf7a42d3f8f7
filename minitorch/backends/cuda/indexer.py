"""Tells a kernel how to walk several strided tensors of one shape together.

Upstream: TensorIterator's reordering and coalescing of dimensions, and IntDivider.cuh.
The other half is ``Indexer`` in kernels/common.cuh.
"""

from __future__ import annotations

import struct
from collections.abc import Iterable
from math import prod
from typing import NamedTuple

from minitorch.core.geometry import Ints

USUAL_MAX_DIMS = 8  # more need kernels of their own, because an Indexer's size is fixed


class Dim(NamedTuple):
    size: int
    strides: Ints  # one for each tensor


class Indexer:
    """Dimensions from the fastest to the slowest, as few as will describe the walk."""

    def __init__(self, dims: Iterable[Dim], tensors: int) -> None:
        self.dims: list[Dim] = []
        for dim in dims:
            last = self.dims[-1] if self.dims else None
            if last and dim.strides == tuple(last.size * stride for stride in last.strides):
                self.dims[-1] = Dim(last.size * dim.size, last.strides)  # it just carries on
            elif dim.size != 1:
                self.dims.append(dim)
        self.dims = self.dims or [Dim(1, (0,) * tensors)]
        self.count = prod(dim.size for dim in self.dims)
        self.max_dims = max(len(self.dims), USUAL_MAX_DIMS)

    @staticmethod
    def row_major(sizes: Ints, *strides: Ints) -> Indexer:
        """The walk that numbers the elements as a contiguous tensor would."""
        return Indexer(reversed(list(map(Dim, sizes, zip(*strides)))), len(strides))

    @staticmethod
    def any_order(sizes: Ints, *strides: Ints) -> Indexer:
        """The walk that follows the first tensor's memory."""
        dims = map(Dim, sizes, zip(*strides))
        return Indexer(sorted(dims, key=lambda dim: dim.strides), len(strides))

    def in_packs(self, width: int) -> Indexer | None:
        """The same walk in steps of ``width`` neighbours, if they make whole, aligned packs."""
        (size, strides), *outer = self.dims
        if size % width or not set(strides) <= {0, 1}:
            return None
        if any(step and stride % width for dim in outer for step, stride in zip(strides, dim[1])):
            return None
        packs = Indexer([], len(strides))  # kernels read dims[0], so it must not merge or vanish
        packs.dims = [Dim(size // width, tuple(stride * width for stride in strides)), *outer]
        packs.count, packs.max_dims = self.count // width, self.max_dims
        return packs

    def pack(self, max_dims: int = 0) -> bytes:
        """The bytes of the C struct, in a kernel compiled with this MAX_DIMS or else our own."""
        rows = [(size, *reciprocal(size), *strides) for size, strides in self.dims]
        rows += [(0,) * len(rows[0])] * ((max_dims or self.max_dims) - len(rows))
        return words(self.count, len(self.dims), *(word for row in rows for word in row))


def reciprocal(divisor: int) -> tuple[int, int]:
    """The magic and shift that make ``(i * magic // 2**64 + i) >> shift`` equal i // divisor."""
    divisor = divisor or 1  # an empty dimension is never walked
    shift = (divisor - 1).bit_length()
    return (2**64 * (2**shift - divisor)) // divisor + 1, shift


def words(*values: int) -> bytes:
    """Kernel parameters that are each 8 bytes: pointers, int64 and uint64, none negative."""
    return struct.pack(f"{len(values)}Q", *values)
