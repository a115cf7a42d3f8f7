"""Views: other ways to read the same Storage. Each is a stride rule and one ``as_strided``.

Upstream: ``native/TensorShape.cpp``.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from operator import index as as_index
from typing import TYPE_CHECKING, Any

from minitorch.aten.op import Op
from minitorch.aten.ops import view_rules as rules
from minitorch.aten.python.arguments import either, int_tuple, takes_tensors
from minitorch.aten.spec import Spec
from minitorch.core.caching import cached_by_type
from minitorch.core.geometry import Ints, Size, broadcast_sizes, wrap_dim, wrap_dims
from minitorch.core.type_meta import TypeMeta

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor

HOW = ("input", "how")
VIEW = Op("view", HOW)
UNSAFE_VIEW = Op("view", HOW, node_name="UnsafeViewBackward0", tracks_view=False)
SQUEEZE = Op("view", HOW, node_name="SqueezeBackward0")
UNSQUEEZE = Op("view", HOW, node_name="UnsqueezeBackward0")
PERMUTE = Op("permute", HOW)
TRANSPOSE = Op("permute", HOW, node_name="TransposeBackward0")
T = Op("permute", HOW, node_name="TBackward0")
UNSAFE_TRANSPOSE = Op("permute", HOW, tracks_view=False)
EXPAND = Op("expand", HOW)
DIAGONAL = Op("diagonal", HOW)
UNFOLD = Op("unfold", HOW)
AS_STRIDED = Op("as_strided", HOW)
VIEW_DTYPE = Op("view_dtype", HOW)
VIEW_AS_REAL = Op("view_as_real", HOW)
VIEW_AS_COMPLEX = Op("view_as_complex", HOW)


def _view(op: Op, input: Tensor, spec: Spec, how: object = None) -> Tensor:
    return spec.dispatch_type().as_strided(op, input, spec, input._storage_offset, how)


def as_strided(
    input: Tensor, size: Sequence[int], stride: Sequence[int], storage_offset: int | None = None
) -> Tensor:
    """Any view at all of the input's storage, as long as it stays inside."""
    offset = input._storage_offset if storage_offset is None else as_index(storage_offset)
    spec = rules.checked_strides(input.spec, int_tuple((size,)), int_tuple((stride,)))
    needed = (offset + spec.geometry.span) * spec.dtype.itemsize
    held = input.untyped_storage().nbytes()
    if offset < 0 or (spec.geometry.numel and needed > held):
        raise RuntimeError(
            f"sizes {list(size)}, strides {list(stride)} and offset {offset} reach byte {needed}, "
            f"which is out of bounds for a storage of {held}"
        )
    how = (spec.geometry, offset, input._storage_offset)
    return spec.dispatch_type().as_strided(AS_STRIDED, input, spec, offset, how)


def view(self: Tensor, *shape: Any, size: Sequence[int] | None = None) -> Tensor:
    """The same elements with another shape, or the same bytes as another dtype. Never a copy."""
    if shape and isinstance(shape[0], TypeMeta):
        return _view_dtype(self, *shape)
    spec = rules.viewed(self.spec, int_tuple(shape if size is None else (size, *shape)))
    if spec is None:
        raise RuntimeError(
            "view size is not compatible with input tensor's size and stride (at least one "
            "dimension spans across two contiguous subspaces). Use .reshape(...) instead."
        )
    return spec.dispatch_type().as_strided(VIEW, self, spec, self._storage_offset, None)


def unsafe_view(temporary: Tensor, sizes: Ints) -> Tensor:
    """Reshape a contiguous tensor that nothing else holds. To autograd the result is no view."""
    spec = rules.viewed(temporary.spec, sizes)
    assert spec is not None
    return spec.dispatch_type().as_strided(
        UNSAFE_VIEW, temporary, spec, temporary._storage_offset, None
    )


def _view_dtype(input: Tensor, dtype: TypeMeta) -> Tensor:
    if dtype.itemsize != input.dtype.itemsize:
        raise RuntimeError(f"cannot view {input.dtype} as {dtype}: their sizes must be equal")
    return _view(VIEW_DTYPE, input.detach(), input.spec.with_geometry(input.spec.geometry, dtype))


