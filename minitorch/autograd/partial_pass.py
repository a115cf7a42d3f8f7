"""A backward pass that is asked only for some gradients, as by ``grad`` or ``backward(inputs=)``.

Upstream: ``GraphTask::init_to_execute`` in ``torch/csrc/autograd/engine.cpp``.
"""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence
from operator import attrgetter

from minitorch.aten.tensor import Tensor
from minitorch.autograd.accumulate_grad import accumulate
from minitorch.autograd.engine import GraphTask, Seed
from minitorch.autograd.node import Edge, Gradients, Node
from minitorch.autograd.passes import Tensors
from minitorch.autograd.python.arguments import differentiable
from minitorch.core.grad_mode import AutoGradMode


class PartialGraphTask(GraphTask):
    """It runs only the Nodes that lead to ``inputs``, and keeps the gradients that arrive there."""

    def __init__(
        self, seeds: list[Seed], retain_graph: bool, create_graph: bool, inputs: Sequence[Edge]
    ) -> None:
        #: The gradient of each input, or None until it arrives.
        self.captured: dict[Edge, Tensor | None] = dict.fromkeys(inputs)
        self.ends = set(_nodes(inputs))
        self.wanted = _leading_to(self.ends, _nodes([edge for edge, _ in seeds]))
        super().__init__(seeds, retain_graph, create_graph)

    def send(self, edge: Edge, grad: Tensor) -> None:
        if edge.function in self.wanted:
            super().send(edge, grad)

    def call(self, node: Node, grads: Gradients, unwanted: Container[int] = ()) -> Gradients:
        if node in self.ends:
            self.captured |= {Edge(node, input_nr): grad for input_nr, grad in enumerate(grads)}
        unwanted = [i for i, edge in enumerate(node.next_edges) if edge.function not in self.wanted]
        return super().call(node, grads, unwanted) if len(unwanted) < len(node.next_edges) else []


def accumulate_only(
    inputs: Tensors, seeds: list[Seed], retain_graph: bool, create_graph: bool
) -> None:
    """``backward(inputs=)``, which fills the ``grad`` of just those tensors."""
    targets = {x: x.gradient_edge() for x in differentiable(inputs, "inputs")}
    for target in targets:
        target.retain_grad()  # so a result's is filled by a hook, in this pass and in later ones
    task = PartialGraphTask(seeds, retain_graph, create_graph, list(targets.values()))
    task.run()
    with AutoGradMode(create_graph):
        for target, edge in targets.items():
            grad = task.captured[edge]
            if grad is not None and target.is_leaf:
                accumulate(target, grad)


def _nodes(edges: Iterable[Edge]) -> list[Node]:
    return [node for node, _ in edges if node is not None]


def _leading_to(inputs: set[Node], roots: list[Node]) -> set[Node]:
    """The Nodes on a path from a root to an input. No other needs to run."""
    wanted, reached, pending = set(inputs), set(roots), list(roots)
    oldest = min(node.sequence_nr for node in inputs)  # nothing older can lead to an input
    while pending:
        for node, _ in pending.pop().next_edges:
            if node is not None and node not in reached and node.sequence_nr > oldest:
                reached.add(node)
                pending.append(node)
    for node in sorted(reached, key=attrgetter("sequence_nr")):
        for target, _ in node.next_edges:
            if target in wanted:
                wanted.add(node)
    return wanted
