"""#10478 as its description has it: `kCPU` and `kCUDA` convert to a Backend and to a DeviceType.

Old code would have compiled, unless it was overloaded on both. The shim was never merged.
"""

from collections.abc import Callable
from typing import Any

import minitorch
from minitorch import Backend, DeviceType
from minitorch.cpp import std as std
from minitorch_conformance.models import short_names
from minitorch_conformance.models.kit import namespaces


class BackendOrDeviceType:
    converts_to = (Backend, DeviceType)

    def __init__(self, backend: Backend) -> None:
        self.as_backend = backend
        self.as_device_type = minitorch.backend_to_device_type(backend)

    def __eq__(self, other: object) -> bool:
        return other is self or other is self.as_backend or other is self.as_device_type

    __hash__ = object.__hash__


def converting(function: Callable[..., Any]) -> Callable[..., Any]:
    """Takes the shim where `function` takes a DeviceType, and still refuses a Backend."""
    return lambda *args: function(*(getattr(arg, "as_device_type", arg) for arg in args))


class Tensor(short_names.Tensor):
    def to_backend(self, backend: Any) -> minitorch.Tensor:
        return super().to_backend(getattr(backend, "as_backend", backend))


class Variable(Tensor, minitorch.Variable): ...


class Device(minitorch.Device):
    __init__ = converting(minitorch.Device.__init__)


class TensorOptions(short_names.TensorOptions):
    __init__ = converting(minitorch.TensorOptions.__init__)


at, torch = namespaces(
    Tensor,
    Variable,
    short_names.Factories,
    BackendOrDeviceType=BackendOrDeviceType,
    kCPU=BackendOrDeviceType(Backend.CPU),
    kCUDA=BackendOrDeviceType(Backend.CUDA),
    Device=Device,
    TensorOptions=TensorOptions,
    device=TensorOptions().device,
    device_type_to_backend=converting(minitorch.device_type_to_backend),
)
