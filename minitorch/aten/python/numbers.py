"""Python's numbers into tensors: one as an operand, or many as the elements of ``tensor()``.

Upstream: ``ATen/ScalarOps.h`` and ``torch/csrc/utils/python_scalars.h``.
"""

from __future__ import annotations

import struct
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from minitorch.aten.ops.pieces import pieces
from minitorch.aten.spec import Spec
from minitorch.aten.tensor_impl import TensorImpl
from minitorch.core.caching import cached
from minitorch.core.geometry import Ints
from minitorch.core.grad_mode import is_grad_enabled
from minitorch.core.limits import as_element, check_fits
from minitorch.core.promotion import Number, number_dtype
from minitorch.core.quiet import quiet
from minitorch.core.type_meta import Category, TypeMeta, numpy_to_type_meta
from minitorch.core.warn import warn

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor

_NUMBERS: tuple[type, ...] = (bool, int, float, complex)
_BUILT_IN = frozenset(_NUMBERS)


def wrap_number(value: Number, spec: Spec) -> Tensor:
    """The number as a 0-dim tensor. Calls share these, so nothing may write to one."""
    # To a cache 0.0 and -0.0 are one key, so a number that may hold either also gives its text.
    return _wrapped(value, spec, None if value and not spec.dtype.is_complex else repr(value))


@cached
def _wrapped(value: Number, spec: Spec, text: str | None) -> Tensor:
    """It passes no layer, so that what a layer sees does not depend on the cache."""
    return spec.type.full(spec, as_element(value, spec.dtype))


def as_number(value: Any) -> Number:
    """A Python number, from one of NumPy's or a tensor of one element if need be."""
    if _has_gradient(value):
        raise TypeError(
            "this argument must be a number, so a tensor's gradient would be lost. Compute with "
            "the tensor instead, as in `ones(n) * t`, or pass t.item()."
        )
    number: Number = value.item() if hasattr(value, "item") else value
    number_dtype(type(number))
    return number


def _has_gradient(value: Any) -> bool:
    return isinstance(value, TensorImpl) and value.is_variable() and value.requires_grad  # type: ignore[attr-defined]


def warn_if_history_is_lost(value: object) -> None:
    """For a tensor whose elements are about to be read as plain data."""
    if _has_gradient(value) and is_grad_enabled():
        warn(
            "this reads the values of a tensor that requires grad, so no gradient will reach it. "
            "To keep its history, use clone(), stack() or operators. To drop it, detach() first."
        )


class NotDataError(TypeError, ValueError, RuntimeError):
    """A number is where a row belongs, or the reverse. PyTorch raises any of these, by case."""


def locate(position: int, sizes: Ints) -> str:
    """A place in nested lists, as in ``data[1][0]``, from its row-major position."""
    return "data" + "".join(f"[{index}]" for index in np.unravel_index(position, sizes))


def dtypes_among(elements: list[Any], sizes: Ints) -> list[TypeMeta]:
    """Dtypes that promote as all the elements' do. Raises if an element is no number.

    This is the tuned way. Python's ints and floats promote as they add, and no walk beats ``sum``.
    """
    kind = type(elements[0]) if elements else None
    if kind in (int, float) and len(elements) > 1:
        try:
            kind = type(quiet().run(sum, elements))
        except (TypeError, ValueError, OverflowError, RuntimeError):
            kind = None
    return [number_dtype(kind)] if kind in (int, float) else dtypes_one_by_one(elements, sizes)


def dtypes_one_by_one(elements: list[Any], sizes: Ints) -> list[TypeMeta]:
    """The plain way, which defines the result. For a number, its class decides."""
    last_of_each = dict(zip(map(type, elements), range(len(elements))))
    if all(issubclass(each, (np.number, np.bool_, *_NUMBERS)) for each in last_of_each):
        return [_dtype_of(elements[place], place, sizes) for place in last_of_each.values()]
    return list({_dtype_of(element, place, sizes) for place, element in enumerate(elements)})


def _dtype_of(element: Any, position: int, sizes: Ints) -> TypeMeta:
    if isinstance(element, TensorImpl):
        return element.dtype
    if isinstance(element, (np.generic, np.ndarray)) and not element.shape:
        return numpy_to_type_meta(element.dtype)
    if isinstance(element, _NUMBERS):
        return number_dtype(type(element))
    where = locate(position, sizes)
    raise NotDataError(f"{where} is a {type(element).__name__}, where a number belongs")


def store(elements: list[Any], memory: np.ndarray, dtype: TypeMeta) -> None:
    """Write the elements to contiguous memory. One too large for an integer dtype is refused.

    This is the tuned way, which hands over to the plain one if any element needs care.
    """
    cuts = pieces((len(elements),))
    if len(cuts) > 1:  # each way below makes another list of its elements
        dtypes_among(elements, memory.shape)  # so that an error can say where in the data it is
        for (cut,) in cuts:
            store(elements[cut], memory.reshape(-1)[cut], dtype)
        return None
    pack_into = _packer(len(elements), memory.dtype)
    try:
        if pack_into is not None:
            return pack_into(memory, 0, *elements)
        if dtype.category and set(map(type, elements)) <= {bool, int, float, np.bool_}:
            return quiet().run(memory.ravel().__setitem__, ..., np.array(elements, np.float64))
    except (struct.error, TypeError, ValueError, OverflowError):
        pass
    return store_one_by_one(elements, memory, dtype)


@cached
def _packer(count: int, dtype: np.dtype[Any]) -> Callable[..., None] | None:
    """``struct`` unboxes Python's numbers several times as fast as NumPy does."""
    return struct.Struct(f"{count}{dtype.char}").pack_into if dtype.char in "Bbhilqfd" else None


def store_one_by_one(elements: list[Any], memory: np.ndarray, dtype: TypeMeta) -> None:
    """The plain way, which defines the result."""
    dtypes_one_by_one(elements, memory.shape)
    numbers = [x if type(x) in _BUILT_IN else _as_built_in(x) for x in elements]
    if dtype.category is Category.INTEGER:
        for number in set(numbers):
            check_fits(number, dtype)
    elif dtype.is_floating_point and complex in set(map(type, numbers)):
        raise TypeError(f"a complex number cannot be stored in a tensor of {dtype}")
    stored = [as_element(number, dtype) for number in numbers]
    memory.ravel()[:] = quiet().run(np.array, stored, dtype.numpy)


def _as_built_in(element: Any) -> Any:
    """A NumPy scalar, a tensor of one element or an IntEnum, as the plain number that it is."""
    if hasattr(element, "item"):
        warn_if_history_is_lost(element)
        return element.item()
    return next(kind(element) for kind in _NUMBERS if isinstance(element, kind))
