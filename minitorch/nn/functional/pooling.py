"""Pooling: one number for each window.

Upstream: ``native/DilatedMaxPool2d.cpp`` and ``AveragePool2d.cpp``.
"""

import math

import minitorch
from minitorch import Tensor
from minitorch.library import composite, derivative
from minitorch.nn.functional.arguments import check_floats, rounds_once
from minitorch.nn.functional.windows import (
    Axes,
    Axis,
    IntOrInts,
    add_to_windows,
    axis,
    pad,
    per_dimension,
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


def _padded(input: Tensor, axes: Axes, value: float) -> Tensor:
    y, x = axes
    sides = x.before, x.after, y.before, y.after
    return pad(input, sides, value=value) if any(sides) else input


def _windows(padded: Tensor, axes: Axes) -> Tensor:
    return windows(padded, axes, padded.dim() - 2)


@rounds_once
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
    axes = _axes(input, kernel_size, stride, padding, dilation)
    lowest = -math.inf if input.is_floating_point() else minitorch.iinfo(input.dtype).min
    padded = _padded(input, axes, lowest)
    # One copy costs less than reading short, strided rows again and again.
    values = _windows(padded.detach(), axes).contiguous()
    maxima = values.amax((0, 1))
    if not (input.requires_grad and minitorch.is_grad_enabled()):
        return maxima
    hits = values == maxima
    if padded is not input:  # the padding ties with a true -inf, but must not win
        real = _padded(input.new_ones(input.shape, dtype=minitorch.bool), axes, False)
        hits &= _windows(real, axes)
    cells = _windows(minitorch.arange(padded.numel(), device=input.device).view(padded.shape), axes)
    winners = cells[-1, -1] - _lead_of_first(hits, *axes)
    if (spoiled := maxima.isnan()).any():  # as upstream, the last NaN wins
        winners = (cells * values.isnan()).amax((0, 1)).where(spoiled, winners)
    return _max_pool(padded, maxima, winners, padded.shape)


def _lead_of_first(hits: Tensor, y: Axis, x: Axis) -> Tensor:
    """How many cells each window's first hit lies before its last cell: the most of any hit.

    ``argmax`` would find the first too, but is slow along an outer dimension.
    """
    rows = [row * y.dilation * x.padded for row in reversed(range(y.kernel))]
    table = [[row + column * x.dilation for column in reversed(range(x.kernel))] for row in rows]
    leads = minitorch.tensor(table, dtype=minitorch.int32, device=hits.device)
    return hits.int().mul_(leads.view(y.kernel, x.kernel, *[1] * (hits.dim() - 2))).amax((0, 1))


@composite("max_pool2d", "MaxPool2DWithIndicesBackward0")
def _max_pool(input: Tensor, maxima: Tensor, winners: Tensor, shape: tuple[int, ...]) -> Tensor:
    """The work is done. This gives it a node, which needs to save only the winners."""
    return maxima


@derivative("max_pool2d")
def _max_pool_input(grad: Tensor, winners: Tensor, shape: tuple[int, ...]) -> Tensor:
    cells = grad.new_zeros(math.prod(shape))
    return cells.index_put_((winners,), grad, accumulate=True).view(shape)


@rounds_once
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
        count = _sum_pool(_padded(input.new_ones(y.size, x.size), axes, 0), axes)
    sums = _sum_pool(_padded(input, axes, 0), axes)
    return sums.div(count, rounding_mode=None if input.is_floating_point() else "trunc")


@composite("sum_pool2d", "SumPool2DBackward0")
def _sum_pool(input: Tensor, axes: Axes) -> Tensor:
    return _windows(input, axes).contiguous().sum((0, 1))


@derivative("sum_pool2d")
def _sum_pool_input(grad: Tensor, axes: Axes) -> Tensor:
    y, x = axes
    padded = grad.new_zeros(*grad.shape[:-2], y.padded, x.padded)
    spread = grad.expand(y.kernel, x.kernel, *grad.shape)
    return add_to_windows(padded, axes, grad.dim() - 2, spread)
