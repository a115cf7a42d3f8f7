"""TensorImpl: the data of a tensor, without its operators.

Operators and backends import this module, and Tensor imports the operators.

Upstream: ``c10/core/TensorImpl.h``. There a Tensor points at its TensorImpl; here it is one.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from minitorch.aten.spec import Spec
from minitorch.aten.storage import Storage

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor


class TensorImpl:
    """A Spec, and a place in a Storage."""

    _spec: Spec
    #: The backend's quick way to the elements. On the CPU it is an ndarray.
    _handle: Any
    #: Most results are never viewed, so a backend may leave this to ``Type.storage``.
    _storage: Storage | None = None
    #: Where the first element is in the storage, counted in elements.
    _offset = 0


def make_tensor(spec: Spec, handle: Any) -> Tensor:
    """The one place where a result is made. The Spec's Type names its class."""
    tensor = object.__new__(spec.type.tensor_class)
    tensor._spec = spec
    tensor._handle = handle
    return tensor
