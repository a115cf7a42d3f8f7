"""Products of vectors and matrices, all over the one ``matmul`` primitive.

Unlike arithmetic they do not promote: the dtypes must match.

Upstream: ``native/LinearAlgebra.cpp``, ``Blas.cpp`` and ``Linear.cpp``.
"""

from __future__ import annotations

from functools import partial
from math import prod
from typing import TYPE_CHECKING

from minitorch.aten.errors import check_dtype
from minitorch.aten.op import NUMERIC, Op
from minitorch.aten.ops.composite import composite
from minitorch.aten.ops.conversion import in_float32
from minitorch.aten.ops.elementwise import BINARY
from minitorch.aten.ops.views import unsafe_transpose, unsafe_view
from minitorch.aten.python.arguments import check_tensor, takes_tensors
from minitorch.aten.python.numbers import as_number
from minitorch.aten.spec import Spec, check_same_device
from minitorch.aten.tensor_impl import TensorImpl
from minitorch.core.caching import cached
from minitorch.core.geometry import Ints, broadcast_sizes, broadcasts_to
from minitorch.core.limits import as_element
from minitorch.core.promotion import NotANumberError, Number, accumulation_dtype

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor

MM = Op("matmul", BINARY, node_name="MmBackward0")
BMM = Op("matmul", BINARY, node_name="BmmBackward0")


def multiply(op: Op, input: Tensor, other: Tensor) -> Tensor:
    """The primitive, whose operands have at least two dimensions."""
    spec = _plan(input.spec, other.spec)
    return spec.dispatch_type().matmul(op, input, other, spec)


@cached
def _plan(input: Spec, other: Spec) -> Spec:
    check_same_device(input, other)
    if input.dtype is not other.dtype:
        raise RuntimeError(
            f"both operands must have the same dtype, but got {input.dtype} and {other.dtype}. "
            "Convert one with .to()."
        )
    check_dtype("matmul", input.dtype, NUMERIC)
    (*batch, rows, inner), (*other_batch, other_inner, columns) = input.sizes, other.sizes
    if inner != other_inner:
        raise RuntimeError(
            "mat1 and mat2 shapes cannot be multiplied "
            f"({rows}x{inner} and {other_inner}x{columns})"
        )
    leader = other if other.is_sparse else input
    return leader.with_sizes((*broadcast_sizes(tuple(batch), tuple(other_batch)), rows, columns))


def _check_dims(name: str, input: Tensor, other: Tensor, *expected: int) -> None:
    check_tensor(other, f"the second operand of {name}")
    if (len(input.spec.sizes), len(other.spec.sizes)) != expected:
        raise RuntimeError(
            f"{name} expects tensors of {expected[0]} and {expected[1]} dimensions, but got "
            f"{input.dim()} and {other.dim()}. matmul() takes any."
        )


def matmul(input: Tensor, other: Tensor) -> Tensor:
    """``input @ other``. A vector counts as a row on the left, and as a column on the right."""
    if not isinstance(input, TensorImpl) or not isinstance(other, TensorImpl):
        raise NotANumberError("matmul takes two tensors")
    left, right = input.spec.sizes, other.spec.sizes
    if len(left) == 2 == len(right):
        return multiply(MM, input, other)
    if not left or not right:
        raise RuntimeError("both arguments to matmul need to be at least 1D. To scale, use `*`.")
    if len(right) == 1:
        if len(left) == 1:
            return _dot(input, other)
        return unsafe_view(matmul(input, other.unsqueeze(1)), left[:-1])
    if len(right) == 2:  # one tall product is faster than a batch of short ones
        rows = input.reshape(prod(left[:-1]), left[-1])
        return unsafe_view(multiply(MM, rows, other), (*left[:-1], right[1]))
    if len(left) == 1:
        return unsafe_view(matmul(input.unsqueeze(0), other), (*right[:-2], right[-1]))
    return _batched_matmul(input, other, left, right)


