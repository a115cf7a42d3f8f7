"""Derivatives of the operators that combine elements. Each spreads a gradient back out."""

from __future__ import annotations

import math

from minitorch.aten.ops.factories import zeros_for
from minitorch.aten.ops.rearranging import cat
from minitorch.aten.ops.reductions import SUM, count, reduce
from minitorch.aten.ops.statistics import deviations
from minitorch.aten.spec import Spec
from minitorch.aten.tensor import Tensor
from minitorch.autograd.derivatives.arithmetic import sum_input, with_kept_dims
from minitorch.autograd.derivatives.pointwise import direction
from minitorch.autograd.formula import derivative
from minitorch.core.geometry import Ints
from minitorch.core.promotion import accumulation_dtype


@derivative("mean")
def mean(grad: Tensor, input_spec: Spec, dims: Ints) -> Tensor:
    return sum_input(grad / count(input_spec, dims), input_spec, dims)


@derivative("amax amin")
def extreme(grad: Tensor, input: Tensor, dims: Ints, result: Tensor) -> Tensor:
    chosen = (input == with_kept_dims(result, input.spec, dims)) | input.isnan()
    # The dtype must be wide enough to hold the count.
    wide = with_kept_dims(grad, input.spec, dims).to(accumulation_dtype(grad.dtype))
    return (wide / chosen.sum(dims, True)).where(chosen, 0)


@derivative("prod")
def prod(grad: Tensor, input: Tensor, dims: Ints) -> Tensor:
    """Multiply what is before each element by what is after. Dividing would fail at a zero."""
    rows = input.flatten() if len(dims) != 1 else input.movedim(dims[0], -1)
    others = _product_before(rows) * _product_before(rows.flip(-1)).flip(-1)
    others = others.view(input.shape) if len(dims) != 1 else others.movedim(-1, dims[0])
    return with_kept_dims(grad, input.spec, dims) * others.conj()


def _product_before(rows: Tensor) -> Tensor:
    def shifted(products: Tensor, places: int) -> Tensor:
        return cat([products.new_ones(products[..., :places].shape), products[..., :-places]], -1)

    products, reach = shifted(rows, 1), 1
    while reach < rows.size(-1):  # each round doubles how far back the products reach
        products, reach = products * shifted(products, reach), reach * 2
    return products


@derivative("cumsum")
def cumsum(grad: Tensor, dim: int) -> Tensor:
    return grad.flip(dim).cumsum(dim).flip(dim)


@derivative("var")
def var(grad: Tensor, input: Tensor, dims: Ints, freedom: float) -> Tensor:
    return deviations(input, dims) * with_kept_dims(grad, input.spec, dims) * 2 / freedom


@derivative("std")
def std(grad: Tensor, input: Tensor, dims: Ints, freedom: float, result: Tensor) -> Tensor:
    nonzero = result.double().where(result != 0, math.inf)  # at zero, take the slope as 0
    return var(grad / (nonzero * 2), input, dims, freedom)


@derivative("norm")
def norm(grad: Tensor, input: Tensor, p: float, dims: Ints, result: Tensor) -> Tensor:
    grad, result = with_kept_dims(grad, input.spec, dims), with_kept_dims(result, input.spec, dims)
    if p == 0:
        return zeros_for(input.spec)
    if p == 1:
        return grad * direction(input)
    if p == 2:
        return grad * (input / result.where(result != 0, math.inf))  # at zero, take the slope as 0
    slope = direction(input) * (input.abs() / result) ** (p - 1)
    return grad * slope.masked_fill((input == 0) | (result == 0), 0)


@derivative("logsumexp")
def logsumexp(grad: Tensor, input: Tensor, dims: Ints, result: Tensor) -> Tensor:
    return (
        with_kept_dims(grad, input.spec, dims)
        * (input - with_kept_dims(result, input.spec, dims)).exp().conj()
    )


@derivative("softmax")
def softmax(grad: Tensor, dim: int, result: Tensor) -> Tensor:
    return result * (grad - reduce(SUM, grad * result, dim, True))


@derivative("log_softmax")
def log_softmax(grad: Tensor, dim: int, result: Tensor) -> Tensor:
    return grad - result.exp() * reduce(SUM, grad, dim, True)
