"""Functions of one element at a time. Upstream: ``native/Activation.cpp`` and ``Dropout.cpp``."""

import math

import minitorch
from minitorch import Tensor
from minitorch.library import composite, derivative, widened
from minitorch.nn.functional.arguments import check_floats, floating, takes_tensors


@takes_tensors
def relu(input: Tensor, inplace: bool = False) -> Tensor:
    """``max(input, 0)``."""
    return input.relu_() if inplace else input.relu()


@takes_tensors
def leaky_relu(input: Tensor, negative_slope: float = 0.01, inplace: bool = False) -> Tensor:
    """``input`` where it is positive, else ``input * negative_slope``."""
    check_floats("leaky_relu", input)
    result = input.where(input > 0, input * negative_slope)
    return input.copy_(result) if inplace else result


@floating
def gelu(input: Tensor, approximate: str = "none") -> Tensor:
    """``input`` times the chance that a normal variable is below it, exactly or by ``"tanh"``."""
    if approximate == "none":
        return _gelu(input)
    if approximate != "tanh":
        raise RuntimeError(f"approximate must be 'none' or 'tanh', not {approximate!r}")
    return input * 0.5 * (((input + input**3 * 0.044715) * math.sqrt(2 / math.pi)).tanh() + 1)


def _normal_cdf(input: Tensor) -> Tensor:
    return (input * math.sqrt(0.5)).erf().add_(1).mul_(0.5)


@composite("gelu")
def _gelu(input: Tensor) -> Tensor:
    return _normal_cdf(input).mul_(input)


@derivative("gelu")
def _gelu_input(grad: Tensor, input: Tensor) -> Tensor:
    density = (input * input).mul_(-0.5).exp() / math.sqrt(2 * math.pi)
    return _normal_cdf(input).add_(density.mul_(input)).mul_(grad)


@takes_tensors
def silu(input: Tensor, inplace: bool = False) -> Tensor:
    """``input * sigmoid(input)``."""
    if not input.is_complex():
        check_floats("silu", input)
    x = widened(input.clone() if inplace else input)  # the gradient needs the old values
    result = (x * x.sigmoid()).to(input.dtype)
    return input.copy_(result) if inplace else result


@floating
def softplus(input: Tensor, beta: float = 1.0, threshold: float = 20.0) -> Tensor:
    """``log(1 + exp(beta * input)) / beta``, or ``input`` once that product passes a threshold."""
    scaled = input * beta
    return input.where(scaled > threshold, _log_sigmoid(-scaled) / -beta)


@floating
def logsigmoid(input: Tensor) -> Tensor:
    """``log(sigmoid(input))``, without underflow."""
    return _log_sigmoid(input)


@composite("log_sigmoid")
def _log_sigmoid(input: Tensor) -> Tensor:
    return input.clamp(max=0) - (-input.abs()).exp().log1p()


@derivative("log_sigmoid")
def _log_sigmoid_input(grad: Tensor, input: Tensor) -> Tensor:
    return grad * (-input).sigmoid()


def check_chance(p: float) -> None:
    if not 0 <= p <= 1:
        raise ValueError(f"dropout probability has to be between 0 and 1, but got {p}")


@takes_tensors
def dropout(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    """Zero each element with chance ``p``, and scale up the others to keep the mean."""
    check_chance(p)
    if not training or p == 0:
        return input
    check_floats("dropout", input)
    kept = minitorch.rand_like(input, dtype=minitorch.float32) >= p
    scales = kept.to(input.dtype).mul_(1 / (1 - p) if p < 1 else 0)
    return input.mul_(scales) if inplace else input * scales
