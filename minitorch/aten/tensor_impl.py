"""TensorImpl: the data of a tensor and the facts about it, without its operators.

Operators and backends import this module, and Tensor imports the operators.

Upstream: ``c10/core/TensorImpl.h``. There a Tensor points at its TensorImpl; here it is one.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, overload

from minitorch.aten.spec import Spec
from minitorch.aten.storage import Storage
from minitorch.core.device import Device
from minitorch.core.geometry import Ints, Size, wrap_dim
from minitorch.core.layout import Layout
from minitorch.core.scalar_type import ScalarType
from minitorch.core.tensor_options import TensorOptions
from minitorch.core.type_meta import TypeMeta, type_meta_to_scalar_type

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor
    from minitorch.aten.type import Type


class TensorImpl:
    """A Spec, and a place in a Storage."""

    __slots__ = (
        *("spec", "data_handle", "_storage", "_offset"),
        # Room for what a Variable needs on every call, as upstream's TensorImpl also keeps.
        *("_tracked", "_link", "_counter", "_base", "_base_link", "_frozen"),
    )
    spec: Spec
    #: The backend's quick way to the elements. On the CPU it is an ndarray.
    data_handle: Any
    #: Most results are never viewed, so a backend may leave this to ``Type.storage``.
    _storage: Storage | None
    #: Where the first element is in the storage, counted in elements.
    _offset: int

    def take_data(self, other: TensorImpl) -> None:
        """Become the same elements as ``other``, in its shape."""
        self._storage = other.spec.type.storage(other)
        self.spec, self.data_handle, self._offset = other.spec, other.data_handle, other._offset

    # What it holds

    def defined(self) -> bool:
        """False only for ``Tensor()``, which is C++'s way to say None."""
        return self.data_handle is not None

    @property
    def dtype(self) -> TypeMeta:
        """The element type, from the open set."""
        return self.spec.dtype

    def scalar_type(self) -> ScalarType:
        """The element type, from the closed list that code can switch on."""
        return type_meta_to_scalar_type(self.spec.dtype)

    def element_size(self) -> int:
        """The bytes in one element."""
        return self.spec.dtype.itemsize

    def is_floating_point(self) -> bool:
        """Whether the dtype is one of the four real floating types."""
        return self.spec.dtype.is_floating_point

    def is_complex(self) -> bool:
        """Whether the dtype is complex."""
        return self.spec.dtype.is_complex

    # Where it is, and what serves it

    @property
    def device(self) -> Device:
        """Where the elements are."""
        if self.data_handle is None:
            raise RuntimeError("an undefined tensor does not have a device: check defined() first")
        return self.spec.device

    @property
    def layout(self) -> Layout:
        """Strided or sparse."""
        return self.spec.type.layout()

    @property
    def is_cpu(self) -> bool:
        """Whether the elements are in the host's memory."""
        return self.device.is_cpu()

    @property
    def is_cuda(self) -> bool:
        """Whether the elements are on a GPU."""
        return self.spec.device.is_cuda()

    @property
    def is_sparse(self) -> bool:
        """Whether the layout is sparse."""
        return self.spec.type.layout() is Layout.Sparse

    def dispatch_type(self) -> Type:
        """The Type that this tensor's operators call."""
        return self.spec.type

    def is_variable(self) -> bool:
        """Whether this is a Variable, which can record history."""
        return self.spec.type.is_variable()

    def options(self) -> TensorOptions:
        """The options that make another tensor of this dtype, device and layout."""
        return TensorOptions(self.dtype).device(self.device).layout(self.layout)

    # Its geometry

    @property
    def shape(self) -> Size:
        """The size of each dimension."""
        return self.spec.geometry.shape

    @overload
    def size(self) -> Size: ...
    @overload
    def size(self, dim: int) -> int: ...
    def size(self, dim: int | None = None) -> Size | int:
        """The shape, or the size of one dimension."""
        return self.spec.geometry.shape if dim is None else _entry(self.spec.sizes, dim)

    @overload
    def stride(self) -> Ints: ...
    @overload
    def stride(self, dim: int) -> int: ...
    def stride(self, dim: int | None = None) -> Ints | int:
        """How many storage cells one step takes, along each dimension or along one."""
        strides = (0,) * self.dim() if self.is_sparse else self.spec.geometry.strides
        return strides if dim is None else _entry(strides, dim)

    def dim(self) -> int:
        """The number of dimensions."""
        return len(self.spec.sizes)

    ndim = property(dim)

    def numel(self) -> int:
        """The number of elements."""
        return self.spec.geometry.numel

    def __len__(self) -> int:
        if not self.spec.sizes:
            raise TypeError("len() of a 0-d tensor")
        return self.spec.sizes[0]

    def is_contiguous(self) -> bool:
        """Whether the elements lie in row-major order with no gaps."""
        return self.spec.geometry.is_contiguous and not self.is_sparse

    # Its memory

    def untyped_storage(self) -> Storage:
        """The bytes that this tensor and its views share."""
        storage = self.spec.type.storage(self)
        if storage is None:
            raise RuntimeError("a sparse or undefined tensor has no storage of its own")
        return storage

    def storage_offset(self) -> int:
        """Where the first element is in the storage, counted in elements."""
        return self._offset

    def data_ptr(self) -> int:
        """The address of the first element, or 0 if there is none."""
        start = self.untyped_storage().data_ptr()
        return self.numel() and start + self._offset * self.element_size()

    def is_pinned(self) -> bool:
        """Whether it is in the host memory that ``pin_memory`` gives."""
        return self._storage is not None and self._storage.pinned


def _entry(values: Ints, dim: int) -> int:
    if not values:
        raise IndexError(f"Dimension specified as {dim} but tensor has no dimensions")
    return values[wrap_dim(dim, len(values))]


_new = object.__new__


def make_tensor(spec: Spec, handle: Any, cls: type[Any] | None = None) -> Tensor:
    """The one place where a tensor is made. The Spec's Type names its class."""
    tensor: Any = _new(cls or spec.tensor_class)
    tensor.spec = spec
    tensor.data_handle = handle
    tensor._offset = 0
    tensor._storage = None
    # A Variable's fields, which autograd/variable.py explains.
    tensor._tracked = False
    tensor._link = tensor._counter = tensor._base = tensor._base_link = tensor._frozen = None
    return tensor  # type: ignore[no-any-return]
