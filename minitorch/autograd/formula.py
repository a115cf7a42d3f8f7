"""The table of derivatives, and the Node that applies them.

A *formula* is a plain function that gives the gradient of one of an operator's arguments:

    @derivative("mul", "input")
    def mul_input(grad, other):
        return grad * other

Its first parameter is the gradient of the result. The names of the others say what it needs: any
of the operator's arguments, its ``result``, or ``input_spec``, the Spec of its first argument. The
Node keeps just those. No formula undoes broadcasting or promotion: the engine does that.

Upstream: ``tools/autograd/derivatives.yaml``, and the Node classes that are generated from it.
"""

from __future__ import annotations

from collections.abc import Callable, Container
from dataclasses import dataclass
from inspect import signature
from typing import TYPE_CHECKING, TypeVar

from minitorch.aten.errors import UnsupportedError
from minitorch.aten.op import Op
from minitorch.aten.tensor import Tensor
from minitorch.autograd.node import NO_EDGE, Edge, Gradients, Node
from minitorch.autograd.saved_variable import SavedList, SavedVariable
from minitorch.autograd.variable import Variable
from minitorch.core.caching import cached, forget_decisions, interned

if TYPE_CHECKING:
    from minitorch.aten.type import Arguments

Formula = Callable[..., Tensor]
F = TypeVar("F", bound=Formula)

#: For each operator's name, the formula of each argument's name.
DERIVATIVES: dict[str, dict[str, Formula]] = {}


def derivative(operators: str, input: str = "input") -> Callable[[F], F]:
    """Make the decorated function the formula for one argument of an operator.

    The first string names the operator, or several with spaces between them. The second names the
    argument, such as ``"other"``.
    """

    def register(formula: F) -> F:
        for name in operators.split():
            DERIVATIVES.setdefault(name, {})[input] = formula
        forget_decisions()  # `rules_of` has read the table
        return formula

    return register


@dataclass(frozen=True)
class Rule:
    """What the table says of one of an operator's arguments."""

    argument: str
    formula: Formula | None
    #: The names of the formula's parameters, after the gradient.
    needs: list[str]


@cached
def rules_of(op: Op) -> list[Rule]:
    """A Rule for each of the operator's parameters."""
    rules, known = [], (*op.parameters, "input_spec", "result")
    for argument in op.parameters:
        formula = DERIVATIVES.get(op.name, {}).get(argument)
        needs = list(signature(formula).parameters)[1:] if formula else []
        if unknown := set(needs) - set(known):
            raise TypeError(f"a derivative of {op.name} asks for {unknown}, but has only {known}")
        rules.append(Rule(argument, formula, needs))
    return rules


class OperatorBackward(Node):
    """The Node of an operator in the table. It has an Edge and a Rule for each argument."""

    def __init__(self, op: Op, arguments: Arguments, result: Variable) -> None:
        self.op, self.rules = op, rules_of(op)
        #: What the formulas need that is no tensor, such as a dimension.
        self.constants: dict[str, object] = {}
        edges: list[Edge] = []
        needs: list[str] = []
        for position, argument in enumerate(arguments):
            edge = argument.gradient_edge() if isinstance(argument, Variable) else NO_EDGE
            edges.append(edge)
            if edge.function is not None:  # keep nothing for a gradient that nobody wants
                needs += self.rules[position].needs
        # Only after the Edges exist, since the engine needs them to lead to lower `sequence_nr`s.
        Node.__init__(self, edges, (result.spec,))
        for name in needs:
            if name == "result":
                self.saved[name] = SavedVariable(result, is_output=True)
            elif name == "input_spec":
                self.constants[name] = arguments[0].spec
            else:
                self._keep(name, arguments[op.parameters.index(name)])

    def _keep(self, name: str, argument: object) -> None:
        if isinstance(argument, Variable):
            self.saved[name] = SavedVariable(argument, False)
        elif isinstance(argument, list) and argument and isinstance(argument[0], Variable):
            self.saved[name] = SavedList([SavedVariable(item, False) for item in argument])
        else:
            self.constants[name] = argument

    def apply(self, grads: Gradients, unwanted: Container[int]) -> Gradients:
        results: list[Tensor | None] = []
        for position, edge in enumerate(self.next_edges):
            wanted = edge.function is not None and position not in unwanted
            results.append(self.evaluate(self.rules[position], grads[0]) if wanted else None)
        return results

    def evaluate(self, rule: Rule, grad: Tensor | Gradients | None) -> Tensor:
        """Call one formula, with the gradient and what was kept for it."""
        if rule.formula is None:
            raise UnsupportedError(
                f"the derivative of {self.op.name} for {rule.argument!r} is not implemented"
            )
        values: list[object] = [grad]
        for name in rule.needs:
            if name in self.saved:
                values.append(self.saved[name].unpack(self))
            elif name in self.constants:
                values.append(self.constants[name])
            else:
                raise self.freed_error()
        return rule.formula(*values)

    @property
    def next_functions(self) -> tuple[Edge, ...]:
        """PyTorch shows no Edge for an argument such as ``dim``, which never has a gradient."""
        pairs = zip(self.rules, self.next_edges)
        return tuple(edge for rule, edge in pairs if rule.formula or edge.is_valid())


@cached
@interned
def node_class(op: Op, base: type[OperatorBackward] = OperatorBackward) -> type[OperatorBackward]:
    """A subclass of ``base`` that adds a name, so ``type(y.grad_fn)`` says ``MulBackward0``."""
    return type(op.node_name or op.name.title().replace("_", "") + "Backward0", (base,), {})


def record(op: Op, result: Tensor, arguments: Arguments) -> None:
    """Give an operator's result its Node, unless it is of a dtype that has no gradient."""
    if result.spec.dtype.is_inexact:
        assert isinstance(result, Variable)
        node = node_class(op)(op, arguments, result)
        result.set_gradient_edge(Edge(node, 0))
