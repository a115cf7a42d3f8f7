"""Derivatives of views, indexing and joining. Each moves the gradient back where it came from."""

from __future__ import annotations

from typing import Any

from minitorch.aten.ops.factories import zeros_for
from minitorch.aten.ops.indexing import put_, take
from minitorch.aten.ops.ranges import positions
from minitorch.aten.ops.rearranging import cat, stack
from minitorch.aten.ops.slicing import basic_index
from minitorch.aten.spec import Spec
from minitorch.aten.tensor import Tensor
from minitorch.autograd.derivatives.arithmetic import unchanged
from minitorch.autograd.formula import derivative
from minitorch.core.geometry import Geometry, Ints
from minitorch.core.promotion import accumulation_dtype

derivative("copy expand coalesce")(unchanged)
derivative("copy_", "source")(unchanged)


@derivative("view")
def view(grad: Tensor, input_spec: Spec) -> Tensor:
    return grad.reshape(input_spec.sizes)


@derivative("permute")
def permute(grad: Tensor, how: Ints) -> Tensor:
    return grad.permute(*map(how.index, range(len(how))))


@derivative("slice")
def slice_(grad: Tensor, input_spec: Spec, how: tuple[Any, ...]) -> Tensor:
    whole = zeros_for(input_spec)
    basic_index(whole, how).copy_(grad)
    return whole


@derivative("diagonal")
def diagonal(grad: Tensor, input_spec: Spec, how: Ints) -> Tensor:
    whole = zeros_for(input_spec)
    whole.diagonal(*how).copy_(grad)
    return whole


@derivative("unfold")
def unfold(grad: Tensor, input_spec: Spec, how: Ints) -> Tensor:
    """Windows may overlap, so add one window at a time, or one place in every window."""
    whole = zeros_for(input_spec.like(accumulation_dtype(input_spec.dtype)))
    windows = whole.unfold(*how)
    dim = min(how[0], -1, key=grad.size)
    for position in range(grad.size(dim)):
        windows.select(dim, position).add_(grad.select(dim, position))
    return whole


@derivative("as_strided")
def as_strided(grad: Tensor, input_spec: Spec, how: tuple[Geometry, int, int]) -> Tensor:
    """Add the gradient into a stand-in for the storage, and read that as the input would."""
    (geometry, offset, input_offset), own = how, input_spec.geometry
    start = min(offset, input_offset)
    length = max(offset + geometry.span, input_offset + own.span) - start
    cells, storage = positions(input_spec, length), zeros_for(input_spec.with_sizes((length,)))
    written = cells.as_strided(geometry.sizes, geometry.strides, offset - start)
    put_(storage, 0, [written], grad, accumulate=True)
    if not own.is_dense:  # input elements that share a cell share its gradient
        read = cells.as_strided(own.sizes, own.strides, input_offset - start)
        storage = storage / read.flatten().bincount(minlength=length).clamp(min=1)
    return storage.as_strided(own.sizes, own.strides, input_offset - start)


@derivative("view_as_real")
def view_as_real(grad: Tensor) -> Tensor:
    return grad.new_empty(grad.shape).copy_(grad).view_as_complex()


@derivative("view_as_complex")
def view_as_complex(grad: Tensor) -> Tensor:
    return grad.view_as_real()


@derivative("split")
def split(grads: list[Tensor], dim: int) -> Tensor:
    return cat(grads, dim)


@derivative("unbind")
def unbind(grads: list[Tensor], dim: int) -> Tensor:
    return stack(grads, dim)


@derivative("flip")
def flip(grad: Tensor, dims: Ints) -> Tensor:
    return grad.flip(dims)


@derivative("gather")
def gather(grad: Tensor, input_spec: Spec, dim: int, indices: list[Tensor]) -> Tensor:
    return put_(zeros_for(input_spec), dim, indices, grad, accumulate=True)


@derivative("scatter_")
def scatter_target(grad: Tensor, dim: int, indices: list[Tensor], accumulate: bool) -> Tensor:
    return grad if accumulate else put_(grad.clone(), dim, indices, grad.new_zeros(()))


@derivative("scatter_", "values")
def scatter_values(grad: Tensor, dim: int, indices: list[Tensor]) -> Tensor:
    return take(grad, dim, indices)
