"""Launches kernels/indexing.cu. Upstream: ``aten/src/ATen/native/cuda/Indexing.cu``."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from minitorch.aten.errors import OutOfRangeError
from minitorch.aten.spec import Spec
from minitorch.backends.cuda import memory, runtime
from minitorch.backends.cuda.copying import as_bits, clone, copy_, download, upload_
from minitorch.backends.cuda.driver import Dim3
from minitorch.backends.cuda.indexer import Indexer, words
from minitorch.backends.cuda.runtime import BLOCK, Kernel, grid_for
from minitorch.backends.cuda.scan import cumsum
from minitorch.core.caching import cached
from minitorch.core.geometry import broadcast_sizes, broadcast_strides, strided
from minitorch.core.promotion import accumulation_dtype
from minitorch.core.type_meta import TypeMeta, int64

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor


def gather(input: Tensor, dim: int, indices: list[Tensor], spec: Spec) -> Tensor:
    offsets = _resolve(input.spec, dim, indices)
    result = memory.empty(spec)
    _move("gather", as_bits(spec.dtype), result, input, dim, len(indices), offsets)
    return result


def scatter_(target: Tensor, dim: int, indices: list[Tensor], values: Tensor, add: bool) -> None:
    spec, wide = target.spec, accumulation_dtype(target.spec.dtype)
    if add and wide is not spec.dtype:  # in bfloat16, a running sum of ones stops at 256
        sums, terms = (clone(x, spec.with_sizes(x.spec.sizes, wide)) for x in (target, values))
        scatter_(sums, dim, indices, terms, add)
        copy_(target, sums)
        return
    offsets = _resolve(spec, dim, indices)
    if not values.spec.device.is_cuda() or memory.overlap(target, values):
        values = clone(values, spec.with_sizes(values.spec.sizes))
    name, dtype = ("scatter_add", spec.dtype) if add else ("scatter", as_bits(spec.dtype))
    _move(name, dtype, values, target, dim, len(indices), offsets)


def _resolve(indexed: Spec, dim: int, indices: list[Tensor]) -> Tensor:
    """The offset in ``indexed`` that each combination of indices stands for, checked."""
    sizes = broadcast_sizes(*(index.spec.sizes for index in indices))
    offsets = memory.empty(indexed.with_sizes(sizes, int64))
    if not offsets.spec.geometry.numel:
        return offsets
    report = memory.empty(indexed.with_sizes((2,), int64))
    upload_(report, np.zeros(2, np.int64), int64)
    for number, index in enumerate(indices):
        if index.spec.device != indexed.device:  # CPU indices may index a CUDA tensor
            index = clone(index, indexed.with_sizes(index.spec.sizes, int64))
        kernel, grid, walk = _plan_resolve(offsets.spec, index.spec)
        size, stride = indexed.sizes[dim + number], indexed.geometry.strides[dim + number]
        addresses = words(offsets.data_handle, index.data_handle, report.data_handle)
        kernel.launch(grid, BLOCK, addresses + words(number + 1, size, stride) + walk)
    which, value = download(report).tolist()
    if which:
        dim += which - 1
        raise OutOfRangeError(
            f"index {value} is out of bounds for dimension {dim} with size {indexed.sizes[dim]}"
        )
    return offsets


@cached
def _plan_resolve(offsets: Spec, index: Spec) -> tuple[Kernel, Dim3, bytes]:
    strides = offsets.geometry.strides, broadcast_strides(index.geometry, offsets.sizes)
    walk = Indexer.row_major(offsets.sizes, *strides)
    kernel = runtime.gpu(index.device).kernel("indexing", "resolve", int64, MAX_DIMS=walk.max_dims)
    return kernel, grid_for(walk.count), walk.pack()


def _move(
    name: str, dtype: TypeMeta, dense: Tensor, indexed: Tensor, dim: int, n: int, offsets: Tensor
) -> None:
    """Pair ``dense`` with what the offsets select from ``n`` dimensions of ``indexed``."""
    kernel, grid, walk = _plan_move(name, dtype, dense.spec, indexed.spec, dim, n, offsets.spec)
    if grid[0]:
        kernel.launch(
            grid, BLOCK, words(dense.data_handle, indexed.data_handle, offsets.data_handle) + walk
        )


@cached
def _plan_move(
    name: str, dtype: TypeMeta, dense: Spec, indexed: Spec, dim: int, n: int, offsets: Spec
) -> tuple[Kernel, Dim3, bytes]:
    before, after, strides = slice(dim), slice(dim + n, None), indexed.geometry.strides
    sizes = (*indexed.sizes[before], *offsets.sizes, *indexed.sizes[after])
    walk = Indexer.row_major(
        sizes,
        broadcast_strides(dense.geometry, sizes),
        (*strides[before], *(0 for _ in offsets.sizes), *strides[after]),
        (*(0 for _ in strides[before]), *offsets.geometry.strides, *(0 for _ in strides[after])),
    )
    kernel = runtime.gpu(indexed.device).kernel("indexing", name, dtype, MAX_DIMS=walk.max_dims)
    return kernel, grid_for(walk.count), walk.pack()


def nonzero(mask: Tensor) -> Tensor:
    spec, numel = mask.spec, mask.spec.geometry.numel
    flat = spec.with_sizes((numel,), int64)
    if not numel:
        return memory.empty(flat)
    ones = memory.view(clone(mask, spec.with_sizes(spec.sizes, int64)), flat, 0)
    counts = cumsum(ones, 0, flat)
    last = memory.view(counts, flat.with_geometry(strided((), ())), numel - 1)
    positions = memory.empty(flat.with_sizes((int(download(last)),)))
    kernel = runtime.gpu(spec.device).kernel("indexing", "nonzero", int64)
    kernel.launch(grid_for(numel), BLOCK, words(positions.data_handle, counts.data_handle, numel))
    return positions
