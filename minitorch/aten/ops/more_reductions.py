"""The reductions other than ``sum``, and ``cumsum``. Upstream: ``native/ReduceOps.cpp``."""

from __future__ import annotations

from typing import TYPE_CHECKING

from minitorch.aten.errors import check_dtype
from minitorch.aten.op import ORDERED, Op
from minitorch.aten.ops.arithmetic import DIV
from minitorch.aten.ops.composite import composite
from minitorch.aten.ops.elementwise import binary
from minitorch.aten.ops.reductions import (
    REDUCTION,
    SUM,
    Dims,
    count,
    reduce,
    reduced_dims,
    sum,
    summable,
)
from minitorch.aten.ops.views import unsafe_view
from minitorch.aten.python.arguments import numpy_names
from minitorch.core.geometry import Ints, wrap_dim
from minitorch.core.type_meta import DtypeLike, TypeMeta, bool_, int64, uint8

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor


def _position(dtype: TypeMeta) -> TypeMeta:
    return int64


PROD = Op("prod", REDUCTION)
AMAX = Op("amax", REDUCTION, ORDERED)
AMIN = Op("amin", REDUCTION, ORDERED)
ARGMAX = Op("argmax", REDUCTION, ORDERED, returns=_position)
ARGMIN = Op("argmin", REDUCTION, ORDERED, returns=_position)


@numpy_names
def prod(
    input: Tensor, dim: int | None = None, keepdim: bool = False, *, dtype: DtypeLike | None = None
) -> Tensor:
    """The product. Integers and bools are multiplied as int64."""
    return reduce(PROD, summable(input, dtype), dim, keepdim)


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
    input, dim = summable(input, dtype), wrap_dim(dim, input.dim())
    check_dtype("cumsum", input.dtype, SUM.accepts)
    spec = input.spec.with_sizes(input.spec.sizes)
    return spec.dispatch_type().cumsum(input, dim, spec) if spec.sizes else input.clone()
