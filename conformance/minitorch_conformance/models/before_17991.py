"""Before #17991: `type()` is the Type, which has the operators and also knows the dtype.

So there is one for every backend and scalar type, and as many again for Variables.
"""

import functools
from collections.abc import Callable
from typing import Any

import minitorch
from minitorch import Backend, DeviceType, ScalarType, TensorOptions, TypeMeta, cpp
from minitorch.cpp import factories
from minitorch.cpp import std as std
from minitorch_conformance.models.kit import absent, for_clients, namespaces


class Type:
    def __init__(self, backend: Backend, scalar_type: ScalarType, is_variable: bool) -> None:
        self._facts = cpp.at.get_deprecated_type_properties(backend, scalar_type)
        self._is_variable = is_variable

    # What users inspect

    def backend(self) -> Backend:
        return self._facts.backend()

    def scalar_type(self) -> ScalarType:
        return self._facts.scalar_type()

    def type_meta(self) -> TypeMeta:
        return self._facts.type_meta()

    def device_type(self) -> DeviceType:
        return self._facts.device_type()

    def is_cuda(self) -> bool:
        return self.backend() in (Backend.CUDA, Backend.SparseCUDA)

    def is_sparse(self) -> bool:
        return self._facts.is_sparse()

    def element_size_in_bytes(self) -> int:
        return self.type_meta().itemsize

    def options(self) -> TensorOptions:
        return self._facts.options()

    def to_backend(self, backend: Backend) -> "Type":
        return get_type(backend, self.scalar_type(), self._is_variable)

    def to_scalar_type(self, scalar_type: ScalarType) -> "Type":
        return get_type(self.backend(), scalar_type, self._is_variable)

    def cpu(self) -> "Type":
        return self.to_backend(minitorch.backend_to_cpu(self.backend()))

    def cuda(self) -> "Type":
        """As on the machine that the releases were recorded on."""
        raise RuntimeError("a CUDA Type holds kernels, so it needs a GPU")

    def to_string(self) -> bytes:
        """A `const char*`: each class had its name as a literal."""
        return str(self).encode()

    def __str__(self) -> str:
        return f"Variable[{self._facts}]" if self._is_variable else str(self._facts)

    # What dispatches: one operator and one factory stand for some three hundred.

    def fill_(self, tensor: minitorch.Tensor, value: float) -> minitorch.Tensor:
        return tensor.fill_(value)

    def tensor_from_blob(self, data: Any, sizes: list[int]) -> Any:
        return (torch if self._is_variable else at).from_blob(data, sizes, self.options())


get_type = functools.cache(Type)


class Tensor(minitorch.Tensor):
    dispatch_type = absent()

    @for_clients
    def type(self) -> Any:
        return lambda: get_type(self.spec.type.backend(), self.scalar_type(), self.is_variable())

    def to_type(self, type: Any) -> minitorch.Tensor:
        return super().to_type(type._facts if isinstance(type, Type) else type)


class Variable(Tensor, minitorch.Variable): ...


class Factories(factories.Factories):
    def sparse_coo_tensor(self, indices: Any, values: Any, sizes: Any, options: Any = None) -> Any:
        wanted = self.read_options(options or values.options())
        if (wanted.dtype(), wanted.device().type) != (values.dtype, values.device.type):
            raise RuntimeError("values type must match sparse tensor type")
        return super().sparse_coo_tensor(indices, values, sizes, options)


def dispatch_floating_types(type: Type, name: str, fn: Callable[[Any], object]) -> object:
    if not isinstance(type, Type):
        raise TypeError("a dispatch macro takes a tensor's type()")
    return cpp.at.dispatch_floating_types(type.scalar_type(), name, fn)


at: Any
torch: Any
at, torch = namespaces(
    Tensor,
    Variable,
    Factories,
    without=["DeprecatedTypeProperties", "get_deprecated_type_properties"],
    Type=Type,
    dispatch_floating_types=dispatch_floating_types,
    dot_out=lambda out, a, b: out.copy_(a.dot(b)),
)
