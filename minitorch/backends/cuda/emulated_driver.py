"""A device made of the host's memory and C++ compiler, which runs the same kernels as a GPU.

Upstream has no counterpart. emulator/cuda_language.h defines CUDA's keywords and built-in
functions in plain C++, and emulator/scheduler.cpp runs a grid's blocks and threads.
"""

import ctypes
import functools
import os
import re
import shlex
import shutil
import subprocess
import tempfile
import threading
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minitorch.backends.cuda import compile_cache
from minitorch.backends.cuda.driver import KERNELS, Dim3, Driver, Launcher

EMULATOR = Path(__file__).with_name("emulator")
DEVICE_COUNT = 2
ALIGNMENT = 256  # of every allocation, as on a GPU

# Signed integers wrap as on a GPU, and kernels view arrays as other types.
OPTIONS = ["-std=c++17", "-O1", "-w", "-fPIC", "-fwrapv", "-fno-strict-aliasing"]
OPTIONS += ["-fvisibility=hidden", "-ffp-contract=off"]

_one_grid_at_a_time = threading.Lock()  # shared memory is static, so grids cannot overlap


def find_emulated_devices() -> list[Driver]:
    """The emulated devices, or a RuntimeError if there is no compiler to build kernels with."""
    candidates = [os.environ["CXX"]] if os.environ.get("CXX") else ["c++", "g++", "clang++"]
    for command in map(shlex.split, candidates):
        if path := shutil.which(command[0]):
            return [EmulatedDriver((path, *command[1:])) for _ in range(DEVICE_COUNT)]
    raise RuntimeError(
        f"the emulator needs a C++ compiler and found none (tried {', '.join(candidates)}): "
        "install g++ or clang, or name yours in the CXX environment variable"
    )


class EmulatedDriver(Driver):
    name = "minitorch emulator (CPU)"
    total_memory = 4 << 30
    is_emulated = True

    def __init__(self, command: tuple[str, ...]) -> None:
        self._command = command
        self._allocations: dict[int, NDArray[np.uint8]] = {}
        self._used = 0

    def allocate(self, nbytes: int, pinned: bool) -> int | None:
        if self._used + nbytes > self.total_memory:
            return None
        try:
            memory = np.empty(nbytes + ALIGNMENT, np.uint8)
        except MemoryError:
            return None
        skip = -memory.ctypes.data % ALIGNMENT
        address = memory.ctypes.data + skip
        self._allocations[address] = memory[skip : skip + nbytes]
        self._used += nbytes
        return address

    def free(self, address: int) -> None:
        self._used -= self._allocations.pop(address).nbytes

    def upload(self, address: int, array: NDArray[Any]) -> None:
        ctypes.memmove(address, array.ctypes.data, array.nbytes)

    def download(self, array: NDArray[Any], address: int) -> None:
        ctypes.memmove(array.ctypes.data, address, array.nbytes)

    def compiler(self) -> str:
        return _describe(self._command)

    def compile(self, source: str) -> bytes:
        # Python cannot know a kernel's parameter types, so each gets an entry point that does.
        # Macros may define kernels, hence the search in the preprocessed text.
        source = f'#include "cuda_language.h"\n#line 1 "kernel.cu"\n{source}\n'
        expanded = _run(self._command, source, "-E", "-P", "-D__global__=__global__")
        kernels = dict.fromkeys(_KERNEL_NAME.findall(expanded))
        return _build(self._command, source + "".join(f"EMULATOR_EXPORT({k})\n" for k in kernels))

    def load(self, module: Path, kernel: str) -> Launcher | None:
        entry = getattr(ctypes.CDLL(str(module)), f"emulated_{kernel}", None)
        if entry is None:
            return None
        run_grid = _scheduler(self._command).run_grid

        def launch(grid: Dim3, block: Dim3, parameters: bytes) -> None:
            with _one_grid_at_a_time:
                fault = run_grid(entry, *grid, *block, parameters, len(parameters))
            if fault:
                raise RuntimeError(f"kernel {kernel} failed: {fault.decode()}")

        return launch

    def synchronize(self) -> None:
        """Nothing to wait for: a launch returns only when its grid has finished."""


_KERNEL_NAME = re.compile(r'extern\s*"C"\s*__global__\s+void\s+(\w+)\s*\(')


def _run(command: tuple[str, ...], source: str, *options: str) -> str:
    includes = [f"-I{EMULATOR}", f"-I{KERNELS}"]
    with tempfile.TemporaryDirectory() as folder:  # where no header of the user's can hide ours
        file = Path(folder, "kernel.cpp")
        file.write_text(source, "utf-8")
        arguments = [*command, *OPTIONS, *includes, *options, str(file)]
        done = subprocess.run(arguments, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        raise RuntimeError(f"{command[0]} could not compile the kernel:\n{done.stderr}")
    return done.stdout


def _build(command: tuple[str, ...], source: str) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        library = Path(folder, "module.so")
        _run(command, source, "-shared", "-o", str(library))
        return library.read_bytes()


@functools.cache
def _describe(command: tuple[str, ...]) -> str:
    version = _run(command, "", "--version") + _run(command, "", "-dumpmachine")
    return f"{command} {version} {OPTIONS} {compile_cache.digest(EMULATOR)}"


@functools.cache
def _scheduler(command: tuple[str, ...]) -> ctypes.CDLL:
    build = functools.partial(_build, command)
    path = compile_cache.compiled('#include "scheduler.cpp"', _describe(command), build)
    library = ctypes.CDLL(str(path))
    library.run_grid.restype = ctypes.c_char_p
    return library
