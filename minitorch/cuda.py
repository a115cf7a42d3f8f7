"""Devices, memory and kernels of the CUDA backend. Upstream: ``torch.cuda``.

Nothing here starts CUDA until it is called. Simplified: there are no streams, events or graphs.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from minitorch.aten import generator
from minitorch.aten.errors import OutOfMemoryError
from minitorch.backends.cuda import runtime
from minitorch.backends.cuda.custom_kernel import CustomKernel
from minitorch.core.device import Device, DeviceLike

__all__ = [
    "is_available",
    "is_initialized",
    "emulate",
    "is_emulated",
    "device_count",
    "current_device",
    "set_device",
    "device",
    "get_device_name",
    "synchronize",
    "memory_allocated",
    "memory_reserved",
    "empty_cache",
    "OutOfMemoryError",
    "manual_seed",
    "manual_seed_all",
    "compile_kernel",
]


def is_available() -> bool:
    """Whether there is a GPU, or emulation has been asked for. To see why not, use the device."""
    return device_count() > 0


def is_initialized() -> bool:
    return runtime.is_started()


def emulate() -> None:
    """Run CUDA kernels on the CPU from now on, on two emulated devices. It needs a C++ compiler."""
    runtime.emulate()


def is_emulated() -> bool:
    """Whether the devices are the emulator's, and so say nothing of a GPU's speed."""
    return is_available() and runtime.gpus()[0].driver.is_emulated


def device_count() -> int:
    try:
        return len(runtime.gpus())
    except RuntimeError:
        return 0


def current_device() -> int:
    """The index that a plain ``"cuda"`` stands for in this thread."""
    return runtime.gpus().index(_gpu(None))


def set_device(device: DeviceLike) -> None:
    runtime.current.index = runtime.gpus().index(_gpu(device))


@contextmanager
def device(device: DeviceLike) -> Iterator[None]:
    """``set_device`` for the length of a ``with`` block."""
    previous = current_device()
    set_device(device)
    try:
        yield
    finally:
        set_device(previous)


def get_device_name(device: DeviceLike | None = None) -> str:
    return _gpu(device).driver.name


def synchronize(device: DeviceLike | None = None) -> None:
    """Wait until every kernel launched so far has finished. Do this before reading a clock."""
    _gpu(device).driver.synchronize()


def memory_allocated(device: DeviceLike | None = None) -> int:
    """The bytes that tensors hold, as the allocator rounded them."""
    return _gpu(device).allocator.allocated() if is_initialized() else 0


def memory_reserved(device: DeviceLike | None = None) -> int:
    """The bytes that tensors hold, and those that the allocator keeps for later ones."""
    return _gpu(device).allocator.reserved() if is_initialized() else 0


def empty_cache() -> None:
    """Give back the memory that no tensor holds, so that other programs can have it."""
    if is_initialized():
        for gpu in runtime.gpus():
            gpu.allocator.empty_cache()
        runtime.pinned_allocator().empty_cache()


def manual_seed(seed: int) -> None:
    """The same as ``minitorch.manual_seed``, because one generator serves every device."""
    generator.manual_seed(seed)


manual_seed_all = manual_seed


def compile_kernel(source: str, name: str | None = None) -> CustomKernel:
    """Compile CUDA C of your own. Give a ``name`` if it has several ``__global__`` functions.

    Launch the result as ``kernel(*arguments, grid=blocks, block=threads)``, with a contiguous CUDA
    tensor for each pointer and a Python number for each other parameter.
    """
    return CustomKernel(source, name)


def _gpu(device: DeviceLike | None) -> runtime.GPU:
    chosen = Device("cuda" if device is None else device)
    if not chosen.is_cuda():
        raise ValueError(f"Expected a cuda device, but got: {chosen}")
    return runtime.gpu(chosen)
