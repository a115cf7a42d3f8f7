"""The table of derivatives, and the Node that applies its formulas.

A formula is a plain function. Its first parameter is the result's gradient. The names of the
others say what to save: any of the operator's arguments, its ``result``, or ``input_spec``, the
Spec of its first argument. No formula undoes broadcasting or promotion: the engine does that.

Upstream: ``tools/autograd/derivatives.yaml``, and the Node classes that are generated from it.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from inspect import signature
from typing import Any, TypeVar

from minitorch.aten.op import Op, UnsupportedError
from minitorch.aten.spec import Spec
from minitorch.aten.tensor import Tensor
from minitorch.autograd.node import Edge, Gradients, Link, Node, Wanted
from minitorch.autograd.saved_variable import SavedVariable, freed_error
from minitorch.core.caching import cached, forget_decisions

F = TypeVar("F", bound=Callable[..., Any])

#: For each operator's name, the formula of each input's name.
DERIVATIVES: dict[str, dict[str, Callable[..., Tensor]]] = {}


def derivative(operators: str, input: str = "input") -> Callable[[F], F]:
    """Make the decorated function the formula for one input of the operators named."""

    def register(formula: F) -> F:
        for name in operators.split():
            DERIVATIVES.setdefault(name, {})[input] = formula
        forget_decisions()
        return formula

    return register


@dataclass(frozen=True, slots=True)
class Formula:
    function: Callable[..., Tensor]
    is_known: bool
    #: What it asks for, as names and as places in ``(*arguments, input_spec, result)``.
    names: tuple[str, ...]
    places: tuple[int, ...]


def _formula(op: Op, input: str) -> Formula:
    def missing(grad: Tensor) -> Tensor:
        raise UnsupportedError(f"the derivative of {op.name} for {input!r} is not implemented")

    function = DERIVATIVES.get(op.name, {}).get(input, missing)
    names, known = (
        tuple(signature(function).parameters)[1:],
        (*op.parameters, "input_spec", "result"),
    )
    if unknown := set(names) - set(known):
        raise TypeError(f"a derivative of {op.name} asks for {unknown}, but there is only {known}")
    return Formula(function, function is not missing, names, tuple(map(known.index, names)))


class _SavedList:
    def __init__(self, variables: list[Any]) -> None:
        self.items = [SavedVariable(variable, False) for variable in variables]

    def unpack(self, node: Node) -> list[Any]:
        return [item.unpack(node) for item in self.items]


class OperatorBackward(Node):
    """The Node of an operator in the table. It saves only what the needed formulas ask for."""

    #: One for each of the operator's parameters, as ``links`` has.
    formulas: Sequence[Formula]
    has_saved = False

    def __init__(
        self, links: Sequence[Link | None], arguments: tuple[Any, ...], result: Any
    ) -> None:
        Node.__init__(self, links, (result._spec,))
        #: For each argument that needs a gradient: its position, and its formula's operands.
        self.calls: list[tuple[int, list[Any]]] = []
        available = (*arguments, arguments[0]._spec, result)
        for position, link in enumerate(links):
            if link is None:
                continue
            operands = []
            for place in self.formulas[position].places:
                value = available[place]
                if isinstance(value, Tensor):
                    value, self.has_saved = SavedVariable(value, value is result), True  # type: ignore[arg-type]
                elif type(value) is list and value and isinstance(value[0], Tensor):
                    value, self.has_saved = _SavedList(value), True
                operands.append(value)
            self.calls.append((position, operands))

    def apply(self, grads: Gradients, wanted: Wanted) -> Gradients:
        if not self.calls:
            raise freed_error(self)
        results: list[Tensor | None] = [None] * len(self.links)
        for position, operands in self.calls:
            if wanted is None or self.links[position][0] in wanted:  # type: ignore[index]
                values = [grads[0]]
                for value in operands:
                    saved = type(value) is SavedVariable or type(value) is _SavedList
                    values.append(value.unpack(self) if saved else value)
                results[position] = self.formulas[position].function(*values)
        return results

    def release(self) -> None:
        if self.has_saved:
            self.calls = []

    def saved_variables(self) -> dict[str, SavedVariable]:
        named = {}
        for position, operands in self.calls:
            for name, value in zip(self.formulas[position].names, operands):
                if type(value) is SavedVariable:
                    named[name] = value
                elif type(value) is _SavedList:
                    named |= {f"{name}[{i}]": item for i, item in enumerate(value.items)}
        return named

    @property
    def next_functions(self) -> tuple[Edge, ...]:
        pairs = zip(super().next_functions, self.formulas)
        return tuple(edge for edge, formula in pairs if formula.is_known or edge.is_valid())


class MultiOutputBackward(OperatorBackward):
    """Its formulas take a list of gradients, with zeros for the outputs that were not used."""

    def __init__(
        self, links: Sequence[Link | None], arguments: tuple[Any, ...], results: Any
    ) -> None:
        super().__init__(links, arguments, results[0])
        self.specs = [result._spec for result in results]

    def apply(self, grads: Gradients, wanted: Wanted) -> Gradients:
        filled: Any = [zeros(s) if grad is None else grad for grad, s in zip(grads, self.specs)]
        return super().apply([filled], wanted)


@cached
def node_class(op: Op, base: type[OperatorBackward] = OperatorBackward) -> type[OperatorBackward]:
    """A subclass for each operator, as upstream has, so ``type(y.grad_fn)`` names the operator."""
    name = op.node_name or op.name.title().replace("_", "") + "Backward0"
    return type(name, (base,), {"formulas": [_formula(op, input) for input in op.parameters]})


def zeros(spec: Spec) -> Tensor:
    """A gradient of zeros for a tensor of this Spec."""
    return spec.type.front.full(spec.with_sizes(spec.sizes), False)
