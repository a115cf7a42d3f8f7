"""Short spellings from NumPy that everyday programs use.

Upstream: ``native/TensorShape.cpp`` and ``torch/functional.py``.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from minitorch.aten.ops.rearranging import cat, specs_of
from minitorch.aten.python.arguments import int_tuple
from minitorch.core.geometry import broadcast_sizes
from minitorch.core.type_meta import bool_

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor


def _at_least(ndim: int, tensors: Sequence[Tensor]) -> list[Tensor]:
    return [x[(None,) * (ndim - len(spec.sizes))] for x, spec in zip(tensors, specs_of(tensors))]


def vstack(tensors: Sequence[Tensor]) -> Tensor:
    """Join as rows."""
    return cat(_at_least(2, tensors))


def hstack(tensors: Sequence[Tensor]) -> Tensor:
    """Join vectors end to end, and anything larger as columns."""
    tensors = _at_least(1, tensors)
    return cat(tensors, min(1, tensors[0].dim() - 1))


def broadcast_tensors(*tensors: Tensor) -> tuple[Tensor, ...]:
    """Each tensor, expanded to the shape that they share."""
    sizes = broadcast_sizes(*(spec.sizes for spec in specs_of(tensors)))
    return tuple(tensor.expand(sizes) for tensor in tensors)


def meshgrid(*tensors: Any, indexing: str = "ij") -> tuple[Tensor, ...]:
    """Each vector, spread along its own dimension of a grid. ``"xy"`` swaps the first two."""
    vectors = tensors[0] if len(tensors) == 1 and isinstance(tensors[0], Sequence) else tensors
    specs = specs_of(vectors)
    if any(len(spec.sizes) > 1 or spec.dtype is not specs[0].dtype for spec in specs):
        raise RuntimeError(f"meshgrid takes vectors of one dtype, but got {specs}")
    if indexing not in ("ij", "xy"):
        raise RuntimeError(f"indexing must be 'ij' or 'xy', not {indexing!r}")
    spread = (x.view(x.numel(), *(1,) * (len(specs) - 1 - dim)) for dim, x in enumerate(vectors))
    grids = broadcast_tensors(*spread)
    return tuple(x.transpose(0, 1) for x in grids) if indexing == "xy" and specs[1:] else grids


def ravel(input: Tensor) -> Tensor:
    """All the elements, as a contiguous vector."""
    return input.contiguous().view(-1)


def tile(input: Tensor, *counts: Any, dims: Sequence[int] | None = None) -> Tensor:
    """``repeat``, with a count of 1 for each leading dimension that is given none."""
    given = int_tuple(counts if dims is None else (dims, *counts))
    return input.repeat((1,) * (input.dim() - len(given)) + given)


def get_device(input: Tensor) -> int:
    """The index of the tensor's device, or -1 for the CPU."""
    return -1 if input.is_cpu else input.device.index or 0


def diff(
    input: Tensor,
    n: int = 1,
    dim: int = -1,
    prepend: Tensor | None = None,
    append: Tensor | None = None,
) -> Tensor:
    """Each element less the one before it along a dimension, ``n`` times over."""
    if n < 0 or not input.spec.sizes:
        raise RuntimeError(f"diff needs a dimension and an n of at least 0: got {input.spec}, {n}")
    input = cat([x for x in (prepend, input, append) if x is not None], dim) if n else input.clone()
    for _ in range(min(n, input.size(dim))):
        length = input.size(dim) - 1
        earlier, later = input.narrow(dim, 0, length), input.narrow(dim, 1, length)
        input = later ^ earlier if input.dtype is bool_ else later - earlier
    return input
