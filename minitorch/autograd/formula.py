"""The table of derivatives, and the Node that applies its formulas.

A formula is a plain function. Its first parameter is the result's gradient. The names of the
others say what to save: any of the operator's arguments, its ``result``, or ``input_spec``, the
Spec of its first argument. No formula undoes broadcasting or promotion: the engine does that.

Upstream: ``tools/autograd/derivatives.yaml``, and the Node classes that are generated from it.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from inspect import signature
from typing import Any, NamedTuple, TypeVar

from minitorch.aten.op import Op, UnsupportedError
from minitorch.aten.spec import Spec
from minitorch.aten.tensor import Tensor
from minitorch.autograd.node import Gradients, Link, Node, Wanted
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


class Formula(NamedTuple):
    function: Callable[..., Tensor]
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
    return Formula(function, names, tuple(map(known.index, names)))


class OperatorBackward(Node):
    """The Node of an operator in the table. It saves only what the needed formulas ask for."""

    formulas: Sequence[Formula]

    def __init__(self, arguments: Sequence[Any], result: Any) -> None:
        links: list[Link | None] = []
        self.calls: list[tuple[Formula, list[Any]] | None] | None = []
        self.has_saved = False
        available = (*arguments, arguments[0]._spec, result)
        for argument, formula in zip(arguments, self.formulas):
            if not isinstance(argument, Tensor):
                continue
            link = argument._link_if_tracked()  # type: ignore[attr-defined]
            links.append(link)
            if link is None:
                self.calls.append(None)
            else:
                operands = [self._save(available[place], result) for place in formula.places]
                self.calls.append((formula, operands))
        outputs = result if type(result) is tuple else (result,)
        super().__init__(links, [output._spec for output in outputs])

    def _save(self, value: Any, result: Tensor) -> Any:
        if type(value) is list:
            return [self._save(item, result) for item in value]
        if not isinstance(value, Tensor):
            return value
        self.has_saved = True
        return SavedVariable(value, value is result)  # type: ignore[arg-type]

    def _unpack(self, value: Any) -> Any:
        if type(value) is list:
            return [self._unpack(item) for item in value]
        return value.unpack(self) if type(value) is SavedVariable else value

    def apply(self, grads: Gradients, wanted: Wanted) -> Gradients:
        if self.calls is None:
            raise freed_error(self)
        results: list[Tensor | None] = []
        for call, link in zip(self.calls, self.links):
            if call is None or link is None or (wanted is not None and link[0] not in wanted):
                results.append(None)
            else:
                formula, operands = call
                results.append(formula.function(grads[0], *map(self._unpack, operands)))
        return results

    def saved_variables(self) -> dict[str, SavedVariable]:
        named: dict[str, Any] = {}
        for formula, operands in filter(None, self.calls or ()):
            for name, value in zip(formula.names, operands):
                items = enumerate(value) if type(value) is list else ()
                named |= {name: value} | {f"{name}[{i}]": item for i, item in items}
        return {name: value for name, value in named.items() if type(value) is SavedVariable}

    def release(self) -> None:
        if self.has_saved:
            self.calls = None


class MultiOutputBackward(OperatorBackward):
    """Its formulas take a list of gradients, with zeros for the outputs that were not used."""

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
