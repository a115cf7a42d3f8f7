"""Milestone 1: a Device says where data lives. Its first clause passes; the rest are yours."""

from enum import StrEnum


class DeviceType(StrEnum):
    CPU = "cpu"
    CUDA = "cuda"


class Device:
    """A DeviceType and an optional index."""

    def __init__(self, type: DeviceType | str, index: int | None = None) -> None:
        if not isinstance(type, DeviceType):
            raise NotImplementedError("a Device from a string such as 'cuda:1'")
        self.type = type
        self.index = index

    def __str__(self) -> str:
        return f"{self.type}" if self.index is None else f"{self.type}:{self.index}"
