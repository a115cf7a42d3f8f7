"""DeprecatedTypeProperties: what ``tensor.type()`` gives.

Type is the object through which a tensor's operators reach their kernels. It once had a second job:
to tell users a tensor's backend and scalar type. #17991 gave that job to this class, so that Type
was free to change. This class holds two facts and has no operators, and no operator uses it.

Upstream: ``ATen/core/DeprecatedTypeProperties.h`` and its registry, in PyTorch 1.1.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from minitorch.core.backend import Backend, backend_to_device_type, backend_to_layout, check_backend
from minitorch.core.device import DeviceType
from minitorch.core.layout import Layout
from minitorch.core.scalar_type import ScalarType, check_scalar_type
from minitorch.core.tensor_options import TensorOptions
from minitorch.core.type_meta import TypeMeta, scalar_type_to_type_meta


@dataclass(frozen=True, repr=False)
class DeprecatedTypeProperties:
    """A Backend and a ScalarType."""

    _backend: Backend
    _scalar_type: ScalarType

    def __post_init__(self) -> None:
        check_backend(self._backend)
        check_scalar_type(self._scalar_type)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str) and other.startswith("torch."):  # today's type() is such a string
            raise TypeError("type() is no string here: compare the tensor's dtype and device")
        return isinstance(other, DeprecatedTypeProperties) and vars(self) == vars(other)

    def backend(self) -> Backend:
        return self._backend

    def scalar_type(self) -> ScalarType:
        return self._scalar_type

    def type_meta(self) -> TypeMeta:
        return scalar_type_to_type_meta(self._scalar_type)

    def device_type(self) -> DeviceType:
        return backend_to_device_type(self._backend)

    def layout(self) -> Layout:
        return backend_to_layout(self._backend)

    def is_defined(self) -> bool:
        return (
            self._backend is not Backend.Undefined and self._scalar_type is not ScalarType.Undefined
        )

    def is_cuda(self) -> bool:
        """Raises for the undefined type, which has no device. The old Type answered False."""
        return self.device_type() is DeviceType.CUDA

    def is_sparse(self) -> bool:
        return self.layout() is Layout.Sparse

    def to_backend(self, backend: Backend) -> DeprecatedTypeProperties:
        return get_deprecated_type_properties(backend, self._scalar_type)

    def to_scalar_type(self, scalar_type: ScalarType) -> DeprecatedTypeProperties:
        return get_deprecated_type_properties(self._backend, scalar_type)

    def cpu(self) -> DeprecatedTypeProperties:
        """Always dense, as upstream's is. The old Type kept its layout."""
        return self.to_backend(Backend.CPU)

    def cuda(self) -> DeprecatedTypeProperties:
        """It only describes a kind of tensor, so it works where there is no GPU."""
        return self.to_backend(Backend.CUDA)

    def options(self) -> TensorOptions:
        return TensorOptions(self._scalar_type).device(self.device_type()).layout(self.layout())

    def to_string(self) -> str:
        return f"{self._backend}{self._scalar_type}Type" if self.is_defined() else "UndefinedType"

    __repr__ = to_string

    if not TYPE_CHECKING:  # or a type checker would allow any name

        def __getattr__(self, name):
            raise AttributeError(
                f"type() has no {name}: since #17991 it has no operators or factories. Call a "
                "method of the tensor, such as element_size(), or a factory, such as from_blob().",
                name=name,
            )


# One object for each pair, so that tensors of one kind give the very same `type()`.
_REGISTRY = {
    (backend, scalar_type): DeprecatedTypeProperties(backend, scalar_type)
    for backend in Backend
    for scalar_type in ScalarType
}


def get_deprecated_type_properties(
    backend: Backend, scalar_type: ScalarType
) -> DeprecatedTypeProperties:
    """The registry's one object for this backend and scalar type."""
    return _REGISTRY[check_backend(backend), check_scalar_type(scalar_type)]
