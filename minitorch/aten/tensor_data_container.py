"""TensorDataContainer: a number or nested lists, read into sizes and a flat list of elements.

Every level of nesting is a dimension, and the elements decide the dtype. Before #28523 C++ had
one overload for flat lists and another for nested ones, and they disagreed. Here the Python and
the C++ ``tensor()`` share this one reading, and differ only in how they choose the dtype.

Upstream: ``torch/detail/TensorDataContainer.h`` and ``torch/csrc/utils/tensor_new.cpp``.
"""

from __future__ import annotations

import struct
from collections.abc import Callable, Sequence
from functools import reduce
from math import prod
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from minitorch.aten.op import OutOfMemoryError
from minitorch.aten.spec import host_spec
from minitorch.aten.tensor_impl import TensorImpl
from minitorch.core.caching import cached
from minitorch.core.geometry import MAX_DIMS, Ints
from minitorch.core.limits import as_element, check_fits
from minitorch.core.promotion import get_default_dtype, number_dtype, promote_types
from minitorch.core.quiet import quiet
from minitorch.core.type_meta import Category, TypeMeta, numpy_to_type_meta

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor
    from minitorch.aten.type import Type

#: A list can hold one row many times, so a few bytes of lists can describe terabytes.
MAX_ELEMENTS = 2**28

_PLAIN = (float, int)
_NUMBERS: tuple[type, ...] = (*_PLAIN, bool, complex)


class TensorDataContainer:
    """Checks that the data is rectangular. ``str`` gives it back as a braced list."""

    def __init__(self, data: Any) -> None:
        self.sizes = _measure(data)
        self.elements = _flatten(data, self.sizes)

    def python_dtype(self) -> TypeMeta:
        """Python's rule: promote the elements' dtypes. With no element, it is the default."""
        if not self.elements or _add_up_to_a_float(self.elements):
            return get_default_dtype()
        dtypes = {self._dtype_of(position) for position in self._one_of_each_kind()}
        return reduce(promote_types, dtypes)

    def pack(self, dtype: TypeMeta) -> NDArray[Any] | None:
        """A new array of the elements, or None if any would have to be converted or refused."""
        packer = _packer(len(self.elements), dtype.numpy.char)
        if packer is None:
            return None
        try:
            return np.ndarray(self.sizes, dtype.numpy, bytearray(packer(*self.elements)))
        except (struct.error, TypeError, ValueError, OverflowError):
            return None

    def to_array(self, dtype: TypeMeta) -> NDArray[Any]:
        """A new array of the elements. One that does not fit an integer dtype is refused."""
        if (packed := self.pack(dtype)) is not None:
            return packed
        self.python_dtype()  # refuses what is not a number
        numbers = [x if type(x) in _NUMBERS else x.item() for x in map(_builtin, self.elements)]
        if dtype.category is Category.INTEGER:
            for number in set(numbers):
                check_fits(number, dtype)
        elif dtype.is_floating_point and complex in set(map(type, numbers)):
            raise TypeError(f"a complex number cannot be stored in a tensor of {dtype}")
        stored = [as_element(number, dtype) for number in numbers]
        return quiet().run(np.array, stored, dtype.numpy).reshape(self.sizes)

    def _one_of_each_kind(self) -> list[int]:
        """The position of one element of each class or dtype."""
        kinds = {getattr(x, "dtype", type(x)): position for position, x in enumerate(self.elements)}
        return [*kinds.values()]

    def _dtype_of(self, position: int) -> TypeMeta:
        element = self.elements[position]
        if isinstance(element, TensorImpl):
            return element.dtype
        if isinstance(element, (np.generic, np.ndarray)) and not element.shape:
            return numpy_to_type_meta(element.dtype)
        if isinstance(element, _NUMBERS):
            return number_dtype(type(element))
        raise NotDataError(
            f"{_path(position, self.sizes)} is a {type(element).__name__}, where a number belongs"
        )

    def __str__(self) -> str:
        texts = [f"{element:g}" for element in self.elements]
        for depth in reversed(range(len(self.sizes))):
            size = self.sizes[depth]
            rows = (texts[i * size : (i + 1) * size] for i in range(prod(self.sizes[:depth])))
            texts = ["{" + ", ".join(row) + "}" for row in rows]
        return texts[0]


