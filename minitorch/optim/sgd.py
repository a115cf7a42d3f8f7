"""Stochastic gradient descent. Upstream: ``torch/optim/sgd.py``."""

from typing import Any

from minitorch import Tensor, zeros_like
from minitorch.optim.optimizer import (
    Group,
    Optimizer,
    Params,
    State,
    check_not_negative,
    check_shapes,
)


class SGD(Optimizer):
    """Steps against the gradient, or with ``momentum`` against a fading sum of past gradients."""

    def __init__(
        self,
        params: Params,
        lr: float = 1e-3,
        momentum: float = 0,
        dampening: float = 0,
        weight_decay: float = 0,
        nesterov: bool = False,
        *,
        maximize: bool = False,
    ) -> None:
        defaults = {
            "lr": lr,
            "momentum": momentum,
            "dampening": dampening,
            "weight_decay": weight_decay,
            "nesterov": nesterov,
            "maximize": maximize,
        }
        super().__init__(params, defaults)

    def check_options(self, group: Group) -> None:
        check_not_negative(group, "lr", "momentum", "weight_decay")
        if group.get("nesterov") and (not group["momentum"] or group["dampening"]):
            raise ValueError("Nesterov momentum requires a momentum and zero dampening")

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_shapes(state["state"], "momentum_buffer")
        super().__setstate__(state)
        for group in self.param_groups:
            group.setdefault("nesterov", False)

    def update(self, parameter: Tensor, grad: Tensor, state: State, group: Group) -> None:
        if group["weight_decay"]:
            grad = parameter * group["weight_decay"] + grad
        if not group["momentum"]:
            parameter -= grad * group["lr"]
            return
        if grad.is_sparse:  # a sum of coalesced tensors is coalesced, and so cannot pile up
            grad = grad.coalesce()
        velocity, dampening = state.get("momentum_buffer"), group["dampening"]
        if velocity is None:  # the first gradient counts in full
            velocity = state["momentum_buffer"] = zeros_like(grad)
            dampening = 0
        velocity.mul_(group["momentum"]).add_(grad, alpha=1 - dampening)
        direction = grad + velocity * group["momentum"] if group["nesterov"] else velocity
        parameter -= direction * group["lr"]
