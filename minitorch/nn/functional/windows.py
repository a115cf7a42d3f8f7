"""Padding and sliding windows, which convolution and pooling are both made of.

Upstream: ``native/im2col.h`` and ``PadNd.cpp``.
"""

from collections.abc import Sequence
from itertools import product
from operator import index
from typing import NamedTuple

from minitorch import Tensor
from minitorch.library import WHOLE, Piece, cached_by_type, pieces
from minitorch.nn.functional.arguments import takes_tensors

IntOrInts = int | tuple[int, ...] | list[int]


def per_dimension(name: str, value: IntOrInts, dims: int = 2) -> tuple[int, ...]:
    """An option that is given once, or once for each dimension."""
    if not isinstance(value, (tuple, list)):
        return (index(value),) * dims
    if len(value) not in (1, dims):
        raise RuntimeError(f"{name} must be one integer or a sequence of {dims}, not {value}")
    return tuple(map(index, value)) * (dims // len(value))


class Axis(NamedTuple):
    """How a window moves along the height, or along the width."""

    size: int
    kernel: int
    stride: int
    dilation: int
    #: The padding on each side.
    before: int
    after: int
    #: How many places the window stops at.
    stops: int

    @property
    def padded(self) -> int:
        return self.before + self.size + self.after

    @property
    def inside(self) -> slice:
        return slice(self.before, self.before + self.size)

    def part(self, stops: slice) -> tuple[slice, "Axis"]:
        """The cells that only these stops read, and how the window moves along just those."""
        count = stops.stop - stops.start
        if count == self.stops:
            return slice(0, self.size), self
        first = stops.start * self.stride - self.before
        span = (count - 1) * self.stride + (self.kernel - 1) * self.dilation + 1
        start, end = (min(max(cell, 0), self.size) for cell in (first, first + span))
        before = min(max(-first, 0), span)
        after = span - before - (end - start)
        return slice(start, end), self._replace(
            size=end - start, before=before, after=after, stops=count
        )


Axes = tuple[Axis, ...]


@cached_by_type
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
    return Axis(size, kernel, stride, dilation, before, after, stops)


class Tile(NamedTuple):
    """One piece of a job that has a result for each window."""

    inputs: Piece
    results: Piece
    axes: Axes


@cached_by_type
def tiles(planes: tuple[int, ...], axes: Axes, channels: int | None = None) -> list[Tile]:
    """Cut up a batch of images, since a copy of all its windows would be many times its size.

    The images are ``(*planes, y, x)``. A convolution's are ``(batch, channels, y, x)``, and each
    of its tiles has every channel.
    """
    (y, x), found = axes, []
    cost = (channels or 1) * max(y.kernel, y.stride) * max(x.kernel, x.stride)
    # A strided convolution can copy only along the batch in long runs, so that is cut last.
    batch_last = channels is not None and x.stride > 1
    grid = (y.stops, x.stops, *planes) if batch_last else (*planes, y.stops, x.stops)
    if len(pieces(grid, cost)) == 1:
        return [Tile((), (), axes)]
    for piece in pieces(grid, cost):
        *outer, ys, xs = (*piece[2:], *piece[:2]) if batch_last else piece
        outer += [] if channels is None else [WHOLE]
        (rows, own_y), (columns, own_x) = y.part(ys), x.part(xs)
        found.append(Tile((*outer, rows, columns), (*outer, ys, xs), (own_y, own_x)))
    return found


def windows(padded: Tensor, axes: Axes, dim: int) -> Tensor:
    """Every window at once, as a view. The image's y is ``dim``, and its x comes next.

    Element ``[i, j]`` is like the image, and holds what is at ``(i, j)`` in each of the windows.
    """
    (y, x), sizes, strides = axes, list(padded.shape), list(padded.stride())
    row, cell = strides[dim : dim + 2]
    sizes[dim : dim + 2] = y.stops, x.stops
    strides[dim : dim + 2] = row * y.stride, cell * x.stride
    within = row * y.dilation, cell * x.dilation
    return padded.as_strided((y.kernel, x.kernel, *sizes), (*within, *strides))


def add_to_windows(padded: Tensor, axes: Axes, dim: int, values: Tensor) -> Tensor:
    """The gradient of ``windows``. They may overlap, so add one place in the kernel at a time."""
    targets = windows(padded, axes, dim)
    for position in product(range(axes[0].kernel), range(axes[1].kernel)):
        targets[position].add_(values[position])
    return padded


@takes_tensors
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
    result = input.new_full(shape, 0 if value is None else value)
    result[tuple(inside)] = input
    return result