class NotDataError(TypeError, ValueError, RuntimeError):
    """A number is where a row belongs, or the reverse. PyTorch raises any of these, by case."""


@cached
def _packer(count: int, code: str) -> Callable[..., bytes] | None:
    """``struct`` unboxes Python's numbers several times as fast as ``np.array`` does."""
    return struct.Struct(f"{count}{code}").pack if code in "Bbhilqfd" else None


def _is_row(data: Any) -> bool:
    if isinstance(data, np.ndarray):
        return data.ndim > 0
    return isinstance(data, Sequence) and not isinstance(data, (str, bytes))


def _measure(data: Any) -> Ints:
    """Follow the first element of each level. Nothing that is too deep or large gets further."""
    sizes: Ints = ()
    count = 1
    while type(data) is list or (type(data) not in _NUMBERS and _is_row(data)):
        if len(sizes) == MAX_DIMS:
            raise ValueError(f"the data is nested more than {MAX_DIMS} deep. Does it hold itself?")
        size = len(data)
        sizes += (size,)
        count *= size or 1
        data = data[0] if size else 0
    if count > MAX_ELEMENTS:
        raise OutOfMemoryError(
            f"lists of sizes {list(sizes)} unfold to more than the {MAX_ELEMENTS} elements that "
            "tensor() reads. Make one row, and expand() or repeat() it."
        )
    return sizes


def _flatten(data: Any, sizes: Ints) -> list[Any]:
    """Open the lists one level at a time."""
    rows, depth = (data if type(data) is list else list(data)) if sizes else [data], 1
    for size in sizes[1:]:
        items: list[Any] = []
        for row in rows:
            if (type(row) is not list and not _is_row(row)) or len(row) != size:
                raise _ragged(row, rows, sizes[:depth], size)
            items.extend(row)
        rows, depth = items, depth + 1
    return rows


def _ragged(row: Any, rows: Sequence[Any], outer: Ints, size: int) -> Exception:
    where = _path(next(i for i, other in enumerate(rows) if other is row), outer)
    if not _is_row(row):
        return NotDataError(f"{where} is a {type(row).__name__}, where a list belongs")
    return ValueError(
        f"expected sequence of length {size} at dim {len(outer)} (got {len(row)}): "
        f"{where} must be as long as the first of its level"
    )


def _add_up_to_a_float(elements: list[Any]) -> bool:
    """Python's numbers promote as they add, and ``sum`` is the quickest walk that there is."""
    try:
        return type(elements[0]) in _PLAIN and type(quiet().run(sum, elements)) is float
    except (TypeError, ValueError, OverflowError, RuntimeError):
        return False


def _builtin(element: Any) -> Any:
    """An IntEnum, say, as the plain number that it is."""
    if type(element) in _NUMBERS or hasattr(element, "item"):
        return element
    return next(kind(element) for kind in _NUMBERS if isinstance(element, kind))


def _path(position: int, sizes: Ints) -> str:
    return "data" + "".join(f"[{index}]" for index in np.unravel_index(position, sizes))


def from_data(kind: Type, data: Any, dtype: TypeMeta | None) -> Tensor:
    """A new CPU tensor of a number, an array or nested lists, with Python's rule for the dtype.

    The last two lines are the rule. Above them are arrays, and shortcuts that give the same result.
    """
    if dtype is None and type(data) in _PLAIN and -65504 <= data <= 65504:  # it fits even a half
        spec = host_spec(kind, type(data), ())
        return spec.type.front.from_numpy(np.array(data, spec.dtype.numpy), spec)
    if isinstance(data, np.ndarray):
        spec = host_spec(kind, numpy_to_type_meta(data.dtype), data.shape)
        copy = spec.type.front.from_numpy(np.array(data, order="C"), spec)
        return copy.to(dtype or spec.dtype)
    container = TensorDataContainer(data)
    if dtype is None and container.elements:
        # Python's own numbers are the usual case, and packing them as ints checks that they are.
        first = type(container.elements[0])
        if first is int or _add_up_to_a_float(container.elements):
            spec = host_spec(kind, first, container.sizes)
            if (array := container.pack(spec.dtype)) is not None:
                return spec.type.front.from_numpy(array, spec)
    spec = host_spec(kind, dtype or container.python_dtype(), container.sizes)
    return spec.type.front.from_numpy(container.to_array(spec.dtype), spec)
