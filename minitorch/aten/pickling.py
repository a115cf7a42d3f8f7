"""``pickle`` and ``copy.deepcopy`` of a tensor's data.

Pickles name the two ``rebuild`` functions, so those keep their names and their arguments for good.

Upstream: ``torch/_tensor.py`` and ``torch/_utils.py``.
"""

from __future__ import annotations

from copy import deepcopy
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

from minitorch.aten.ops import sparse
from minitorch.aten.ops.views import AS_STRIDED
from minitorch.aten.tensor_new import TensorFactory
from minitorch.aten.type import get_type
from minitorch.core.backend import Backend
from minitorch.core.geometry import Ints
from minitorch.core.type_meta import TypeMeta, uint8

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor


def reduce(self: Tensor) -> tuple[Any, ...]:
    """Only the tensor's own elements are stored, however large the storage that it views."""
    if not self.defined():
        return type(self), ()
    if self.is_variable():  # which comes here only as `Tensor.__reduce__(x)`
        own: Any = self.spec.tensor_class
        return tuple(own.__reduce__(self))
    if self.is_sparse:
        coo = sparse.parts(self)
        return rebuild_sparse, (coo.indices, coo.values, self.spec.sizes, coo.coalesced)
    strides = self.spec.like().geometry.strides
    order = sorted(range(self.dim()), key=lambda dim: -strides[dim])
    array = self.dispatch_type().to_numpy(self).transpose(order)
    return rebuild_dense, (array, tuple(order), str(self.device))


def rebuild_dense(array: NDArray[Any], order: Ints, device: str) -> Tensor:
    """``array`` has the tensor's dimensions in the order in which they lay in memory."""
    tensor = TensorFactory(get_type(Backend.CPU)).tensor(array, dtype=TypeMeta.make(array.dtype))
    return tensor.movedim(tuple(range(len(order))), order).to(device)


def rebuild_sparse(indices: Tensor, values: Tensor, sizes: Ints, coalesced: bool) -> Tensor:
    return sparse.assemble(values.spec.with_sizes(sizes), indices, values, coalesced)


def deep_copy(self: Tensor, memo: dict[int, Any]) -> Tensor:
    """Copy the whole storage, once, so that tensors that shared memory still do."""
    if self.is_variable():  # which comes here only as `Tensor.__deepcopy__(x, memo)`
        return self.spec.tensor_class.__deepcopy__(self, memo)
    if self.is_sparse or not self.defined():
        rebuild, arguments = reduce(self)
        copy: Tensor = rebuild(*deepcopy(arguments, memo))
        return copy
    storage, type = self.untyped_storage(), self.dispatch_type()
    if id(storage) not in memo:
        as_bytes = self.spec.with_sizes((storage.nbytes(),), uint8)
        memo[id(storage)] = type.as_strided(AS_STRIDED, self, as_bytes, 0, None).clone()
    return type.as_strided(AS_STRIDED, memo[id(storage)], self.spec, self.storage_offset(), None)
