"""TensorDataContainer: the data of ``tensor()``, read into sizes and elements.

Every level of nesting is a dimension, so ``[[1], [2]]`` has sizes ``(2, 1)``. Before #28523 C++ had
one overload for flat lists and another for nested ones, and they disagreed. Now all data becomes a
container. The Python and the C++ ``tensor()`` share it, and differ in how they choose the dtype.

Upstream: ``torch/detail/TensorDataContainer.h``. There a list holds a container for each item. In
Python that many objects would be slow, so a list is opened one whole level at a time.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from minitorch.aten.errors import OutOfMemoryError
from minitorch.aten.python.numbers import (
    NotDataError,
    dtypes_among,
    locate,
    store,
    warn_if_history_is_lost,
)
from minitorch.aten.spec import cpu_spec
from minitorch.aten.tensor_impl import TensorImpl
from minitorch.aten.type import Type
from minitorch.core.device import DeviceLike
from minitorch.core.geometry import MAX_DIMS, Ints
from minitorch.core.promotion import get_default_dtype, promote_types
from minitorch.core.type_meta import TypeMeta, numpy_to_type_meta

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor

#: A list can hold one row many times, so a few bytes of lists can describe terabytes.
MAX_ELEMENTS = 2**28


#: The three things that data can be: one number; a list of data, all of the same sizes, which is
#: C++'s *initializer list*; or a tensor or an array, which knows its own sizes and dtype.
Kind = Literal["scalar", "init_list", "tensor"]


class TensorDataContainer:
    """The user's data, with its kind and its sizes. ``str`` gives it back as a braced list."""

    def __init__(self, data: Any) -> None:
        self.data = data
        self.kind: Kind
        self.sizes: Ints
        #: The numbers, in row-major order. A tensor keeps its own, so it has none here.
        self.elements: list[Any]
        if isinstance(data, (TensorImpl, np.ndarray)):
            self.kind, self.sizes, self.elements = "tensor", tuple(data.shape), []
        elif _is_list(data):
            self.kind, self.sizes = "init_list", _sizes_of(data)
            self.elements = _flatten(data, self.sizes)
        else:
            self.kind, self.sizes, self.elements = "scalar", (), [data]

    def init_list(self) -> list[TensorDataContainer]:
        """A container for each item of the outermost level."""
        return [TensorDataContainer(item) for item in self.data]

    def python_dtype(self) -> TypeMeta:
        """The rule of PyTorch's Python API: promote the elements' dtypes, if there are any."""
        if self.kind == "tensor":
            own = self.data.dtype
            return own if isinstance(own, TypeMeta) else numpy_to_type_meta(own)
        # An int counts as int64, and a float as the default dtype. What is no number is refused.
        dtypes = dtypes_among(self.elements, self.sizes)
        return reduce(promote_types, dtypes) if dtypes else get_default_dtype()

    def convert_to_tensor(
        self, like_type: Type, dtype: TypeMeta, device: DeviceLike | None
    ) -> Tensor:
        """A new tensor, filled with the data. It is a Variable if ``like_type`` makes those."""
        if self.kind == "tensor":
            warn_if_history_is_lost(self.data)
            return self._as_tensor(like_type).to(device=device, dtype=dtype, copy=True)
        spec = cpu_spec(like_type, dtype, self.sizes)
        filled = spec.dispatch_type().from_numpy(self.to_array(dtype), spec)
        return filled if device is None else filled.to(device)

    def to_array(self, dtype: TypeMeta) -> np.ndarray:
        """New memory, filled with the elements. One that overflows an integer dtype is refused."""
        memory = np.empty(self.sizes, dtype.numpy)
        elements = self.data.flatten().tolist() if self.kind == "tensor" else self.elements
        store(elements, memory, dtype)
        return memory

    def _as_tensor(self, like_type: Type) -> Tensor:
        """The tensor or array as a tensor with no history, which may share its memory."""
        if isinstance(self.data, TensorImpl):
            return self.data.shallow_copy(like_type.to_backend(self.data.spec.type.backend()))
        spec = cpu_spec(like_type, self.python_dtype(), self.sizes)
        return spec.dispatch_type().from_numpy(np.asarray(self.data, order="C"), spec)

    def __str__(self) -> str:
        if not self.sizes:
            return f"{self.data:g}"
        return "{" + ", ".join(map(str, self.init_list())) + "}"


def _is_list(data: Any) -> bool:
    """Whether it is one more level of nesting. A range counts, and so does an array in a list."""
    if isinstance(data, (list, tuple)):
        return True
    if isinstance(data, (int, float, str, bytes)):
        return False
    return data.ndim > 0 if isinstance(data, np.ndarray) else isinstance(data, Sequence)


def _sizes_of(data: Any) -> Ints:
    """The length of the first list at each level. Data that is too deep or large stops here."""
    sizes: Ints = ()
    count = 1
    while _is_list(data):
        if len(sizes) == MAX_DIMS:
            raise ValueError(f"the data is nested more than {MAX_DIMS} deep. Does it hold itself?")
        size = len(data)
        sizes += (size,)
        count *= size or 1  # a billion empty lists are too many as well
        data = data[0] if size else 0  # any number, to end the descent
    if count > MAX_ELEMENTS:
        raise OutOfMemoryError(
            f"lists of sizes {list(sizes)} unfold to more than the {MAX_ELEMENTS} elements that "
            "tensor() reads. Make one row, and expand() or repeat() it."
        )
    return sizes


def _flatten(data: Any, sizes: Ints) -> list[Any]:
    """Open the lists one level at a time, and check that each is as long as the first."""
    level = data if isinstance(data, list) else list(data)
    for dim in range(1, len(sizes)):
        below: list[Any] = []
        size = sizes[dim]
        for row in level:
            if not (isinstance(row, list) or _is_list(row)) or len(row) != size:
                raise _ragged(row, level, sizes[:dim], size)
            below.extend(row)
        level = below
    return level


def _ragged(row: Any, level: list[Any], outer: Ints, size: int) -> Exception:
    where = locate([each is row for each in level].index(True), outer)
    if not _is_list(row):
        return NotDataError(f"{where} is a {type(row).__name__}, where a list belongs")
    return ValueError(
        f"expected sequence of length {size} at dim {len(outer)} (got {len(row)}): "
        f"{where} must be as long as the first of its level"
    )
