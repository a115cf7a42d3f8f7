"""Working in pieces, so that a temporary's size does not grow with the job's.

A fused kernel keeps its intermediate values in registers. A composition of operators keeps each
in a tensor, which can be far larger than the operands: a convolution copies every pixel once for
each place in its filter. So such an operator sees its job as a grid of points, and does one box of
that grid at a time:

    assemble(sizes, ((piece, work(part(input, piece))) for piece in pieces(sizes, cost)))

Upstream has no one counterpart. Its kernels loop over blocks, as flash attention does.
"""

from __future__ import annotations

from collections.abc import Iterable
from itertools import product
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from minitorch.core.caching import cached
from minitorch.core.geometry import Ints

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor

T = TypeVar("T", "Tensor", np.ndarray)

#: The most elements that one temporary of a piece should have.
BUDGET = 2**21

#: A box within a grid: a slice for each dimension. With no slices, it is all of the grid.
Piece = tuple[slice, ...]
WHOLE = slice(None)


@cached
def pieces(grid: Ints, cost: int = 1) -> list[Piece]:
    """Boxes that cover the grid in row-major order, if each point needs ``cost`` elements."""
    room, cuts = BUDGET // (cost or 1), list[list[slice]]()
    if 0 in grid:
        return [tuple(slice(0, size) for size in grid)]
    for size in reversed(grid):  # keep the inner dimensions whole for as long as there is room
        step = max(room, 1)
        cuts.insert(0, [slice(start, min(start + step, size)) for start in range(0, size, step)])
        room //= size
    return list(product(*cuts))


def part(operand: T, piece: Piece) -> T:
    """The view of an operand that a piece reads. The operand broadcasts against the grid."""
    if not piece:
        return operand
    sizes, index, is_whole = operand.shape, [], True
    for cut, size in zip(piece[len(piece) - len(sizes) :], sizes):
        is_empty = cut.stop is not None and cut.start == cut.stop
        index.append(WHOLE if size == 1 and not is_empty else cut)
        is_whole = is_whole and index[-1].indices(size) == (0, size, 1)
    return operand if is_whole else operand[tuple(index)]


def assemble(
    sizes: Ints, parts: Iterable[tuple[Piece, Tensor]], accumulate: bool = False
) -> Tensor:
    """A contiguous tensor, with each new tensor written or added at its piece.

    A job that is small enough has one piece, whose tensor is simply the result.
    """
    result = None
    for piece, values in parts:
        if result is None and values.spec.sizes == sizes:
            result = values.contiguous()
            continue
        result = values.new_zeros(sizes) if result is None else result
        place = part(result, piece)
        (place.add_ if accumulate else place.copy_)(values)
    assert result is not None  # even an empty grid has a piece
    return result
