"""Starting values for parameters. Each function fills its tensor in place, and returns it.

Upstream: ``torch/nn/init.py``.
"""

import math

from minitorch import Generator, Tensor, no_grad

_GAINS = {
    **dict.fromkeys(("linear", "conv1d", "conv2d", "sigmoid"), 1.0),
    "tanh": 5 / 3,
    "relu": math.sqrt(2),
    "selu": 3 / 4,
}


def calculate_gain(nonlinearity: str, param: float | None = None) -> float:
    """The factor that makes up for how much a nonlinearity shrinks its input's spread."""
    if nonlinearity == "leaky_relu":
        return math.sqrt(2 / (1 + (0.01 if param is None else param) ** 2))
    if nonlinearity not in _GAINS:
        raise ValueError(f"{nonlinearity!r} is not leaky_relu or one of {', '.join(_GAINS)}")
    return _GAINS[nonlinearity]


@no_grad()
def constant_(tensor: Tensor, val: float) -> Tensor:
    """One value everywhere."""
    return tensor.fill_(val)


def zeros_(tensor: Tensor) -> Tensor:
    """Zeros."""
    return constant_(tensor, 0)


def ones_(tensor: Tensor) -> Tensor:
    """Ones."""
    return constant_(tensor, 1)


@no_grad()
def uniform_(
    tensor: Tensor, a: float = 0.0, b: float = 1.0, generator: Generator | None = None
) -> Tensor:
    """Drawn evenly from ``[a, b)``."""
    return tensor.uniform_(a, b, generator=generator)


@no_grad()
def normal_(
    tensor: Tensor, mean: float = 0.0, std: float = 1.0, generator: Generator | None = None
) -> Tensor:
    """Normally distributed."""
    return tensor.normal_(mean, std, generator=generator)


def _std(tensor: Tensor, gain: float, *modes: str) -> float:
    """The spread that keeps a signal's, given how many inputs or outputs each unit has."""
    if tensor.dim() < 2:
        raise ValueError("fan in and fan out need a tensor of at least 2 dimensions")
    sizes = {"fan_in": tensor.size(1), "fan_out": tensor.size(0)}
    if not sizes.keys() >= set(modes):
        raise ValueError(f"mode must be 'fan_in' or 'fan_out', not {modes[0]!r}")
    fan = sum(sizes[mode] for mode in modes) / len(modes) * math.prod(tensor.shape[2:])
    return gain / math.sqrt(fan or 1)


def xavier_uniform_(
    tensor: Tensor, gain: float = 1.0, generator: Generator | None = None
) -> Tensor:
    """Uniform, with a variance of ``gain ** 2`` over the mean of fan in and fan out."""
    bound = math.sqrt(3) * _std(tensor, gain, "fan_in", "fan_out")
    return uniform_(tensor, -bound, bound, generator)


def xavier_normal_(tensor: Tensor, gain: float = 1.0, generator: Generator | None = None) -> Tensor:
    """Normal, with the variance of ``xavier_uniform_``."""
    return normal_(tensor, 0, _std(tensor, gain, "fan_in", "fan_out"), generator)


def kaiming_uniform_(
    tensor: Tensor,
    a: float = 0,
    mode: str = "fan_in",
    nonlinearity: str = "leaky_relu",
    generator: Generator | None = None,
) -> Tensor:
    """Uniform, with a variance of the squared gain over one fan. ``a`` is leaky_relu's slope."""
    bound = math.sqrt(3) * _std(tensor, calculate_gain(nonlinearity, a), mode)
    return uniform_(tensor, -bound, bound, generator)


def kaiming_normal_(
    tensor: Tensor,
    a: float = 0,
    mode: str = "fan_in",
    nonlinearity: str = "leaky_relu",
    generator: Generator | None = None,
) -> Tensor:
    """Normal, with the variance of ``kaiming_uniform_``."""
    return normal_(tensor, 0, _std(tensor, calculate_gain(nonlinearity, a), mode), generator)
