"""The strides of a result: as PyTorch does, it keeps its operands' order of dimensions in memory.

So the sum of two transposed matrices is transposed too, and the kernel walks all three in step.

Upstream: ``reorder_dimensions`` in ``ATen/TensorIterator.cpp``.
"""

from minitorch.core.geometry import Geometry, Ints, broadcast_strides, contiguous, packed


def dense_like(sizes: Ints, *operands: Geometry) -> Geometry:
    """A result's geometry: no gaps, and its dimensions in the same order as the operands'."""
    if all(operand.is_contiguous for operand in operands):
        return contiguous(sizes)
    all_strides = [broadcast_strides(operand, sizes) for operand in operands]
    order = list(range(len(sizes))[::-1])
    for start in range(1, len(order)):  # an insertion sort, since some pairs have no order
        moving = start
        for place in reversed(range(start)):
            vote = _vote(order[place], order[moving], sizes, all_strides)
            if vote < 0:
                break
            if vote > 0:
                order[place], order[moving], moving = order[moving], order[place], place
    return packed(sizes, order)


def _vote(inner: int, outer: int, sizes: Ints, all_strides: list[Ints]) -> int:
    """1 to swap two dimensions, -1 to keep them, or 0. The first operand that can tell decides."""
    for strides in all_strides:
        if not strides[inner] or not strides[outer]:
            continue  # it is stretched along one of them
        if strides[inner] != strides[outer]:
            return 1 if strides[inner] > strides[outer] else -1
        if sizes[inner] > sizes[outer]:
            return 1
    return 0
