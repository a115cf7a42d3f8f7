"""The stride arithmetic of views: pure, cached functions from one Spec to another.

No element is touched here, so every backend shares it.

Upstream: ``native/TensorShape.cpp``, ``computeStride`` in ``ATen/TensorUtils.cpp`` and
``ATen/InferSize.h``.
"""

from __future__ import annotations

from collections.abc import Iterable
from math import prod
from typing import Any

from minitorch.aten.spec import Spec
from minitorch.core.caching import cached, cached_by_type
from minitorch.core.geometry import Ints, contiguous, strided, wrap_dim, wrap_dims

#: One dimension: its size and its stride.
Axis = tuple[int, int]


def axes_of(spec: Spec) -> list[Axis]:
    return list(zip(spec.sizes, spec.geometry.strides))


def with_axes(spec: Spec, axes: Iterable[Axis]) -> Spec:
    return restrided(spec, *(tuple(zip(*axes)) or ((), ())))


@cached
def restrided(spec: Spec, sizes: Ints, strides: Ints) -> Spec:
    return spec.with_geometry(strided(sizes, strides))


@cached
def checked_strides(spec: Spec, sizes: Ints, strides: Ints) -> Spec:
    if len(sizes) != len(strides) or min(strides, default=0) < 0:
        raise RuntimeError(
            f"as_strided needs one stride for each size, and none negative: got sizes "
            f"{list(sizes)} and strides {list(strides)}"
        )
    return restrided(spec, sizes, strides)


@cached
def narrowed(spec: Spec, dim: int, length: int) -> Spec:
    sizes = (*spec.sizes[:dim], length, *spec.sizes[dim + 1 :])
    return restrided(spec, sizes, spec.geometry.strides)


