"""Convolution: copy each window into a column, and the rest is a matrix product.

In between, the batch is the last dimension. Neighbours in memory then stay neighbours whatever the
stride, so each copy moves long runs of elements, and one product serves the whole batch.

Upstream: ``native/Convolution.cpp`` and ``ConvolutionMM2d.cpp``.
"""

from math import prod

from minitorch import Tensor
from minitorch.library import composite, derivative
from minitorch.nn.functional.arguments import rounds_once
from minitorch.nn.functional.windows import (
    Axes,
    IntOrInts,
    add_to_windows,
    axis,
    per_dimension,
    windows,
)


@rounds_once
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
    if not isinstance(padding, str):
        padding = (0, *per_dimension("padding", padding, 1))
    stride, dilation = per_dimension("stride", stride, 1), per_dimension("dilation", dilation, 1)
    images, filters = input.unsqueeze(-2), weight.unsqueeze(-2)
    return conv2d(images, filters, bias, stride, padding, dilation, groups).squeeze(-2)


@rounds_once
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
    paddings = (padding, padding) if isinstance(padding, str) else per_dimension("padding", padding)
    strides, dilations = per_dimension("stride", stride), per_dimension("dilation", dilation)
    axes = tuple(map(axis, input.shape[2:], weight.shape[2:], strides, paddings, dilations))
    return _convolution(input, weight, bias, axes, groups)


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
    (batch, channels, _, _), (y, x) = input.shape, axes
    padded = input.new_zeros(channels, y.padded, x.padded, batch)
    padded[:, y.inside, x.inside].copy_(input.permute(1, 2, 3, 0))
    columns = windows(padded, axes, 1).permute(2, 0, 1, 3, 4, 5)
    rows = channels // groups * y.kernel * x.kernel
    return columns.reshape(groups, rows, y.stops * x.stops * batch)


@composite("convolution")
def _convolution(
    input: Tensor, weight: Tensor, bias: Tensor | None, axes: Axes, groups: int
) -> Tensor:
    products = _matrices(weight, groups).matmul(_columns(input, axes, groups))
    if bias is not None:
        products.add_(_matrices(bias, groups))
    images = products.view(len(weight), axes[0].stops, axes[1].stops, len(input))
    return images.permute(3, 0, 1, 2).contiguous()


@derivative("convolution")
def _convolution_input(grad: Tensor, weight: Tensor, axes: Axes, groups: int) -> Tensor:
    (y, x), batch, channels = axes, len(grad), weight.size(1) * groups
    columns = _matrices(weight.conj(), groups).mT @ _matrices(grad.permute(1, 2, 3, 0), groups)
    values = columns.view(channels, y.kernel, x.kernel, y.stops, x.stops, batch).movedim(0, 2)
    padded = add_to_windows(grad.new_zeros(channels, y.padded, x.padded, batch), axes, 1, values)
    return padded[:, y.inside, x.inside].permute(3, 0, 1, 2).contiguous()


@derivative("convolution", "weight")
def _convolution_weight(grad: Tensor, input: Tensor, axes: Axes, groups: int) -> Tensor:
    """The columns are many times the size of the input, so they are made again and not saved."""
    rows = _matrices(grad.permute(1, 2, 3, 0), groups)
    filters: Tensor = _columns(input.conj(), axes, groups).matmul(rows.mT).mT
    return filters.reshape(grad.size(1), input.size(1) // groups, axes[0].kernel, axes[1].kernel)


@derivative("convolution", "bias")
def _convolution_bias(grad: Tensor) -> Tensor:
    return grad.sum((0, 2, 3))
