"""Op: the identity of an operator, which travels down through the layers with each call.

Each layer looks it up in a table of its own: VariableType to find the derivative, and a backend to
find the kernel.

Upstream: an entry of ``native_functions.yaml``.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from inspect import signature
from typing import Any, TypeVar, cast

from minitorch.core.type_meta import Category, TypeMeta

F = TypeVar("F", bound=Callable[..., Any])

INTEGRAL = (Category.BOOL, Category.INTEGER)
FLOATING = (Category.FLOATING,)
INEXACT = (Category.FLOATING, Category.COMPLEX)
ORDERED = (*INTEGRAL, Category.FLOATING)
REAL = (Category.INTEGER, Category.FLOATING)
NUMERIC = (Category.INTEGER, *INEXACT)
ALL = (*INTEGRAL, *INEXACT)


@dataclass(frozen=True, eq=False, slots=True)
class Op:
    """An operator's name and signature, and the dtypes that it has kernels for."""

    name: str
    #: The names by which a derivative asks for the operator's arguments.
    parameters: tuple[str, ...] = ("input",)
    accepts: tuple[Category, ...] = ALL
    #: Whether integer operands become the default dtype first, as they do for ``sin``.
    to_float: bool = False
    #: The result's dtype, where it is not the operands'.
    returns: Callable[[TypeMeta], TypeMeta] | None = None
    #: What upstream calls the operator's graph node, where that is not ``<Name>Backward0``.
    node_name: str | None = None


class UnsupportedError(NotImplementedError):
    """There is no kernel for this dtype or backend. Like its parent, it is a RuntimeError."""


class OutOfRangeError(IndexError, RuntimeError):
    """An index tensor points outside its dimension. PyTorch raises either, by operator."""


class OutOfMemoryError(RuntimeError, MemoryError):
    """A tensor is too large for its device."""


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
            return arguments[0].spec.type.front.composite(op, function, arguments)

        return cast(F, call)

    return decorate