def infer_sizes(sizes: Ints, numel: int) -> Ints:
    """Fill in the one size that may be -1."""
    if sizes.count(-1) > 1 or min(sizes, default=0) < -1:
        raise RuntimeError(f"invalid shape {list(sizes)}: only one size can be -1, and none less")
    known = prod(size for size in sizes if size != -1)
    if -1 in sizes and known == 0 == numel:
        raise RuntimeError(f"cannot reshape 0 elements to {list(sizes)}: -1 could be any size")
    inferred = tuple(numel // (known or 1) if size == -1 else size for size in sizes)
    if prod(inferred) != numel:
        raise RuntimeError(f"shape '{list(sizes)}' is invalid for input of size {numel}")
    return inferred


@cached
def viewed(spec: Spec, sizes: Ints) -> Spec | None:
    """The same elements in the same order with other sizes, or None if no strides can do it."""
    sizes = infer_sizes(sizes, spec.geometry.numel)
    if spec.geometry.is_contiguous:
        return spec.with_geometry(contiguous(sizes))
    # Merge the old dimensions into runs of evenly spaced elements, the innermost run last.
    runs: list[Axis] = []
    for size, stride in axes_of(spec):
        if size != 1 and runs and runs[-1][1] == size * stride:
            runs[-1] = (runs[-1][0] * size, stride)
        elif size != 1:
            runs.append((size, stride))
    # Then cut the new dimensions from them. None can straddle two runs.
    axes, left, stride = [], 1, spec.geometry.strides[-1]
    for size in reversed(sizes):
        if left == 1 and size != 1:
            left, stride = runs.pop()
        if left % size:
            return None
        axes.append((size, stride))
        left, stride = left // size, stride * size
    return with_axes(spec, reversed(axes))


@cached
def permuted(spec: Spec, dims: Ints) -> tuple[Spec, Ints]:
    """The Spec with its dimensions in a new order, and that order with no negative entries."""
    if len(dims) != len(spec.sizes):
        raise RuntimeError(f"permute needs {len(spec.sizes)} dimensions, but got {list(dims)}")
    order, axes = wrap_dims(dims, len(dims)), axes_of(spec)
    return with_axes(spec, (axes[dim] for dim in order)), order


@cached_by_type
def transposed(spec: Spec, dim0: int, dim1: int) -> tuple[Spec, Ints]:
    ndim = len(spec.sizes)
    dim0, dim1 = wrap_dim(dim0, ndim), wrap_dim(dim1, ndim)
    return permuted(spec, tuple({dim0: dim1, dim1: dim0}.get(dim, dim) for dim in range(ndim)))


@cached
def squeezed(spec: Spec, dims: int | Ints | None) -> Spec:
    ndim = len(spec.sizes)
    chosen = range(ndim) if dims is None else wrap_dims(dims, ndim)
    axes = enumerate(axes_of(spec))
    return with_axes(spec, (axis for dim, axis in axes if axis[0] != 1 or dim not in chosen))


@cached_by_type
def unsqueezed(spec: Spec, dim: Any) -> Spec:
    axes = axes_of(spec)
    dim = wrap_dim(dim, len(axes) + 1)
    axes.insert(dim, (1, prod(axes[dim]) if dim < len(axes) else 1))
    return with_axes(spec, axes)


@cached
def expanded(spec: Spec, sizes: Ints) -> Spec:
    """Stretch dimensions of size 1, and add new ones in front, by giving them a stride of 0."""
    axes, new = axes_of(spec), len(sizes) - len(spec.sizes)
    fits = new >= 0 and all(
        size in (old, -1) or (old == 1 and size >= 0) for old, size in zip(spec.sizes, sizes[new:])
    )
    if not fits or min(sizes[:new], default=0) < 0:
        raise RuntimeError(
            f"cannot expand a tensor of shape {list(spec.sizes)} to {list(sizes)}: only a "
            "dimension of size 1 can change its size, and new dimensions go in front"
        )
    axes = [axis if size in (axis[0], -1) else (size, 0) for axis, size in zip(axes, sizes[new:])]
    for size in reversed(sizes[:new]):
        axes.insert(0, (size, prod(axes[0]) if size == 1 and spec.sizes else 0))
    return with_axes(spec, axes)


@cached
def diagonal(spec: Spec, offset: int, dim1: int, dim2: int) -> tuple[Spec, int]:
    """One step along a diagonal is a step in both dimensions. Also gives where it starts."""
    axes = axes_of(spec)
    dim1, dim2 = wrap_dims((dim1, dim2), len(axes))
    (rows, row_stride), (columns, column_stride) = axes[dim1], axes[dim2]
    length = max(0, min(rows + min(offset, 0), columns - max(offset, 0)))
    start = offset * column_stride if offset >= 0 else -offset * row_stride
    others = [axis for dim, axis in enumerate(axes) if dim not in (dim1, dim2)]
    return with_axes(spec, [*others, (length, row_stride + column_stride)]), length and start


@cached
def unfolded(spec: Spec, dim: int, size: int, step: int) -> Spec:
    """Windows that may overlap: ``dim`` counts them, and a new last dimension runs along each."""
    axes = axes_of(spec)
    length, stride = axes[dim] if axes else (1, 1)
    if not 0 <= size <= length or step <= 0:
        raise RuntimeError(
            f"unfold needs a size from 0 to {length} and a positive step, got {size} and {step}"
        )
    if axes:
        axes[dim] = ((length - size) // step + 1, stride * step)
    return with_axes(spec, [*axes, (size, stride)])


@cached
def as_real(spec: Spec) -> Spec:
    if not spec.dtype.is_complex:
        raise RuntimeError(f"expected a complex tensor, got {spec.dtype}")
    strides = (*(2 * stride for stride in spec.geometry.strides), 1)
    return spec.with_geometry(strided((*spec.sizes, 2), strides), spec.dtype.to_real())


@cached
def as_complex(spec: Spec) -> Spec:
    *axes, pair = axes_of(spec) or [(0, 0)]
    if spec.dtype.to_complex().to_real() is not spec.dtype:
        raise RuntimeError(f"complex numbers are pairs of float32 or float64, not {spec.dtype}")
    if pair != (2, 1) or any(stride % 2 for size, stride in axes if size > 1):
        raise RuntimeError("view_as_complex needs adjacent pairs in a last dimension of size 2")
    halved = with_axes(spec, ((size, stride // 2) for size, stride in axes))
    return spec.with_geometry(halved.geometry, spec.dtype.to_complex())
