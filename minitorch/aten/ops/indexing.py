"""``x[...]`` and ``x[...] = v``, with tensors and masks among the indices.

Integers and slices are applied first, as one view. Then the index tensors choose from that view,
which makes a copy. So, unlike NumPy's, an integer never counts as an index tensor.

Upstream: ``python_variable_indexing.cpp`` and ``native/TensorAdvancedIndexing.cpp``.
"""

from __future__ import annotations

from collections.abc import Sequence
from operator import index as as_index
from types import EllipsisType, NoneType
from typing import TYPE_CHECKING, Any

import numpy as np

from minitorch.aten.op import Op
from minitorch.aten.ops.elementwise import Description, describe
from minitorch.aten.ops.in_place import as_scalar, check_overlap, check_writable, written
from minitorch.aten.ops.ranges import positions
from minitorch.aten.ops.slicing import WHOLE, basic_index
from minitorch.aten.python.arguments import takes_tensors
from minitorch.aten.spec import Spec, check_same_device
from minitorch.aten.tensor_impl import TensorImpl
from minitorch.aten.tensor_new import TensorFactory
from minitorch.core.caching import cached
from minitorch.core.geometry import broadcast_sizes, broadcasts_to
from minitorch.core.type_meta import Category, bool_, int32, int64, uint8

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor

INDEX = Op("gather", ("input", "dim", "indices"), node_name="IndexBackward0")
_BASIC = frozenset((int, slice, NoneType, EllipsisType))
_ROWS = (list, tuple, range, np.ndarray)


def take(input: Tensor, dim: int, indices: list[Tensor], op: Op = INDEX) -> Tensor:
    """The ``gather`` primitive: adjacent int64 indices, the first of them for ``dim``."""
    spec = _plan(input.spec, dim, *[index.spec for index in indices])
    return spec.dispatch_type().gather(op, input, dim, indices, spec)


def put_(
    target: Tensor, dim: int, indices: list[Tensor], values: Tensor, accumulate: bool = False
) -> Tensor:
    """The ``scatter_`` primitive, which writes where ``take`` reads."""
    _check_values(_plan(target.spec, dim, *[index.spec for index in indices]), values.spec)
    check_writable(target)
    shares = (
        values._lazy_storage is target._lazy_storage if target._lazy_storage else values is target
    )
    if shares and values.numel() > 1:
        check_overlap(target, values)
    target.dispatch_type().scatter_(target, dim, indices, values, accumulate)
    return written(target)


@cached
def _plan(input: Spec, dim: int, *indices: Spec) -> Spec:
    check_same_device(input, *indices)
    try:
        chosen = broadcast_sizes(*(index.sizes for index in indices))
    except RuntimeError:
        shapes = ", ".join(str(list(index.sizes)) for index in indices)
        raise IndexError(f"indexing tensors could not be broadcast together: {shapes}") from None
    return input.with_sizes((*input.sizes[:dim], *chosen, *input.sizes[dim + len(indices) :]))


@cached
def _check_values(chosen: Spec, values: Spec) -> None:
    check_same_device(chosen, values)
    if values.dtype is not chosen.dtype:
        raise RuntimeError(
            f"the source ({values.dtype}) and the destination ({chosen.dtype}) must have the same "
            "dtype: convert the source with .to()"
        )
    if not broadcasts_to(values.sizes, chosen.sizes):
        raise RuntimeError(
            f"shape mismatch: value tensor of shape {list(values.sizes)} cannot be broadcast to "
            f"indexing result of shape {list(chosen.sizes)}"
        )


def getitem(self: Tensor, index: Any) -> Tensor:
    items = index if type(index) is tuple else (index,)
    for item in items:
        if type(item) not in _BASIC:
            view, dim, indices = _resolve(self, index)
            return take(view, dim, indices) if indices else view
    return basic_index(self, items)


