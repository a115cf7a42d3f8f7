"""The modules that have no parameters. Each is a function together with its options.

``dataclass`` writes each ``__init__``. A Module keeps its own equality and its own printing.

Upstream: ``activation.py``, ``pooling.py``, ``dropout.py`` and ``flatten.py`` in
``torch/nn/modules``.
"""

from dataclasses import dataclass, fields
from typing import Any

from minitorch import Tensor, flatten
from minitorch.nn import functional as F
from minitorch.nn.functional.activations import check_chance
from minitorch.nn.functional.windows import IntOrInts
from minitorch.nn.module import Module


@dataclass(eq=False, repr=False)
class _Stateless(Module):
    def __post_init__(self) -> None:
        for field in fields(self):
            option = getattr(self, field.name)
            if isinstance(option, Tensor) and (option.dim() or field.type is bool):
                name = type(self).__name__
                raise TypeError(
                    f"{name} was given a tensor as its option {field.name!r}. First make the "
                    f"layer, and then call it: {name}(...)(x)."
                )

    def extra_repr(self) -> str:
        """The options, apart from the switches that are off."""
        options = {field.name: getattr(self, field.name) for field in fields(self)}
        return ", ".join(f"{name}={x!r}" for name, x in options.items() if x is not False)


class Identity(Module):
    """Returns its input. It accepts any options, so that it can stand in for any layer."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass

    def forward(self, input: Tensor) -> Tensor:
        return input


@dataclass(eq=False, repr=False)
class Flatten(_Stateless):
    """Merges dimensions: all but the batch, unless told otherwise."""

    start_dim: int = 1
    end_dim: int = -1

    def forward(self, input: Tensor) -> Tensor:
        return flatten(input, self.start_dim, self.end_dim)


@dataclass(eq=False, repr=False)
class Dropout(_Stateless):
    """``functional.dropout``, while the module is training."""

    p: float = 0.5
    inplace: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        check_chance(self.p)

    def forward(self, input: Tensor) -> Tensor:
        return F.dropout(input, self.p, self.training, self.inplace)

    def extra_repr(self) -> str:
        return f"p={self.p}, inplace={self.inplace}"


@dataclass(eq=False, repr=False)
class _Pool(_Stateless):
    kernel_size: IntOrInts
    stride: IntOrInts | None = None
    padding: IntOrInts = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        self.stride = self.kernel_size if self.stride is None else self.stride

    def extra_repr(self) -> str:
        return f"kernel_size={self.kernel_size}, stride={self.stride}, padding={self.padding}"


@dataclass(eq=False, repr=False)
class MaxPool2d(_Pool):
    """``functional.max_pool2d``."""

    dilation: IntOrInts = 1
    return_indices: bool = False
    ceil_mode: bool = False

    def forward(self, input: Tensor) -> Tensor:
        window = self.kernel_size, self.stride, self.padding, self.dilation
        return F.max_pool2d(input, *window, self.ceil_mode, self.return_indices)

    def extra_repr(self) -> str:
        return f"{super().extra_repr()}, dilation={self.dilation}, ceil_mode={self.ceil_mode}"


@dataclass(eq=False, repr=False)
class AvgPool2d(_Pool):
    """``functional.avg_pool2d``."""

    ceil_mode: bool = False
    count_include_pad: bool = True
    divisor_override: int | None = None

    def forward(self, input: Tensor) -> Tensor:
        options = self.ceil_mode, self.count_include_pad, self.divisor_override
        return F.avg_pool2d(input, self.kernel_size, self.stride, self.padding, *options)


@dataclass(eq=False, repr=False)
class ReLU(_Stateless):
    """``functional.relu``."""

    inplace: bool = False

    def forward(self, input: Tensor) -> Tensor:
        return F.relu(input, self.inplace)


@dataclass(eq=False, repr=False)
class LeakyReLU(_Stateless):
    """``functional.leaky_relu``."""

    negative_slope: float = 0.01
    inplace: bool = False

    def forward(self, input: Tensor) -> Tensor:
        return F.leaky_relu(input, self.negative_slope, self.inplace)


@dataclass(eq=False, repr=False)
class GELU(_Stateless):
    """``functional.gelu``."""

    approximate: str = "none"

    def forward(self, input: Tensor) -> Tensor:
        return F.gelu(input, self.approximate)


@dataclass(eq=False, repr=False)
class SiLU(_Stateless):
    """``functional.silu``."""

    inplace: bool = False

    def forward(self, input: Tensor) -> Tensor:
        return F.silu(input, self.inplace)


@dataclass(eq=False, repr=False)
class Softplus(_Stateless):
    """``functional.softplus``."""

    beta: float = 1.0
    threshold: float = 20.0

    def forward(self, input: Tensor) -> Tensor:
        return F.softplus(input, self.beta, self.threshold)


@dataclass(eq=False, repr=False)
class Softmax(_Stateless):
    """``functional.softmax``."""

    dim: int

    def forward(self, input: Tensor) -> Tensor:
        return F.softmax(input, self.dim)


@dataclass(eq=False, repr=False)
class LogSoftmax(_Stateless):
    """``functional.log_softmax``."""

    dim: int

    def forward(self, input: Tensor) -> Tensor:
        return F.log_softmax(input, self.dim)


class LogSigmoid(Module):
    """``functional.logsigmoid``."""

    def forward(self, input: Tensor) -> Tensor:
        return F.logsigmoid(input)


class Sigmoid(Module):
    """``functional.sigmoid``."""

    def forward(self, input: Tensor) -> Tensor:
        return F.sigmoid(input)


class Tanh(Module):
    """``functional.tanh``."""

    def forward(self, input: Tensor) -> Tensor:
        return F.tanh(input)