@composite("batched_matmul", "BmmBackward0")
def _batched_matmul(input: Tensor, other: Tensor, input_sizes: Ints, other_sizes: Ints) -> Tensor:
    """Its derivatives are told the sizes, so that they need not make a matrix for each batch."""
    return multiply(BMM, input, other)


def mm(input: Tensor, mat2: Tensor) -> Tensor:
    """The product of two matrices."""
    _check_dims("mm", input, mat2, 2, 2)
    return multiply(MM, input, mat2)


def bmm(input: Tensor, mat2: Tensor) -> Tensor:
    """The products of two equally long batches of matrices."""
    _check_dims("bmm", input, mat2, 3, 3)
    if input.spec.sizes[0] != mat2.spec.sizes[0]:
        raise RuntimeError(f"bmm got batches of {len(input)} and {len(mat2)}. matmul() broadcasts.")
    return multiply(BMM, input, mat2)


def mv(input: Tensor, vec: Tensor) -> Tensor:
    """The product of a matrix and a vector."""
    _check_dims("mv", input, vec, 2, 1)
    return matmul(input, vec)


def dot(input: Tensor, tensor: Tensor) -> Tensor:
    """The sum of the products of two vectors' elements."""
    _check_dims("dot", input, tensor, 1, 1)
    return _dot(input, tensor)


@composite("dot")
def _dot(input: Tensor, other: Tensor) -> Tensor:
    return unsafe_view(multiply(MM, input.unsqueeze(0), other.unsqueeze(1)), ())


def outer(input: Tensor, vec2: Tensor) -> Tensor:
    """The matrix of the products of every pair of elements of two vectors."""
    _check_dims("outer", input, vec2, 1, 1)
    return input.unsqueeze(1) * vec2


@takes_tensors
def addmm(
    input: Tensor, mat1: Tensor, mat2: Tensor, *, beta: Number = 1, alpha: Number = 1
) -> Tensor:
    """``beta * input + alpha * (mat1 @ mat2)``. With a ``beta`` of 0, even NaN is ignored."""
    if _are_narrow(input, mat1, mat2):
        return in_float32(partial(addmm, beta=beta, alpha=alpha), input.dtype, input, mat1, mat2)
    product = mm(mat1, mat2)
    _check_addend(input.spec, product.spec)
    alpha, beta = (as_element(as_number(x), input.dtype) for x in (alpha, beta))
    product = product if alpha == 1 else product * alpha
    if beta == 0:
        return product + input.masked_fill(input.new_ones((), dtype=bool), 0)
    return product + (input if beta == 1 else input * beta)


def _are_narrow(*operands: Tensor) -> bool:
    """Whether all have the same 16-bit floats. Their result must be rounded only once."""
    dtype = operands[0].spec.dtype
    return accumulation_dtype(dtype) is not dtype and all(x.dtype is dtype for x in operands)


@cached
def _check_addend(addend: Spec, product: Spec) -> None:
    if addend.dtype is not product.dtype or not broadcasts_to(addend.sizes, product.sizes):
        raise RuntimeError(f"cannot add {addend} to a product of {product}: they must match")


def linear(input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """``input @ weight.T + bias``, as one node."""
    sizes = input.spec.sizes
    if len(weight.spec.sizes) != 2 or not sizes:
        product = matmul(input, weight.t())
        return product if bias is None else product + bias
    if len(sizes) == 2:
        return _linear(input, weight, bias)
    rows = _linear(input.reshape(prod(sizes[:-1]), sizes[-1]), weight, bias)
    return unsafe_view(rows, (*sizes[:-1], weight.spec.sizes[0]))


@composite("linear", "AddmmBackward0")
def _linear(input: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    dtype = input.spec.dtype
    if bias is not None and dtype.itemsize == 2 and _are_narrow(input, weight, bias):
        return in_float32(_linear, dtype, input, weight, bias)
    product = multiply(MM, input, unsafe_transpose(weight))
    if bias is None:
        return product
    _check_addend(bias.spec, product.spec)
    return product.add_(bias)
