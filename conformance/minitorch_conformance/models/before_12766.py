"""Before #12766: the dtype of a tensor, or of options, is a ScalarType, so the set is closed."""

from typing import Any

import minitorch
from minitorch import ScalarType, TypeMeta, type_meta_to_scalar_type
from minitorch.core.tensor_options import OptionsLike
from minitorch.cpp import factories
from minitorch.cpp import std as std
from minitorch_conformance.models.kit import for_clients, namespaces


class Tensor(minitorch.Tensor):
    @for_clients
    def dtype(self) -> ScalarType:
        return self.scalar_type()


class Variable(Tensor, minitorch.Variable): ...


class TensorOptions(minitorch.TensorOptions):
    @for_clients
    def dtype(self) -> Any:
        def get_or_set(value: Any = None) -> ScalarType | TensorOptions:
            options = minitorch.TensorOptions(self)
            if value is None:
                return type_meta_to_scalar_type(options.dtype())
            return TensorOptions(options.dtype(value))

        return get_or_set


class Factories(factories.Factories):
    def read_options(self, options: OptionsLike | None) -> minitorch.TensorOptions:
        if isinstance(options, TypeMeta):
            raise TypeError("a factory takes a ScalarType, not a TypeMeta")
        return super().read_options(options)


at, torch = namespaces(
    Tensor, Variable, Factories, TensorOptions=TensorOptions, dtype=TensorOptions().dtype
)
