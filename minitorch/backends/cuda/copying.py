"""Copies: on one device, between two, and to and from the host.

Upstream: ``aten/src/ATen/native/cuda/Copy.cu``. A driver moves only contiguous bytes, so a copy
between devices has a kernel on either side where strides or dtypes call for one. Simplified:
transfers are synchronous, and those from one GPU to another pass through the host.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from minitorch.aten.spec import Spec
from minitorch.backends.cuda import memory, pointwise, runtime
from minitorch.backends.cuda.indexer import Dim, Indexer, words
from minitorch.backends.cuda.pointwise import Launches
from minitorch.backends.cuda.runtime import ceil_div
from minitorch.core.caching import cached
from minitorch.core.geometry import Geometry, broadcast_strides, strided
from minitorch.core.type_meta import Category, TypeMeta, complex128, int16, int32, int64, uint8

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor

TILE = 32  # of the transposing kernel

_BITS = {dtype.itemsize: dtype for dtype in (uint8, int16, int32, int64, complex128)}


def as_bits(dtype: TypeMeta) -> TypeMeta:
    """Moving elements needs only their size, so dtypes of one size can share kernels."""
    return _BITS[dtype.itemsize] if dtype.category else dtype


def copy_(target: Tensor, source: Tensor) -> None:
    to, origin = target.spec, source.spec
    if not to.geometry.numel:
        return
    if to.device.is_cpu():
        _download_(target, source)
    elif origin.device == to.device:
        pointwise.launch(_plan, "copy", target, apart_from(target, source))
    elif origin.device.is_cpu() and not origin.sizes and origin.dtype.category:
        pointwise.launch(_plan, "copy", target, source)  # a number can travel with the launch
    else:
        upload_(target, origin.type.to_numpy(source), origin.dtype)


def clone(source: Tensor, spec: Spec) -> Tensor:
    result = memory.empty(spec)
    copy_(result, source)
    return result


def contiguous(tensor: Tensor) -> Tensor:
    spec = tensor.spec
    return tensor if spec.geometry.is_contiguous else clone(tensor, spec.with_sizes(spec.sizes))


def apart_from(target: Tensor, source: Tensor) -> Tensor:
    """The source, or a copy if one thread might overwrite an element that another must read."""
    if not memory.overlap(target, source):
        return source
    if source.data_handle == target.data_handle and source.spec is target.spec:
        return source
    return clone(source, source.spec.like())


def upload_(target: Tensor, array: NDArray[Any], dtype: TypeMeta) -> None:
    """Broadcast, convert and write a host array, whose elements are of ``dtype``."""
    spec = target.spec
    if dtype is spec.dtype and array.shape == spec.sizes and spec.geometry.is_dense:
        if array.size:
            in_order = np.ascontiguousarray(array.transpose(_memory_order(spec.geometry)))
            runtime.gpu(spec.device).driver.upload(target.data_handle, in_order)
    else:
        staged = memory.empty(spec.with_sizes(array.shape, dtype))
        upload_(staged, array, dtype)
        pointwise.launch(_plan, "copy", target, staged)


def download(tensor: Tensor) -> NDArray[Any]:
    if not tensor.spec.geometry.is_dense:
        tensor = contiguous(tensor)
    spec = tensor.spec
    order = _memory_order(spec.geometry)
    array = np.empty([spec.sizes[dim] for dim in order], spec.dtype.numpy)
    if array.size:
        runtime.gpu(spec.device).driver.download(array, tensor.data_handle)
    return array.transpose([order.index(dim) for dim in range(len(order))])


def _download_(target: Tensor, source: Tensor) -> None:
    """Write to a CPU tensor, whose handle is its array: directly, if the two lie alike."""
    if source.spec.dtype is not target.spec.dtype:
        source = clone(source, source.spec.like(target.spec.dtype))
    geometry = target.spec.geometry
    if geometry.is_dense and geometry is source.spec.geometry:
        in_order = target.data_handle.transpose(_memory_order(geometry))
        runtime.gpu(source.spec.device).driver.download(in_order, source.data_handle)
    else:
        np.copyto(target.data_handle, download(source))


@cached
def _memory_order(geometry: Geometry) -> list[int]:
    """The permutation that makes a dense tensor contiguous."""
    return sorted(range(len(geometry.sizes)), key=lambda dim: -geometry.strides[dim])


@cached
def _plan(name: str, aligned: bool, out: Spec, source: Spec) -> Launches:
    writes, reads = out.dtype, source.dtype
    if writes is reads and source.device.is_cuda():
        if writes.category is Category.NONE:
            return _plan(name, aligned, _as_bytes(out), _as_bytes(source))
        writes = reads = as_bits(writes)
        if launches := _plan_transpose(out, source):
            return launches
    return pointwise.plan_loop(
        "copy", f"{name}_from_{reads.name}", writes, reads, aligned, out, source
    )


def _as_bytes(spec: Spec) -> Spec:
    """An element of a type that no kernel knows is one more dimension, of bytes."""
    size, geometry = spec.dtype.itemsize, spec.geometry
    strides = (*(stride * size for stride in geometry.strides), 1)
    return spec.with_geometry(strided((*geometry.sizes, size), strides), uint8)


def _plan_transpose(out: Spec, source: Spec) -> Launches:
    """The tiled kernel, if the two run fastest along different dimensions that fill its tiles."""
    strides = out.geometry.strides, broadcast_strides(source.geometry, out.sizes)
    rows, *others = Indexer.any_order(out.sizes, *strides).dims
    columns = min((d for d in others if d.strides[1]), key=lambda d: d.strides[1], default=rows)
    if columns.strides[1] >= rows.strides[1] or min(rows.size, columns.size) < TILE // 2:
        return []
    others.remove(columns)
    across = Dim(ceil_div(columns.size, TILE), tuple(TILE * s for s in (*columns.strides, 0, 1)))
    down = Dim(ceil_div(rows.size, TILE), tuple(TILE * s for s in (*rows.strides, 1, 0)))
    tiles = Indexer([across, down, *(Dim(d.size, (*d.strides, 0, 0)) for d in others)], 4)
    shape = words(rows.size, columns.size, *rows.strides, *columns.strides)
    gpu = runtime.gpu(out.device)
    kernel = gpu.kernel("copy", "transpose", as_bits(out.dtype), MAX_DIMS=tiles.max_dims)
    return [(kernel, (tiles.count, 1, 1), shape + tiles.pack())]
