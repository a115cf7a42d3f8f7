"""Convolution: copy each window into a column, and the rest is a matrix product.

In between, the batch is the last dimension. Neighbours in memory then stay neighbours whatever the
stride, so each copy moves long runs of elements, and one product serves the whole batch.

Upstream: ``native/Convolution.cpp`` and ``ConvolutionMM2d.cpp``.
"""

from collections.abc import Callable
from functools import reduce
from math import prod

from minitorch import Tensor
from minitorch.library import assemble, composite, derivative, part, widened
from minitorch.nn.functional.arguments import takes_tensors
from minitorch.nn.functional.windows import (
    Axes,
    IntOrInts,
    Tile,
    add_to_windows,
    axis,
    per_dimension,
    tiles,
    windows,
)


@takes_tensors
def conv1d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: IntOrInts = 1,
    padding: IntOrInts | str = 0,
    dilation: IntOrInts = 1,
    groups: int = 1,
) -> Tensor:
    """Slide filters ``(out, in / groups, width)`` along signals ``(batch, in, length)``."""
    _check_operands(1, input, weight, bias, groups)
    if input.dim() == 2:
        return conv1d(input[None], weight, bias, stride, padding, dilation, groups).squeeze(0)
    axes = axis(1, 1, 1, 0, 1), *_axes(input, weight, stride, padding, dilation)
    return _rounded_once(_convolution_1d, input, weight, bias, axes, groups)


@takes_tensors
def conv2d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: IntOrInts = 1,
    padding: IntOrInts | str = 0,
    dilation: IntOrInts = 1,
    groups: int = 1,
) -> Tensor:
    """Slide filters ``(out, in / groups, height, width)`` over images ``(batch, in, y, x)``."""
    _check_operands(2, input, weight, bias, groups)
    if input.dim() == 3:
        return conv2d(input[None], weight, bias, stride, padding, dilation, groups).squeeze(0)
    axes = _axes(input, weight, stride, padding, dilation)
    return _rounded_once(_convolution, input, weight, bias, axes, groups)


def _axes(
    input: Tensor, weight: Tensor, stride: IntOrInts, padding: IntOrInts | str, dilation: IntOrInts
) -> Axes:
    dims = weight.dim() - 2
    paddings = (
        (padding,) * dims if isinstance(padding, str) else per_dimension("padding", padding, dims)
    )
    strides = per_dimension("stride", stride, dims)
    dilations = per_dimension("dilation", dilation, dims)
    return tuple(map(axis, input.shape[2:], weight.shape[2:], strides, paddings, dilations))


def _rounded_once(
    convolve: Callable[..., Tensor],
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    *how: object,
) -> Tensor:
    """Sixteen-bit floats are widened: the filters here, and the input a tile at a time."""
    if input.element_size() > 2:
        return convolve(input, weight, bias, *how)
    wide_bias = None if bias is None else widened(bias)
    return convolve(input, widened(weight), wide_bias, *how).to(input.dtype)


def _check_operands(
    dims: int, input: Tensor, weight: Tensor, bias: Tensor | None, groups: int
) -> None:
    if weight.dim() != dims + 2 or input.dim() not in (dims + 1, dims + 2):
        raise RuntimeError(
            f"conv{dims}d needs a {dims + 2}-D weight, and a {dims + 2}-D input or {dims + 1}-D "
            f"without the batch, but got {list(weight.shape)} and {list(input.shape)}"
        )
    filters, channels = weight.shape[0], input.shape[-dims - 1]
    if groups < 1 or filters % groups:
        raise RuntimeError(f"groups={groups} must be positive, and divide the {filters} filters")
    if channels != weight.shape[1] * groups:
        raise RuntimeError(
            f"Given groups={groups} and a weight of size {list(weight.shape)}, expected input "
            f"{list(input.shape)} to have {weight.shape[1] * groups} channels, but got {channels}"
        )
    if bias is not None and (bias.shape != (filters,) or bias.dtype is not weight.dtype):
        raise RuntimeError(
            f"bias must be [{filters}] of {weight.dtype}, not {list(bias.shape)} of {bias.dtype}"
        )


