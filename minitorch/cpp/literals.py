"""What the two C++ ``tensor()`` constructors make of a braced list.

``torch::tensor`` reads it with the TensorDataContainer that Python's constructor also uses.
``at::tensor`` is still the flat ``ArrayRef<T>`` overload that #28523 took away from it.

Upstream: ``torch/detail/TensorDataContainer.h`` as #28523 left it, and ``ATen/NativeFunctions.h``.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from minitorch.aten.tensor_data_container import TensorDataContainer
from minitorch.core.limits import check_fits
from minitorch.core.promotion import get_default_dtype
from minitorch.core.type_meta import (
    TypeMeta,
    bool_,
    float64,
    int32,
    int64,
    numpy_to_type_meta,
    type_meta_to_scalar_type,
)
from minitorch.cpp.std import TypedSequence, initializer_list

BRACES = (list, tuple)
#: What `{}` is among numbers, until their type is known.
_ZERO = object()


def literal_type(value: object) -> TypeMeta:
    """The C++ type of a number. A NumPy scalar stands for one such as ``1.f`` or ``2L``."""
    if isinstance(value, np.generic):
        return numpy_to_type_meta(value.dtype)
    if isinstance(value, bool):
        return bool_
    if isinstance(value, int):
        return int32 if -(2**31) <= value < 2**31 else int64
    if isinstance(value, float):
        return float64
    raise TypeError(
        f"tensor() takes numbers, lists of them, or a std.vector, not a {type(value).__name__}. "
        "To wrap an array's memory, call from_blob()."
    )


def _literal_types(values: list[Any]) -> list[TypeMeta]:
    """The distinct types. Unless some integer is large, one value of each class tells them."""
    samples = dict(zip(map(type, values), values))
    small = int not in samples or (len(samples) == 1 and max(map(abs, values)) < 2**31)
    return list(dict.fromkeys(map(literal_type, samples.values() if small else values)))


def _names(types: list[TypeMeta]) -> str:
    return " and ".join(str(type_meta_to_scalar_type(meta)) for meta in types)


def read_nested(data: Any, dtype: TypeMeta | None) -> NDArray[Any]:
    """``torch::tensor``: every pair of braces is a dimension, and the elements give the dtype."""
    if isinstance(data, initializer_list):
        raise TypeError(
            "a std::initializer_list does not convert to a TensorDataContainer: "
            "pass the braced list itself, or a std.vector"
        )
    if isinstance(data, TypedSequence):
        if data.array.dtype == np.bool_:
            raise TypeError("a sequence of Bool is packed into bits: pass a braced list of bools")
        return data.array.copy()
    if not isinstance(data, BRACES):
        literal_type(data)
    try:
        container = TensorDataContainer(data)
    except ValueError as error:  # in C++ a ragged list compiles, and then throws
        raise RuntimeError(f"Expected all sub-lists to have the same sizes: {error}") from None
    if any(
        issubclass(kind, (*BRACES, TypedSequence)) for kind in set(map(type, container.elements))
    ):
        raise RuntimeError("Expected all sub-lists to be braced lists, nested to the same depth")
    types = _literal_types(container.elements)
    if len(types) > 1:
        raise RuntimeError(
            f"Expected all elements of the tensor to have the same scalar type, but got "
            f"{_names(types)}. Write them all alike, as in 1.0 for 1."
        )
    dtype = dtype or (types[0] if types else get_default_dtype())
    if types and dtype is not types[0]:
        for element in set(container.elements):
            check_fits(element, dtype)
    return container.to_array(dtype)


def read_flat(data: Any) -> NDArray[Any]:
    """``at::tensor``: one dimension, as ``{1}`` can initialise a number, and ``{}`` a zero."""
    if isinstance(data, TypedSequence):
        return data.array.copy()
    values = written = list(data) if isinstance(data, BRACES) else [data]
    if any(issubclass(kind, BRACES) for kind in set(map(type, values))):
        values = [_unbraced(value) for value in values]
        written = [value for value in values if value is not _ZERO]
    types = _literal_types(written)
    if len(types) != 1:
        raise TypeError(
            f"the call of at::tensor is ambiguous: its elements must be of one type, but there is "
            f"{_names(types) or 'none'}. Write them all alike, or pass a std.vector."
        )
    if len(written) < len(values):
        values = [types[0].numpy.type(0) if value is _ZERO else value for value in values]
    return TensorDataContainer(values).to_array(types[0])


def _unbraced(element: Any) -> Any:
    braced = element if isinstance(element, BRACES) else [element]
    if len(braced) > 1 or any(isinstance(inner, BRACES) for inner in braced):
        raise TypeError("at::tensor takes a flat list. For nested lists, call torch.tensor().")
    return braced[0] if braced else _ZERO
