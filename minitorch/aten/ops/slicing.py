"""Views of a part of a tensor: integers and slices, and the operators that cut it into pieces.

Upstream: ``ATen/TensorIndexing.h`` and ``native/TensorShape.cpp``.
"""

from __future__ import annotations

from operator import index as as_index
from typing import TYPE_CHECKING, Any

from minitorch.aten.op import Op
from minitorch.aten.ops import view_rules as rules
from minitorch.aten.ops.composite import composite
from minitorch.aten.ops.views import HOW
from minitorch.aten.python.arguments import either, int_tuple
from minitorch.core.geometry import Ints, wrap_dim

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor

SLICE = Op("slice", HOW)
SELECT = Op("slice", HOW, node_name="SelectBackward0")
NEW_AXIS = Op("slice", HOW, node_name="UnsqueezeBackward0")
# One piece of a split. Autograd links all the pieces to their base at once, afterwards.
PIECE = Op("slice", HOW, tracks_view=False)
WHOLE = (slice(None),)


def basic_index(input: Tensor, index: tuple[Any, ...]) -> Tensor:
    """Index with integers, slices, None and Ellipsis. However many there are, it is one view."""
    old_sizes, old_strides = input.spec.sizes, input.spec.geometry.strides
    ndim, offset, dim, op = len(old_sizes), input._storage_offset, 0, SLICE
    sizes: Ints = ()
    strides: Ints = ()
    how: tuple[Any, ...] = ()  # the index, for the derivative
    for item in index:
        if item is None:
            sizes += (1,)
            strides += (old_sizes[dim] * old_strides[dim] if dim < ndim else 1,)
            op = NEW_AXIS
        elif item is ...:
            end = min(ndim, dim + max(0, ndim - len(index) + index.count(None) + index.count(...)))
            sizes, strides, dim = sizes + old_sizes[dim:end], strides + old_strides[dim:end], end
        elif dim == ndim:
            raise IndexError(f"too many indices for tensor of dimension {ndim}")
        elif type(item) is slice:
            start, stop, step = item.indices(old_sizes[dim])
            if step < 0:
                raise ValueError("step must be greater than zero. To reverse, use flip().")
            sizes += ((stop - start + step - 1) // step if stop > start else 0,)
            strides += (old_strides[dim] * step,)
            offset, dim, op = offset + start * old_strides[dim], dim + 1, SLICE
            item = slice(start, stop, step)  # a bound may be a tensor, which can change later
        else:
            size = old_sizes[dim]
            if not -size <= item < size:
                raise IndexError(
                    f"index {item} is out of bounds for dimension {dim} with size {size}"
                )
            offset, dim, op = offset + item % size * old_strides[dim], dim + 1, SELECT
        how += (item,)
    if dim < ndim:
        sizes, strides = sizes + old_sizes[dim:], strides + old_strides[dim:]
    spec = rules.restrided(input.spec, sizes, strides)
    return spec.dispatch_type().as_strided(op, input, spec, offset, how)


def _along(input: Tensor, dim: int) -> tuple[int, int]:
    """A dimension that must exist, and its size."""
    sizes = input.spec.sizes
    if not sizes:
        raise IndexError("a 0-dim tensor has no dimension to cut along")
    dim = wrap_dim(dim, len(sizes))
    return dim, sizes[dim]


def select(input: Tensor, dim: int, index: int) -> Tensor:
    """One position along a dimension, without that dimension."""
    return basic_index(input, (*WHOLE * _along(input, dim)[0], as_index(index)))


def narrow(input: Tensor, dim: int, start: int, length: int) -> Tensor:
    """``length`` positions along a dimension, from ``start``."""
    if not input.spec.sizes:
        raise RuntimeError("narrow() cannot be applied to a 0-dim tensor")
    (dim, size), start, length = _along(input, dim), as_index(start), as_index(length)
    if not -size <= start <= size:
        raise IndexError(f"start {start} is out of range for a dimension of size {size}")
    start += size if start < 0 else 0
    if not 0 <= length <= size - start:
        raise RuntimeError(f"start ({start}) + length ({length}) must lie within size ({size})")
    return basic_index(input, (*WHOLE * dim, slice(start, start + length)))


def split(
    tensor: Tensor, split_size_or_sections: Any = None, dim: int = 0, *, split_size: Any = None
) -> tuple[Tensor, ...]:
    """Cut into views of one length, the last perhaps shorter, or of the lengths listed."""
    if not tensor.spec.sizes:
        raise RuntimeError("split expects at least a 1-dimensional tensor")
    dim, size = _along(tensor, dim)
    asked = either("split_size", split_size_or_sections, split_size)
    lengths = int_tuple((asked,))
    if not isinstance(asked, (list, tuple)):
        (length,) = lengths
        if length < (1 if size else 0):
            raise RuntimeError(f"cannot split a dimension of size {size} into lengths of {length}")
        whole, rest = divmod(size, length or 1)
        lengths = lengths * whole + ((rest,) if rest or not size else ())
    if sum(lengths) != size or min(lengths, default=0) < 0:
        raise RuntimeError(f"the lengths {list(lengths)} must add up to the size, {size}")
    return _split(tensor, lengths, dim)


@composite("split")
def _split(input: Tensor, lengths: Ints, dim: int) -> tuple[Tensor, ...]:
    pieces, offset = [], input._storage_offset
    for length in lengths:
        spec = rules.narrowed(input.spec, dim, length)
        pieces.append(spec.dispatch_type().as_strided(PIECE, input, spec, offset, None))
        offset += length * input.spec.geometry.strides[dim]
    return tuple(pieces)


def chunk(input: Tensor, chunks: int, dim: int = 0) -> tuple[Tensor, ...]:
    """Cut into at most ``chunks`` views of one length, the last perhaps shorter."""
    if chunks <= 0 or not input.spec.sizes:
        raise RuntimeError(f"chunk needs a dimension to cut and a positive count, got {chunks}")
    size = input.size(dim)
    return split(input, -(-size // chunks) if size else [0] * chunks, dim)


def unbind(input: Tensor, dim: int = 0) -> tuple[Tensor, ...]:
    """Every position along a dimension, each as a view without that dimension."""
    return _unbind(input, _along(input, dim)[0])


@composite("unbind")
def _unbind(input: Tensor, dim: int) -> tuple[Tensor, ...]:
    spec = rules.squeezed(rules.narrowed(input.spec, dim, 1), dim)
    view, start = spec.dispatch_type().as_strided, input._storage_offset
    stride = input.spec.geometry.strides[dim]
    return tuple(
        [view(PIECE, input, spec, start + i * stride, None) for i in range(input.size(dim))]
    )
