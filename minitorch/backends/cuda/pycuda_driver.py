"""A real GPU, driven through PyCUDA. Upstream: c10/cuda/CUDAFunctions.cpp and CUDAGuard.h.

PyCUDA aborts the process if a thread ends with a context still pushed, and its objects call the
driver from their destructors. So the context is pushed only for the length of each call, and
nothing that PyCUDA returns is ever left to the garbage collector.
"""

import atexit
import ctypes
import os
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minitorch.backends.cuda.driver import KERNELS, Dim3, Driver, Launcher

NVCC_OPTIONS = ["-std=c++17"]


def find_gpus() -> list[Driver]:
    """Every GPU of this machine, or a RuntimeError that says what is missing."""
    if find_spec("pycuda") is None:
        raise RuntimeError('PyCUDA is not installed: in your clone, run `pip install ".[cuda]"`')
    try:
        import pycuda.driver as cuda
    except ImportError as error:
        raise RuntimeError(
            f"PyCUDA is installed but NVIDIA's driver is not ({error}): install the driver"
        ) from None
    try:
        cuda.init()
        gpus: list[Driver] = [PyCUDADriver(cuda, index) for index in range(cuda.Device.count())]
    except cuda.Error as error:
        raise RuntimeError(
            f"NVIDIA's driver finds no GPU ({error}): check nvidia-smi and CUDA_VISIBLE_DEVICES"
        ) from None
    if shutil.which("nvcc") is None:
        raise RuntimeError(
            "There is a GPU, but nvcc, which compiles the kernels, is not on PATH: "
            "install the CUDA toolkit and add its bin folder to PATH"
        )
    return gpus


class PyCUDADriver(Driver):
    def __init__(self, cuda: Any, index: int) -> None:
        self._cuda = cuda
        self._device = cuda.Device(index)
        self.name = self._device.name()
        self.total_memory = self._device.total_memory()
        self._arch = "sm_{}{}".format(*self._device.compute_capability())
        self._context: Any = None
        self._allocations: dict[int, Any] = {}
        self._modules: dict[Path, Any] = {}
        self._lock = threading.RLock()  # held while the context is pushed
        self._forked = False

        # Never destroyed: destructors would run at exit, or in a forked child, with no context.
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(self))
        # Daemon threads end wherever they stand, so from exit on they wait outside the context.
        atexit.register(lambda: self._lock.acquire())
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._after_fork)

    def _after_fork(self) -> None:
        self._forked = True
        self._lock = threading.RLock()

    def _refuse_fork(self) -> None:
        raise RuntimeError(
            "CUDA cannot be used in a process forked after it had started: "
            "use multiprocessing's 'spawn' start method"
        )

    @contextmanager
    def _current(self) -> Iterator[None]:
        if self._forked:
            self._refuse_fork()
        with self._lock:
            if self._context is None:
                # The primary context is the one that PyTorch and CuPy use too.
                self._context = self._device.retain_primary_context()
            self._context.push()
            try:
                yield
            finally:
                self._context.pop()

    def allocate(self, nbytes: int, pinned: bool) -> int | None:
        with self._current():
            try:
                if pinned:
                    portable = self._cuda.host_alloc_flags.PORTABLE  # pinned for every device
                    array = self._cuda.pagelocked_empty(nbytes, np.uint8, mem_flags=portable)
                    address, allocation = int(array.ctypes.data), array.base
                else:
                    allocation = self._cuda.mem_alloc(nbytes)
                    address = int(allocation)
            except self._cuda.MemoryError:
                return None
            self._allocations[address] = allocation
            return address

    def free(self, address: int) -> None:
        with self._current():
            self._allocations.pop(address).free()

    def upload(self, address: int, array: NDArray[Any]) -> None:
        with self._current():
            self._cuda.memcpy_htod(address, _as_bytes(array))

    def download(self, array: NDArray[Any], address: int) -> None:
        with self._current():
            self._cuda.memcpy_dtoh(_as_bytes(array), address)

    def compiler(self) -> str:
        from pycuda.compiler import get_nvcc_version

        return f"{get_nvcc_version('nvcc')} {self._arch} {NVCC_OPTIONS}"

    def compile(self, source: str) -> bytes:
        from pycuda.compiler import compile

        try:
            cubin: bytes = compile(
                source,
                options=NVCC_OPTIONS,
                arch=self._arch,
                include_dirs=[str(KERNELS)],
                no_extern_c=True,
                cache_dir=False,  # PyCUDA's cache is not written atomically
            )
        except self._cuda.CompileError as error:
            raise RuntimeError(f"nvcc could not compile the kernel:\n{error.stderr}") from None
        return cubin

    def load(self, module: Path, kernel: str) -> Launcher | None:
        with self._current():
            if module not in self._modules:
                self._modules[module] = self._cuda.module_from_buffer(module.read_bytes())
            try:
                function = self._modules[module].get_function(kernel)
            except self._cuda.LogicError as error:
                if "not found" in str(error):
                    return None
                raise
        # `prepared_call` ends in this method too, after a second driver call and a repacking.
        start, push, pop = function._launch_kernel, self._context.push, self._context.pop

        def launch(grid: Dim3, block: Dim3, parameters: bytes) -> None:
            # This is `_current` written out, since a generator would cost as much as the launch.
            if self._forked:
                self._refuse_fork()
            with self._lock:
                push()
                try:
                    start(grid, block, parameters, 0, None)
                finally:
                    pop()

        return launch

    def synchronize(self) -> None:
        with self._current():
            self._context.synchronize()


def _as_bytes(array: NDArray[Any]) -> NDArray[np.uint8]:
    """PyCUDA reads arrays through the buffer protocol, which has no bfloat16."""
    return array.reshape(-1).view(np.uint8)
