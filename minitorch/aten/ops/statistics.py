"""Spread, norms and the softmax family: compositions that take care over rounding and overflow.

Upstream: ``native/ReduceOps.cpp``, ``LinearAlgebra.cpp`` and ``SoftMax.cpp``.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from minitorch.aten.errors import UnsupportedError, check_dtype
from minitorch.aten.op import FLOATING, INEXACT, INTEGRAL
from minitorch.aten.ops.arithmetic import SUB
from minitorch.aten.ops.composite import composite
from minitorch.aten.ops.elementwise import binary
from minitorch.aten.ops.more_reductions import AMAX
from minitorch.aten.ops.reductions import SUM, Dims, count, reduce, reduced_dims
from minitorch.aten.python.arguments import check_flag, numpy_names
from minitorch.aten.spec import Spec
from minitorch.core.caching import cached_by_type
from minitorch.core.geometry import Ints, wrap_dim
from minitorch.core.promotion import accumulation_dtype, get_default_dtype, promote_types
from minitorch.core.type_meta import DtypeLike, float64

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor


def _wide(input: Tensor) -> Tensor:
    dtype = input.spec.dtype
    return input if dtype.itemsize > 2 else input.to(accumulation_dtype(dtype))


def _freedom(
    input: Tensor, dim: Dims, unbiased: bool | None, correction: float | None
) -> tuple[Ints, float]:
    """The dimensions to reduce, and the degrees of freedom."""
    if input.dtype.category not in INEXACT:
        raise RuntimeError(f"std and var need a floating or complex dtype, not {input.dtype}")
    if isinstance(dim, bool):  # the old spelling, var(False)
        dim, unbiased = None, dim
    if unbiased is not None:
        if correction is not None:
            raise TypeError("give either unbiased or correction, not both")
        check_flag("unbiased", unbiased)
        correction = int(unbiased)
    elif correction is None:
        correction = 1
    dims = reduced_dims(input.spec, dim)
    return dims, max(0, count(input.spec, dims) - correction)


def deviations(input: Tensor, dims: Ints) -> Tensor:
    """The differences from the mean, in double precision: a float32's square may not fit in one."""
    gaps = input.to(promote_types(input.dtype, float64)) - _wide(input).mean(dims, True)
    # The mean was rounded. Take out what that leaves, as upstream does unless there is one result.
    return gaps if count(input.spec, dims) == input.numel() else gaps - gaps.mean(dims, True)


def _mean_square(input: Tensor, dims: Ints, freedom: float, keepdim: bool) -> Tensor:
    gaps = deviations(input, dims)
    squares: Tensor = (gaps * gaps.conj()).real
    return reduce(SUM, squares, dims, keepdim) / freedom


@composite("var")
def _var(input: Tensor, dims: Ints, freedom: float, keepdim: bool) -> Tensor:
    return _mean_square(input, dims, freedom, keepdim).to(input.dtype.to_real())


@composite("std")
def _std(input: Tensor, dims: Ints, freedom: float, keepdim: bool) -> Tensor:
    return _mean_square(input, dims, freedom, keepdim).sqrt().to(input.dtype.to_real())


@numpy_names
def var(
    input: Tensor,
    dim: Dims = None,
    unbiased: bool | None = None,
    keepdim: bool = False,
    *,
    correction: float | None = None,
) -> Tensor:
    """The variance, which divides by ``n - correction``. The correction is 1 unless given."""
    return _var(input, *_freedom(input, dim, unbiased, correction), keepdim)


@numpy_names
def std(
    input: Tensor,
    dim: Dims = None,
    unbiased: bool | None = None,
    keepdim: bool = False,
    *,
    correction: float | None = None,
) -> Tensor:
    """The square root of ``var``."""
    return _std(input, *_freedom(input, dim, unbiased, correction), keepdim)