def setitem(self: Tensor, index: Any, value: Any) -> None:
    if isinstance(value, _ROWS):
        raise TypeError(f"can't assign a {type(value).__name__}: make it a tensor() first")
    is_tensor = isinstance(value, TensorImpl)
    source: Tensor = value if is_tensor else as_scalar(value, self.spec)
    view, dim, indices = _resolve(self, index)
    if indices:
        if source.spec.dtype is not self.spec.dtype and _converts(index, source):
            source = source.to(self.dtype)
        _put_values(view, dim, indices, source, accumulate=False)
    elif source.spec.sizes:
        view.copy_(_without_leading_ones(source, view.dim()))
    else:
        view.fill_(source)


def _converts(index: Any, source: Tensor) -> bool:
    """Whether upstream makes this assignment a ``copy_`` or a ``masked_fill_``, which convert."""
    is_mask = any(getattr(item, "dtype", None) is bool_ for item in _as_tuple(index))
    return isinstance(index, bool) or (is_mask and source.numel() == 1)


def delitem(self: Tensor, index: Any) -> None:
    raise TypeError("a tensor does not support deleting items. Index the ones to keep.")


@takes_tensors
def index_put_(
    self: Tensor, indices: Sequence[Tensor | None], values: Tensor, accumulate: bool = False
) -> Tensor:
    """``self[indices] = values``, or add them, so that repeated indices all count."""
    if not isinstance(indices, (tuple, list)):
        raise TypeError(f"indices must be a tuple of tensors, not a {type(indices).__name__}")
    items = tuple([WHOLE[0] if index is None else index for index in indices])
    view, dim, tensors = _resolve(self, items, keep_zero_dim=True)
    if not tensors:
        raise IndexError("index_put_ needs at least one index tensor")
    _put_values(view, dim, tensors, values, accumulate)
    return self


def index_put(
    input: Tensor, indices: Sequence[Tensor | None], values: Tensor, accumulate: bool = False
) -> Tensor:
    """``index_put_`` on a copy."""
    return index_put_(input.clone(), indices, values, accumulate).mark_as_new()


def _put_values(
    target: Tensor, dim: int, indices: list[Tensor], values: Tensor, accumulate: bool
) -> None:
    if not values.spec.sizes:
        values = values.to(target.spec.device)
    elif values.spec.sizes[0] == 1:
        ndim = target.dim() - len(indices) + max(index.dim() for index in indices)
        values = _without_leading_ones(values, ndim)
    put_(target, dim, indices, values, accumulate)


def _without_leading_ones(values: Tensor, ndim: int) -> Tensor:
    while values.dim() > ndim and values.spec.sizes[0] == 1:
        values = values.squeeze(0)
    return values


def _resolve(
    input: Tensor, index: Any, keep_zero_dim: bool = False
) -> tuple[Tensor, int, list[Tensor]]:
    """Split an index into a view, and the adjacent index tensors to apply to it from ``dim``."""
    items = _as_tuple(index)
    if _are_ready(input.spec, *map(describe, items)):
        if items[0].spec.dtype is int64:
            return input, 0, list(items)
        return input.view(-1), 0, [input.dispatch_type().nonzero(items[0])]
    items = tuple([_read_item(input, item, keep_zero_dim) for item in items])
    unnamed = input.dim() - sum(map(_dims_consumed, items))
    if unnamed < 0:
        raise IndexError(f"too many indices for tensor of dimension {input.dim()}")
    basic: list[Any] = []
    tensors: dict[int, Tensor] = {}  # by their dimension in the view
    dim = dropped = 0  # the next dimension is `dim` in the view, and `dim + dropped` in the input
    for item in items:
        if item is Ellipsis:
            basic, dim, unnamed = [*basic, *WHOLE * unnamed], dim + unnamed, 0
        elif type(item) is int:
            basic, dropped = [*basic, item], dropped + 1
        elif type(item) is bool:  # a new dimension, of which all or nothing is chosen
            tensors[dim] = positions(input.spec, int(item))
            basic, dim, dropped = [*basic, None], dim + 1, dropped - 1
        elif isinstance(item, TensorImpl):
            for tensor in _index_tensors(input, dim + dropped, item):
                tensors[dim], basic, dim = tensor, [*basic, *WHOLE], dim + 1
        else:
            basic, dim, dropped = [*basic, item], dim + 1, dropped - (item is None)
    whole = tensors and basic.count(WHOLE[0]) == len(basic)
    view = input if whole else basic_index(input, tuple(basic))
    dims = list(tensors)
    if dims and dims[-1] - dims[0] >= len(dims):  # not adjacent, so their result goes in front
        return view.movedim(tuple(dims), tuple(range(len(dims)))), 0, list(tensors.values())
    return view, min(dims, default=0), list(tensors.values())


