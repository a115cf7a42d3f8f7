"""The engine: run each Node once, after every Node that sends it a gradient.

A Node is made after those that its Edges lead to, so it is younger than any that it sends to.
If the youngest waiting Node always goes next, each has its whole gradient when its turn comes. The
engine is a loop, and does not recurse, so no graph is too deep.

Upstream: ``torch/csrc/autograd/engine.cpp``, which has a thread for each device, and so must also
count each Node's senders.
"""

from __future__ import annotations

from collections.abc import Container
from heapq import heappop, heappush

from minitorch.aten.spec import Spec
from minitorch.aten.tensor import Tensor
from minitorch.autograd.node import Edge, Gradients, Node
from minitorch.autograd.python import anomaly
from minitorch.core.geometry import broadcasts_to
from minitorch.core.grad_mode import AutoGradMode

#: Where a pass starts: an output's Edge, and that output's gradient.
Seed = tuple[Edge, Tensor]


class GraphTask:
    """One backward pass. With ``create_graph`` it is recorded, as any other computation is."""

    def __init__(self, seeds: list[Seed], retain_graph: bool, create_graph: bool) -> None:
        self.retain_graph, self.create_graph = retain_graph, create_graph
        #: The waiting Nodes, as a heap with the youngest on top.
        self.queue: list[tuple[int, Node]] = []
        #: The sum of what each waiting Node has been sent so far, for each of its inputs.
        self.buffers: dict[Node, list[Tensor | None]] = {}
        for edge, grad in seeds:
            self.send(edge, grad)

    def run(self, steps: int = -1) -> None:
        """Run until no Node waits. To pause the pass, give a number of ``steps``."""
        with AutoGradMode(self.create_graph):
            while self.queue and steps != 0:
                _, node = heappop(self.queue)
                grads = self.buffers.pop(node)
                if node.hooks:
                    node.run_hooks(grads)
                for edge, grad in zip(node.next_edges, self.call(node, grads)):
                    if grad is not None:
                        self.send(edge, grad)
                steps -= 1

    def call(self, node: Node, grads: Gradients, unwanted: Container[int] = ()) -> Gradients:
        """Apply the Node, and then free what it saved."""
        try:
            results = node.apply(grads, unwanted)
            if anomaly.enabled:
                anomaly.check_results(node, results, unwanted)
        except Exception as error:
            anomaly.add_origin(error, node)
            raise
        if not self.retain_graph:
            node.release()
        return results

    def send(self, edge: Edge, grad: Tensor) -> None:
        """Add a gradient to what waits at the end of an Edge. The first one queues the Node."""
        node, input_nr = edge
        if node is None:
            return
        if grad.spec is not node.specs[input_nr]:
            grad = conform(grad, node.specs[input_nr], node.takes_sparse)
        buffer = self.buffers.get(node)
        if buffer is None:
            buffer = self.buffers[node] = [None] * len(node.specs)
            heappush(self.queue, (-node.sequence_nr, node))
        earlier = buffer[input_nr]
        buffer[input_nr] = grad if earlier is None else earlier + grad


def conform(grad: Tensor, expected: Spec, may_be_sparse: bool) -> Tensor:
    """Undo broadcasting and promotion, so that a gradient is like the tensor that it is for.

    An element that was broadcast was used many times, so its gradient is the sum over those uses.
    """
    if grad.spec.is_sparse and not (expected.is_sparse or may_be_sparse):
        grad = grad.to_dense()
    if grad.spec.sizes != expected.sizes:
        if not broadcasts_to(expected.sizes, grad.spec.sizes):
            raise RuntimeError(
                f"invalid gradient: got shape {list(grad.shape)}, but expected a shape "
                f"compatible with {list(expected.sizes)}"
            )
        grad = grad.sum_to_size(*expected.sizes)
    if (grad.spec.dtype, grad.spec.device) != (expected.dtype, expected.device):
        grad = grad if expected.dtype.is_complex else grad.real
        grad = grad.to(expected.device, expected.dtype)
    return grad
