"""Pooling: one number for each window.

Upstream: ``native/DilatedMaxPool2d.cpp`` and ``AveragePool2d.cpp``.
"""

import math

import minitorch
from minitorch import Tensor
from minitorch.library import assemble, composite, derivative, part, widened
from minitorch.nn.functional.arguments import check_floats, takes_tensors
from minitorch.nn.functional.windows import (
    Axes,
    Axis,
    IntOrInts,
    Tile,
    add_to_windows,
    axis,
    pad,
    per_dimension,
    tiles,
    windows,
)


def _axes(
    input: Tensor,
    kernel_size: IntOrInts,
    stride: IntOrInts | None,
    padding: IntOrInts,
    dilation: IntOrInts,
) -> Axes:
    if input.dim() not in (3, 4) or 0 in input.shape[-3:]:
        raise RuntimeError(f"pooling needs ([batch,] channels, y, x), not {list(input.shape)}")
    kernel, paddings = per_dimension("kernel_size", kernel_size), per_dimension("padding", padding)
    if 2 * paddings[0] > kernel[0] or 2 * paddings[1] > kernel[1]:
        raise RuntimeError(f"padding {padding} must be at most half of kernel size {kernel_size}")
    strides = kernel if stride is None or stride in ((), []) else per_dimension("stride", stride)
    dilations = per_dimension("dilation", dilation)
    return tuple(map(axis, input.shape[-2:], kernel, strides, paddings, dilations))


def _windows(input: Tensor, axes: Axes, padding: float) -> Tensor:
    y, x = axes
    sides = x.before, x.after, y.before, y.after
    return windows(pad(input, sides, value=padding) if any(sides) else input, axes, input.dim() - 2)