@cached
def _are_ready(input: Spec, *items: Description) -> bool:
    """The usual cases, which need no sorting out: only int64 tensors, or one mask of everything."""
    specs = [item for item in items if isinstance(item, Spec) and item.sizes]
    if not 0 < len(specs) == len(items) <= len(input.sizes):
        return False
    if any((spec.type, spec.device) != (input.type, input.device) for spec in specs):
        return False
    whole_mask = (specs[0].dtype, specs[0].sizes, len(specs)) == (bool_, input.sizes, 1)
    return input.geometry.is_contiguous if whole_mask else all(s.dtype is int64 for s in specs)


def _as_tuple(index: Any) -> tuple[Any, ...]:
    """As upstream does, read a short list of anything but numbers as if it were a tuple."""
    if isinstance(index, list) and len(index) < 32:
        parts = (*_ROWS, TensorImpl, slice, NoneType, EllipsisType)
        if any(isinstance(item, parts) for item in index):
            return tuple(index)
    return index if isinstance(index, tuple) else (index,)


def _read_item(input: Tensor, item: Any, keep_zero_dim: bool) -> Any:
    """One part of an index as an int, slice, None, Ellipsis, bool, mask or int64 tensor."""
    if type(item) in _BASIC:
        return item
    if isinstance(item, (bool, np.bool_)):
        return bool(item)
    if isinstance(item, _ROWS):
        item = TensorFactory(input.spec.type).tensor(item)
        item = item.long() if item.is_floating_point() and not item.numel() else item
    elif not isinstance(item, TensorImpl):
        if not hasattr(item, "__index__"):
            raise IndexError(
                "only integers, slices (`:`), ellipsis (`...`), None and integer or bool tensors "
                f"are valid indices (got {type(item).__name__})"
            )
        return as_index(item)
    dtype, zero_dim = item.spec.dtype, not item.spec.sizes
    if dtype is bool_ or dtype is uint8:
        return bool(item) if zero_dim else item.bool()
    if zero_dim and dtype.category is Category.INTEGER and not keep_zero_dim:
        return int(item)
    if dtype is not int64 and dtype is not int32:
        raise IndexError(f"tensors used as indices must be long, int or bool tensors, not {dtype}")
    return item.long()


def _dims_consumed(item: Any) -> int:
    if isinstance(item, TensorImpl):
        return len(item.spec.sizes) if item.spec.dtype is bool_ else 1
    return int(type(item) in (int, slice))


def _index_tensors(input: Tensor, dim: int, index: Any) -> Sequence[Tensor]:
    """A mask stands for the coordinates of its True elements, one tensor for each dimension."""
    tensor: Tensor = index
    if tensor.spec.device.is_cpu():  # #17991 dropped this by accident, and #20557 restored it
        tensor = tensor.to(input.spec.device)
    if tensor.spec.dtype is not bool_:
        return [tensor]
    if tensor.spec.sizes != input.spec.sizes[dim : dim + tensor.dim()]:
        raise IndexError(
            f"The shape of the mask {list(tensor.shape)} does not match the shape of the indexed "
            f"tensor {list(input.shape)} at index {dim}"
        )
    coordinates: Sequence[Tensor] = tensor.nonzero(as_tuple=True)
    return coordinates
