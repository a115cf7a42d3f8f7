"""Layer norm and batch norm, which differ only in the dimensions that they average over.

Upstream: ``native/layer_norm.cpp`` and ``Normalization.cpp``.
"""

from collections.abc import Sequence

import minitorch
from minitorch import Tensor
from minitorch.library import composite, derivative
from minitorch.nn.functional.arguments import floating, takes_tensors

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
    if input.dim() < 2:
        raise RuntimeError(f"batch_norm needs (batch, channels, ...), not {list(input.shape)}")
    given = {"running_mean": running_mean, "running_var": running_var}
    _check_like(input, input.shape[1:2], **given, weight=weight, bias=bias)
    if eps <= 0:
        raise ValueError(f"batch_norm eps must be positive, but got {eps}")
    if running_mean is None or running_var is None:
        if not training or running_mean is not running_var:
            raise RuntimeError("batch_norm needs both running statistics, or neither and training")
        return _train(input, weight, bias, eps, (), momentum)
    if training:
        return _train(input, weight, bias, eps, (running_mean, running_var), momentum)
    return _evaluate(input, weight, bias, eps, running_mean, running_var)


def _check_like(input: Tensor, shape: Dims, **operands: Tensor | None) -> None:
    for name, operand in operands.items():
        if operand is None:
            continue
        if operand.shape != shape:
            raise RuntimeError(f"{name} must have shape {list(shape)}, not {list(operand.shape)}")
        mixed_precision = input.element_size() == 2 and operand.dtype is minitorch.float32
        if operand.dtype is not input.dtype and not mixed_precision:
            raise RuntimeError(f"{name} is {operand.dtype}, the input {input.dtype}: use .to()")


def _per_channel(input: Tensor, vector: Tensor | None) -> Tensor | None:
    """The vector, in a shape that broadcasts along the input's dimension 1."""
    if vector is None or input.dim() == 2:
        return vector
    return vector.view(-1, *[1] * (input.dim() - 2))


@floating
def _train(
    input: Tensor,
    weight: Tensor | None,
    bias: Tensor | None,
    eps: float,
    running: tuple[Tensor, ...],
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
            running[0].mul_(1 - momentum).add_(mean.flatten(), alpha=momentum)
            unbiased = count / (count - 1)
            running[1].mul_(1 - momentum).add_(variance.flatten(), alpha=momentum * unbiased)
    weight, bias = _per_channel(input, weight), _per_channel(input, bias)
    return _normalization(input, weight, bias, dims, eps, standard, scale)


@floating
def _evaluate(
    input: Tensor, weight: Tensor | None, bias: Tensor | None, eps: float, mean: Tensor, var: Tensor
) -> Tensor:
    scale = (var + eps).rsqrt() if weight is None else (var + eps).rsqrt() * weight
    scaled = (input - _per_channel(input, mean)) * _per_channel(input, scale)
    return scaled if bias is None else scaled + _per_channel(input, bias)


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