@takes_tensors
def view_as(self: Tensor, other: Tensor) -> Tensor:
    """``view`` with another tensor's shape."""
    return view(self, other.spec.sizes)


def reshape(input: Tensor, *sizes: Any, shape: Sequence[int] | None = None) -> Tensor:
    """The same elements with another shape: a view if the strides allow one, else a copy."""
    wanted = int_tuple(sizes if shape is None else (shape, *sizes))
    spec = rules.viewed(input.spec, wanted)
    if spec is None:
        return unsafe_view(input.contiguous(), wanted)
    return spec.dispatch_type().as_strided(VIEW, input, spec, input._storage_offset, None)


@takes_tensors
def reshape_as(self: Tensor, other: Tensor) -> Tensor:
    """``reshape`` to another tensor's shape."""
    return reshape(self, other.spec.sizes)


def flatten(input: Tensor, start_dim: int = 0, end_dim: int = -1) -> Tensor:
    """Merge a range of dimensions into one."""
    sizes = _flattened(input.spec.sizes, start_dim, end_dim)
    return input if sizes == input.spec.sizes else reshape(input, *sizes)


@cached_by_type
def _flattened(sizes: Ints, start_dim: int, end_dim: int) -> Ints:
    start, end = wrap_dim(start_dim, len(sizes)), wrap_dim(end_dim, len(sizes))
    if start > end:
        raise RuntimeError("flatten() has invalid args: start_dim cannot come after end_dim")
    return (*sizes[:start], prod(sizes[start : end + 1]), *sizes[end + 1 :])


def unflatten(input: Tensor, dim: int, sizes: Sequence[int]) -> Tensor:
    """Split one dimension into several."""
    if not sizes:
        raise RuntimeError("unflatten: sizes must be non-empty")
    old, parts = input.spec.sizes, rules.infer_sizes(int_tuple((sizes,)), input.size(dim))
    dim = wrap_dim(dim, len(old))
    return view(input, (*old[:dim], *parts, *old[dim + 1 :]))


def squeeze(input: Tensor, *dims: Any, dim: Any = None, axis: Any = None) -> Tensor:
    """Drop dimensions of size 1: all of them, or those named."""
    named = [*dims, *(each for each in (dim, axis) if each is not None)]
    return _view(
        SQUEEZE, input, rules.squeezed(input.spec, int_tuple((*named,)) if named else None)
    )


def unsqueeze(input: Tensor, dim: int | None = None, *, axis: int | None = None) -> Tensor:
    """Insert a dimension of size 1."""
    dim = dim if axis is None else either("dim", dim, axis)
    return _view(UNSQUEEZE, input, rules.unsqueezed(input.spec, dim))


def permute(input: Tensor, *order: Any, dims: Sequence[int] | None = None) -> Tensor:
    """Put the dimensions in a new order."""
    wanted = int_tuple(order if dims is None else (dims, *order))
    spec, how = rules.permuted(input.spec, wanted)
    return spec.dispatch_type().as_strided(PERMUTE, input, spec, input._storage_offset, how)


def transpose(input: Tensor, dim0: int, dim1: int) -> Tensor:
    """Swap two dimensions."""
    spec, order = rules.transposed(input.spec, dim0, dim1)
    return spec.dispatch_type().as_strided(TRANSPOSE, input, spec, input._storage_offset, order)


def unsafe_transpose(input: Tensor) -> Tensor:
    """``mT`` for a caller that reads it once, with grad mode off. To autograd it is no view."""
    spec, order = rules.transposed(input.spec, -2, -1)
    return spec.dispatch_type().as_strided(
        UNSAFE_TRANSPOSE, input, spec, input._storage_offset, order
    )


