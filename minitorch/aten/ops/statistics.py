"""Spread, norms and the softmax family: compositions that take care over rounding and overflow.

Upstream: ``native/ReduceOps.cpp``, ``LinearAlgebra.cpp`` and ``SoftMax.cpp``.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

from minitorch.aten.errors import UnsupportedError, check_dtype
from minitorch.aten.op import FLOATING, INEXACT, INTEGRAL
from minitorch.aten.ops.arithmetic import SUB
from minitorch.aten.ops.composite import composite
from minitorch.aten.ops.conversion import widened
from minitorch.aten.ops.elementwise import binary
from minitorch.aten.ops.more_reductions import AMAX
from minitorch.aten.ops.pieces import assemble, part, pieces
from minitorch.aten.ops.reductions import SUM, Dims, count, reduce, reduced_dims
from minitorch.aten.python.arguments import check_flag, numpy_names
from minitorch.aten.python.numbers import as_number
from minitorch.aten.spec import Spec
from minitorch.core.caching import cached_by_type
from minitorch.core.geometry import Ints, wrap_dim
from minitorch.core.promotion import get_default_dtype, promote_types
from minitorch.core.type_meta import DtypeLike, float64
from minitorch.core.warn import warn

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor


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
    freedom = count(input.spec, dims) - as_number(correction).real
    if freedom <= 0:
        warn(
            "degrees of freedom is <= 0, so the result is not finite. "
            f"Use more elements than {correction}, or correction=0."
        )
    return dims, max(0, freedom)


def _sum_of(
    function: Callable[..., Tensor], operands: list[Tensor], dims: Ints, keepdim: bool
) -> Tensor:
    """``function(*operands).sum(dims, keepdim)``, without holding all the terms."""
    sizes = operands[0].spec.sizes
    if operands[0].is_sparse or len(pieces(sizes)) == 1:
        return reduce(SUM, function(*operands), dims, keepdim)
    check_flag("keepdim", keepdim)
    parts = (
        (piece, reduce(SUM, function(*[part(x, piece) for x in operands]), dims, True))
        for piece in pieces(sizes)
    )
    kept = tuple([1 if dim in dims else size for dim, size in enumerate(sizes)])
    total = assemble(kept, parts, accumulate=True)
    return total if keepdim else total.squeeze(dims)


def _gaps(input: Tensor, *centres: Tensor) -> Tensor:
    """Differences, in double precision: the square of a float32 may not fit in one."""
    gaps = input.to(promote_types(input.dtype, float64))
    for centre in centres:
        gaps = gaps - centre
    return gaps


def _centres(input: Tensor, dims: Ints) -> list[Tensor]:
    """The mean, and what its rounding left out. Upstream skips that if there is only one result."""
    mean, size = widened(input).mean(dims, True), count(input.spec, dims)
    return (
        [mean]
        if size == input.numel()
        else [mean, _sum_of(_gaps, [input, mean], dims, True) / size]
    )


def deviations(input: Tensor, dims: Ints) -> Tensor:
    """The differences from the mean."""
    return _gaps(input, *_centres(input, dims))


def _mean_square(input: Tensor, dims: Ints, freedom: float, keepdim: bool) -> Tensor:
    def squares(*operands: Tensor) -> Tensor:
        gaps = _gaps(*operands)
        real: Tensor = (gaps * gaps.conj()).real
        return real

    return _sum_of(squares, [input, *_centres(input, dims)], dims, keepdim) / freedom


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
    order = 2 if p is None or isinstance(p, str) else as_number(p).real
    dims = reduced_dims(input.spec, dim)
    if order < 0 or order == math.inf:
        if not count(input.spec, dims):
            raise RuntimeError(f"the {order} norm of an empty tensor is not defined")
        if math.isinf(order):
            return input.abs().amax(dims, keepdim) if order > 0 else input.abs().amin(dims, keepdim)
    return _norm(widened(input), order, dims, keepdim).to(input.dtype.to_real())


@composite("norm", "LinalgVectorNormBackward0")
def _norm(input: Tensor, p: float, dims: Ints, keepdim: bool) -> Tensor:
    if p == 0:
        return (input != 0).sum(dims, keepdim, dtype=input.dtype.to_real())
    needs_abs = p != 2 or input.spec.dtype.is_complex
    return _sum_of(lambda x: (x.abs() if needs_abs else x) ** p, [input], dims, keepdim) ** (1 / p)


@numpy_names
def logsumexp(input: Tensor, dim: Dims, keepdim: bool = False) -> Tensor:
    """``log(sum(exp(input)))``, without overflow."""
    check_flag("keepdim", keepdim)
    if input.dtype.category in INTEGRAL:
        input = input.to(get_default_dtype())
    return _logsumexp(input, reduced_dims(input.spec, dim), keepdim)


@composite("logsumexp")
def _logsumexp(input: Tensor, dims: Ints, keepdim: bool) -> Tensor:
    wide = widened(input)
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
        input = widened(input).contiguous()
    return binary(SUB, input, reduce(AMAX, input, dim, True) if input.spec.geometry.numel else 0)


@composite("softmax")
def _softmax(input: Tensor, dim: int) -> Tensor:
    weights = _below_peak(input, dim).exp()
    return weights.div_(reduce(SUM, weights, dim, True)).to(input.spec.dtype)


@composite("log_softmax")
def _log_softmax(input: Tensor, dim: int) -> Tensor:
    shifted = _below_peak(input, dim)
    return shifted.sub(reduce(SUM, shifted.exp(), dim, True).log()).to(input.spec.dtype)
