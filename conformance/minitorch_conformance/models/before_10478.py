"""Before #10478: `kCPU` and `kCUDA` are Backends, and a Device is made from one."""

from typing import Any

import minitorch
from minitorch import Backend
from minitorch.cpp import std as std
from minitorch_conformance.models import short_names
from minitorch_conformance.models.kit import absent, for_clients, namespaces
from minitorch_conformance.models.short_names import Factories, TensorOptions, converting


class Device(minitorch.Device):
    __init__ = converting(minitorch.Device.__init__)
    backend_to_type = staticmethod(minitorch.backend_to_device_type)  # type: ignore[assignment]


class Properties(minitorch.DeprecatedTypeProperties):
    device_type = absent()

    def to_backend(self, backend: Backend) -> Any:
        return _PROPERTIES[super().to_backend(backend)]


class _Registry(dict[Any, Properties]):
    def __missing__(self, new: minitorch.DeprecatedTypeProperties) -> Properties:
        return self.setdefault(new, Properties(new.backend(), new.scalar_type()))


_PROPERTIES = _Registry()


class Tensor(short_names.Tensor):
    cpu = absent()

    @for_clients
    def type(self) -> Any:
        return lambda: _PROPERTIES[minitorch.Tensor.type(self)]


class Variable(Tensor, minitorch.Variable): ...


at, torch = namespaces(
    Tensor,
    Variable,
    Factories,
    without=[
        "backend_to_device_type",
        "device_type_to_backend",
        "backend_to_cpu",
        "backend_to_cuda",
    ],
    kCPU=Backend.CPU,
    kCUDA=Backend.CUDA,
    kSparseCPU=Backend.SparseCPU,
    kSparseCUDA=Backend.SparseCUDA,
    Device=Device,
    TensorOptions=TensorOptions,
    device=TensorOptions().device,
)
