"""Launches kernels/sort.cu. Upstream: ``aten/src/ATen/native/cuda/Sort.cpp``."""

from __future__ import annotations

from typing import TYPE_CHECKING

from minitorch.aten.spec import Spec
from minitorch.backends.cuda import copying, memory, runtime
from minitorch.backends.cuda.indexer import words
from minitorch.backends.cuda.runtime import BLOCK, THREADS, ceil_div, grid_for
from minitorch.core.geometry import strided

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor


def argsort(input: Tensor, dim: int, descending: bool, spec: Spec) -> Tensor:
    last = len(spec.sizes) - 1
    if not spec.geometry.numel:
        return memory.empty(spec)
    if dim >= last:
        return _argsort_rows(copying.contiguous(input), descending, spec)
    rows = copying.contiguous(_transpose(input, dim, last))
    order = _argsort_rows(rows, descending, spec.with_sizes(rows.spec.sizes))
    return copying.clone(_transpose(order, dim, last), spec)


def _transpose(tensor: Tensor, first: int, second: int) -> Tensor:
    sizes, strides = list(tensor.spec.sizes), list(tensor.spec.geometry.strides)
    for values in (sizes, strides):
        values[first], values[second] = values[second], values[first]
    spec = tensor.spec.with_geometry(strided(tuple(sizes), tuple(strides)))
    return memory.view(tensor, spec, tensor.storage_offset())


def _argsort_rows(input: Tensor, descending: bool, spec: Spec) -> Tensor:
    gpu, dtype = runtime.gpu(spec.device), input.spec.dtype
    length = spec.sizes[-1] if spec.sizes else 1
    rows, piece = spec.geometry.numel // length, min(length, THREADS)
    keys, order = memory.empty(spec), memory.empty(spec)

    grid = (ceil_div(rows * ceil_div(length, piece), THREADS // piece), 1, 1)
    parameters = words(
        keys.data_handle, order.data_handle, input.data_handle, rows, length, descending
    )
    gpu.kernel("sort", "sort_pieces", dtype).launch(grid, BLOCK, parameters)

    run = piece
    while run < length:
        runs = keys, order
        keys, order = memory.empty(spec), memory.empty(spec)
        parameters = words(*(t.data_handle for t in (keys, order, *runs)), rows, length, run)
        gpu.kernel("sort", "merge_runs", dtype).launch(grid_for(rows * length), BLOCK, parameters)
        run *= 2
    return order
