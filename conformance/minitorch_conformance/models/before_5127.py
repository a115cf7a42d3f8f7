"""Before #5127: a Variable shows its implementation, and its place in the graph is two fields.

This is read from a development copy of variable.h that predates the change. No release was run.
"""

from typing import Any

from minitorch import autograd
from minitorch.cpp import std as std
from minitorch_conformance.models.kit import absent, namespaces


class Variable(autograd.Variable):
    gradient_edge = absent()
    set_gradient_edge = absent()
    grad_fn_unsafe = absent()
    _output_nr: int | None = None

    def get(self) -> dict[str, Any]:  # type: ignore[override]
        """The implementation, with every field open to the caller."""
        return vars(self._ensure_meta())

    @property
    def output_nr(self) -> int:
        return super().output_nr if self._output_nr is None else self._output_nr

    @output_nr.setter
    def output_nr(self, value: int) -> None:
        self._output_nr = value


def make_variable(data: Any, flag_or_number: Any = False, grad_fn: Any = None) -> autograd.Variable:
    if grad_fn is not None:
        return autograd.make_variable(data, autograd.Edge(grad_fn, flag_or_number))
    if isinstance(flag_or_number, autograd.Edge):
        raise TypeError("make_variable takes an output number and then a function, not an Edge")
    return autograd.make_variable(data, flag_or_number)


at, torch = namespaces(variable=Variable, without=["as_variable_ref"])
torch.make_variable = make_variable
