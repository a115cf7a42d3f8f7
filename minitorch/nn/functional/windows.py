"""Sliding windows over images, which convolution and pooling are both made of.

``unfold`` copies every window into a column, and ``fold`` adds columns back where they came from.
Both keep the batch as the last dimension. Neighbours in memory then stay neighbours, whatever the
stride, so each copy moves long runs of elements.

Upstream: ``native/im2col.h`` and ``PadNd.cpp``.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from operator import index
from typing import NamedTuple

from minitorch import Tensor

IntOrInts = int | Sequence[int]


def per_dimension(name: str, value: IntOrInts, dims: int = 2) -> tuple[int, ...]:
    """An option that is given once, or once for each dimension."""
    values = tuple(map(index, value)) if isinstance(value, Sequence) else (index(value),)
    if len(values) not in (1, dims):
        raise RuntimeError(f"{name} must be one integer or a sequence of {dims}, not {value}")
    return values * (dims // len(values))


class Axis(NamedTuple):
    """How a window moves along the height, or along the width."""

    size: int
    kernel: int
    stride: int
    dilation: int
    #: The image's place within the padded image, and that one's size.
    inside: slice
    padded: int
    #: How many places the window stops at.
    stops: int

    def tap(self, position: int) -> slice:
        """The padded image's cells that one position in the window visits."""
        start = position * self.dilation
        return slice(start, start + (self.stops - 1) * self.stride + 1, self.stride)


Axes = tuple[Axis, ...]


@lru_cache(maxsize=256)
def axis(size: int, kernel: int, stride: int, padding: int | str, dilation: int) -> Axis:
    reach = dilation * (kernel - 1) + 1
    if not isinstance(padding, str):
        before = after = padding
    elif padding == "valid":
        before = after = 0
    elif padding == "same" and stride == 1:
        before, after = (reach - 1) // 2, reach // 2
    else:
        raise RuntimeError(
            f"padding must be a number, 'valid', or 'same' with a stride of 1, not {padding!r}"
        )
    if min(kernel, stride, dilation) < 1 or before < 0:
        raise RuntimeError(
            f"kernel size ({kernel}), stride ({stride}) and dilation ({dilation}) must be "
            f"positive, and padding ({padding}) must not be negative"
        )
    padded = before + size + after
    if reach > padded:
        raise RuntimeError(f"a window that spans {reach} does not fit a padded input of {padded}")
    stops = (padded - reach) // stride + 1
    return Axis(size, kernel, stride, dilation, slice(before, before + size), padded, stops)


def unfold(images: Tensor, axes: Axes, fill: float = 0) -> Tensor:
    """A view of the windows of a padded copy: (channel, kernel y, kernel x, y, x, batch)."""
    (batch, channels, _, _), (y, x) = images.shape, axes
    padded = images.new_full((channels, y.padded, x.padded, batch), fill)
    padded[:, y.inside, x.inside] = images.permute(1, 2, 3, 0)
    plane, row, cell, _ = padded.stride()
    return padded.as_strided(
        (channels, y.kernel, x.kernel, y.stops, x.stops, batch),
        (plane, row * y.dilation, cell * x.dilation, row * y.stride, cell * x.stride, 1),
    )


def fold(windows: Tensor, axes: Axes) -> Tensor:
    """The gradient of ``unfold``: images in which each cell is the sum of its copies."""
    (channels, *_, batch), (y, x) = windows.shape, axes
    padded = windows.new_zeros(channels, y.padded, x.padded, batch)
    for i, j in product(range(y.kernel), range(x.kernel)):
        padded[:, y.tap(i), x.tap(j)].add_(windows[:, i, j])
    return batch_first(padded[:, y.inside, x.inside])


def batch_first(images: Tensor) -> Tensor:
    return images.permute(3, 0, 1, 2).contiguous()


def pad(
    input: Tensor, pad: Sequence[int], mode: str = "constant", value: float | None = None
) -> Tensor:
    """Extend dimensions by ``(before, after)`` pairs, from the last back. A negative crops."""
    if mode != "constant":
        raise NotImplementedError(f"the only padding mode is 'constant', not {mode!r}")
    if len(pad) % 2 or len(pad) > 2 * input.dim():
        raise RuntimeError(f"pad needs a pair for each of up to {input.dim()} dimensions: {pad}")
    shape, inside = list(input.shape), [slice(None)] * input.dim()
    for dim, before, after in zip(reversed(range(input.dim())), pad[::2], pad[1::2]):
        kept = shape[dim] + min(before, 0) + min(after, 0)
        input = input.narrow(dim, max(-before, 0), kept)
        shape[dim] += before + after
        inside[dim] = slice(max(before, 0), max(before, 0) + kept)
    result = input.new_full(shape, value or 0)
    result[tuple(inside)] = input
    return result
