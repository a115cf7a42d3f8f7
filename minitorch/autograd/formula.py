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
from typing import TYPE_CHECKING, Any, TypeVar, cast

from minitorch.aten.op import Op, UnsupportedError
from minitorch.aten.spec import Spec
from minitorch.aten.tensor import Tensor
from minitorch.autograd.node import Edge, Gradients, Link, Node, Sends, Wanted
from minitorch.autograd.saved_variable import SavedVariable, freed_error
from minitorch.core.caching import cached, forget_decisions

if TYPE_CHECKING:
    from minitorch.autograd.variable import Variable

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
    """The derivative of one operator for one of its arguments."""

    function: Callable[..., Tensor]
    #: False if the table has none, and ``function`` only raises.
    is_known: bool
    #: Which argument.
    position: int
    #: What it asks for, as names and as places in ``(*arguments, input_spec, result)``.
    names: tuple[str, ...]
    places: tuple[int, ...]


def _formula(op: Op, position: int) -> Formula:
    input = op.parameters[position]

    def missing(grad: Tensor) -> Tensor:
        raise UnsupportedError(f"the derivative of {op.name} for {input!r} is not implemented")

    function = DERIVATIVES.get(op.name, {}).get(input, missing)
    names = tuple(signature(function).parameters)[1:]
    known = (*op.parameters, "input_spec", "result")
    if unknown := set(names) - set(known):
        raise TypeError(f"a derivative of {op.name} asks for {unknown}, but there is only {known}")
    places = tuple(map(known.index, names))
    return Formula(function, function is not missing, position, names, places)


class _SavedList:
    def __init__(self, variables: list[Any]) -> None:
        self.items = [SavedVariable(variable, False) for variable in variables]

    def unpack(self, node: Node) -> list[Any]:
        return [item.unpack(node) for item in self.items]


#: Tensor, passed off as Variable: that class imports this module, and only Variables come here.
_VARIABLE = cast("type[Variable]", Tensor)
_SAVED = (SavedVariable, _SavedList)


class OperatorBackward(Node):
    """The Node of an operator in the table. It saves only what the needed formulas ask for."""

    #: One for each of the operator's parameters.
    formulas: Sequence[Formula]

    def __init__(self, arguments: tuple[Any, ...], result: Any) -> None:
        links: list[Link | None] = [None] * len(arguments)
        #: For each argument that needs a gradient: its link, its formula and that one's operands.
        self.calls: list[tuple[Link, Formula, Sequence[Any]]] = []
        self.has_saved = False
        for formula in self.formulas:
            input = arguments[formula.position]
            if (
                isinstance(input, _VARIABLE)
                and input._tracked
                and (link := input._link_if_tracked())
            ):
                operands = self._save(formula, arguments, result) if formula.places else ()
                self.calls.append((link, formula, operands))
                links[formula.position] = link
        Node.__init__(self, links, (result.spec,))

    def _save(self, formula: Formula, arguments: tuple[Any, ...], result: Tensor) -> list[Any]:
        """What the formula asks for, with each tensor's version noted."""
        operands, available = [], arguments + (arguments[0].spec, result)  # noqa: RUF005
        for place in formula.places:
            value = available[place]
            if isinstance(value, _VARIABLE):
                value, self.has_saved = SavedVariable(value, value is result), True
            elif type(value) is list and value and isinstance(value[0], Tensor):
                value, self.has_saved = _SavedList(value), True
            operands.append(value)
        return operands

    def apply(self, grads: Gradients, wanted: Wanted) -> Sends:
        if not self.calls:  # `release` emptied it
            raise freed_error(self)
        sends = []
        for link, formula, operands in self.calls:
            if wanted is None or link[0] in wanted:
                values = [grads[0]]
                for value in operands:
                    values.append(value.unpack(self) if type(value) in _SAVED else value)
                sends.append((link, formula.function(*values)))
        return sends

    def release(self) -> None:
        if self.has_saved:  # a Node that saved no tensor may run again
            self.calls = []

    def saved_variables(self) -> dict[str, SavedVariable]:
        named = {}
        for _, formula, operands in self.calls:
            for name, value in zip(formula.names, operands):
                if type(value) is SavedVariable:
                    named[name] = value
                elif type(value) is _SavedList:
                    named |= {f"{name}[{i}]": item for i, item in enumerate(value.items)}
        return named

    @property
    def next_functions(self) -> tuple[Edge, ...]:
        # Upstream has no Edge for an argument such as `dim`, which can have no gradient.
        pairs = zip(super().next_functions, self.formulas)
        return tuple(edge for edge, formula in pairs if formula.is_known or edge.is_valid())


class MultiOutputBackward(OperatorBackward):
    """Its formulas take a list of gradients, with zeros for the outputs that were not used."""

    def __init__(self, arguments: tuple[Any, ...], results: Any) -> None:
        super().__init__(arguments, results[0])
        self.specs = [result.spec for result in results]

    def apply(self, grads: Gradients, wanted: Wanted) -> Sends:
        filled: Any = [zeros(s) if grad is None else grad for grad, s in zip(grads, self.specs)]
        return super().apply([filled], wanted)


@cached
def node_class(op: Op, base: type[OperatorBackward] = OperatorBackward) -> type[OperatorBackward]:
    """A subclass for each operator, as upstream has, so ``type(y.grad_fn)`` names the operator."""
    name = op.node_name or op.name.title().replace("_", "") + "Backward0"
    return type(name, (base,), {"formulas": [_formula(op, i) for i in range(len(op.parameters))]})


def zeros(spec: Spec) -> Tensor:
    """A gradient of zeros for a tensor of this Spec."""
    return spec.type.front.full(spec.with_sizes(spec.sizes), False)
