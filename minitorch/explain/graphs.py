"""``graph``: the Nodes behind a result, with the tensors that they saved.

Upstream has no counterpart. People use the ``torchviz`` package.
"""

from __future__ import annotations

from minitorch.aten.tensor import Tensor
from minitorch.autograd import Node, SavedVariable, as_variable_ref
from minitorch.autograd.accumulate_grad import AccumulateGrad
from minitorch.explain import tables
from minitorch.explain.diagrams import Box, as_svg
from minitorch.explain.tables import Cell


class Graph:
    """The graph as it was when ``graph`` was called. Nodes are numbered from the oldest."""

    def __init__(self, output: Tensor, named: dict[str, Tensor]) -> None:
        if not all(isinstance(tensor, Tensor) for tensor in (output, *named.values())):
            raise TypeError("expected a result and then tensors by name, as in graph(loss, w=w)")
        root = as_variable_ref(output).gradient_edge().function
        if root is None:
            raise RuntimeError(
                "this tensor has no history, so it has no graph. Make a leaf with "
                "requires_grad=True, and compute from it outside no_grad()."
            )
        #: Youngest first, which is the order in which a backward pass runs them.
        self.nodes = sorted(_reachable(root), key=lambda node: -node.sequence_nr)
        self._places = {node: place for place, node in enumerate(self.nodes)}
        self._names: dict[Node | None, list[str]] = {}
        for name, tensor in named.items():
            node = as_variable_ref(tensor).gradient_edge().function
            self._names.setdefault(node, []).append(name)
        self._boxes = [self._describe(node, named) for node in self.nodes]

    def title(self, node: Node) -> str:
        """The Node's number and name, and the names of the tensors whose gradient it takes."""
        names = f" ({', '.join(self._names[node])})" if node in self._names else ""
        return f"#{len(self.nodes) - self._places[node]} {node.name()}{names}"

    def _describe(self, node: Node, named: dict[str, Tensor]) -> Box:
        lines, tint = [self.title(node)], tables.BLUE
        if isinstance(node, AccumulateGrad):
            lines, tint = [*lines, f"leaf {tables.kind_of(node.variable)}"], tables.GREEN
        for role, saved in node.saved_variables().items():
            name = next((name for name, x in named.items() if x is saved.variable), None)
            what = name or tables.values_of(saved.variable)
            lines.append(f"saved {role} = {what} {_version(saved)}")
            tint = tint if saved.version == saved.variable.current_version() else tables.RED
        edges = (edge.function for edge in node.next_functions)
        return Box(lines, tint, [self._places[target] for target in edges if target])

    def __repr__(self) -> str:
        def row(box: Box) -> list[Cell]:
            targets = " ".join(f"#{len(self.nodes) - place}" for place in box.targets)
            title, *facts = box.lines
            return [Cell(title), Cell(targets and f"-> {targets}"), Cell("; ".join(facts))]

        return tables.as_text(map(row, self._boxes))

    def _repr_html_(self) -> str | None:
        return as_svg(self._boxes)


def graph(output: Tensor, /, **named: Tensor) -> Graph:
    """The graph that ``output.backward()`` would walk. Keywords name tensors: ``graph(y, x=x)``.

    Under each Node are the tensors that it saved, and their versions. One of more than 100 Nodes
    has text but no picture.
    """
    return Graph(output, named)


def _reachable(root: Node) -> set[Node]:
    found, pending = {root}, [root]
    while pending:
        for target, _ in pending.pop().next_functions:
            if target is not None and target not in found:
                found.add(target)
                pending.append(target)
    return found


def _version(saved: SavedVariable) -> str:
    now = saved.variable.current_version()
    return f"(v{now})" if now == saved.version else f"(v{saved.version}, but now v{now})"
