"""Refusing what is not a tensor, where an operator's signature says ``Tensor``.

Upstream: ``torch/csrc/utils/python_arg_parser.cpp``, which checks every argument of every call.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, wraps
from inspect import signature
from typing import Any, TypeVar, cast

from minitorch.aten.tensor_impl import TensorImpl

F = TypeVar("F", bound=Callable[..., Any])


@cache
def _tensor_parameters(function: Callable[..., Any]) -> list[tuple[int, str]]:
    parameters = enumerate(signature(function).parameters.values())
    return [(place, each.name) for place, each in parameters if each.annotation == "Tensor"]


def check_tensor(value: object, role: str) -> None:
    if not isinstance(value, TensorImpl):
        raise TypeError(
            f"{role} must be a tensor, not {type(value).__name__}. Convert it with tensor()."
        ) from None


def check_tensors(function: Callable[..., Any], args: Any, kwargs: dict[str, Any]) -> None:
    """Raises if this call gives something else for a parameter that is annotated ``Tensor``."""
    for place, name in _tensor_parameters(function):
        if place < len(args) or name in kwargs:
            value = args[place] if place < len(args) else kwargs[name]
            if not isinstance(value, TensorImpl):
                check_tensor(value, f"{function.__name__}(): argument {name!r}")


def takes_tensors(function: F) -> F:
    """Check each call first. It is for a method that takes another tensor beside its own."""

    @wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        check_tensors(function, args, kwargs)
        return function(*args, **kwargs)

    return cast(F, call)