def _matrices(tensor: Tensor, groups: int) -> Tensor:
    """One matrix for each group. The first dimension becomes the groups' rows."""
    rows, *others = tensor.shape
    return tensor.reshape(groups, rows // groups, prod(others))


def _columns(input: Tensor, axes: Axes, groups: int) -> Tensor:
    """A column for each (y, x, batch), and a row for each (channel, kernel y, kernel x)."""
    input = widened(input)
    (batch, channels, _, _), (y, x) = input.shape, axes
    padded = input.new_zeros(channels, y.padded, x.padded, batch)
    padded[:, y.inside, x.inside].copy_(input.permute(1, 2, 3, 0))
    columns = windows(padded, axes, 1).permute(2, 0, 1, 3, 4, 5)
    rows = channels // groups * y.kernel * x.kernel
    return columns.reshape(groups, rows, y.stops * x.stops * batch)


def _tiles(batch: int, channels: int, filters: int, axes: Axes) -> list[Tile]:
    """Each has all the channels and filters. Its columns and its products both need room."""
    return tiles((batch,), axes, channels + filters // (axes[0].kernel * axes[1].kernel))


@composite("convolution")
def _convolution(
    input: Tensor, weight: Tensor, bias: Tensor | None, axes: Axes, groups: int
) -> Tensor:
    (batch, channels, _, _), filters, rows = input.shape, len(weight), _matrices(weight, groups)

    def convolve(images: Tensor, axes: Axes) -> Tensor:
        products = rows.matmul(_columns(images, axes, groups))
        if bias is not None:
            products.add_(_matrices(bias, groups))
        return products.view(filters, axes[0].stops, axes[1].stops, len(images)).permute(3, 0, 1, 2)

    parts = (
        (tile.results, convolve(part(input, tile.inputs), tile.axes))
        for tile in _tiles(batch, channels, filters, axes)
    )
    return assemble((batch, filters, axes[0].stops, axes[1].stops), parts)


# The two large gradients are operators too, so that a second derivative saves no columns either.
# `flow` is the gradient of the convolution's result.


@derivative("convolution")
@composite("convolution_input")
def _convolution_input(flow: Tensor, weight: Tensor, axes: Axes, groups: int) -> Tensor:
    batch, channels, rows = len(flow), weight.size(1) * groups, _matrices(weight.conj(), groups).mT

    def spread(flow: Tensor, axes: Axes) -> Tensor:
        (y, x), batch = axes, len(flow)
        columns = rows @ _matrices(flow.permute(1, 2, 3, 0), groups)
        values = columns.view(channels, y.kernel, x.kernel, y.stops, x.stops, batch).movedim(0, 2)
        padded = add_to_windows(
            flow.new_zeros(channels, y.padded, x.padded, batch), axes, 1, values
        )
        return padded[:, y.inside, x.inside].permute(3, 0, 1, 2)

    parts = (
        (tile.inputs, spread(part(flow, tile.results), tile.axes))
        for tile in _tiles(batch, channels, len(weight), axes)
    )
    return assemble((batch, channels, axes[0].size, axes[1].size), parts, accumulate=True)


@derivative("convolution", "weight")
@composite("convolution_weight")
def _convolution_weight(flow: Tensor, input: Tensor, axes: Axes, groups: int) -> Tensor:
    """The columns are many times the size of the input, so they are made again and not saved."""
    (batch, channels, _, _), filters = input.shape, flow.size(1)

    def correlate(tile: Tile) -> Tensor:
        rows = _matrices(part(flow, tile.results).permute(1, 2, 3, 0), groups)
        return _columns(part(input, tile.inputs).conj(), tile.axes, groups).matmul(rows.mT)

    total = reduce(Tensor.add_, map(correlate, _tiles(batch, channels, filters, axes)))
    return total.transpose(1, 2).reshape(
        filters, channels // groups, axes[0].kernel, axes[1].kernel
    )


@derivative("convolution convolution_1d", "bias")
def _convolution_bias(grad: Tensor) -> Tensor:
    return grad.sum((0, *range(2, grad.dim())))


# Each of the three operators is linear in each operand, and its derivatives are the other two.


@derivative("convolution_input", "flow")
def _input_by_flow(grad: Tensor, weight: Tensor, axes: Axes, groups: int) -> Tensor:
    return _convolution(grad, weight, None, axes, groups)


@derivative("convolution_input", "weight")
def _input_by_weight(grad: Tensor, flow: Tensor, axes: Axes, groups: int) -> Tensor:
    return _convolution_weight(flow, grad, axes, groups)


@derivative("convolution_weight", "flow")
def _weight_by_flow(grad: Tensor, input: Tensor, axes: Axes, groups: int) -> Tensor:
    return _convolution(input, grad, None, axes, groups)


@derivative("convolution_weight", "input")
def _weight_by_input(grad: Tensor, flow: Tensor, axes: Axes, groups: int) -> Tensor:
    return _convolution_input(flow, grad, axes, groups)


# A signal is an image of one row. As upstream's does, this Node saves the operands, not such views.


@composite("convolution_1d", "ConvolutionBackward0")
def _convolution_1d(
    input: Tensor, weight: Tensor, bias: Tensor | None, axes: Axes, groups: int
) -> Tensor:
    return _convolution(input.unsqueeze(2), weight.unsqueeze(2), bias, axes, groups).squeeze(2)


@derivative("convolution_1d")
def _convolution_1d_input(grad: Tensor, weight: Tensor, axes: Axes, groups: int) -> Tensor:
    return _convolution_input(grad.unsqueeze(2), weight.unsqueeze(2), axes, groups).squeeze(2)


@derivative("convolution_1d", "weight")
def _convolution_1d_weight(grad: Tensor, input: Tensor, axes: Axes, groups: int) -> Tensor:
    return _convolution_weight(grad.unsqueeze(2), input.unsqueeze(2), axes, groups).squeeze(2)