@takes_tensors
def max_pool2d(
    input: Tensor,
    kernel_size: IntOrInts,
    stride: IntOrInts | None = None,
    padding: IntOrInts = 0,
    dilation: IntOrInts = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Tensor:
    """The greatest element of each window. Of several, the first gets the gradient."""
    if ceil_mode or return_indices:
        raise NotImplementedError("max_pool2d supports neither ceil_mode nor return_indices")
    if input.is_complex() or input.dtype is minitorch.bool:
        raise NotImplementedError(f"max_pool2d needs integers or floats, not {input.dtype}")
    y, x = axes = _axes(input, kernel_size, stride, padding, dilation)
    data, sizes = input.detach(), (*input.shape[:-2], y.stops, x.stops)
    cut = tiles(input.shape[:-2], axes)
    if not (input.requires_grad and minitorch.is_grad_enabled()):
        return assemble(sizes, ((tile.results, _values(data, tile).amax((0, 1))) for tile in cut))
    places, leads = [tile.results for tile in cut], _leads(y, x, input)
    maxima, best = zip(*(_maxima_and_leads(data, tile, leads) for tile in cut))
    winners = _last_cells(input, y, x).sub_(assemble(sizes, zip(places, best)))
    return _max_pool(input, assemble(sizes, zip(places, maxima)), winners, axes)


def _values(input: Tensor, tile: Tile) -> Tensor:
    """One copy of a tile's windows costs less than reading short, strided rows again and again."""
    lowest = -math.inf if input.is_floating_point() else minitorch.iinfo(input.dtype).min
    return _windows(part(input, tile.inputs), tile.axes, lowest).contiguous()


def _last_cells(input: Tensor, y: Axis, x: Axis) -> Tensor:
    """Where each window's last cell is, counting through the whole padded input."""
    planes, cells = input.shape[:-2], y.padded * x.padded
    starts = minitorch.arange(math.prod(planes), device=input.device).mul_(cells)
    plane = minitorch.arange(cells, device=input.device).view(y.padded, x.padded)
    return starts.view(*planes, 1, 1) + windows(plane, (y, x), 0)[-1, -1]


def _leads(y: Axis, x: Axis, input: Tensor) -> Tensor:
    """How many cells each place in a window lies before the window's last cell."""
    rows = [row * y.dilation * x.padded for row in reversed(range(y.kernel))]
    table = [[row + column * x.dilation for column in reversed(range(x.kernel))] for row in rows]
    leads = minitorch.tensor(table, dtype=minitorch.int32, device=input.device)
    return leads.view(y.kernel, x.kernel, *[1] * input.dim())


def _maxima_and_leads(input: Tensor, tile: Tile, leads: Tensor) -> tuple[Tensor, Tensor]:
    """The first maximum has the greatest lead. ``argmax`` is slow along an outer dimension."""
    values = _values(input, tile)
    maxima = values.amax((0, 1))
    hits, (y, x) = values == maxima, tile.axes
    if (y.padded, x.padded) != (y.size, x.size):  # padding ties with a true -inf, but must not win
        real = input.new_ones(*[1] * (input.dim() - 2), y.size, x.size, dtype=minitorch.bool)
        hits &= _windows(real, tile.axes, False)
    best = hits.int().mul_(leads).amax((0, 1))
    if (spoiled := maxima.isnan()).any():  # as upstream, the last NaN wins
        best = leads.where(values.isnan(), leads.amax()).amin((0, 1)).where(spoiled, best)
    return maxima, best


@composite("max_pool2d", "MaxPool2DWithIndicesBackward0")
def _max_pool(input: Tensor, maxima: Tensor, winners: Tensor, axes: Axes) -> Tensor:
    """The work is done. This gives it a node, which needs to save only the winners."""
    return maxima


@derivative("max_pool2d")
def _max_pool_input(grad: Tensor, winners: Tensor, axes: Axes) -> Tensor:
    y, x = axes
    cells = grad.new_zeros(math.prod(grad.shape[:-2]) * y.padded * x.padded)
    cells.index_put_((winners,), grad, accumulate=True)
    return cells.view(*grad.shape[:-2], y.padded, x.padded)[..., y.inside, x.inside]


@takes_tensors
def avg_pool2d(
    input: Tensor,
    kernel_size: IntOrInts,
    stride: IntOrInts | None = None,
    padding: IntOrInts = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
    divisor_override: int | None = None,
) -> Tensor:
    """The mean of each window, or its sum over ``divisor_override``."""
    if ceil_mode:
        raise NotImplementedError("avg_pool2d does not support ceil_mode: pad() the input instead")
    if divisor_override == 0:
        raise RuntimeError("divisor_override must not be zero")
    if input.dtype is not minitorch.int64:
        check_floats("avg_pool2d", input)
    y, x = axes = _axes(input, kernel_size, stride, padding, 1)
    count: Tensor | int = divisor_override or y.kernel * x.kernel
    if not divisor_override and not count_include_pad:
        count = _sum_pool(input.new_ones(y.size, x.size), axes)
    sums = _sum_pool(input, axes)
    means = sums.div(count, rounding_mode=None if input.is_floating_point() else "trunc")
    return means.to(input.dtype)


@composite("sum_pool2d", "SumPool2DBackward0")
def _sum_pool(input: Tensor, axes: Axes) -> Tensor:
    """The sums of 16-bit floats are in 32 bits."""

    def sums(tile: Tile) -> Tensor:
        return _windows(widened(part(input, tile.inputs)), tile.axes, 0).contiguous().sum((0, 1))

    parts = ((tile.results, sums(tile)) for tile in tiles(input.shape[:-2], axes))
    return assemble((*input.shape[:-2], axes[0].stops, axes[1].stops), parts)


@derivative("sum_pool2d")
def _sum_pool_input(grad: Tensor, axes: Axes) -> Tensor:
    y, x = axes
    padded = grad.new_zeros(*grad.shape[:-2], y.padded, x.padded)
    spread = grad.expand(y.kernel, x.kernel, *grad.shape)
    return add_to_windows(padded, axes, grad.dim() - 2, spread)[..., y.inside, x.inside]
