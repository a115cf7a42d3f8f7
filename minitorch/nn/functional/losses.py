"""Losses that compare each element with its own target. Upstream: ``native/Loss.cpp``."""

import minitorch
from minitorch import Tensor
from minitorch.library import composite, derivative, warn, widened
from minitorch.nn.functional.activations import logsigmoid
from minitorch.nn.functional.arguments import check_floats, floating, floating_loss, takes_tensors


def reduced(losses: Tensor, reduction: str) -> Tensor:
    if reduction == "mean":
        return losses.mean()
    if reduction == "sum":
        return losses.sum()
    if reduction == "none":
        return losses
    raise ValueError(f"reduction must be 'mean', 'sum' or 'none', not {reduction!r}")


def _errors(input: Tensor, target: Tensor) -> Tensor:
    if input.shape != target.shape:
        warn(
            f"the target {list(target.shape)} and the input {list(input.shape)} differ in shape, "
            "so they broadcast, which is rarely meant. Give them one shape."
        )
        input, target = minitorch.broadcast_tensors(input, target)  # so both decide the dtype
    return input - target


@takes_tensors
def mse_loss(input: Tensor, target: Tensor, *, reduction: str = "mean") -> Tensor:
    """``(input - target) ** 2``."""
    errors = _errors(input, target.byte() if target.dtype is minitorch.bool else target)
    check_floats("mse_loss", errors)
    return _mse_loss(widened(errors), reduction).to(errors.dtype)


@composite("mse_loss")
def _mse_loss(errors: Tensor, reduction: str) -> Tensor:
    return reduced(errors * errors, reduction)


@derivative("mse_loss", "errors")
def _mse_loss_errors(grad: Tensor, errors: Tensor, reduction: str) -> Tensor:
    return errors * (grad * 2 / (errors.numel() if reduction == "mean" else 1))


@takes_tensors
def l1_loss(input: Tensor, target: Tensor, *, reduction: str = "mean") -> Tensor:
    """``abs(input - target)``."""
    return reduced(_errors(input, target).abs(), reduction)


@floating
def soft_margin_loss(input: Tensor, target: Tensor, *, reduction: str = "mean") -> Tensor:
    """``log(1 + exp(-target * input))``, for targets of 1 and -1."""
    return reduced(-logsigmoid(input * target.expand_as(input).to(input.dtype)), reduction)


def _check_same_shape(input: Tensor, target: Tensor) -> None:
    if input.shape != target.shape:
        raise ValueError(
            f"the target {list(target.shape)} must have the input's shape, {list(input.shape)}"
        )


def _weighted(losses: Tensor, weight: Tensor | None) -> Tensor:
    return losses if weight is None else losses * weight.expand_as(losses).to(losses.dtype)


@floating
def binary_cross_entropy(
    input: Tensor, target: Tensor, weight: Tensor | None = None, *, reduction: str = "mean"
) -> Tensor:
    """Minus the log of the chance that ``input`` gives to the target. No log goes below -100."""
    _check_same_shape(input, target)
    if target.dtype is not input.dtype:
        raise RuntimeError(f"the target is {target.dtype}, the input {input.dtype}: use .to()")
    for name, chances in (("input", input), ("target", target)):
        if not ((chances >= 0) & (chances <= 1)).all():
            raise RuntimeError(f"all elements of {name} should be between 0 and 1")
    return reduced(_weighted(_binary_cross_entropy(input, target), weight), reduction)


@composite("binary_cross_entropy")
def _binary_cross_entropy(input: Tensor, target: Tensor) -> Tensor:
    return (target - 1) * (-input).log1p().clamp(min=-100) - target * input.log().clamp(min=-100)


@derivative("binary_cross_entropy")
def _binary_cross_entropy_input(grad: Tensor, input: Tensor, target: Tensor) -> Tensor:
    return grad * (input - target) / (input * (1 - input)).clamp(min=1e-12)


@derivative("binary_cross_entropy", "target")
def _binary_cross_entropy_target(grad: Tensor, input: Tensor) -> Tensor:
    return grad * ((-input).log1p() - input.log())


@floating_loss
def binary_cross_entropy_with_logits(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    *,
    reduction: str = "mean",
    pos_weight: Tensor | None = None,
) -> Tensor:
    """``binary_cross_entropy(sigmoid(input), target)``, which stays exact for large logits."""
    _check_same_shape(input, target)
    if not target.is_floating_point():
        raise RuntimeError(f"the target must hold floats, not {target.dtype}: call .float()")
    positive = _weighted(target * logsigmoid(input), pos_weight)
    return reduced(_weighted((target - 1) * logsigmoid(-input) - positive, weight), reduction)
