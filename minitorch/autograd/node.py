"""Node and Edge: the graph that a backward pass walks.

A Node stands for one forward call, run backwards. It takes the gradients of that call's outputs,
and gives the gradients of its inputs. An Edge says where each of those goes next. Edges point only
from a result to its operands, so dropping the last result frees the graph.

Upstream: ``torch/csrc/autograd/function.h`` and ``edge.h``.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Sequence
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

from minitorch.aten.spec import Spec
from minitorch.aten.tensor import Tensor
from minitorch.autograd.python import anomaly

if TYPE_CHECKING:
    from minitorch.autograd.saved_variable import SavedList, SavedVariable

#: None stands for a gradient that is all zeros, or that nobody needs.
Gradients = Sequence[Tensor | None]
#: A function that is given a Node's list of gradients before the Node runs, and may change it.
Hook = Callable[[list[Tensor | None]], None]

_sequence = count()


class Edge(NamedTuple):
    """Where a gradient goes: to one input of a Node.

    Output ``n`` of the forward call is input ``n`` of its Node.
    """

    function: Node | None = None
    input_nr: int = 0

    def is_valid(self) -> bool:
        return self.function is not None


#: The Edge of a tensor that needs no gradient.
NO_EDGE = Edge()


class Node:
    """One step of a backward pass. ``variable.grad_fn`` is one of these."""

    #: Whether it can take a sparse gradient for a dense tensor.
    takes_sparse = False
    #: Called with the gradients before ``apply``.
    hooks: list[Hook] | None = None
    #: The user's lines that made the forward call, kept for errors under ``detect_anomaly``.
    origin: str | None = None

    def __init__(self, next_edges: Sequence[Edge], specs: Sequence[Spec]) -> None:
        #: For each input of the forward call, where its gradient goes.
        self.next_edges = next_edges
        #: For each output of the forward call, the Spec that its gradient must match.
        self.specs = specs
        #: The tensors that ``apply`` will need, by name.
        self.saved: dict[str, SavedVariable | SavedList] = {}
        #: Nodes are numbered as they are made. So a Node's Edges all lead to smaller numbers.
        self.sequence_nr = next(_sequence)
        if anomaly.enabled:
            self.origin = anomaly.calling_lines()

    def apply(self, grads: Gradients, unwanted: Container[int]) -> Gradients:
        """From a gradient for each of ``specs``, give one for each of ``next_edges``.

        A gradient may be ``None`` where the Edge is not valid, or at a position in ``unwanted``,
        which is empty unless the user has asked for only some of the graph's gradients.
        """
        raise NotImplementedError

    def run_hooks(self, grads: list[Tensor | None]) -> None:
        for hook in list(self.hooks or ()):  # a copy, since a hook may remove itself
            hook(grads)

    def release(self) -> None:
        """Let go of the saved tensors. A pass does this unless it retains the graph."""
        self.saved.clear()

    def freed_error(self) -> RuntimeError:
        return RuntimeError(
            "Trying to backward through the graph a second time, but the tensors that "
            f"{self.name()} saved have been freed. Specify retain_graph=True in the first pass to "
            "keep them."
        )

    # For those who look at the graph

    def name(self) -> str:
        return type(self).__name__

    @property
    def next_functions(self) -> tuple[Edge, ...]:
        """Python's name for ``next_edges``."""
        return tuple(self.next_edges)

    def saved_variables(self) -> dict[str, SavedVariable]:
        """``saved``, with each tensor of a list under a name of its own, such as ``indices[0]``."""
        named: dict[str, SavedVariable] = {}
        for name, saved in self.saved.items():
            if isinstance(saved, list):
                named |= {f"{name}[{i}]": item for i, item in enumerate(saved) if item}
            else:
                named[name] = saved
        return named

    def __repr__(self) -> str:
        return f"<{self.name()} object at {id(self):#x}>"
