"""SparseType: the primitives for sparse tensors, on any device.

It has no kernels. Each primitive is dense operators on the indices and the values, so one class
serves SparseCPU and SparseCUDA. That is the proof that a Backend is not a Device.

Upstream: ``native/sparse/SparseTensorMath.cpp``.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from minitorch.aten.errors import UnsupportedError
from minitorch.aten.op import Op
from minitorch.aten.ops import sparse
from minitorch.aten.ops.conversion import widened
from minitorch.aten.ops.elementwise import binary, unary
from minitorch.aten.ops.in_place import binary_
from minitorch.aten.ops.indexing import put_, take
from minitorch.aten.ops.pieces import pieces
from minitorch.aten.ops.rearranging import cat
from minitorch.aten.ops.sparse import Coo, assemble, parts
from minitorch.aten.spec import Spec
from minitorch.aten.tensor_impl import TensorImpl, make_tensor
from minitorch.aten.type import Type, get_type
from minitorch.core.device import Device
from minitorch.core.geometry import Ints
from minitorch.core.layout import Layout
from minitorch.core.promotion import Number
from minitorch.core.type_meta import int64

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor

#: The functions with f(0) = 0. Any other would fill in every element.
_KEEP_ZERO = {
    *("neg", "abs", "sign", "sqrt", "expm1", "log1p", "sin", "tan", "atan", "tanh", "erf"),
    *("relu", "floor", "ceil", "trunc", "round", "conj", "angle"),
}


class SparseType(Type):
    def _missing(self, primitive: str) -> Exception:
        return RuntimeError(f"{self} has no kernel for {primitive}. Convert with to_dense().")

    def resolve_device(self, device: Device) -> Device:
        return get_type(self.backend().to_dense()).resolve_device(device)

    def empty(self, spec: Spec) -> Tensor:
        dense = spec.moved(spec.device, Layout.Strided)
        indices = dense.type.empty(dense.with_sizes((len(spec.sizes), 0), int64))
        return assemble(spec, indices, dense.type.empty(dense.with_sizes((0,))), coalesced=True)

    def full(self, spec: Spec, value: Number) -> Tensor:
        if value:
            raise self._missing("filling with anything but zero")
        return self.empty(spec)

    def alias(self, input: TensorImpl, spec: Spec) -> Tensor:
        """The parts are Variables if the whole is."""
        if spec.type is input.spec.type:
            return make_tensor(spec, input.data_handle)
        coo, dense = parts(input), spec.type.to_backend(self.backend().to_dense())
        indices, values = coo.indices.shallow_copy(dense), coo.values.shallow_copy(dense)
        return make_tensor(spec, Coo(indices, values, coo.coalesced))

    def as_strided(self, op: Op, input: Tensor, spec: Spec, offset: int, how: Any) -> Tensor:
        coo = parts(input)
        cut = len(coo.indices)
        if op.name != "permute" or sorted(how[:cut]) != list(range(cut)):
            raise self._missing(f"this {op.name}")
        values = coo.values.permute(0, *(dim - cut + 1 for dim in how[cut:]))
        coalesced = coo.coalesced and how[:cut] == tuple(range(cut))
        return assemble(spec, coo.indices[list(how[:cut])], values.clone(), coalesced)

    def copy(self, op: Op, input: Tensor, spec: Spec) -> Tensor:
        # Convert the sum of repeated values, not each of them.
        coo = parts(input if spec.dtype is input.dtype else _coalesced(input))
        indices = coo.indices.to(spec.device, copy=True)
        values = coo.values.to(spec.device, spec.dtype, copy=True)
        return assemble(spec, indices, values, coo.coalesced)

    def copy_(self, target: Tensor, source: Tensor) -> None:
        if target.is_sparse and source.is_sparse and source.shape == target.shape:
            copy = source.shallow_copy().to(target.device, target.dtype, copy=True)
        elif target.is_sparse and not source.dim() and not source.to_dense():
            copy = self.empty(target.spec)
        else:
            raise self._missing("copying between layouts or shapes")
        vars(parts(target)).update(vars(parts(copy)))  # every alias holds this same Coo

    def unary(self, op: Op, input: Tensor, spec: Spec) -> Tensor:
        if op.name not in _KEEP_ZERO:
            raise self._missing(op.name)
        coo = parts(_coalesced(input))
        return assemble(spec, coo.indices.clone(), unary(op, coo.values), coalesced=True)

    def binary(self, op: Op, input: Tensor, other: Tensor, spec: Spec) -> Tensor:
        input, other = input.shallow_copy(), other.shallow_copy()
        if op.name in ("add", "sub") and input.shape == other.shape:
            other = -other if op.name == "sub" else other
            if input.is_sparse and other.is_sparse:
                return _joined(input, other)
            dense, listed = (other, input) if input.is_sparse else (input, other)
            return _add_to(dense.clone(), listed)
        if op.name == "mul" and not input.is_sparse:
            input, other = other, input
        scales = op.name == "mul" or (op.name == "div" and not other.dim() and not other.is_sparse)
        if (
            not scales
            or input.spec.sizes != spec.sizes
            or (other.is_sparse and other.shape != input.shape)
        ):
            raise self._missing(f"{op.name} of these operands")
        coo = parts(input)
        if other.dim() or other.is_sparse:
            other = sparse.values_at(
                other if other.is_sparse else other.expand(spec.sizes), coo.indices
            )
        values = binary(op, coo.values, other).to(spec.dtype)
        return assemble(spec, coo.indices.clone(), values, coo.coalesced)

    def binary_(self, op: Op, target: Tensor, other: Tensor) -> None:
        if op.name in ("add", "sub") and not target.is_sparse and target.shape == other.shape:
            _add_to(target.shallow_copy(), -other.shallow_copy() if op.name == "sub" else other)
        elif op.name == "div" and target.is_sparse and not (other.dim() or other.is_sparse):
            binary_(
                op, parts(target).values, other.shallow_copy()
            )  # as upstream, `values()` sees it
        else:
            super().binary_(op, target, other)

    def reduce(self, op: Op, input: Tensor, dims: Ints, spec: Spec) -> Tensor:
        if op.name != "sum" or spec.sizes:
            raise self._missing(f"{op.name} along dimensions")
        return parts(input).values.sum(dtype=spec.dtype)

    def matmul(self, op: Op, input: Tensor, other: Tensor, spec: Spec) -> Tensor:
        """Each value scales one row of the dense matrix, and adds it to one row of the result."""
        input, other = input.shallow_copy(), other.shallow_copy()
        if not input.is_sparse:
            return (other.t() @ input.t()).t().contiguous()
        if other.is_sparse or input.sparse_dim() != 2 or len(spec.sizes) != 2:
            raise UnsupportedError("a sparse matrix can be multiplied only by a dense matrix")
        (rows, columns), values = parts(input).indices, parts(input).values
        scales = widened(values).unsqueeze(1)
        result = scales.new_zeros(spec.sizes)
        for some in pieces(rows.spec.sizes, spec.sizes[1]):
            terms = take(other, 0, [columns[some]]) * scales[some]
            put_(result, 0, [rows[some]], terms, accumulate=True)
        return result.to(spec.dtype)


def _coalesced(input: Tensor) -> Tensor:
    return input.shallow_copy().coalesce()


def _joined(input: Tensor, other: Tensor) -> Tensor:
    """Repeated indices add up, so a sum of sparse tensors is one list after the other."""
    if not input._nnz() or not other._nnz():
        return (input if input._nnz() else other).clone()
    first, second = parts(input), parts(other)
    if len(first.indices) != len(second.indices):
        raise RuntimeError("sparse tensors must have the same sparse_dim() to be added")
    indices, values = cat([first.indices, second.indices], 1), cat([first.values, second.values])
    total = assemble(input.spec, indices, values)
    return total.coalesce() if first.coalesced and second.coalesced else total


def _add_to(dense: Tensor, listed: Tensor) -> Tensor:
    coo = parts(listed)
    if not len(coo.indices):
        return dense.add_(coo.values.sum(0))
    return put_(dense, 0, list(coo.indices), coo.values, accumulate=True)
