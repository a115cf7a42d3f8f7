"""Operators that combine the elements along some dimensions.

Upstream: ``native/ReduceOps.cpp``.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from math import prod as product_of
from typing import TYPE_CHECKING, Any, TypeVar, cast

from minitorch.aten.errors import check_dtype
from minitorch.aten.op import INTEGRAL, ORDERED, Op
from minitorch.aten.ops.arithmetic import DIV
from minitorch.aten.ops.composite import composite
from minitorch.aten.ops.elementwise import binary
from minitorch.aten.ops.views import unsafe_view
from minitorch.aten.python.arguments import check_flag, int_tuple
from minitorch.aten.spec import Spec
from minitorch.core.caching import cached, cached_by_type
from minitorch.core.geometry import Ints, broadcasts_to, wrap_dim, wrap_dims
from minitorch.core.type_meta import DtypeLike, TypeMeta, bool_, int64, uint8

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor

F = TypeVar("F", bound=Callable[..., Any])
Dims = Any  # an int, a sequence of them, or None for all


def _position(dtype: TypeMeta) -> TypeMeta:
    return int64


REDUCTION = ("input", "dims")
SUM = Op("sum", REDUCTION)
SUM_DIMS = Op("sum", REDUCTION, node_name="SumBackward1")
PROD = Op("prod", REDUCTION)
AMAX = Op("amax", REDUCTION, ORDERED)
AMIN = Op("amin", REDUCTION, ORDERED)
ARGMAX = Op("argmax", REDUCTION, ORDERED, returns=_position)
ARGMIN = Op("argmin", REDUCTION, ORDERED, returns=_position)

_SINGLE = {int, type(None), bool}  # these go to a plan as they are, and it refuses the bool
_NUMPY_NAMES = {"axis": "dim", "keepdims": "keepdim"}


def numpy_names(function: F) -> F:
    """Accept NumPy's ``axis`` and ``keepdims``, as PyTorch does."""

    @wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        if not kwargs:
            return function(*args)
        if "axis" not in kwargs and "keepdims" not in kwargs:
            return function(*args, **kwargs)
        renamed = {ours: kwargs.pop(name) for name, ours in _NUMPY_NAMES.items() if name in kwargs}
        return function(*args, **kwargs, **renamed)

    return cast(F, call)


def reduce(op: Op, input: Tensor, dim: Dims, keepdim: bool) -> Tensor:
    """Apply a reducing primitive. No dimension named means all of them."""
    dims, spec = _plan(op, input.spec, dim if type(dim) in _SINGLE else _several(dim), keepdim)
    return spec.dispatch_type().reduce(op, input, dims, spec)


def _several(dims: Any) -> Ints:
    return int_tuple(dims if type(dims) is tuple else (dims,))


@cached_by_type
def _plan(op: Op, input: Spec, dim: int | Ints | None, keepdim: bool) -> tuple[Ints, Spec]:
    check_dtype(op.name, input.dtype, op.accepts)
    check_flag("keepdim", keepdim)
    dims = reduced_dims(input, dim)
    if op.name not in ("sum", "prod") and not count(input, dims):
        error = RuntimeError if dim is None and not op.returns else IndexError
        raise error(f"{op.name}() needs at least one element to choose, but its input is empty")
    kept = [
        1 if d in dims else size for d, size in enumerate(input.sizes) if keepdim or d not in dims
    ]
    return dims, input.with_sizes(tuple(kept), op.returns and op.returns(input.dtype))


def reduced_dims(input: Spec, dim: Dims) -> Ints:
    return _reduced_dims(len(input.sizes), dim if type(dim) in _SINGLE else _several(dim))


@cached_by_type
def _reduced_dims(ndim: int, dim: int | Ints | None) -> Ints:
    named = () if dim is None else wrap_dims(dim, ndim)
    return tuple(sorted(named)) if named and ndim else tuple(range(ndim))


@cached
def count(input: Spec, dims: Ints) -> int:
    """How many elements go into each result."""
    return product_of([input.sizes[dim] for dim in dims])


def _summable(input: Tensor, dtype: DtypeLike | None) -> Tensor:
    if dtype is not None:
        return input.to(dtype)
    return input.long() if input.spec.dtype.category in INTEGRAL else input


@numpy_names
def sum(
    input: Tensor, dim: Dims = None, keepdim: bool = False, *, dtype: DtypeLike | None = None
) -> Tensor:
    """The sum. Integers and bools are summed as int64."""
    if dtype is not None or not input.spec.dtype.is_inexact:
        input = _summable(input, dtype)
    return reduce(SUM if dim is None else SUM_DIMS, input, dim, keepdim)


@numpy_names
def prod(
    input: Tensor, dim: int | None = None, keepdim: bool = False, *, dtype: DtypeLike | None = None
) -> Tensor:
    """The product. Integers and bools are multiplied as int64."""
    return reduce(PROD, _summable(input, dtype), dim, keepdim)


