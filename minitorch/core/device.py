"""Device: where a tensor's memory lives.

A Device does not say which kernels serve the tensor. That is a Backend, and a dense and a sparse
tensor on one GPU share a Device but not a Backend. Since #10478 the dependency runs one way, so
this module never imports Backend.

Upstream: ``c10/core/Device.h`` and ``DeviceType.h``, which list some twenty device types.
"""

from __future__ import annotations

import re
from enum import StrEnum
from operator import index as as_index

from minitorch.core.removed import removed


class DeviceType(StrEnum):
    """A kind of hardware. Each member equals its string, so ``d.type == "cpu"``."""

    CPU = "cpu"
    CUDA = "cuda"
    PrivateUse1 = "privateuseone"  # reserved for a backend from outside the package


_DEVICE_STRING = re.compile(rf"({'|'.join(DeviceType)})(?::(0|[1-9][0-9]*))?")


class Device:
    """A DeviceType and an optional index: ``Device("cuda:1")`` or ``Device("cuda", 1)``.

    With no index it means "the current device of that type", so ``cuda`` differs from ``cuda:0``.
    ``Device("cpu", i)`` is PyTorch's Python spelling, and ``Device(DeviceType.CPU, i)`` its C++
    one. Only in the C++ spelling does an index of -1 mean none, and must the CPU's index be 0.
    """

    __slots__ = ("_index", "_type")
    _type: DeviceType
    _index: int | None

    def __init__(self, type: DeviceLike, index: int | None = None) -> None:
        self._type, self._index = _parse(type)
        if isinstance(type, DeviceType):
            index = _cpp_index(type, index)
        if index is not None:
            if self._index is not None:
                raise RuntimeError(f"{type!r} already has an index, so do not also pass {index}")
            self._index = as_index(index)
        if self._index is not None and self._index < 0:
            raise RuntimeError(f"Device index must not be negative, got {self._index}")

    @property
    def type(self) -> DeviceType:
        return self._type

    @property
    def index(self) -> int | None:
        return self._index

    def has_index(self) -> bool:
        return self._index is not None

    def is_cpu(self) -> bool:
        return self._type is DeviceType.CPU

    def is_cuda(self) -> bool:
        return self._type is DeviceType.CUDA

    backend_to_type = removed("since #10478, call backend_to_device_type()")

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Device):
            return NotImplemented
        return self._type is other._type and self._index == other._index

    def __hash__(self) -> int:
        return hash((self._type, self._index))

    def __str__(self) -> str:
        return f"{self._type}" if self._index is None else f"{self._type}:{self._index}"

    def __repr__(self) -> str:
        index = "" if self._index is None else f", index={self._index}"
        return f"device(type='{self._type}'{index})"

    def __reduce__(self) -> tuple[object, ...]:
        return Device, (str(self),)


DeviceLike = Device | str | int


def _cpp_index(type: DeviceType, index: int | None) -> int | None:
    if type is DeviceType.CPU and index not in (None, -1, 0):
        raise RuntimeError(f"CPU device index must be -1 or zero, got {index}")
    return None if index == -1 else index


def _parse(device: object) -> tuple[DeviceType, int | None]:
    if isinstance(device, Device):
        return device.type, device.index
    if type(device) is int:  # in PyTorch a bare number names a GPU
        return DeviceType.CUDA, device
    if not isinstance(device, str):
        raise TypeError(
            f"a Device is made from a DeviceType or a string, not from {device!r}. "
            "For a Backend, convert it with backend_to_device_type() first."
        )
    match = _DEVICE_STRING.fullmatch(device)
    if match is None:
        raise RuntimeError(
            f"Invalid device string {str(device)!r}: expected one of {', '.join(DeviceType)}, "
            "with an optional index as in 'cuda:1'"
        )
    return DeviceType(match[1]), None if match[2] is None else int(match[2])


CPU = Device(DeviceType.CPU)
