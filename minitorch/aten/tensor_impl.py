"""TensorImpl: the data of a tensor and the facts about it, without its operators.

Operators and backends import this module, and Tensor imports the operators. So an operator that
must tell a tensor from a number asks ``isinstance(x, TensorImpl)``.

Upstream: ``c10/core/TensorImpl.h``. There a Tensor points at one of these. Here it is a subclass.
"""

from __future__ import annotations

from threading import RLock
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

_lock = RLock()  # so that two threads cannot each give one tensor a Storage


class TensorImpl:
    """A Spec, and the memory that it describes.

    Kernels reach the memory through ``data_handle``. On the CPU that is an ndarray, with the
    tensor's sizes, strides and offset already applied, and it keeps the memory alive.

    A view needs the whole block of memory, to cut its own handle from. That block is the Storage,
    which a tensor and its views share. Most results are never viewed, so as an optimisation a
    backend may give a new tensor only a handle. ``untyped_storage`` then makes the Storage, around
    the same memory, when it is first needed.
    """

    __slots__ = ("_lazy_storage", "_storage_offset", "data_handle", "spec")
    #: Its Type, dtype, device, sizes and strides.
    spec: Spec
    #: The backend's way to the elements. No other code looks inside it.
    data_handle: Any
    _lazy_storage: Storage | None
    _storage_offset: int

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
        return self.defined() and self.spec.device.is_cpu()

    @property
    def is_cuda(self) -> bool:
        """Whether the elements are on a GPU."""
        return self.spec.device.is_cuda()

    @property
    def is_sparse(self) -> bool:
        """Whether the layout is sparse."""
        return self.spec.is_sparse

    def dispatch_type(self) -> Type:
        """The Type that this tensor's operators call."""
        return self.spec.dispatch_type()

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
        if self._lazy_storage is None:
            with _lock:
                self._lazy_storage = self._lazy_storage or self.spec.type.storage(self)
        return self._lazy_storage

    def storage_offset(self) -> int:
        """Where the first element is in the storage, counted in elements."""
        return self._storage_offset

    def data_ptr(self) -> int:
        """The address of the first element, or 0 if there is none."""
        start = self.untyped_storage().data_ptr()
        return start + self._storage_offset * self.element_size() if self.numel() else 0

    def is_pinned(self) -> bool:
        """Whether it is in the host memory that ``pin_memory`` gives."""
        return self._lazy_storage is not None and self._lazy_storage.pinned

    def shallow_copy(self, type: Type | None = None) -> Tensor:
        """Another tensor of the very same memory, perhaps of another Type. Autograd is not told."""
        return self.spec.type.alias(self, self.spec if type is None else self.spec.with_type(type))

    def take_data(self, other: TensorImpl) -> None:
        """Become a tensor of the other's memory, with the other's Spec."""
        self._lazy_storage = None if other.spec.is_sparse else other.untyped_storage()
        self.spec = other.spec
        self.data_handle = other.data_handle
        self._storage_offset = other._storage_offset


def _entry(values: Ints, dim: int) -> int:
    if not values:
        raise IndexError(f"Dimension specified as {dim} but tensor has no dimensions")
    return values[wrap_dim(dim, len(values))]


def make_tensor(
    spec: Spec,
    handle: Any,
    cls: type[Tensor] | None = None,
    storage: Storage | None = None,
    offset: int = 0,
) -> Tensor:
    """The one place where a tensor is made. The Spec's Type says which class it is of."""
    tensor = object.__new__(cls or spec.tensor_class)
    tensor.spec = spec
    tensor.data_handle = handle
    tensor._lazy_storage = storage
    tensor._storage_offset = offset
    return tensor
