"""The few things that the backend asks of a device. A GPU and the emulator differ only here.

Upstream calls the CUDA runtime directly, and the nearest thing is c10's DeviceGuardImplInterface.
Simplified: all work goes to one stream, so it runs in the order in which it was asked for.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

from numpy.typing import NDArray

KERNELS = Path(__file__).with_name("kernels")

Dim3: TypeAlias = tuple[int, int, int]
# Starts a kernel, given its grid, its block and its parameters laid out as a C struct.
Launcher: TypeAlias = Callable[[Dim3, Dim3, bytes], None]


class Driver(ABC):
    """One device. Addresses are plain integers, and any thread may call any method."""

    name: str
    total_memory: int
    is_emulated = False

    @abstractmethod
    def allocate(self, nbytes: int, pinned: bool) -> int | None:
        """The address of new device memory, or of page-locked host memory; None if none is left."""

    @abstractmethod
    def free(self, address: int) -> None:
        """Give back what `allocate` returned."""

    @abstractmethod
    def upload(self, address: int, array: NDArray[Any]) -> None:
        """Copy a C-contiguous array to the device."""

    @abstractmethod
    def download(self, array: NDArray[Any], address: int) -> None:
        """Fill a C-contiguous array from the device, once the work before it has finished."""

    @abstractmethod
    def compiler(self) -> str:
        """Everything besides the source that decides what `compile` returns."""

    @abstractmethod
    def compile(self, source: str) -> bytes:
        """Turn CUDA C, which may include the files in KERNELS, into a module."""

    @abstractmethod
    def load(self, module: Path, kernel: str) -> Launcher | None:
        """Find a kernel in a compiled module; None if it has none of that name."""

    @abstractmethod
    def synchronize(self) -> None:
        """Wait for all the work that was asked for."""
