"""Reading the arguments of ``backward`` and ``grad``, each of which is one tensor or several.

Upstream: ``torch/autograd/__init__.py``.
"""

from collections.abc import Iterable
from typing import Any

from minitorch.aten.tensor import Tensor
from minitorch.autograd.engine import Seed
from minitorch.autograd.passes import Tensors, not_differentiable_error, seed_of
from minitorch.autograd.variable import Variable, as_variable_ref

OptionalTensors = Tensor | Iterable[Tensor | None] | None


def seeds_of(outputs: Tensors, grads: OptionalTensors) -> list[Seed]:
    roots = differentiable(outputs, "tensors")
    given = [None] * len(roots) if grads is None else _listed(grads, "gradients")
    if len(given) != len(roots):
        raise RuntimeError(f"got {len(roots)} tensors and {len(given)} gradients: give one each")
    return list(map(seed_of, roots, given))


def differentiable(tensors: Tensors, role: str) -> list[Variable]:
    """A list of Variables that are known to require grad."""
    variables = []
    for position, tensor in enumerate(_listed(tensors, role)):
        if not isinstance(tensor, Tensor):
            raise TypeError(f"element {position} of {role} is a {type(tensor).__name__}")
        if not tensor.requires_grad:
            raise not_differentiable_error(position, role)
        variables.append(as_variable_ref(tensor))
    return variables


def _listed(tensors: Tensor | Iterable[Any], role: str) -> list[Any]:
    listed = [tensors] if isinstance(tensors, Tensor) else list(tensors)
    if not listed:
        raise RuntimeError(f"`{role}` cannot be empty")
    return listed
