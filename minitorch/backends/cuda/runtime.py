"""Starts the devices when they are first needed, and compiles and launches every kernel.

Upstream: torch/cuda/__init__.py (`_lazy_init`) and ATen's CUDAContext. Simplified: upstream ships
its kernels compiled, for every dtype; here each file is compiled for a dtype when first used.
"""

import functools
import os
import threading
from collections.abc import Callable

from minitorch.backends.cuda.allocator import CachingAllocator
from minitorch.backends.cuda.driver import Dim3, Driver, Launcher
from minitorch.backends.cuda.indexer import USUAL_MAX_DIMS
from minitorch.core.device import Device
from minitorch.core.type_meta import TypeMeta, type_meta_to_scalar_type

THREADS = 256  # in a block; kernels/common.cuh has the same number
BLOCK: Dim3 = (THREADS, 1, 1)
PACK_BYTES = 16  # the most that one instruction loads
# Several times what the largest GPUs run at once. It is not asked of the device, so that a sum is
# split alike, and so rounded alike, on all of them.
ENOUGH_BLOCKS = 4096
USUAL_MACROS = {"VECTORIZED": 0, "MAX_DIMS": USUAL_MAX_DIMS}

# Each is called with the kernel's name, grid and block, just before every launch.
launch_observers: list[Callable[[str, Dim3, Dim3], None]] = []


class Kernel:
    """One `__global__` function, loaded on one device."""

    __slots__ = ("_launcher", "name")

    def __init__(self, name: str, launcher: Launcher) -> None:
        self.name = name
        self._launcher = launcher

    def launch(self, grid: Dim3, block: Dim3, parameters: bytes) -> None:
        for observer in launch_observers:
            observer(self.name, grid, block)
        self._launcher(grid, block, parameters)


class GPU:
    """One device, real or emulated: its driver, its memory and its kernels."""

    def __init__(self, index: int, driver: Driver) -> None:
        self.device = Device("cuda", index)
        self.driver = driver
        self.allocator = CachingAllocator(driver, str(self.device))
        self._kernels: dict[tuple[object, ...], Kernel] = {}

    def kernel(self, file: str, name: str, dtype: TypeMeta, **macros: int) -> Kernel:
        """A kernel of kernels/<file>.cu, compiled with T standing for `dtype`."""
        key = (file, name, dtype, *macros.items())
        if key not in self._kernels:
            type_meta_to_scalar_type(dtype)  # refuses the open set's other types
            source = module_source(file, dtype, **macros)
            self._kernels[key] = self.load(source, name, f"{name}<{dtype.name}>")
        return self._kernels[key]

    def load(self, source: str, name: str, label: str) -> Kernel:
        from minitorch.backends.cuda.compile_cache import compiled

        module = compiled(source, self.driver.compiler(), self.driver.compile)
        launcher = self.driver.load(module, name)
        if launcher is None:
            raise NotImplementedError(f"there is no CUDA kernel {label}")
        return Kernel(label, launcher)


def module_source(file: str, dtype: TypeMeta, **macros: int) -> str:
    macros = {dtype.category.name.replace("BOOL", "BOOLEAN"): 1, **USUAL_MACROS, **macros}
    definitions = "".join(f"#define {name} {value}\n" for name, value in macros.items())
    return f'{definitions}#include "common.cuh"\nusing T = {dtype.name};\n#include "{file}.cu"\n'


def ceil_div(a: int, b: int) -> int:
    return -(-a // b)


def grid_for(threads: int) -> Dim3:
    """The grid of BLOCKs that has at least this many threads."""
    return (ceil_div(threads, THREADS), 1, 1)


class _Current(threading.local):
    index = 0  # of the device that a plain "cuda" means, in this thread


current = _Current()
_gpus: list[GPU] = []
_starting = threading.Lock()


def gpus() -> list[GPU]:
    """Every device, or a RuntimeError that says why there is none and how to get one."""
    if not _gpus:
        choice = os.environ.get("MINITORCH_CUDA", "")
        if choice not in ("", "emulate"):
            raise ValueError(f"MINITORCH_CUDA must be 'emulate' or unset, but it is {choice!r}")
        _start(_find_emulated_devices if choice else _find_gpus)
    return _gpus


def gpu(device: Device) -> GPU:
    index = current.index if device.index is None else device.index
    if not 0 <= index < len(gpus()):
        raise RuntimeError(
            f"invalid device ordinal: there is no cuda:{index}, and the last is "
            f"cuda:{len(_gpus) - 1}"
        )
    return _gpus[index]


def emulate() -> None:
    _start(_find_emulated_devices)
    if not _gpus[0].driver.is_emulated:
        raise RuntimeError(
            "CUDA has already started on a real GPU: call emulate() before anything else "
            "in minitorch.cuda, or set MINITORCH_CUDA=emulate"
        )


def is_started() -> bool:
    return bool(_gpus)


@functools.cache
def pinned_allocator() -> CachingAllocator:
    return CachingAllocator(gpus()[0].driver, "the host, pinned", pinned=True)


def _start(find_drivers: Callable[[], list[Driver]]) -> None:
    with _starting:
        if not _gpus:
            _gpus.extend([GPU(index, driver) for index, driver in enumerate(find_drivers())])


# The drivers are imported only now, to keep `import minitorch` quick.


def _find_emulated_devices() -> list[Driver]:
    from minitorch.backends.cuda.emulated_driver import find_emulated_devices

    return find_emulated_devices()


def _find_gpus() -> list[Driver]:
    from minitorch.backends.cuda.pycuda_driver import find_gpus

    try:
        return find_gpus()
    except RuntimeError as error:
        raise RuntimeError(
            f"CUDA is not available. {error}. With no GPU, call minitorch.cuda.emulate() or set "
            "MINITORCH_CUDA=emulate to run the same kernels on the CPU"
        ) from None
