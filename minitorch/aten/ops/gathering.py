"""The named operators that choose elements by index, all composed from ``take`` and ``put_``.

Upstream: ``native/TensorAdvancedIndexing.cpp``.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from minitorch.aten.errors import OutOfRangeError, UnsupportedError
from minitorch.aten.op import Op
from minitorch.aten.ops.conversion import row_major_copy
from minitorch.aten.ops.in_place import as_scalar
from minitorch.aten.ops.indexing import INDEX, put_, take
from minitorch.aten.ops.ranges import positions
from minitorch.aten.ops.slicing import basic_index
from minitorch.aten.ops.views import unsafe_view
from minitorch.aten.python.arguments import takes_tensors
from minitorch.aten.python.numbers import as_number
from minitorch.aten.tensor_impl import TensorImpl
from minitorch.core.geometry import broadcast_sizes, wrap_dim
from minitorch.core.promotion import Number
from minitorch.core.type_meta import bool_, int32, int64

if TYPE_CHECKING:
    from minitorch.aten.ops.elementwise import Operand
    from minitorch.aten.tensor import Tensor

GATHER = Op("gather", INDEX.parameters)
INDEX_SELECT = Op("gather", INDEX.parameters, node_name="IndexSelectBackward0")


def _checked(index: Tensor) -> Tensor:
    """Unlike square brackets, these operators do not count from the end."""
    if index.spec.geometry.numel:
        if index.spec.dtype is not int64 and index.spec.dtype is not int32:
            raise RuntimeError(f"Expected dtype int32 or int64 for index, got {index.dtype}")
        if (least := index.amin().item()) < 0:
            raise OutOfRangeError(f"index {least} is out of bounds: it must not be negative")
    return index.long()


def _at_least_1d(tensor: Tensor) -> Tensor:
    return tensor if tensor.spec.sizes else tensor.unsqueeze(0)


def along(index: Tensor, dim: int) -> list[Tensor]:
    """Coordinates that follow ``index`` in one dimension, and stay in place in the others."""
    sizes = index.spec.sizes
    return [
        index if other == dim else positions(index.spec, size, len(sizes) - 1 - other)
        for other, size in enumerate(sizes)
    ]


def _check_within(index: Tensor, tensor: Tensor, name: str, except_dim: int | None) -> None:
    pairs = enumerate(zip(index.spec.sizes, tensor.spec.sizes))
    if index.dim() != tensor.dim() or any(a > b for dim, (a, b) in pairs if dim != except_dim):
        raise RuntimeError(
            f"the index {list(index.shape)} must have as many dimensions as {name} "
            f"{list(tensor.shape)}, and be no larger"
        )


@takes_tensors
def gather(input: Tensor, dim: int, index: Tensor) -> Tensor:
    """``result[i][j] = input[i][index[i][j]]`` for ``dim=1``, and likewise for the others."""
    dim, source, chosen = wrap_dim(dim, input.dim()), _at_least_1d(input), _at_least_1d(index)
    if not index.numel():
        return source.flatten()[:0].reshape(index.shape).clone()
    _check_within(chosen, source, "the input", dim)
    result = take(source, 0, along(_checked(chosen), dim), GATHER)
    return result if index.spec.sizes else unsafe_view(result, ())


def _scatter_(target: Tensor, dim: int, index: Tensor, src: Operand, accumulate: bool) -> Tensor:
    dim, written, index = wrap_dim(dim, target.dim()), _at_least_1d(target), _at_least_1d(index)
    values = src if isinstance(src, TensorImpl) else as_scalar(src, target.spec).to(target.device)
    if not index.numel():
        return target
    _check_within(index, written, "the target", dim)
    if isinstance(src, TensorImpl):
        values = _at_least_1d(src)
        _check_within(index, values, "src", None)
        if values.spec.sizes != index.spec.sizes:
            values = basic_index(values, tuple(map(slice, index.spec.sizes)))
    put_(written, 0, along(_checked(index), dim), values, accumulate)
    return target


@takes_tensors
def scatter_(
    self: Tensor,
    dim: int,
    index: Tensor,
    src: Operand | None = None,
    *,
    value: Number | None = None,
    reduce: None = None,
) -> Tensor:
    """The inverse of ``gather``: ``self[i][index[i][j]] = src[i][j]`` for ``dim=1``."""
    if reduce is not None:
        raise UnsupportedError("scatter(reduce=) is not supported. To add, use scatter_add().")
    source = src if value is None else value
    if source is None or (src is not None and value is not None):
        raise TypeError("scatter takes either a src or a value")
    return _scatter_(self, dim, index, source, accumulate=False)


def scatter(input: Tensor, dim: int, index: Tensor, *args: Any, **kwargs: Any) -> Tensor:
    """``scatter_`` on a copy."""
    return scatter_(row_major_copy(input), dim, index, *args, **kwargs).mark_as_new()


@takes_tensors
def scatter_add_(self: Tensor, dim: int, index: Tensor, src: Tensor) -> Tensor:
    """``scatter_`` that adds, so that repeated indices all count."""
    return _scatter_(self, dim, index, src, accumulate=True)


def scatter_add(input: Tensor, dim: int, index: Tensor, src: Tensor) -> Tensor:
    """``scatter_add_`` on a copy."""
    return scatter_add_(row_major_copy(input), dim, index, src).mark_as_new()


def _vector(index: Tensor) -> Tensor:
    if index.dim() > 1:
        raise OutOfRangeError(f"the index must be a vector, but has shape {list(index.shape)}")
    return _checked(_at_least_1d(index))


@takes_tensors
def index_select(input: Tensor, dim: int, index: Tensor) -> Tensor:
    """The listed positions along one dimension."""
    result = take(_at_least_1d(input), wrap_dim(dim, input.dim()), [_vector(index)], INDEX_SELECT)
    return result if input.spec.sizes else unsafe_view(result, ())


@takes_tensors
def index_add_(
    self: Tensor, dim: int, index: Tensor, source: Tensor, *, alpha: Number = 1
) -> Tensor:
    """Add ``alpha * source`` at the listed positions along one dimension."""
    dim, target, index = wrap_dim(dim, self.dim()), _at_least_1d(self), _vector(index)
    expected = (*target.shape[:dim], index.numel(), *target.shape[dim + 1 :])
    if _at_least_1d(source).shape != expected:
        raise RuntimeError(f"source must have shape {list(expected)}, got {list(source.shape)}")
    scaled = source if as_number(alpha) == 1 else source * as_scalar(alpha, source.spec)
    put_(target, dim, [index], scaled, accumulate=True)
    return self


def index_add(
    input: Tensor, dim: int, index: Tensor, source: Tensor, *, alpha: Number = 1
) -> Tensor:
    """``index_add_`` on a copy."""
    return index_add_(row_major_copy(input), dim, index, source, alpha=alpha).mark_as_new()


@takes_tensors
def masked_select(input: Tensor, mask: Tensor) -> Tensor:
    """The elements where the mask is True, as a vector. The two broadcast."""
    if mask.dtype is not bool_:
        raise RuntimeError(f"a mask must be a bool tensor, but this one is {mask.dtype}")
    if input.spec.sizes != mask.spec.sizes:
        sizes = broadcast_sizes(input.spec.sizes, mask.spec.sizes)
        input, mask = input.expand(sizes), mask.expand(sizes)
    return take(input.flatten(), 0, [mask.dispatch_type().nonzero(mask)])


def nonzero(input: Tensor, *, as_tuple: bool = False) -> Any:
    """The coordinates of the non-zero elements: one row for each, or one tensor a dimension."""
    flat = input.dispatch_type().nonzero(input.bool())
    coordinates = unravel(flat, input.spec.sizes)
    if as_tuple:
        return tuple(coordinates)
    result = flat.new_empty(flat.numel(), input.dim())
    for dim in range(input.dim()):
        result[:, dim] = coordinates[dim]
    return result.mark_as_new()


def unravel(flat: Tensor, sizes: tuple[int, ...]) -> list[Tensor]:
    """Turn row-major positions into coordinates."""
    coordinates = []
    for size in reversed(sizes[1:]):
        outer = flat // (size or 1)
        coordinates.append(flat - outer * size)
        flat = outer
    return [flat, *reversed(coordinates)]
