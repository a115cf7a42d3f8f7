"""Keeps freed memory for the next tensor, because asking the driver is slow and waits for the GPU.

Upstream: c10/cuda/CUDACachingAllocator.cpp. Simplified: sizes are rounded into classes, and blocks
are never split or merged. A block can be reused at once, even while a kernel still reads it,
because there is one stream: whatever writes it next is queued behind that kernel.
"""

import gc
import os
import threading
from collections import defaultdict
from typing import NoReturn

from minitorch.aten.errors import OutOfMemoryError
from minitorch.backends.cuda.driver import Driver


class Block:
    """Memory that belongs to its holder for as long as this object lives."""

    __slots__ = ("_free_list", "address")

    def __init__(self, address: int, free_list: list[int]) -> None:
        self.address = address
        self._free_list = free_list

    def __del__(self) -> None:
        # This may run in any thread, at any moment: it must not take a lock or call the driver.
        self._free_list.append(self.address)

    def __reduce__(self) -> NoReturn:
        raise TypeError("device memory has one owner: copy or pickle the tensor, not its storage")


def size_class(nbytes: int) -> int:
    """Round up to a multiple of 512 bytes, and large sizes by at most an eighth."""
    step = 512 if nbytes < 8192 else 1 << (nbytes.bit_length() - 4)
    return (nbytes + step - 1) // step * step or step


class CachingAllocator:
    def __init__(self, driver: Driver, name: str, pinned: bool = False) -> None:
        self._driver = driver
        self._name = name
        self._pinned = pinned
        self._free_lists: defaultdict[int, list[int]] = defaultdict(list)  # by size
        self._reserved: dict[int, int] = {}  # the size at each address that the driver gave us
        self._lock = threading.RLock()  # only around the driver; a list's own methods are atomic
        # Rounding and reuse hide a kernel's stray accesses from memory checkers.
        self._caching = os.environ.get("MINITORCH_NO_CUDA_MEMORY_CACHING") != "1"

    def allocate(self, nbytes: int) -> Block:
        if self._caching:
            size = size_class(nbytes)
        else:
            size = (nbytes + 3) // 4 * 4 or 4  # atomics work on whole 4-byte words
            self.empty_cache()
        free_list = self._free_lists[size]
        try:
            return Block(free_list.pop(), free_list)
        except IndexError:
            pass
        return Block(self._reserve(size), free_list)

    def _reserve(self, size: int) -> int:
        with self._lock:
            address = None
            if self._pinned or size <= self._driver.total_memory:
                address = self._driver.allocate(size, self._pinned)
                if address is None:
                    gc.collect()  # tensors in reference cycles hold memory too
                    self.empty_cache()
                    address = self._driver.allocate(size, self._pinned)
            if address is None:
                raise OutOfMemoryError(
                    f"CUDA out of memory: tried to allocate {size / 2**20:,.1f} MiB on "
                    f"{self._name}, where tensors hold {self.allocated() / 2**20:,.1f} MiB. "
                    "Delete tensors that you no longer need, or use smaller ones"
                )
            self._reserved[address] = size
            return address

    def empty_cache(self) -> None:
        """Give the driver every block that no tensor holds."""
        with self._lock:
            for free_list in self._free_lists.copy().values():
                while (address := _pop(free_list)) is not None:
                    self._driver.free(address)
                    del self._reserved[address]

    def reserved(self) -> int:
        """The bytes taken from the driver."""
        return sum(self._reserved.copy().values())

    def allocated(self) -> int:
        """The bytes that tensors hold."""
        cached = sum(size * len(free_list) for size, free_list in self._free_lists.copy().items())
        return self.reserved() - cached


def _pop(free_list: list[int]) -> int | None:
    """Testing the list first would race with a thread that allocates."""
    try:
        return free_list.pop()
    except IndexError:
        return None