def t(input: Tensor) -> Tensor:
    """Transpose a matrix. A vector or a 0-dim tensor stays as it is."""
    if len(input.spec.sizes) > 2:
        raise RuntimeError(f"t() expects at most 2 dimensions, got {input.dim()}. Use transpose().")
    spec, order = rules.transposed(input.spec, 0, -1)
    return spec.dispatch_type().as_strided(T, input, spec, input._storage_offset, order)


def reverse_dims(self: Tensor) -> Tensor:
    """The dimensions in reverse order."""
    return permute(self, tuple(range(self.dim()))[::-1])


def matrix_transpose(self: Tensor) -> Tensor:
    """Swap the last two dimensions."""
    if len(self.spec.sizes) == 1:
        raise RuntimeError("tensor.mT is only supported on matrices or batches of matrices")
    return transpose(self, -2, -1) if self.spec.sizes else self


def movedim(input: Tensor, source: int | Ints, destination: int | Ints) -> Tensor:
    """Move dimensions to new places. The others keep their order."""
    ndim = input.dim()
    sources, destinations = wrap_dims(source, ndim), wrap_dims(destination, ndim)
    if len(sources) != len(destinations):
        raise RuntimeError(f"movedim: {source} and {destination} must be of the same length")
    order = [dim for dim in range(ndim) if dim not in sources]
    for place, dim in sorted(zip(destinations, sources)):
        order.insert(place, dim)
    return permute(input, order[:ndim])


def expand(self: Tensor, *sizes: Any, size: Sequence[int] | None = None) -> Tensor:
    """Stretch dimensions of size 1 without copying. A size of -1 is left as it is."""
    spec = rules.expanded(self.spec, int_tuple(sizes if size is None else (size, *sizes)))
    return spec.dispatch_type().as_strided(EXPAND, self, spec, self._storage_offset, None)


@takes_tensors
def expand_as(self: Tensor, other: Tensor) -> Tensor:
    """``expand`` to another tensor's shape."""
    return expand(self, other.spec.sizes)


def broadcast_to(input: Tensor, size: Sequence[int]) -> Tensor:
    """``expand``, as a function."""
    return expand(input, size)


def broadcast_shapes(*shapes: Sequence[int]) -> Size:
    """The shape that operands of these shapes broadcast to."""
    return Size(broadcast_sizes(*(int_tuple((shape,)) for shape in shapes)))


def diagonal(input: Tensor, offset: int = 0, dim1: int = 0, dim2: int = 1) -> Tensor:
    """A diagonal of two dimensions, as the last dimension. ``offset`` counts upwards."""
    how = int_tuple((offset, dim1, dim2))
    spec, start = rules.diagonal(input.spec, *how)
    return spec.dispatch_type().as_strided(
        DIAGONAL, input, spec, input._storage_offset + start, how
    )


def unfold(self: Tensor, dimension: int, size: int, step: int) -> Tensor:
    """Every ``step``-th window of ``size`` elements along a dimension, in a new last one."""
    how = int_tuple((wrap_dim(dimension, len(self.spec.sizes)), size, step))
    return _view(UNFOLD, self, rules.unfolded(self.spec, *how), how)


def view_as_real(input: Tensor) -> Tensor:
    """Complex numbers as pairs of reals, in a new last dimension."""
    spec = rules.as_real(input.spec)
    return spec.dispatch_type().as_strided(
        VIEW_AS_REAL, input, spec, input._storage_offset * 2, None
    )


def view_as_complex(input: Tensor) -> Tensor:
    """The inverse of ``view_as_real``."""
    spec = rules.as_complex(input.spec)
    if input._storage_offset % 2:
        raise RuntimeError("view_as_complex needs an even storage offset. Pass a clone().")
    return spec.dispatch_type().as_strided(
        VIEW_AS_COMPLEX, input, spec, input._storage_offset // 2, None
    )


def real(input: Tensor) -> Tensor:
    """The real parts, as a view."""
    return view_as_real(input)[..., 0] if input.spec.dtype.is_complex else input


def imag(input: Tensor) -> Tensor:
    """The imaginary parts of a complex tensor, as a view."""
    return view_as_real(input)[..., 1]
