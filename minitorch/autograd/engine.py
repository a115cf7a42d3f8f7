"""The engine: run each Node once, after every Node that sends it a gradient.

A Node is always younger than those it leads to. So if the youngest waiting Node always goes next,
each has its whole gradient when its turn comes. It is a loop, so no graph is too deep, and all
its state is in one GraphTask, so a Node can start another pass.

Upstream: ``torch/csrc/autograd/engine.cpp``, which has a thread for each device, and so must also
count each Node's dependencies.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from heapq import heappop, heappush

from minitorch.aten.spec import Spec
from minitorch.aten.tensor import Tensor
from minitorch.autograd import anomaly
from minitorch.autograd.node import Gradients, Link, Node, Sends
from minitorch.core.caching import cached
from minitorch.core.geometry import broadcasts_to
from minitorch.core.grad_mode import grad_mode
from minitorch.core.layout import Layout


class GraphTask:
    """One backward pass. With ``inputs``, it stops at those and keeps their gradients."""

    def __init__(
        self,
        seeds: Sequence[tuple[Link, Tensor]],
        retain_graph: bool,
        create_graph: bool,
        inputs: Sequence[Link] | None = None,
    ) -> None:
        self.retain_graph, self.create_graph = retain_graph, create_graph
        #: The waiting Nodes, as a heap with the youngest on top.
        self.queue: list[tuple[int, Node]] = []
        #: The sum of what each waiting Node has been sent so far, for each of its inputs.
        self.buffers: dict[Node, list[Tensor | None]] = {}
        self.captured: dict[Link, Tensor | None] = {} if inputs is None else dict.fromkeys(inputs)
        self.wanted = None if inputs is None else _leading_to(inputs, [link for link, _ in seeds])
        self._send(seeds)

    def run(self, steps: int = -1) -> None:
        """Run so many Nodes, or all. The formulas record history only under ``create_graph``."""
        outer, grad_mode.enabled = grad_mode.enabled, self.create_graph
        try:
            while self.queue and steps:
                _, node = heappop(self.queue)
                self._evaluate(node, self.buffers.pop(node))
                steps -= 1
        finally:
            grad_mode.enabled = outer

    def _evaluate(self, node: Node, grads: list[Tensor | None]) -> None:
        wanted = self.wanted
        if wanted is not None and node not in wanted:
            return
        try:
            if node.hooks:
                for hook in tuple(node.hooks):  # a hook may remove itself
                    hook(grads)
            if wanted is not None and not self._capture(node, grads, wanted):
                return
            sends = node.apply(grads, wanted)
            self._send(_without_nan(node, sends) if anomaly.enabled else sends)
        except Exception as error:
            if node.origin and len(error.args) == 1 and isinstance(error.args[0], str):
                error.args = (f"{error.args[0]}\n{node.name()} was recorded by:\n{node.origin}",)
            raise
        if not self.retain_graph:
            node.release()

    def _capture(self, node: Node, grads: Gradients, wanted: set[Node]) -> bool:
        """Keep the gradients that were asked for, and say whether to go on past this Node."""
        for input_nr, grad in enumerate(grads):
            if (node, input_nr) in self.captured:
                self.captured[node, input_nr] = grad
        return any(link and link[0] in wanted for link in node.links)

    def _send(self, sends: Sends) -> None:
        for link, grad in sends:
            if link is None or grad is None:
                continue
            node, input_nr = link
            if grad.spec is not node.specs[input_nr]:
                grad = _conform(grad, node.specs[input_nr], node)
            buffer = self.buffers.get(node)
            if buffer is None:
                buffer = self.buffers[node] = [None] * len(node.specs)
                heappush(self.queue, (-node.sequence_nr, node))
            elif (earlier := buffer[input_nr]) is not None:
                grad = earlier + grad
            buffer[input_nr] = grad


def _conform(grad: Tensor, expected: Spec, node: Node) -> Tensor:
    """Undo broadcasting and promotion, once for every formula."""
    densify, unbroadcast, convert = _differences(grad.spec, expected)
    if densify and not node.takes_sparse:
        grad = grad.to_dense()
    if unbroadcast:
        grad = grad.sum_to_size(*expected.sizes)
    if convert:
        grad = grad if expected.dtype.is_complex else grad.real
        grad = grad.to(expected.device, expected.dtype)
    return grad


@cached
def _differences(grad: Spec, expected: Spec) -> tuple[bool, bool, bool]:
    """Whether the gradient differs in layout, in shape, and in dtype or device."""
    if not broadcasts_to(expected.sizes, grad.sizes):
        raise RuntimeError(
            f"invalid gradient: got shape {list(grad.sizes)}, but expected a shape "
            f"compatible with {list(expected.sizes)}"
        )
    return (
        grad.type.layout() is Layout.Sparse and expected.type.layout() is Layout.Strided,
        grad.sizes != expected.sizes,
        (grad.dtype, grad.device) != (expected.dtype, expected.device),
    )


def _leading_to(inputs: Iterable[Link], roots: Iterable[Link]) -> set[Node]:
    """The Nodes on a path from a root to an input. No other needs to run."""
    wanted = {node for node, _ in inputs}
    oldest = min(node.sequence_nr for node in wanted)
    pending = [node for node, _ in roots]
    reached = set(pending)
    while pending:
        for node, _ in filter(None, pending.pop().links):
            if node not in reached and node.sequence_nr > oldest:
                reached.add(node)
                pending.append(node)
    for node in sorted(reached, key=lambda node: node.sequence_nr):
        if any(link and link[0] in wanted for link in node.links):
            wanted.add(node)
    return wanted


def _without_nan(node: Node, sends: Sends) -> Sends:
    for link, grad in sends:
        if anomaly.checks_nan and link and grad is not None and _has_nan(grad):
            raise RuntimeError(
                f"Function '{node.name()}' returned nan values in its "
                f"{node.links.index(link)}th output."
            )
        yield link, grad


def _has_nan(grad: Tensor) -> bool:
    return bool((grad._values() if grad.is_sparse else grad).isnan().any())
