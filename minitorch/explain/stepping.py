"""``steps``: a real backward pass, paused after each Node.

Upstream has no counterpart: its engine cannot be paused, though a hook can watch it.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Self

from minitorch.aten.tensor import Tensor
from minitorch.autograd import Node
from minitorch.autograd.accumulate_grad import AccumulateGrad
from minitorch.autograd.engine import GraphTask
from minitorch.autograd.python.arguments import seeds_of
from minitorch.explain import tables
from minitorch.explain.diagrams import Box, as_svg
from minitorch.explain.graphs import Graph

Gradients = list[Tensor | None]


@dataclass(frozen=True, repr=False, eq=False)
class Step:
    """The engine just after one Node ran. Its gradients are copies, so they stay as they are."""

    graph: Graph
    #: The Node that ran, or None before the first step.
    node: Node | None
    #: The gradients that it had been sent, one for each output of its forward call.
    received: Gradients
    #: The Nodes that wait, the next to run first, and the sum of what each has been sent so far.
    waiting: dict[Node, Gradients]
    #: If the Node was a leaf's, what the leaf's ``grad`` now is.
    leaf_grad: Tensor | None = None

    def _summary(self) -> str:
        if self.node is None:
            return "nothing has run yet"
        ran = f"ran {tables.one_line(self.graph.title(self.node))} on {_text(self.received)}"
        return ran if self.leaf_grad is None else f"{ran}: its grad is {_text([self.leaf_grad])}"

    def __repr__(self) -> str:
        queue = [
            f"  waiting: {tables.one_line(self.graph.title(node))} has {_text(grads)}"
            for node, grads in self.waiting.items()
        ]
        return "\n".join([self._summary(), *(queue or ["  the queue is empty"])])

    def _repr_html_(self) -> str | None:
        def box(node: Node, plain: Box) -> Box:
            state, tint = "not reached", tables.CLEAR
            done = self.node is not None and node.sequence_nr > self.node.sequence_nr
            if node is self.node:
                state, tint = f"ran on {_text(self.received)}", tables.ORANGE
            elif node in self.waiting:
                state, tint = f"waits with {_text(self.waiting[node])}", tables.BLUE
            elif done:
                state, tint = "done", tables.GREY
            return Box([plain.lines[0], state], tint, plain.targets, faded=done)

        queue = ", ".join(self.graph.title(node).split()[0] for node in self.waiting)
        caption = f"{self._summary()}\nthe queue: {queue or 'empty'}"
        return as_svg([*map(box, self.graph.nodes, self.graph._boxes)], caption)


class Steps:
    """An iterator that runs one Node for each Step. To print it shows the latest Step."""

    def __init__(self, output: Tensor, gradient: Tensor | None, named: dict[str, Tensor]) -> None:
        self._graph = Graph(output, named)
        self._task = GraphTask(seeds_of(output, gradient), False, False)
        self._last = Step(self._graph, None, [], self._waiting())

    def _waiting(self) -> dict[Node, Gradients]:
        queue = [node for _, node in sorted(self._task.queue)]
        return {node: [*map(_copy, self._task.buffers[node])] for node in queue}

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Step:
        if not self._task.queue:
            raise StopIteration
        node, received = next(iter(self._last.waiting.items()))
        try:
            self._task.run(steps=1)
        except Exception:
            self._task.queue.clear()  # what is left would lack this Node's share
            raise
        leaf_grad = _copy(node.variable.grad) if isinstance(node, AccumulateGrad) else None
        self._last = Step(self._graph, node, received, self._waiting(), leaf_grad)
        return self._last

    def __repr__(self) -> str:
        return repr(self._last)

    def _repr_html_(self) -> str | None:
        return self._last._repr_html_()


def steps(output: Tensor, gradient: Tensor | None = None, /, **named: Tensor) -> Steps:
    """``output.backward(gradient)``, one Node at a time. Keywords name tensors, as for ``graph``.

    It is the real pass, so it fills each leaf's ``grad`` and frees the saved tensors.
    """
    return Steps(output, gradient, named)


def _copy(grad: Tensor | None) -> Tensor | None:
    return None if grad is None else grad.detach().clone()


def _text(grads: Gradients) -> str:
    return ", ".join("None" if grad is None else tables.values_of(grad) for grad in grads)
