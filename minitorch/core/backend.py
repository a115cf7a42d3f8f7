"""Backend: which family of kernels serves a tensor.

A Backend is a DeviceType and a Layout together. It is not a place: it has no index, and a
dense and a sparse Backend share one device. Before #10478, C++'s constant ``kCPU`` was a Backend,
so code used it for both ideas. Since then ``kCPU`` has been a DeviceType.

Upstream: ``c10/core/Backend.h``, with one table in place of its switch statements.
"""

from __future__ import annotations

from enum import Enum

from minitorch.core.device import DeviceType
from minitorch.core.layout import Layout


class Backend(Enum):
    """A family of kernels: those for one layout on one type of device."""

    CPU = 0
    CUDA = 1
    SparseCPU = 2
    SparseCUDA = 3
    PrivateUse1 = 4
    Undefined = 5

    def to_sparse(self) -> Backend:
        return backend_of(backend_to_device_type(self), Layout.Sparse)

    def to_dense(self) -> Backend:
        return backend_of(backend_to_device_type(self), Layout.Strided)

    def __eq__(self, other: object) -> bool:
        # In C++ this comparison does not compile. A quiet False would hide the mistake.
        if isinstance(other, DeviceType):
            raise TypeError(
                f"cannot compare Backend.{self.name} with DeviceType.{other.name}: compare with "
                "a Backend, or compare device_type() with the DeviceType"
            )
        return self is other or NotImplemented

    __hash__ = object.__hash__

    def __str__(self) -> str:
        return "UNKNOWN_BACKEND" if self is Backend.Undefined else self.name

    @classmethod
    def _missing_(cls, value: object) -> Backend:
        return check_backend(value)


def check_backend(value: object) -> Backend:
    """Refuse what is no Backend. The usual mistake is to pass a DeviceType."""
    if not isinstance(value, Backend):
        raise TypeError(f"{value!r} is not a Backend. For a DeviceType use device_type_to_backend.")
    return value


_PARTS = {
    Backend.CPU: (DeviceType.CPU, Layout.Strided),
    Backend.CUDA: (DeviceType.CUDA, Layout.Strided),
    Backend.SparseCPU: (DeviceType.CPU, Layout.Sparse),
    Backend.SparseCUDA: (DeviceType.CUDA, Layout.Sparse),
    Backend.PrivateUse1: (DeviceType.PrivateUse1, Layout.Strided),
}


def backend_of(device_type: DeviceType, layout: Layout) -> Backend:
    """The Backend that serves tensors of this layout on this type of device."""
    if not isinstance(device_type, DeviceType):
        raise TypeError(f"expected a DeviceType, got {device_type!r}")
    for backend, parts in _PARTS.items():
        if parts == (device_type, layout):
            return backend
    raise RuntimeError(f"no backend serves layout {layout} on device type {device_type}")


def backend_to_device_type(backend: Backend) -> DeviceType:
    """Where a Backend's tensors live: CPU for both CPU and SparseCPU."""
    if check_backend(backend) is Backend.Undefined:
        raise RuntimeError("Undefined backend is not a valid device type")
    return _PARTS[backend][0]


def backend_to_layout(backend: Backend) -> Layout:
    """How a Backend's tensors are arranged in memory."""
    return Layout.Strided if check_backend(backend) is Backend.Undefined else _PARTS[backend][1]


def device_type_to_backend(device_type: DeviceType) -> Backend:
    """The dense Backend of a device type. A round trip through DeviceType forgets sparseness."""
    return backend_of(device_type, Layout.Strided)


def backend_to_cpu(backend: Backend) -> Backend:
    """The Backend with the same layout on the CPU."""
    return _moved(backend, DeviceType.CPU)


def backend_to_cuda(backend: Backend) -> Backend:
    """The Backend with the same layout on CUDA."""
    return _moved(backend, DeviceType.CUDA)


def _moved(backend: Backend, device_type: DeviceType) -> Backend:
    if backend is Backend.Undefined:
        return backend
    return backend_of(device_type, backend_to_layout(backend))
