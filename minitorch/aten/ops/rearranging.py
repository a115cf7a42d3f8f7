"""Operators that copy elements into a new arrangement.

Upstream: ``native/TensorShape.cpp``, ``TensorTransformations.cpp`` and ``TriangularOps.cpp``.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from operator import index as as_index
from typing import TYPE_CHECKING, Any

from minitorch.aten.ops.composite import composite
from minitorch.aten.ops.conversion import row_major_copy
from minitorch.aten.ops.indexing import put_, take
from minitorch.aten.ops.ranges import positions
from minitorch.aten.ops.views import unsafe_view
from minitorch.aten.python.arguments import int_tuple, numpy_names
from minitorch.aten.spec import Spec, check_same_device
from minitorch.aten.tensor_impl import TensorImpl
from minitorch.core.caching import cached_by_type
from minitorch.core.geometry import Ints, broadcast_sizes, wrap_dim, wrap_dims
from minitorch.core.promotion import promote_types
from minitorch.core.type_meta import int32, int64

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor


def specs_of(tensors: Sequence[Tensor]) -> list[Spec]:
    if not isinstance(tensors, (list, tuple)):
        raise TypeError(f"expected a list or tuple of tensors, not a {type(tensors).__name__}")
    if not tensors:
        raise EmptyListError("expected a non-empty list of Tensors")
    try:
        return [tensor.spec for tensor in tensors]
    except AttributeError as error:
        raise TypeError(f"expected only tensors, but found a {type(error.obj).__name__}") from None


class EmptyListError(ValueError, RuntimeError):
    """There is nothing to join. PyTorch raises one for cat and the other for stack."""


@numpy_names
def cat(tensors: Sequence[Tensor], dim: int = 0) -> Tensor:
    """Join tensors along a dimension that they have."""
    specs = specs_of(tensors)
    dim, length, uniform, spec = _plan_cat(dim, *dict.fromkeys(specs))
    if not uniform:
        # An empty vector may join anything, as the usual start of an accumulation.
        tensors = [t.to(spec.dtype) for t in tensors]
        tensors = [t.view(spec.sizes) if t.spec.sizes == (0,) else t for t in tensors]
        specs = specs_of(tensors)
    total = length * len(specs) if length else sum([each.sizes[dim] for each in specs])
    spec = spec.with_sizes((*spec.sizes[:dim], total, *spec.sizes[dim + 1 :]))
    return spec.dispatch_type().cat(tensors, dim, spec)


@cached_by_type
def _plan_cat(dim: int, *distinct: Spec) -> tuple[int, int, bool, Spec]:
    """The dimension; the one length along it, or 0; whether all can join as they are; and the
    result's Spec with nothing in it yet."""
    check_same_device(*distinct)
    shaped = [spec for spec in distinct if spec.sizes != (0,)]
    if not all(spec.sizes for spec in shaped):
        raise RuntimeError("a zero-dimensional tensor cannot be concatenated. Use stack().")
    first = (shaped or distinct)[0]
    dim = wrap_dim(dim, len(first.sizes)) if shaped else 0
    hollow = (*first.sizes[:dim], 0, *first.sizes[dim + 1 :])
    for spec in shaped:
        if (*spec.sizes[:dim], 0, *spec.sizes[dim + 1 :]) != hollow or len(spec.sizes) <= dim:
            raise RuntimeError(
                f"Sizes of tensors must match except in dimension {dim}, but got "
                f"{list(first.sizes)} and {list(spec.sizes)}"
            )
    dtype = reduce(promote_types, (spec.dtype for spec in distinct))
    uniform = all(spec.dtype is dtype and len(spec.sizes) == len(hollow) for spec in distinct)
    return (
        dim,
        first.sizes[dim] if len(distinct) == 1 else 0,
        uniform,
        first.with_sizes(hollow, dtype),
    )


@numpy_names
def stack(tensors: Sequence[Tensor], dim: int = 0) -> Tensor:
    """Join tensors of one shape along a new dimension."""
    sizes, *others = dict.fromkeys([spec.sizes for spec in specs_of(tensors)])
    if others:
        raise RuntimeError(f"stack expects equal shapes, got {list(sizes)} and {list(others[0])}")
    dim = wrap_dim(dim, len(sizes) + 1)
    if dim == len(sizes):
        return cat([tensor.unsqueeze(dim) for tensor in tensors], dim)
    return unsafe_view(cat(tensors, dim), (*sizes[:dim], len(tensors), *sizes[dim:]))


def complex(real: Tensor, imag: Tensor) -> Tensor:
    """Complex numbers from their real and imaginary parts."""
    if real.dtype is not imag.dtype:
        raise RuntimeError(f"the parts must have one dtype, got {real.dtype} and {imag.dtype}")
    sizes = broadcast_sizes(real.shape, imag.shape)
    return unsafe_view(stack([real.expand(sizes), imag.expand(sizes)], -1).view_as_complex(), sizes)


