"""``backward`` and ``grad``: check the arguments, and start the engine.

Upstream: ``torch/autograd/__init__.py``.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from minitorch.aten.factories import ones
from minitorch.aten.tensor import Tensor
from minitorch.autograd.accumulate_grad import accumulate
from minitorch.autograd.engine import GraphTask
from minitorch.autograd.formula import zeros
from minitorch.autograd.node import Link
from minitorch.core.grad_mode import set_grad_enabled

Tensors = Tensor | Iterable[Tensor]
Seeds = Tensor | Iterable[Tensor | None] | None


def backward(
    tensors: Tensors,
    grad_tensors: Seeds = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    inputs: Tensors | None = None,
) -> None:
    """Add the gradient of ``tensors`` to the ``grad`` of every leaf, or only of ``inputs``."""
    if inputs is None:
        start(tensors, grad_tensors, retain_graph, create_graph).run()
        return
    targets = [*dict.fromkeys(_listed(inputs, "inputs"))]
    found = grad(tensors, targets, grad_tensors, retain_graph, create_graph, allow_unused=True)
    with set_grad_enabled(create_graph):
        for target, gradient in zip(targets, found):
            if gradient is not None and not target.retains_grad:
                accumulate(target, gradient)


def grad(
    outputs: Tensors,
    inputs: Tensors,
    grad_outputs: Seeds = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    only_inputs: bool = True,
    allow_unused: bool | None = None,
    materialize_grads: bool = False,
) -> tuple[Any, ...]:
    """The gradient of ``outputs`` for each of ``inputs``. No leaf's ``grad`` is touched."""
    if not only_inputs:
        raise RuntimeError("only_inputs=False is not supported: to fill grad, use backward()")
    if materialize_grads and allow_unused is False:
        raise ValueError("materialize_grads=True allows unused inputs: leave allow_unused out")
    links = [_link(x, position, "inputs") for position, x in enumerate(_listed(inputs, "inputs"))]
    task = start(outputs, grad_outputs, retain_graph, create_graph, links)
    task.run()
    results = [task.captured[link] for link in links]
    for position, (node, input_nr) in enumerate(links):
        if results[position] is None and materialize_grads:
            results[position] = zeros(node.specs[input_nr]).requires_grad_(create_graph)
        elif results[position] is None and not allow_unused:
            raise RuntimeError(
                f"The differentiated Tensor at index {position} appears to not have been used in "
                "the graph. Set allow_unused=True if this is the desired behavior."
            )
    return tuple(results)


def start(
    outputs: Tensors,
    seeds: Seeds = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    inputs: list[Link] | None = None,
) -> GraphTask:
    """A backward pass that has yet to take its first step."""
    roots = _listed(outputs, "tensors")
    given = [None] * len(roots) if seeds is None else _listed(seeds, "gradients")
    if len(given) != len(roots):
        raise RuntimeError(f"got {len(roots)} tensors and {len(given)} gradients: give one each")
    sends = []
    for position, root in enumerate(roots):
        sends.append((_link(root, position, "tensors"), _seed(root, given[position])))
    retain = create_graph if retain_graph is None else retain_graph
    return GraphTask(sends, retain, create_graph, inputs)


def _listed(tensors: Tensor | Iterable[Any], role: str) -> list[Any]:
    listed = [tensors] if isinstance(tensors, Tensor) else list(tensors)
    if not listed:
        raise RuntimeError(f"`{role}` cannot be empty")
    return listed


def _link(variable: Any, position: int, role: str) -> Link:
    if not isinstance(variable, Tensor):
        raise TypeError(f"element {position} of {role} is a {type(variable).__name__}")
    if not variable.requires_grad:
        raise RuntimeError(
            f"element {position} of {role} does not require grad and does not have a grad_fn. "
            "Make a leaf with requires_grad=True, and compute from it outside no_grad()."
        )
    return variable._link_if_tracked()  # type: ignore[attr-defined, no-any-return]


def _seed(output: Tensor, given: Tensor | None) -> Tensor:
    spec = output.spec
    if given is None:
        if spec.geometry.numel != 1 or spec.dtype.is_complex:
            raise RuntimeError(
                "grad can be implicitly created only for real scalar outputs. "
                "Reduce the output with sum(), or pass a gradient of its shape."
            )
        return ones(spec)
    if not isinstance(given, Tensor) or not given.is_variable():
        raise TypeError(f"a gradient must be a Variable or None, not a {type(given).__name__}")
    if given.shape != output.shape or given.is_complex() != output.is_complex():
        raise RuntimeError(f"Mismatch: the gradient is {given.spec}, but the output is {spec}")
    return given
