"""The start of a backward pass: give each output its first gradient, and run the engine.

Upstream: ``Variable::backward`` in ``torch/csrc/autograd/variable.cpp`` of 1.0.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from minitorch.aten.tensor import Tensor
from minitorch.autograd.engine import GraphTask, Seed

if TYPE_CHECKING:
    from minitorch.autograd.variable import Variable

Tensors = Tensor | Iterable[Tensor]


def run_backward(
    seeds: list[Seed], retain_graph: bool | None, create_graph: bool, inputs: Tensors | None
) -> None:
    """Add gradients to the ``grad`` of every leaf that the seeds lead to, or only of ``inputs``."""
    if retain_graph is None:  # a second derivative will go through this graph again
        retain_graph = create_graph
    if inputs is None:
        GraphTask(seeds, retain_graph, create_graph).run()
    else:
        from minitorch.autograd.partial_pass import accumulate_only  # which imports Variable

        accumulate_only(inputs, seeds, retain_graph, create_graph)


def seed_of(output: Variable, given: Tensor | None) -> Seed:
    """The output's Edge, and its gradient. If none is given it is 1, since d loss / d loss is 1."""
    edge, spec = output.gradient_edge(), output.spec
    if not edge.is_valid():
        raise not_differentiable_error(0, "tensors")
    if given is None:
        if spec.geometry.numel != 1 or spec.dtype.is_complex:
            raise RuntimeError(
                "grad can be implicitly created only for real scalar outputs. "
                "Reduce the output with sum(), or pass a gradient of its shape."
            )
        return edge, spec.dispatch_type().full(spec, 1)
    if not isinstance(given, Tensor) or not given.is_variable():
        raise TypeError(f"a gradient must be a Variable or None, not a {type(given).__name__}")
    if given.shape != output.shape or given.is_complex() != output.is_complex():
        raise RuntimeError(f"Mismatch: the gradient is {given.spec}, but the output is {spec}")
    return edge, given


def not_differentiable_error(position: int, role: str) -> RuntimeError:
    return RuntimeError(
        f"element {position} of {role} does not require grad and does not have a grad_fn. "
        "Make a leaf with requires_grad=True, and compute from it outside no_grad()."
    )
