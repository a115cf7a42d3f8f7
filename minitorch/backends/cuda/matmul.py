"""Launches kernels/matmul.cu. Upstream: ``aten/src/ATen/native/cuda/Blas.cpp``, over cuBLAS."""

from __future__ import annotations

from math import prod
from typing import TYPE_CHECKING

from minitorch.aten.spec import Spec
from minitorch.backends.cuda import memory, runtime
from minitorch.backends.cuda.copying import clone
from minitorch.backends.cuda.driver import Dim3
from minitorch.backends.cuda.indexer import Indexer, words
from minitorch.backends.cuda.reduce import reduce
from minitorch.backends.cuda.runtime import BLOCK, Kernel, ceil_div
from minitorch.core.caching import cached
from minitorch.core.geometry import broadcast_strides
from minitorch.core.type_meta import bfloat16, float16, float32

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor

SIDE = 16  # a tile is SIDE x SIDE threads, each with span x span results
BUSY = 128  # blocks: about one for each multiprocessor of a large GPU
SHORTEST_PART, LONGEST_PART = 512, 2**30  # of k; the kernel counts one in an int


def matmul(a: Tensor, b: Tensor, spec: Spec) -> Tensor:
    if not spec.geometry.numel:
        return memory.empty(spec)
    kernel, grid, shape = _plan(a.spec, b.spec, spec)
    parts = grid[1]
    if parts > 1 and spec.dtype in (float16, bfloat16):  # the parts must not be rounded
        a, b = (clone(operand, operand.spec.like(float32)) for operand in (a, b))
        return clone(matmul(a, b, spec.like(float32)), spec)
    result = memory.empty(spec if parts == 1 else spec.with_sizes((parts, spec.geometry.numel)))
    kernel.launch(grid, BLOCK, words(result.data_handle, a.data_handle, b.data_handle) + shape)
    return result if parts == 1 else reduce("sum", result, (0,), spec)


@cached
def _plan(a: Spec, b: Spec, c: Spec) -> tuple[Kernel, Dim3, bytes]:
    *batch, rows, columns = c.sizes
    k = a.sizes[-1]
    *a_batch, a_row, a_k = broadcast_strides(a.geometry, (*batch, rows, k))
    *b_batch, b_k, b_column = broadcast_strides(b.geometry, (*batch, k, columns))
    span = _choose_span(prod(batch), rows, columns, c.dtype.itemsize)
    tile, zeros = SIDE * span, (0,) * len(batch)
    tiles = Indexer.row_major(
        (*batch, ceil_div(rows, tile), ceil_div(columns, tile)),
        (*c.geometry.strides[:-2], tile * columns, tile),
        (*a_batch, tile * a_row, 0),
        (*b_batch, 0, tile * b_column),
        (*zeros, tile, 0),
        (*zeros, 0, tile),
    )
    # A small result with a long k, such as a dot product, would leave most of the GPU idle.
    parts = max(1, min(4 * BUSY // tiles.count, k // SHORTEST_PART) if tiles.count < BUSY else 1)
    parts = max(parts, ceil_div(k, LONGEST_PART))
    lines = (rows, a_row, a_k, columns, b_column, b_k)
    shape = words(*lines, k, ceil_div(k, parts), c.geometry.numel) + tiles.pack()
    macros = {"SPAN_OF_THREAD": span, "MAX_DIMS": tiles.max_dims}
    kernel = runtime.gpu(c.device).kernel("matmul", "matmul", c.dtype, **macros)
    return kernel, (tiles.count, parts, 1), shape


def _choose_span(batch: int, rows: int, columns: int, itemsize: int) -> int:
    """The largest tile that fits the registers, is mostly full, and still keeps the GPU busy."""
    for span in (8, 4) if itemsize <= 4 else (4,):
        tile = SIDE * span
        tiles = batch * ceil_div(rows, tile) * ceil_div(columns, tile)
        if min(rows, columns) > tile // 2 and tiles >= BUSY:
            return span
    return 2
