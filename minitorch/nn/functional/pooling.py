"""Pooling: one number for each window.

Upstream: ``native/DilatedMaxPool2d.cpp`` and ``AveragePool2d.cpp``.
"""

import math

import minitorch
from minitorch import Tensor
from minitorch.library import composite, derivative
from minitorch.nn.functional.precision import floating
from minitorch.nn.functional.windows import (
    Axes,
    IntOrInts,
    axis,
    batch_first,
    fold,
    per_dimension,
    unfold,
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
    strides = kernel if stride in (None, (), []) else per_dimension("stride", stride)
    dilations = per_dimension("dilation", dilation)
    return tuple(map(axis, input.shape[-2:], kernel, strides, paddings, dilations))


@floating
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
    axes = _axes(input, kernel_size, stride, padding, dilation)
    return _max_pool(input, axes) if input.dim() == 4 else _max_pool(input[None], axes).squeeze(0)


@composite("max_pool2d", "MaxPool2DBackward0")
def _max_pool(input: Tensor, axes: Axes) -> Tensor:
    return batch_first(unfold(input, axes, -math.inf).amax((1, 2)))


@derivative("max_pool2d")
def _max_pool_input(grad: Tensor, input: Tensor, axes: Axes) -> Tensor:
    with minitorch.no_grad():
        windows = unfold(input, axes, -math.inf).contiguous()
        hits = (windows == windows.amax((1, 2), True)) | windows.isnan()
        y, x = axes
        ranks = hits * minitorch.arange(y.kernel * x.kernel, 0, -1, device=input.device).view(
            y.kernel, x.kernel, 1, 1, 1
        )
        first = ranks == ranks.amax((1, 2), True)
    return fold(grad.permute(1, 2, 3, 0)[:, None, None].where(first, 0), axes)


@floating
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
    y, x = axes = _axes(input, kernel_size, stride, padding, 1)
    sums = _sum_pool(input, axes) if input.dim() == 4 else _sum_pool(input[None], axes).squeeze(0)
    if divisor_override or count_include_pad:
        return sums / (divisor_override or y.kernel * x.kernel)
    return sums / _sum_pool(input.new_ones(1, 1, y.size, x.size), axes)[0]


@composite("sum_pool2d", "SumPool2DBackward0")
def _sum_pool(input: Tensor, axes: Axes) -> Tensor:
    return batch_first(unfold(input, axes).sum((1, 2)))


@derivative("sum_pool2d")
def _sum_pool_input(grad: Tensor, axes: Axes) -> Tensor:
    shares = grad.permute(1, 2, 3, 0).contiguous()[:, None, None]
    return fold(shares.expand(-1, axes[0].kernel, axes[1].kernel, -1, -1, -1), axes)