@numpy_names
def mean(
    input: Tensor, dim: Dims = None, keepdim: bool = False, *, dtype: DtypeLike | None = None
) -> Tensor:
    """The average of a floating or complex tensor."""
    input = input if dtype is None else input.to(dtype)
    if not input.spec.dtype.is_inexact:
        raise RuntimeError(
            f"mean() needs a floating dtype, not {input.dtype}. Call .float() first."
        )
    mean = _mean_all if dim is None else _mean_dims
    return mean(input, reduced_dims(input.spec, dim), keepdim)


def _mean(input: Tensor, dims: Ints, keepdim: bool) -> Tensor:
    if input.spec.dtype.itemsize == 2:
        return _mean(input.float(), dims, keepdim).to(input.dtype)
    return binary(DIV, reduce(SUM, input, dims, keepdim), count(input.spec, dims))


_mean_all, _mean_dims = composite("mean")(_mean), composite("mean", "MeanBackward1")(_mean)


@numpy_names
def amax(input: Tensor, dim: Dims = None, keepdim: bool = False) -> Tensor:
    """The greatest values. Equal ones share the gradient."""
    return reduce(AMAX, input, dim, keepdim)


@numpy_names
def amin(input: Tensor, dim: Dims = None, keepdim: bool = False) -> Tensor:
    """The least values. Equal ones share the gradient."""
    return reduce(AMIN, input, dim, keepdim)


@numpy_names
def argmax(input: Tensor, dim: int | None = None, keepdim: bool = False) -> Tensor:
    """The position of the first greatest value, in the flattened tensor if ``dim`` is None."""
    return _arg_reduce(ARGMAX, input, dim, keepdim)


@numpy_names
def argmin(input: Tensor, dim: int | None = None, keepdim: bool = False) -> Tensor:
    """The position of the first least value, in the flattened tensor if ``dim`` is None."""
    return _arg_reduce(ARGMIN, input, dim, keepdim)


def _arg_reduce(op: Op, input: Tensor, dim: int | None, keepdim: bool) -> Tensor:
    if input.spec.dtype is bool_:
        raise RuntimeError(f"{op.name}() does not support bool input. Call .int() first.")
    if dim is not None:
        return reduce(op, input, wrap_dim(dim, len(input.spec.sizes)), keepdim)
    position = reduce(op, input.flatten(), None, False)
    return unsafe_view(position, (1,) * input.dim()) if keepdim else position


@numpy_names
def any(input: Tensor, dim: Dims = None, keepdim: bool = False) -> Tensor:
    """Whether any element is non-zero."""
    return _logical(SUM, input, dim, keepdim)


@numpy_names
def all(input: Tensor, dim: Dims = None, keepdim: bool = False) -> Tensor:
    """Whether every element is non-zero."""
    return _logical(PROD, input, dim, keepdim)


def _logical(op: Op, input: Tensor, dim: Dims, keepdim: bool) -> Tensor:
    result = input.bool().clone() if dim in ((), []) else reduce(op, input.bool(), dim, keepdim)
    return result.byte() if input.spec.dtype is uint8 else result  # masks were once uint8


def count_nonzero(input: Tensor, dim: Dims = None) -> Tensor:
    """How many elements are non-zero."""
    return sum(input.bool(), dim)


@numpy_names
def cumsum(input: Tensor, dim: int, *, dtype: DtypeLike | None = None) -> Tensor:
    """The running sum along a dimension."""
    input, dim = _summable(input, dtype), wrap_dim(dim, input.dim())
    check_dtype("cumsum", input.dtype, SUM.accepts)
    spec = input.spec.with_sizes(input.spec.sizes)
    return spec.dispatch_type().cumsum(input, dim, spec) if spec.sizes else input.clone()


def sum_to_size(self: Tensor, *size: Any) -> Tensor:
    """Undo broadcasting: sum over the dimensions that a tensor of ``size`` was stretched along."""
    sizes = int_tuple(size)
    if not sizes:
        return sum(self)
    added, stretched = _broadcast_dims(self.spec.sizes, sizes)
    if (added or stretched) and not self.spec.dtype.is_inexact:
        self = _summable(self, None)
    result = reduce(SUM_DIMS, self, added, False) if added else self
    return reduce(SUM_DIMS, result, stretched, True) if stretched else result


@cached
def _broadcast_dims(sizes: Ints, original: Ints) -> tuple[Ints, Ints]:
    if not broadcasts_to(original, sizes):
        raise RuntimeError(f"size {list(original)} is not expandable to size {list(sizes)}")
    added = len(sizes) - len(original)
    stretched = (dim for dim, size in enumerate(original) if size != sizes[added + dim])
    return tuple(range(added)), tuple(stretched)
