"""``composite``: several operators that count as one.

Upstream: an operator marked ``CompositeExplicitAutograd``, which has a derivative of its own.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from inspect import signature
from typing import Any, TypeVar, cast

from minitorch.aten.op import Op

F = TypeVar("F", bound=Callable[..., Any])


def composite(name: str, node_name: str | None = None) -> Callable[[F], F]:
    """Make a composition of operators into one operator, with one node in the graph.

    The decorated function takes positional arguments, a tensor first. It returns a new tensor, or
    a tuple of views of that first argument. Its gradient comes from the table of derivatives.
    """
    if not isinstance(name, str):
        raise TypeError('composite takes a name, as in @composite("cube")')

    def decorate(function: F) -> F:
        op = Op(name, tuple(signature(function).parameters), node_name=node_name)

        @wraps(function)
        def call(*arguments: Any) -> Any:
            return arguments[0].spec.dispatch_type().composite(op, function, arguments)

        return cast(F, call)

    return decorate
