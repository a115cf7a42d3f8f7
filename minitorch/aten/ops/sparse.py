"""Sparse tensors in coordinate (COO) form: making them, and taking them apart.

A sparse tensor is two dense ones, so all of this is written in dense operators and serves every
device. Arithmetic on sparse tensors is in ``backends/sparse.py``.

Upstream: ``ATen/SparseTensorImpl.cpp`` and ``native/sparse/SparseTensor.cpp``.
"""

from __future__ import annotations

from dataclasses import dataclass
from math import prod
from typing import TYPE_CHECKING

from minitorch.aten.ops.composite import composite
from minitorch.aten.ops.gathering import unravel
from minitorch.aten.ops.indexing import put_, take
from minitorch.aten.ops.rearranging import stack
from minitorch.aten.python.arguments import takes_tensors
from minitorch.aten.spec import Spec, check_same_kind
from minitorch.aten.tensor_impl import TensorImpl, make_tensor
from minitorch.core.geometry import Ints
from minitorch.core.layout import Layout
from minitorch.core.type_meta import int64

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor


@dataclass
class Coo:
    """A sparse tensor's handle. Column ``i`` of ``indices`` says where ``values[i]`` belongs."""

    indices: Tensor
    values: Tensor
    #: Whether the columns are sorted and distinct. Until then, repeated ones add up.
    coalesced: bool


def parts(input: TensorImpl) -> Coo:
    if not isinstance(input.data_handle, Coo):
        raise RuntimeError("expected a sparse tensor, but got a dense one. Call to_sparse() first.")
    return input.data_handle


def assemble(like: Spec, indices: Tensor, values: Tensor, coalesced: bool = False) -> Tensor:
    """A sparse tensor with the sizes of ``like``, from parts that are known to be valid."""
    spec = values.spec.with_sizes(like.sizes).moved(values.device, Layout.Sparse)
    return make_tensor(spec, Coo(indices, values, coalesced))


def from_parts(indices: Tensor, values: Tensor, sizes: Ints | None) -> Tensor:
    """A sparse tensor from a user's parts, after checking them."""
    check_same_kind(indices.spec, values.spec)
    if indices.device != values.device:
        raise RuntimeError(
            f"device of values ({values.device}) must match device of indices ({indices.device})"
        )
    if indices.dim() != 2 or indices.dtype is not int64:
        raise RuntimeError(f"indices must be an int64 matrix, sparse_dim x nnz, got {indices.spec}")
    sparse_dim, nnz = indices.shape
    if values.shape[:1] != (nnz,):
        raise RuntimeError(f"there are {nnz} indices, but values has shape {list(values.shape)}")
    reach = (indices.amax(1) + 1).tolist() if nnz else [0] * sparse_dim
    sizes = (*reach, *values.shape[1:]) if sizes is None else sizes
    if len(sizes) < sparse_dim or sizes[sparse_dim:] != values.shape[1:]:
        raise RuntimeError(
            f"size {list(sizes)} must be {sparse_dim} sparse dimensions and then the shape of "
            f"one value, {list(values.shape[1:])}"
        )
    if any(needed > size for needed, size in zip(reach, sizes)) or (indices < 0).any():
        raise RuntimeError(f"an index is negative or out of bounds for size {list(sizes)}")
    return _from_parts(values, indices, sizes)


@composite("sparse_coo_tensor")
def _from_parts(values: Tensor, indices: Tensor, sizes: Ints) -> Tensor:
    return assemble(values.spec.with_sizes(sizes), indices.shallow_copy(), values.shallow_copy())


def linear_keys(indices: Tensor, sizes: Ints) -> Tensor:
    """One integer for each column of indices, which sorts as the coordinates do."""
    keys = indices.new_zeros(indices.size(1))
    for row, size in zip(indices.unbind(), sizes):
        keys = keys * size + row
    return keys


def _from_keys(like: Spec, keys: Tensor, values: Tensor) -> Tensor:
    sparse_sizes = like.sizes[: len(like.sizes) - values.dim() + 1]
    indices = stack(unravel(keys, sparse_sizes))[: len(sparse_sizes)]
    return assemble(like, indices.shallow_copy(), values, coalesced=True)


def _sparse_flattened(dense: Tensor, sparse_dim: int) -> Tensor:
    return dense.reshape(prod(dense.shape[:sparse_dim]), *dense.shape[sparse_dim:])


def coalesce(self: Tensor) -> Tensor:
    """Sort the indices, and add up the values of repeated ones."""
    return self if parts(self).coalesced else _coalesce(self)


@composite("coalesce")
def _coalesce(input: Tensor) -> Tensor:
    coo = parts(input)
    keys, group = linear_keys(coo.indices, input.shape).unique(return_inverse=True)
    sums = coo.values.new_zeros(len(keys), *coo.values.shape[1:])
    return _from_keys(input.spec, keys, put_(sums, 0, [group], coo.values, accumulate=True))


