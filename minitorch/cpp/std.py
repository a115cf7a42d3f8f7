"""``std::``: sequences that know their element type, which a Python list does not.

Upstream: the C++ standard library, and ``c10/util/ArrayRef.h``.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from minitorch.aten.tensor_data_container import TensorDataContainer
from minitorch.core.promotion import can_cast
from minitorch.core.scalar_type import ScalarType
from minitorch.core.type_meta import scalar_type_to_type_meta


class TypedSequence:
    """Numbers of one ScalarType, which stands for the template argument."""

    def __init__(self, scalar_type: ScalarType, values: Iterable[Any] = ()) -> None:
        dtype = scalar_type_to_type_meta(scalar_type)
        container = TensorDataContainer(list(values))
        if len(container.sizes) > 1:
            raise TypeError(
                f"a {type(self).__name__} is flat. For rows, pass tensor() nested lists."
            )
        if container.elements and not can_cast(container.python_dtype(), dtype):
            raise TypeError(f"narrowing conversion to {scalar_type}: convert the values first")
        self.scalar_type = scalar_type
        self.array = container.to_array(dtype)

    def __len__(self) -> int:
        return len(self.array)

    def __iter__(self) -> Iterator[Any]:
        yield from self.array.tolist()

    def __getitem__(self, index: int) -> Any:
        return self.array[index].item()

    def __repr__(self) -> str:
        return f"{type(self).__name__}<{self.scalar_type}>{TensorDataContainer(list(self))}"


class vector(TypedSequence):
    """``std::vector<T>``: ``vector(kInt, [1, 2])``."""


class initializer_list(TypedSequence):
    """``std::initializer_list<T>`` by name, which is not the same as a braced list."""


class ArrayRef(TypedSequence):
    """``at::ArrayRef<T>``. Upstream's borrows its elements, and this one copies them."""
