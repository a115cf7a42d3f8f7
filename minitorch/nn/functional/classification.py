"""Losses for choosing one of several classes. Upstream: ``native/LossNLL.cpp``.

The input is ``(classes,)``, or ``(batch, classes, ...)`` with one target for each ``(batch, ...)``.
"""

import minitorch
from minitorch import Tensor
from minitorch.library import composite, derivative
from minitorch.nn.functional.arguments import floating, floating_loss
from minitorch.nn.functional.losses import reduced


class TargetShapeError(ValueError, RuntimeError):
    """The target does not fit the input. PyTorch raises either, by the dimension at fault."""


@floating_loss
def cross_entropy(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    *,
    ignore_index: int = -100,
    reduction: str = "mean",
    label_smoothing: float = 0.0,
) -> Tensor:
    """``nll_loss(log_softmax(input), target)``. The target may also give each class's chance.

    ``label_smoothing`` is the share of each target that is spread evenly over all the classes.
    """
    if not 0 <= label_smoothing <= 1:
        raise RuntimeError(f"label_smoothing must be between 0 and 1, but got {label_smoothing}")
    if not label_smoothing and _is_usual(input, target, weight, ignore_index, reduction):
        rows = minitorch.arange(len(target), device=input.device)
        return _cross_entropy(input, input.detach().log_softmax(1), rows, target)
    dim = _class_dim(input, weight)
    log_probs = input.log_softmax(dim)
    if target.shape != input.shape:
        return _class_loss(log_probs, dim, target, weight, ignore_index, reduction, label_smoothing)
    if not target.is_floating_point() or ignore_index >= 0:
        raise RuntimeError(
            "a target of the input's shape gives chances, so it must hold floats and cannot have "
            "an ignore_index. For class numbers, leave out the dimension of the classes."
        )
    if label_smoothing:
        target = target * (1 - label_smoothing) + label_smoothing / input.size(dim)
    return reduced(-_sum_over_classes(log_probs * target, dim, weight), reduction)


def _is_usual(
    input: Tensor, target: Tensor, weight: Tensor | None, ignore_index: int, reduction: str
) -> bool:
    """The case in nearly every training loop: the plain mean, and each row names a class."""
    plain = weight is None and ignore_index < 0 and reduction == "mean"
    if not plain or input.dim() != 2 or target.dtype is not minitorch.int64:
        return False
    fits = target.dim() == 1 and 0 < len(target) == len(input) and target.device == input.device
    return fits and target.amin().item() >= 0  # or indexing would count from the end


@composite("cross_entropy", "NllLossBackward0")
def _cross_entropy(input: Tensor, log_probs: Tensor, rows: Tensor, target: Tensor) -> Tensor:
    """``input`` is here to take the gradient, and ``log_probs`` for the formula to ask for."""
    return log_probs[rows, target].sum().div_(-len(rows))


@derivative("cross_entropy")
def _cross_entropy_input(
    grad: Tensor, input: Tensor, log_probs: Tensor, rows: Tensor, target: Tensor
) -> Tensor:
    """What was predicted, minus what was true. Only ``input`` has a history to differentiate."""
    predicted = input.softmax(1) if minitorch.is_grad_enabled() else log_probs.exp()
    share = grad / len(rows)
    return (predicted * share).index_put_((rows, target), -share, accumulate=True)


@floating
def nll_loss(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    *,
    ignore_index: int = -100,
    reduction: str = "mean",
) -> Tensor:
    """Minus the log-probability of each target class. The mean is weighted as the losses are."""
    if _is_usual(input, target, weight, ignore_index, reduction):
        return -input[minitorch.arange(len(target), device=input.device), target].mean()
    return _class_loss(input, _class_dim(input, weight), target, weight, ignore_index, reduction, 0)


def _class_dim(input: Tensor, weight: Tensor | None) -> int:
    if not input.dim():
        raise ValueError("the input needs a dimension of classes, but it is 0-dim")
    dim = min(1, input.dim() - 1)
    if weight is not None and (weight.shape, weight.dtype) != ((input.size(dim),), input.dtype):
        raise RuntimeError(
            f"weight must hold one {input.dtype} for each of the {input.size(dim)} classes, but "
            f"is {list(weight.shape)} of {weight.dtype}"
        )
    return dim


def _sum_over_classes(values: Tensor, dim: int, weight: Tensor | None) -> Tensor:
    return values.sum(dim) if weight is None else (values.movedim(dim, -1) * weight).sum(-1)


def _checked_classes(target: Tensor, input: Tensor, dim: int) -> Tensor:
    expected = input.shape[:dim] + input.shape[dim + 1 :]
    if not expected and target.shape == (1,):
        target = target.squeeze()
    if target.shape != expected:
        raise TargetShapeError(
            f"an input of shape {list(input.shape)} needs a target of shape {list(expected)}, "
            f"not {list(target.shape)}"
        )
    if target.dtype is not minitorch.int64 and target.dtype is not minitorch.uint8:
        raise RuntimeError(f"class numbers must be int64, not {target.dtype}: call .long()")
    return target.long()


def _class_loss(
    log_probs: Tensor,
    dim: int,
    target: Tensor,
    weight: Tensor | None,
    ignore_index: int,
    reduction: str,
    smoothing: float,
) -> Tensor:
    target = _checked_classes(target, log_probs, dim)
    counted = target != ignore_index
    target = target * counted  # class 0 stands in for an ignored one
    losses = log_probs.gather(dim, target.unsqueeze(dim)).squeeze(dim)
    shares = counted if weight is None else weight[target] * counted
    losses = losses * shares
    if smoothing:
        spread = _sum_over_classes(log_probs, dim, weight) / log_probs.size(dim)
        losses = losses * (1 - smoothing) + spread * smoothing
    losses = (-losses).where(counted, 0)
    return losses.sum() / shares.sum() if reduction == "mean" else reduced(losses, reduction)
