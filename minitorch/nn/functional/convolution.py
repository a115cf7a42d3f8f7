"""Convolution: copy each window into a column, and the rest is a matrix product.

Upstream: ``native/Convolution.cpp`` and ``ConvolutionMM2d.cpp``.
"""

from math import prod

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


@floating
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


@floating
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


def _matrices(tensor: Tensor, groups: int, row_dims: int = 1) -> Tensor:
    """One matrix for each group. The first ``row_dims`` dimensions become the groups' rows."""
    shape = tensor.shape
    return tensor.reshape(groups, prod(shape[:row_dims]) // groups, prod(shape[row_dims:]))


@composite("convolution")
def _convolution(
    input: Tensor, weight: Tensor, bias: Tensor | None, axes: Axes, groups: int
) -> Tensor:
    products = _matrices(weight, groups) @ _matrices(unfold(input, axes), groups, 3)
    if bias is not None:
        products.add_(_matrices(bias, groups))
    return batch_first(products.view(len(weight), axes[0].stops, axes[1].stops, len(input)))


@derivative("convolution")
def _convolution_input(grad: Tensor, weight: Tensor, axes: Axes, groups: int) -> Tensor:
    grad = grad.permute(1, 2, 3, 0)
    columns = _matrices(weight, groups).mT @ _matrices(grad, groups)
    return fold(columns.view(weight.size(1) * groups, *weight.shape[2:], *grad.shape[1:]), axes)


@derivative("convolution", "weight")
def _convolution_weight(grad: Tensor, input: Tensor, axes: Axes, groups: int) -> Tensor:
    """The columns are many times the size of the input, so they are made again and not saved."""
    columns = _matrices(unfold(input, axes), groups, 3)
    filters = _matrices(grad.permute(1, 2, 3, 0), groups) @ columns.mT
    return filters.view(grad.size(1), input.size(1) // groups, axes[0].kernel, axes[1].kernel)


@derivative("convolution", "bias")
def _convolution_bias(grad: Tensor) -> Tensor:
    return grad.sum((0, 2, 3))
