"""Derivatives of matrix products, and of the operators on sparse tensors."""

from __future__ import annotations

from minitorch.aten.ops import sparse
from minitorch.aten.ops.indexing import take
from minitorch.aten.ops.products import MM, multiply
from minitorch.aten.ops.views import unsafe_transpose
from minitorch.aten.tensor import Tensor
from minitorch.autograd.derivatives.arithmetic import mul_input, mul_other, unchanged
from minitorch.autograd.formula import derivative
from minitorch.core.grad_mode import grad_mode


def _transposed(matrices: Tensor) -> Tensor:
    """Only a product that is being recorded keeps its operands, and so needs a true view."""
    return matrices.transpose(-2, -1) if grad_mode.enabled else unsafe_transpose(matrices)


@derivative("matmul")
def matmul_input(grad: Tensor, other: Tensor) -> Tensor:
    return multiply(MM, grad, _transposed(other).conj())


@derivative("matmul sparse_mm", "other")
def matmul_other(grad: Tensor, input: Tensor) -> Tensor:
    return multiply(MM, _transposed(input).conj(), grad)


derivative("dot")(mul_input)
derivative("dot", "other")(mul_other)
derivative("linear", "bias")(unchanged)


@derivative("linear")
def linear_input(grad: Tensor, weight: Tensor) -> Tensor:
    return multiply(MM, grad, weight.conj())


@derivative("linear", "weight")
def linear_weight(grad: Tensor, input: Tensor) -> Tensor:
    return multiply(MM, _transposed(grad), input.conj())


# A sparse tensor's gradient has values only where the tensor has.


@derivative("sparse_mm")
def sparse_mm_input(grad: Tensor, input: Tensor, other: Tensor) -> Tensor:
    pattern = input.detach().coalesce()
    rows, columns = pattern.indices()
    values = (take(grad, 0, [rows]) * take(other, 0, [columns]).conj()).sum(1)
    return sparse.with_values(pattern, values)


@derivative("sparse_coo_tensor", "values")
def sparse_coo_tensor(grad: Tensor, indices: Tensor) -> Tensor:
    return sparse.values_at(grad, indices)


@derivative("to_sparse")
def to_sparse(grad: Tensor) -> Tensor:
    return grad.to_dense()


@derivative("to_dense")
def to_dense(grad: Tensor, input: Tensor) -> Tensor:
    pattern = input.detach().coalesce()
    return sparse.with_values(pattern, sparse.values_at(grad, pattern.indices()))


@derivative("values")
def values(grad: Tensor, input: Tensor) -> Tensor:
    return sparse.with_values(input, grad)
