"""For the two models of #10478, in which `kCPU` is not a DeviceType and yet names a device."""

from collections.abc import Callable
from typing import Any

import minitorch
from minitorch.core.tensor_options import OptionsLike
from minitorch.cpp import factories


def as_device_type(value: Any) -> Any:
    """The implicit conversion that a Backend had, and that the shim would have had."""
    backend = getattr(value, "as_backend", value)
    is_backend = isinstance(backend, minitorch.Backend)
    return minitorch.backend_to_device_type(backend) if is_backend else value


def converting(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *args, **kwargs: function(*map(as_device_type, args), **kwargs)


class TensorOptions(minitorch.TensorOptions):
    def __init__(self, value: object = None) -> None:
        super().__init__(as_device_type(value))

    device = converting(minitorch.TensorOptions.device)


class Tensor(minitorch.Tensor):
    to = converting(minitorch.Tensor.to)

    def options(self) -> minitorch.TensorOptions:
        return TensorOptions(super().options())


class Factories(factories.Factories):
    def read_options(self, options: OptionsLike | None) -> minitorch.TensorOptions:
        return super().read_options(as_device_type(options))