def to_sparse(self: Tensor, sparse_dim: int | None = None) -> Tensor:
    """List the non-zero elements, or the non-zero slices after the first ``sparse_dim``."""
    if self.is_sparse and sparse_dim in (None, parts(self).indices.size(0)):
        return self
    sparse_dim = self.dim() if sparse_dim is None else sparse_dim
    if self.is_sparse or not min(1, self.dim()) <= sparse_dim <= self.dim():
        raise RuntimeError(
            f"cannot give this {self.dim()}-dim tensor {sparse_dim} sparse dimensions"
        )
    return _to_sparse(self, sparse_dim)


@composite("to_sparse", "ToSparseBackward1")
def _to_sparse(input: Tensor, sparse_dim: int) -> Tensor:
    rows = _sparse_flattened(input, sparse_dim)
    (keys,) = rows.bool().any(tuple(range(1, rows.dim()))).nonzero(as_tuple=True)
    return _from_keys(input.spec, keys, take(rows, 0, [keys]))


def to_dense(self: Tensor) -> Tensor:
    """Every element, zeros and all."""
    return _to_dense(self) if self.is_sparse else self


@composite("to_dense")
def _to_dense(input: Tensor) -> Tensor:
    coo = parts(input)
    dense = coo.values.new_zeros(input.shape)
    rows = _sparse_flattened(dense, coo.indices.size(0))
    put_(rows, 0, [linear_keys(coo.indices, input.shape)], coo.values, accumulate=True)
    return dense


def values_at(input: Tensor, indices: Tensor) -> Tensor:
    """The elements of a dense or sparse tensor at some coordinates, without making it dense."""
    if not input.is_sparse and len(indices):  # flattening would copy all of an expanded tensor
        return take(input, 0, list(indices))
    keys = linear_keys(indices, input.shape)
    if not input.is_sparse:
        return take(input.unsqueeze(0), 0, [keys])
    input = coalesce(input)
    own_keys, own_values = linear_keys(parts(input).indices, input.shape), values(input)
    both = keys.new_empty(len(own_keys) + len(keys))
    both[: len(own_keys)], both[len(own_keys) :] = own_keys, keys
    distinct, group = both.unique(return_inverse=True)
    table = own_values.new_zeros(len(distinct), *own_values.shape[1:])
    return take(put_(table, 0, [group[: len(own_keys)]], own_values), 0, [group[len(own_keys) :]])


def with_values(pattern: Tensor, values: Tensor) -> Tensor:
    """A sparse tensor with the indices of a coalesced one, and other values."""
    result = _from_parts(values, indices(pattern), pattern.spec.sizes)
    parts(result).coalesced = True
    return result


def _coalesced_parts(input: Tensor) -> Coo:
    if not parts(input).coalesced:
        raise RuntimeError("this sparse tensor may repeat an index: please call .coalesce() first")
    return parts(input)


def indices(self: Tensor) -> Tensor:
    """The coordinates of a coalesced tensor's values, one column for each."""
    return _coalesced_parts(self).indices.shallow_copy()


def values(self: Tensor) -> Tensor:
    """The values of a coalesced tensor."""
    return _values(self)


@composite("values")
def _values(input: Tensor) -> Tensor:
    return _coalesced_parts(input).values.shallow_copy()


def raw_indices(self: Tensor) -> Tensor:
    """The indices as they are stored, coalesced or not."""
    return parts(self).indices.shallow_copy()


def raw_values(self: Tensor) -> Tensor:
    """The values as they are stored, coalesced or not, with no history."""
    return parts(self).values.shallow_copy()


def nnz(self: Tensor) -> int:
    """How many values are stored."""
    return len(parts(self).values)


def is_coalesced(self: Tensor) -> bool:
    """Whether the indices are known to be sorted and distinct."""
    return parts(self).coalesced


def sparse_dim(self: Tensor) -> int:
    """How many leading dimensions the indices cover."""
    return parts(self).indices.size(0) if self.is_sparse else 0


def dense_dim(self: Tensor) -> int:
    """How many dimensions each value has."""
    return self.dim() - sparse_dim(self)


@takes_tensors
def mm(sparse: Tensor, dense: Tensor) -> Tensor:
    """A sparse matrix times a dense one. The sparse matrix's gradient is as sparse as it is."""
    return _sparse_mm(sparse, dense) if sparse.is_sparse else sparse.mm(dense)


@composite("sparse_mm", "SparseAddmmBackward0")
def _sparse_mm(input: Tensor, other: Tensor) -> Tensor:
    return input.mm(other)


@takes_tensors
def sum(input: Tensor) -> Tensor:
    """The sum of all of a sparse tensor's elements."""
    return values(coalesce(input)).sum()
