"""``conj``: a copy that behaves as a view.

Upstream's result shares its input's memory, and has a flag that every kernel must heed. Here no
kernel knows of it. The result is a copy, and after a write to either one the other is refreshed.

Upstream: ``ATen/ConjugateFallback.cpp``.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple
from weakref import WeakKeyDictionary, WeakSet

from minitorch.aten.ops.composite import composite
from minitorch.aten.ops.elementwise import unary
from minitorch.aten.ops.pointwise import CONJ
from minitorch.aten.spec import Spec
from minitorch.aten.storage import Storage
from minitorch.aten.tensor_impl import make_tensor
from minitorch.aten.type import get_type

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor


class Mirror(NamedTuple):
    """A conjugate's source, and enough to make the conjugate again from its Storage."""

    source: Tensor
    spec: Spec
    handle: Any


#: Both are weak, so that a source stops paying for a conjugate once nothing holds that.
_mirrors: WeakKeyDictionary[Storage, Mirror] = WeakKeyDictionary()
_conjugates: WeakKeyDictionary[Storage, WeakSet[Storage]] = WeakKeyDictionary()


def conj(input: Tensor) -> Tensor:
    """The complex conjugate. A write to it changes the input too, and the reverse."""
    if not input.spec.dtype.is_complex:
        return input
    return unary(CONJ, input) if input.is_sparse else _mirrored(input)


@composite("conj")
def _mirrored(input: Tensor) -> Tensor:
    result, plain = unary(CONJ, input), get_type(input.spec.type.backend())
    own, theirs, geometry = result.untyped_storage(), input.untyped_storage(), input.spec.geometry
    own.mirrored = theirs.mirrored = True
    # Where elements of the source share a cell, no one value could be written back to it.
    own.read_only = theirs.read_only or geometry.is_expanded or geometry.span < geometry.numel
    _mirrors[own] = Mirror(
        input.shallow_copy(plain), result.spec.with_type(plain), result.data_handle
    )
    _conjugates.setdefault(theirs, WeakSet()).add(own)
    return result


def is_conjugate(storage: Storage) -> bool:
    return storage.mirrored and storage in _mirrors


def refresh_mirrors(written: Storage) -> None:
    """Carry a write to the Storage's source and its conjugates, and on to theirs."""
    pending, done = [written], {written}

    def carry(fresh: Tensor, stale: Tensor) -> None:
        if (storage := stale.untyped_storage()) not in done:
            stale.dispatch_type().copy_(stale, unary(CONJ, fresh))
            done.add(storage)
            pending.append(storage)

    for storage in pending:
        if storage in _mirrors:
            carry(_conjugate_in(storage), _mirrors[storage].source)
        for other in list(_conjugates.get(storage, ())):
            carry(_mirrors[other].source, _conjugate_in(other))


def _conjugate_in(storage: Storage) -> Tensor:
    return make_tensor(_mirrors[storage].spec, _mirrors[storage].handle, None, storage)
