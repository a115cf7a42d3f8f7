"""Node and Edge: the graph that a backward pass walks.

A Node stands for one forward call. It takes the gradients of that call's outputs, and gives the
gradients of its inputs. An Edge says where one of those goes. Edges point only backwards, from a
result to its operands, so dropping the last result frees the graph.

Upstream: ``torch/csrc/autograd/function.h`` and ``edge.h``.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Sequence
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

from minitorch.aten.spec import Spec
from minitorch.aten.tensor import Tensor
from minitorch.autograd import anomaly

if TYPE_CHECKING:
    from minitorch.autograd.saved_variable import SavedVariable

Gradients = Sequence[Tensor | None]
#: An Edge that leads somewhere, as a bare pair. The graph holds these, as they are quick to make.
Link = tuple["Node", int]
Sends = Iterable[tuple[Link | None, Tensor | None]]
#: The Nodes that a pass needs to reach, or None for all of them.
Wanted = Container["Node"] | None

_sequence = count()


class Edge(NamedTuple):
    """One input of a Node. Output ``n`` of the forward call is input ``n`` of its Node."""

    function: Node | None = None
    input_nr: int = 0

    def is_valid(self) -> bool:
        return self.function is not None


class Node:
    """One step of a backward pass. ``variable.grad_fn`` is one of these."""

    #: Called with the gradients before ``apply``, and may replace them.
    hooks: list[Callable[[list[Tensor | None]], None]] | None = None
    #: The user's lines that made the forward call, if anomaly detection was on.
    origin: str | None = None
    #: Whether it can take a sparse gradient for a dense tensor.
    takes_sparse = False

    def __init__(self, links: Sequence[Link | None], specs: Sequence[Spec]) -> None:
        #: Where the gradient of each forward input goes. None for an input that needs none.
        self.links = links
        #: The forward outputs' Specs, which their gradients must match.
        self.specs = specs
        #: Later than that of every Node that this one leads to. The engine relies on it.
        self.sequence_nr = next(_sequence)
        if anomaly.enabled:
            self.origin = anomaly.calling_lines()

    def apply(self, grads: Gradients, wanted: Wanted) -> Sends:
        """Pairs of a link and its gradient. Those that lead to no wanted Node may be left out."""
        raise NotImplementedError

    def saved_variables(self) -> dict[str, SavedVariable]:
        """The tensors that ``apply`` will need, by name."""
        return {}

    def release(self) -> None:
        """Let go of the saved tensors. A pass does this unless it retains the graph."""

    def name(self) -> str:
        return type(self).__name__

    @property
    def next_functions(self) -> tuple[Edge, ...]:
        """An Edge for each tensor that the forward call took."""
        return tuple(Edge(*link or ()) for link in self.links)

    def __repr__(self) -> str:
        return f"<{self.name()} object at {id(self):#x}>"