@numpy_names
def norm(
    input: Tensor,
    p: float | str | None = "fro",
    dim: Dims = None,
    keepdim: bool = False,
    *,
    dtype: DtypeLike | None = None,
) -> Tensor:
    """The ``p``-norm of the chosen dimensions, taken together as one vector."""
    if isinstance(p, str) and p != "fro":
        raise UnsupportedError(f"the only matrix norm is 'fro', not {p!r}")
    input = input if dtype is None else input.to(dtype)
    if input.dtype.category not in INEXACT:
        raise RuntimeError(f"norm() needs a floating or complex dtype, not {input.dtype}")
    order = 2 if p is None or isinstance(p, str) else p
    dims = reduced_dims(input.spec, dim)
    if order < 0 or order == math.inf:
        if not count(input.spec, dims):
            raise RuntimeError(f"the {order} norm of an empty tensor is not defined")
        if math.isinf(order):
            return input.abs().amax(dims, keepdim) if order > 0 else input.abs().amin(dims, keepdim)
    return _norm(_wide(input), order, dims, keepdim).to(input.dtype.to_real())


@composite("norm", "LinalgVectorNormBackward0")
def _norm(input: Tensor, p: float, dims: Ints, keepdim: bool) -> Tensor:
    if p == 0:
        return (input != 0).sum(dims, keepdim, dtype=input.dtype.to_real())
    magnitudes = input if p == 2 and not input.spec.dtype.is_complex else input.abs()
    return reduce(SUM, magnitudes**p, dims, keepdim) ** (1 / p)


@numpy_names
def logsumexp(input: Tensor, dim: Dims, keepdim: bool = False) -> Tensor:
    """``log(sum(exp(input)))``, without overflow."""
    check_flag("keepdim", keepdim)
    if input.dtype.category in INTEGRAL:
        input = input.to(get_default_dtype())
    return _logsumexp(input, reduced_dims(input.spec, dim), keepdim)


@composite("logsumexp")
def _logsumexp(input: Tensor, dims: Ints, keepdim: bool) -> Tensor:
    wide = _wide(input)
    if not input.numel():
        return reduce(SUM, input, dims, keepdim).log()
    peak = reduce(AMAX, wide.real, dims, True)
    peak = peak.where(peak.abs() != math.inf, 0)  # or a row of -inf would give NaN
    result = (reduce(SUM, (wide - peak).exp(), dims, True).log() + peak).to(input.dtype)
    return result if keepdim else result.squeeze(dims)


@cached_by_type
def _softmax_dim(input: Spec, dim: int) -> int:
    check_dtype("softmax", input.dtype, FLOATING)
    return wrap_dim(dim, len(input.sizes))


@numpy_names
def softmax(input: Tensor, dim: int, dtype: DtypeLike | None = None) -> Tensor:
    """``exp(input)``, scaled to sum to 1 along a dimension."""
    input = input if dtype is None else input.to(dtype)
    return _softmax(input, _softmax_dim(input.spec, dim))


@numpy_names
def log_softmax(input: Tensor, dim: int, dtype: DtypeLike | None = None) -> Tensor:
    """``log(softmax(input))``, without underflow."""
    input = input if dtype is None else input.to(dtype)
    return _log_softmax(input, _softmax_dim(input.spec, dim))


def _below_peak(input: Tensor, dim: int) -> Tensor:
    """Subtracting the greatest value changes no softmax, and keeps ``exp`` from overflowing."""
    if input.spec.dtype.itemsize == 2 or not input.spec.geometry.is_contiguous:
        input = _wide(input).contiguous()
    return binary(SUB, input, reduce(AMAX, input, dim, True) if input.spec.geometry.numel else 0)


@composite("softmax")
def _softmax(input: Tensor, dim: int) -> Tensor:
    weights = _below_peak(input, dim).exp()
    return weights.div_(reduce(SUM, weights, dim, True)).to(input.spec.dtype)


@composite("log_softmax")
def _log_softmax(input: Tensor, dim: int) -> Tensor:
    shifted = _below_peak(input, dim)
    return shifted.sub(reduce(SUM, shifted.exp(), dim, True).log()).to(input.spec.dtype)
