"""Storage: a flat run of bytes on one device, shared by a tensor and all its views.

It knows no shape and no dtype. Each backend subclasses it to say where the bytes are.

Upstream: ``c10/core/StorageImpl.h``. This one cannot be resized.
"""

from typing import Any

from minitorch.core.device import Device


class Storage:
    """Owns ``data``, the backend's opaque handle on the bytes, and so keeps them alive."""

    #: Whether writes are refused, as they are if it wraps a read-only NumPy array.
    read_only = False
    #: Whether another library has been given the same bytes, as by ``numpy()`` or ``from_numpy``.
    exported = False
    #: Whether it is the input or the result of a ``conj()``, and so a write must reach the other.
    mirrored = False
    #: Whether it is host memory that a GPU can read directly.
    pinned = False

    def __init__(self, data: Any, nbytes: int, device: Device) -> None:
        self.data = data
        self.device = device
        self._nbytes = nbytes

    def nbytes(self) -> int:
        return self._nbytes

    def data_ptr(self) -> int:
        """The address of the first byte."""
        raise NotImplementedError(f"{type(self).__name__} does not give its address")

    def __repr__(self) -> str:
        return f"<Storage of {self._nbytes} bytes on {self.device}>"
