"""Before #28523: `torch::tensor` is two overloads, and the compiler prefers the flat one."""

from typing import Any

from minitorch import Tensor
from minitorch.cpp import factories
from minitorch.cpp import std as std
from minitorch_conformance.models.kit import namespaces


def has_a_long_row(data: Any) -> bool:
    """`{1, 2}` cannot initialise a number, and only that rules out `ArrayRef<T>`."""
    rows = [row for row in data if isinstance(row, list)] if isinstance(data, list) else []
    return any(len(row) > 1 or has_a_long_row(row) for row in rows)


class Factories(factories.Factories):
    def tensor(self, data: Any, options: factories.Options = None) -> Tensor:
        if not has_a_long_row(data):
            return self.flat_tensor(data, options)
        # InitListTensor. Like the flat overload, it reads options that name no dtype as Float.
        read = self.read_options(options)
        return super().tensor(data, None if options is None else read.dtype(read.dtype()))


at, torch = namespaces(factories=Factories, without=["TensorDataContainer"])
