"""Launches kernels/scan.cu. Upstream: ``aten/src/ATen/native/cuda/ScanKernels.cpp``."""

from __future__ import annotations

from typing import TYPE_CHECKING

from minitorch.aten.spec import Spec
from minitorch.backends.cuda import memory, runtime
from minitorch.backends.cuda.indexer import Indexer, words
from minitorch.backends.cuda.runtime import BLOCK, ENOUGH_BLOCKS, THREADS, ceil_div, grid_for
from minitorch.core.geometry import Ints

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor

SHORT_LINE = 64
MANY_LINES = 128 * THREADS  # enough to occupy a GPU with a thread each
SHORTEST_PART = 16 * THREADS
LARGEST_ITEM = 16  # bytes


def cumsum(input: Tensor, dim: int, spec: Spec) -> Tensor:
    result = memory.empty(spec)
    if not spec.geometry.numel:
        return result
    sizes = spec.sizes or (1,)
    strides = spec.geometry.strides or (1,), input.spec.geometry.strides or (1,)
    length, (out_stride, in_stride) = sizes[dim], (own[dim] for own in strides)
    lines = Indexer.any_order(*(_without(dim, values) for values in (sizes, *strides)))
    walk = words(length, out_stride, in_stride) + lines.pack()
    gpu = runtime.gpu(spec.device)

    def launch(name: str, grid: tuple[int, int, int], *parameters: int) -> None:
        kernel = gpu.kernel("scan", name, spec.dtype, MAX_DIMS=lines.max_dims)
        kernel.launch(grid, BLOCK, words(*parameters) + walk)

    if length <= SHORT_LINE or (lines.count >= MANY_LINES and in_stride > 1):
        launch("scan_lines", grid_for(lines.count), result.data_handle, input.data_handle)
        return result
    parts = max(1, min(ENOUGH_BLOCKS // lines.count, length // SHORTEST_PART))
    grid, part = (lines.count, parts, 1), ceil_div(length, parts)
    totals = gpu.allocator.allocate(ENOUGH_BLOCKS * LARGEST_ITEM)  # one a block, if parts > 1
    if parts > 1:
        launch("scan_totals", grid, totals.address, input.data_handle, part)
    launch("scan_parts", grid, result.data_handle, totals.address, input.data_handle, part)
    return result


def _without(dim: int, values: Ints) -> Ints:
    return values[:dim] + values[dim + 1 :]
