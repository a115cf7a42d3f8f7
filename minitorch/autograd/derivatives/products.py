"""Derivatives of matrix products, and of the operators on sparse tensors."""

from __future__ import annotations

from minitorch.aten.ops import sparse
from minitorch.aten.ops.indexing import take
from minitorch.aten.ops.pieces import Piece, assemble, pieces
from minitorch.aten.ops.products import BMM, MM, multiply
from minitorch.aten.ops.views import unsafe_transpose
from minitorch.aten.tensor import Tensor
from minitorch.autograd.derivatives.arithmetic import mul_input, mul_other, unchanged
from minitorch.autograd.formula import derivative
from minitorch.core.geometry import Ints, broadcast_sizes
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


@derivative("batched_matmul")
def batched_matmul_input(grad: Tensor, other: Tensor, input_sizes: Ints) -> Tensor:
    return _summed_product(grad, _transposed(other).conj(), input_sizes)


@derivative("batched_matmul", "other")
def batched_matmul_other(grad: Tensor, input: Tensor, other_sizes: Ints) -> Tensor:
    return _summed_product(_transposed(input).conj(), grad, other_sizes)


def _summed_product(left: Tensor, right: Tensor, sizes: Ints) -> Tensor:
    """``(left @ right).sum_to_size(sizes)``, without the batch of products.

    A product already sums over its inner dimension, so the batch's dimensions can join that.
    """
    if left.spec.sizes[:-2] == right.spec.sizes[:-2] == sizes[:-2]:
        return multiply(BMM, left, right)
    batch = broadcast_sizes(left.spec.sizes[:-2], right.spec.sizes[:-2])
    own = (1,) * (len(batch) + 2 - len(sizes)) + sizes[:-2]
    summed = tuple(dim for dim, size in enumerate(batch) if size != own[dim])
    places, ndim = tuple(range(-len(summed) - 1, -1)), len(batch) + 2

    def folded(rows: Tensor) -> Tensor:
        return rows[(None,) * (ndim - rows.dim())].movedim(summed, places).flatten(-len(summed) - 1)

    return multiply(BMM, folded(left), folded(right.mT).mT).view(sizes)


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

    def slopes(some: Piece) -> Tensor:
        return (take(grad, 0, [rows[some]]) * take(other, 0, [columns[some]]).conj()).sum(1)

    parts = ((some, slopes(some)) for some in pieces(rows.spec.sizes, other.size(1)))
    return sparse.with_values(pattern, assemble(rows.spec.sizes, parts))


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
