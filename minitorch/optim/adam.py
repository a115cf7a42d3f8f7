"""Adam and AdamW. Upstream: ``torch/optim/adam.py`` and ``adamw.py``."""

import math
from typing import Any

import minitorch
from minitorch import Tensor
from minitorch.library import widened
from minitorch.optim.optimizer import (
    Group,
    Optimizer,
    Params,
    State,
    check_not_negative,
    check_shapes,
)

_LEAST_FLOAT16 = 2**-24


class Adam(Optimizer):
    """Steps against the gradient's running mean, over the root of its running mean square."""

    def __init__(
        self,
        params: Params,
        lr: float = 1e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
        amsgrad: bool = False,
        *,
        maximize: bool = False,
        decoupled_weight_decay: bool = False,
    ) -> None:
        defaults = {
            "lr": lr,
            "betas": betas,
            "eps": eps,
            "weight_decay": weight_decay,
            "amsgrad": amsgrad,
            "maximize": maximize,
            "decoupled_weight_decay": decoupled_weight_decay,
        }
        super().__init__(params, defaults)

    def check_options(self, group: Group) -> None:
        check_not_negative(group, "lr", "eps", "weight_decay")
        if len(group["betas"]) != 2 or not all(0 <= beta < 1 for beta in group["betas"]):
            raise ValueError(f"betas must be two numbers in [0, 1), but got {group['betas']}")

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_shapes(state["state"], "exp_avg", "exp_avg_sq", "max_exp_avg_sq")
        for own in state["state"].values():
            if isinstance(own, dict) and "step" in own:
                own["step"] = int(own["step"])  # PyTorch counts in a tensor
        super().__setstate__(state)
        for group in self.param_groups:  # older releases of PyTorch saved neither
            group.setdefault("amsgrad", False)
            group.setdefault("decoupled_weight_decay", False)

    def update(self, parameter: Tensor, grad: Tensor, state: State, group: Group) -> None:
        if grad.is_sparse:
            raise RuntimeError("Adam does not support sparse gradients: use SGD, or sparse=False")
        lr, (beta1, beta2), decay = group["lr"], group["betas"], group["weight_decay"]
        grad = widened(grad)  # in 16 bits, eps would round to zero and the quotient overflow
        if decay and group["decoupled_weight_decay"]:
            parameter.mul_(1 - lr * decay)
        elif decay:
            grad = (widened(parameter) * decay).add_(grad)
        if not state:
            zeros = minitorch.zeros_like(parameter)
            state.update(step=0, exp_avg=zeros, exp_avg_sq=zeros.clone())
        if group["amsgrad"] and "max_exp_avg_sq" not in state:
            state["max_exp_avg_sq"] = minitorch.zeros_like(parameter)
        step = state["step"] = state["step"] + 1
        mean, square = state["exp_avg"], state["exp_avg_sq"]
        if parameter.is_complex():
            parameter, grad, mean, square = map(_as_real, (parameter, grad, mean, square))
        mean.add_((grad - mean).mul_(1 - beta1))
        square.mul_(beta2).add_(grad * (1 - beta2) * grad)
        if group["amsgrad"]:
            peak = _as_real(state["max_exp_avg_sq"])
            square = peak.copy_(peak.maximum(square))
        # Both averages began at zero, so they are too small by these factors. Correcting the
        # numbers, and not the tensors, saves two passes over memory.
        mean_bias, root_bias = 1 - beta1**step, math.sqrt(1 - beta2**step)
        if square.dtype is minitorch.float16 and group["eps"] < _LEAST_FLOAT16 / 2:
            # Upstream divides by zero here. A square of zero may have been as large as this.
            square = square.clamp(min=_LEAST_FLOAT16)
        root = widened(square).sqrt() + group["eps"] * root_bias
        parameter.sub_(mean / root * (lr * root_bias / mean_bias))


def _as_real(tensor: Tensor) -> Tensor:
    """The real and the imaginary parts each have their own averages."""
    return tensor.view_as_real() if tensor.is_complex() else tensor


class AdamW(Adam):
    """Adam whose weight decay shrinks the parameters directly, and stays out of the averages."""

    def __init__(
        self,
        params: Params,
        lr: float = 1e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 1e-2,
        amsgrad: bool = False,
        *,
        maximize: bool = False,
    ) -> None:
        options = lr, betas, eps, weight_decay, amsgrad
        super().__init__(params, *options, maximize=maximize, decoupled_weight_decay=True)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """It stays an AdamW, even with the options of an Adam."""
        super().__setstate__(state)
        for group in self.param_groups:
            group["decoupled_weight_decay"] = True
