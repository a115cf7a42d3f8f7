"""``backward`` and ``grad``: a backward pass from any number of outputs.

Upstream: ``torch/autograd/__init__.py``.
"""

from typing import Any

from minitorch.aten.ops.factories import zeros_for
from minitorch.autograd.partial_pass import PartialGraphTask
from minitorch.autograd.passes import Tensors, run_backward
from minitorch.autograd.python.arguments import OptionalTensors, differentiable, seeds_of


def backward(
    tensors: Tensors,
    grad_tensors: OptionalTensors = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    inputs: Tensors | None = None,
) -> None:
    """Add the gradient of ``tensors`` to the ``grad`` of every leaf, or only of ``inputs``."""
    run_backward(seeds_of(tensors, grad_tensors), retain_graph, create_graph, inputs)


def grad(
    outputs: Tensors,
    inputs: Tensors,
    grad_outputs: OptionalTensors = None,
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
    variables = differentiable(inputs, "inputs")
    edges = [variable.gradient_edge() for variable in variables]
    retain_graph = create_graph if retain_graph is None else retain_graph
    task = PartialGraphTask(seeds_of(outputs, grad_outputs), retain_graph, create_graph, edges)
    task.run()
    results = [task.captured[edge] for edge in edges]
    for position, variable in enumerate(variables):
        if results[position] is None and materialize_grads:
            results[position] = zeros_for(variable.spec).requires_grad_(create_graph)
        elif results[position] is None and not allow_unused:
            raise RuntimeError(
                f"The differentiated Tensor at index {position} appears to not have been used in "
                "the graph. Set allow_unused=True if this is the desired behavior."
            )
    return tuple(results)