def repeat(self: Tensor, *sizes: Any, repeats: Sequence[int] | None = None) -> Tensor:
    """Tile the tensor, so many times along each dimension."""
    counts = int_tuple(sizes if repeats is None else (repeats, *sizes))
    if len(counts) < self.dim():
        raise RuntimeError(f"repeat needs at least {self.dim()} counts, but got {list(counts)}")
    if min(counts, default=0) < 0:
        raise RuntimeError(f"repeat cannot take a negative count: {list(counts)}")
    pairs = list(zip(counts, (1,) * (len(counts) - self.dim()) + self.spec.sizes))
    spaced = self.view([n for _, size in pairs for n in (1, size)])
    tiled = spaced.expand([n for pair in pairs for n in pair])
    return unsafe_view(row_major_copy(tiled), tuple([count * size for count, size in pairs]))


def repeat_interleave(
    input: Tensor,
    repeats: Tensor | int | None = None,
    dim: int | None = None,
    *,
    output_size: int | None = None,
) -> Tensor:
    """Repeat each position along a dimension in place: ``a b`` becomes ``a a b b``."""
    if repeats is None:
        input, repeats = positions(input.spec, input.numel()).to(input.dtype), input
    if dim is None:
        input, dim = input.flatten(), 0
    size, dim = input.size(dim), wrap_dim(dim, input.dim())
    if not isinstance(repeats, TensorImpl):
        repeats = input.new_full((), as_index(repeats), dtype=int64)
    if repeats.dim() > 1 or repeats.numel() not in (1, size) or repeats.dtype not in (int32, int64):
        raise RuntimeError(f"repeats must be one integer, or one for each of {size} positions")
    if (repeats < 0).any():
        raise RuntimeError("repeats can not be negative")
    ends = repeats.expand(size).cumsum(0)
    total = int(ends[-1]) if size else 0
    if output_size not in (None, total):
        raise RuntimeError(f"output_size is {output_size}, but the repeats add up to {total}")
    # The source position goes up by one wherever a run ends.
    steps = put_(ends.new_zeros(total + 1), 0, [ends], ends.new_ones(()), accumulate=True)
    return take(input, dim, [steps[:total].cumsum(0)])


def flip(input: Tensor, *order: Any, dims: Sequence[int] | None = None) -> Tensor:
    """Reverse some dimensions. It is a copy, since a stride is never negative."""
    if not order and dims is None:
        raise TypeError("flip needs the dimensions to reverse, as in flip(0)")
    chosen = wrap_dims(int_tuple(order if dims is None else (dims, *order)), input.dim())
    return _flip(input, chosen) if chosen and input.dim() else input.clone()


@composite("flip")
def _flip(input: Tensor, dims: Ints) -> Tensor:
    for dim in dims:
        size = input.spec.sizes[dim]
        input = take(input, dim, [size - 1 - positions(input.spec, size)])
    return input


def roll(input: Tensor, shifts: int | Sequence[int], dims: int | Sequence[int] = ()) -> Tensor:
    """Shift along some dimensions, and wrap round. With no ``dims``, as if flattened."""
    amounts, chosen = int_tuple((shifts,)), int_tuple((() if dims is None else dims,))
    if not amounts or len(amounts) != (len(chosen) or 1):
        raise RuntimeError(f"roll needs one shift for each dimension, got {shifts} and {dims}")
    if not chosen:
        return unsafe_view(roll(input.flatten(), amounts, 0), input.shape)
    for shift, dim in zip(amounts, chosen):
        size = input.size(dim)
        cut = -shift % (size or 1)
        input = cat([input.narrow(dim, cut, size - cut), input.narrow(dim, 0, cut)], dim)
    return input


def _diagonal_numbers(input: Tensor) -> Tensor:
    """Which diagonal each place in a matrix is on: 0 for the main one, and counting upwards."""
    if input.dim() < 2:
        raise RuntimeError("tril and triu need a tensor of at least 2 dimensions")
    return positions(input.spec, input.size(-1)) - positions(input.spec, input.size(-2), 1)


def tril(input: Tensor, diagonal: int = 0) -> Tensor:
    """Zero what lies above a diagonal of the last two dimensions."""
    return input.masked_fill(_diagonal_numbers(input) > as_index(diagonal), 0)


def triu(input: Tensor, diagonal: int = 0) -> Tensor:
    """Zero what lies below a diagonal of the last two dimensions."""
    return input.masked_fill(_diagonal_numbers(input) < as_index(diagonal), 0)


def diag(input: Tensor, diagonal: int = 0) -> Tensor:
    """A matrix's diagonal as a vector, or a vector as a diagonal matrix."""
    if input.dim() == 2:
        return input.diagonal(diagonal).clone()
    if input.dim() != 1:
        raise RuntimeError(f"diag() takes a vector or a matrix, got {input.dim()} dimensions")
    size = input.numel() + abs(diagonal)
    result = input.new_zeros(size, size)
    result.diagonal(diagonal).copy_(input)
    return result.mark_as_new()


def trace(input: Tensor) -> Tensor:
    """The sum of a matrix's diagonal."""
    if input.dim() != 2:
        raise RuntimeError(f"trace expects a matrix, but got {input.dim()} dimensions")
    return input.diagonal().sum()
