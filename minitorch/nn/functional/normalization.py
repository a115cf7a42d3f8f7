"""Layer norm and batch norm, which differ only in the dimensions that they average over.

Upstream: ``native/layer_norm.cpp`` and ``Normalization.cpp``.
"""

from collections.abc import Sequence

import minitorch
from minitorch import Tensor
from minitorch.library import composite, derivative, widened
from minitorch.nn.functional.arguments import check_floats, floating, takes_tensors

Dims = tuple[int, ...]


@takes_tensors
def normalize(input: Tensor, p: float = 2.0, dim: int | Dims = 1, eps: float = 1e-12) -> Tensor:
    """Scale each vector along ``dim`` to a ``p``-norm of 1."""
    return input / input.norm(p, dim, True).clamp(min=eps)


@floating
def layer_norm(
    input: Tensor,
    normalized_shape: Sequence[int],
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    eps: float = 1e-5,
) -> Tensor:
    """Give the last dimensions a mean of 0 and a variance of 1, then scale and shift them."""
    shape = tuple(normalized_shape)
    if not shape or input.shape[-len(shape) :] != shape:
        raise RuntimeError(f"the input {list(input.shape)} must end in normalized_shape {shape}")
    _check_like(input, shape, weight=weight, bias=bias)
    dims = tuple(range(input.dim() - len(shape), input.dim()))
    with minitorch.no_grad():
        standard, scale, _, _ = _standardize(input, dims, eps)
    return _normalization(input, weight, bias, dims, eps, standard, scale)


@takes_tensors
def batch_norm(
    input: Tensor,
    running_mean: Tensor | None,
    running_var: Tensor | None,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    training: bool = False,
    momentum: float = 0.1,
    eps: float = 1e-5,
) -> Tensor:
    """Give each channel a mean of 0 and a variance of 1, then scale and shift it.

    Training uses the batch's statistics, and moves the running ones towards them.
    """
    check_floats("batch_norm", input)
    if input.dim() < 2:
        raise RuntimeError(f"batch_norm needs (batch, channels, ...), not {list(input.shape)}")
    given = {"running_mean": running_mean, "running_var": running_var}
    _check_like(input, input.shape[1:2], **given, weight=weight, bias=bias)
    if eps <= 0:
        raise ValueError(f"batch_norm eps must be positive, but got {eps}")
    running = [each for each in given.values() if each is not None]
    if len(running) != 2 and (running or not training):
        raise RuntimeError("batch_norm needs both running statistics, or neither and training")

    def per_channel(vector: Tensor) -> Tensor:
        return vector if input.dim() == 2 else vector.view(-1, *[1] * (input.dim() - 2))

    weight, bias = (None if each is None else per_channel(each) for each in (weight, bias))
    if training:
        return _by_batch(widened(input), weight, bias, eps, running, momentum).to(input.dtype)
    mean, variance = (per_channel(widened(each)) for each in running)
    scale = (variance + eps).rsqrt()
    scaled = (input - mean) * (scale if weight is None else scale * weight)
    return (scaled if bias is None else scaled + bias).to(input.dtype)


def _check_like(input: Tensor, shape: Dims, **operands: Tensor | None) -> None:
    for name, operand in operands.items():
        if operand is None:
            continue
        if operand.shape != shape:
            raise RuntimeError(f"{name} must have shape {list(shape)}, not {list(operand.shape)}")
        mixed_precision = input.element_size() == 2 and operand.dtype is minitorch.float32
        if operand.dtype is not input.dtype and not mixed_precision:
            raise RuntimeError(f"{name} is {operand.dtype}, the input {input.dtype}: use .to()")


def _by_batch(
    input: Tensor,
    weight: Tensor | None,
    bias: Tensor | None,
    eps: float,
    running: list[Tensor],
    momentum: float,
) -> Tensor:
    dims, count = (0, *range(2, input.dim())), input.numel() // (input.size(1) or 1)
    if count == 1:
        raise ValueError(
            f"Expected more than 1 value per channel when training, got input size "
            f"{list(input.shape)}. Use a larger batch, or eval()."
        )
    with minitorch.no_grad():
        standard, scale, mean, variance = _standardize(input, dims, eps)
        if running and count:
            running_mean, running_var = running
            unbiased = count / (count - 1)
            running_mean.mul_(1 - momentum).add_(mean.flatten(), alpha=momentum)
            running_var.mul_(1 - momentum).add_(variance.flatten(), alpha=momentum * unbiased)
    return _normalization(input, weight, bias, dims, eps, standard, scale)


def _standardize(input: Tensor, dims: Dims, eps: float) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """``(input - mean) * scale``, followed by that scale, the mean and the variance."""
    mean = input.mean(dims, True)
    centered = input - mean
    variance = (centered * centered).mean(dims, True)
    scale = (variance + eps).rsqrt()
    return centered * scale, scale, mean, variance


@composite("normalization")
def _normalization(
    input: Tensor,
    weight: Tensor | None,
    bias: Tensor | None,
    dims: Dims,
    eps: float,
    standard: Tensor,
    scale: Tensor,
) -> Tensor:
    """``standard`` and ``scale`` come in as arguments so that the derivatives can ask for them.

    They have no history, so a derivative that is itself being recorded computes them again.
    """
    result = standard.clone() if weight is None else standard * weight
    return result if bias is None else result.add_(bias)


@derivative("normalization")
def _normalization_input(
    grad: Tensor,
    input: Tensor,
    weight: Tensor | None,
    dims: Dims,
    eps: float,
    standard: Tensor,
    scale: Tensor,
) -> Tensor:
    """Take out of the gradient what would only move the mean, or only change the variance."""
    if minitorch.is_grad_enabled():
        standard, scale, _, _ = _standardize(input, dims, eps)
    if weight is not None:
        grad = grad * weight
    stretching = standard * (grad * standard).mean(dims, True)
    return (grad - grad.mean(dims, True)).sub_(stretching).mul_(scale)


@derivative("normalization", "weight")
def _normalization_weight(
    grad: Tensor, input: Tensor, dims: Dims, eps: float, standard: Tensor
) -> Tensor:
    return grad * (_standardize(input, dims, eps)[0] if minitorch.is_grad_enabled() else standard)


@derivative("normalization", "bias")
def _normalization_bias(grad: Tensor) -> Tensor:
    return grad
