"""``backward``: check the arguments, give each output its first gradient, and run the engine.

Upstream: ``backward`` in ``torch/autograd/__init__.py``.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeVar

from minitorch.aten.tensor import Tensor
from minitorch.autograd.accumulate_grad import accumulate
from minitorch.autograd.engine import GraphTask, Seeds
from minitorch.autograd.partial_pass import PartialGraphTask
from minitorch.autograd.variable import Variable, as_variable_ref
from minitorch.core.grad_mode import AutoGradMode

T = TypeVar("T")
Tensors = Tensor | Iterable[Tensor]
OptionalTensors = Tensor | Iterable[Tensor | None] | None


def backward(
    tensors: Tensors,
    grad_tensors: OptionalTensors = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    inputs: Tensors | None = None,
) -> None:
    """Add the gradient of ``tensors`` to the ``grad`` of every leaf, or only of ``inputs``."""
    seeds = seeds_of(tensors, grad_tensors)
    retain_graph = create_graph if retain_graph is None else retain_graph
    if inputs is None:
        GraphTask(seeds, retain_graph, create_graph).run()
        return
    targets = {x: x.gradient_edge() for x in differentiable(inputs, "inputs")}
    task = PartialGraphTask(seeds, retain_graph, create_graph, list(targets.values()))
    task.run()
    with AutoGradMode(create_graph):
        for target, edge in targets.items():
            grad = task.captured[edge]
            if grad is not None and not target.retains_grad:  # or a hook has kept it already
                accumulate(target, grad)


def seeds_of(outputs: Tensors, grads: OptionalTensors) -> Seeds:
    """Each output's Edge, and the gradient to send along it."""
    roots = differentiable(outputs, "tensors")
    given = [None] * len(roots) if grads is None else _listed(grads, "gradients")
    if len(given) != len(roots):
        raise RuntimeError(f"got {len(roots)} tensors and {len(given)} gradients: give one each")
    return [(root.gradient_edge(), _seed(root, grad)) for root, grad in zip(roots, given)]


def _seed(output: Tensor, given: Tensor | None) -> Tensor:
    """The gradient that the user gave, or else 1, which is the slope of a loss in itself."""
    if given is None:
        if output.numel() != 1 or output.is_complex():
            raise RuntimeError(
                "grad can be implicitly created only for real scalar outputs. "
                "Reduce the output with sum(), or pass a gradient of its shape."
            )
        return output.dispatch_type().full(output.spec, 1)
    if not isinstance(given, Variable):
        raise TypeError(f"a gradient must be a Variable or None, not a {type(given).__name__}")
    if given.shape != output.shape or given.is_complex() != output.is_complex():
        raise RuntimeError(
            f"Mismatch: the gradient is {given.spec}, but the output is {output.spec}"
        )
    return given


def differentiable(tensors: Tensors, role: str) -> list[Variable]:
    """One tensor or several, as a list of Variables that are known to require grad."""
    variables = []
    for position, tensor in enumerate(_listed(tensors, role)):
        if not isinstance(tensor, Tensor):
            raise TypeError(f"element {position} of {role} is a {type(tensor).__name__}")
        if not tensor.requires_grad:
            raise RuntimeError(
                f"element {position} of {role} does not require grad and does not have a grad_fn. "
                "Make a leaf with requires_grad=True, and compute from it outside no_grad()."
            )
        variables.append(as_variable_ref(tensor))
    return variables


def _listed(tensors: Tensor | Iterable[T], role: str) -> list[Tensor | T]:
    listed: list[Tensor | T] = [tensors] if isinstance(tensors, Tensor) else list(tensors)
    if not listed:
        raise RuntimeError(f"`{role}` cannot be empty")
    return listed
