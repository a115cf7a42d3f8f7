"""Refusing an operator's arguments: a dtype that it cannot take, or a value of the wrong kind.

Upstream: ``torch/csrc/utils/python_arg_parser.cpp``, which checks every argument of every call.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, wraps
from inspect import signature
from typing import Any, TypeVar, cast

from minitorch.aten.op import UnsupportedError
from minitorch.aten.tensor_impl import TensorImpl
from minitorch.core.type_meta import Category, TypeMeta, type_meta_to_scalar_type

F = TypeVar("F", bound=Callable[..., Any])

#: PyTorch checks these operators' dtypes itself, and raises a plain RuntimeError. It finds that
#: any other has no kernel, which is a NotImplementedError.
_CHECKED_UPSTREAM = {
    *("neg", "positive", "relu", "maximum", "minimum", "addcdiv"),
    *("argmax", "argmin", "sort", "topk", "multinomial", "randint"),
}


def check_dtype(name: str, dtype: TypeMeta, accepts: tuple[Category, ...]) -> None:
    if dtype.category not in accepts:
        wanted = " or ".join(category.name.lower() for category in accepts)
        raise (RuntimeError if name in _CHECKED_UPSTREAM else UnsupportedError)(
            f"\"{name}\" not implemented for '{type_meta_to_scalar_type(dtype)}': "
            f"convert the tensor to a {wanted} dtype with .to()"
        )


def check_flag(name: str, value: object) -> None:
    """Or ``x.sum(0, 1)`` would keep dimension 0, where its writer meant to sum over two."""
    if type(value) is not bool:
        raise TypeError(
            f"{name} must be a bool, not {value!r}. An operator that takes several dimensions "
            "takes them as one tuple."
        )


def either(name: str, first: Any, second: Any) -> Any:
    """An argument that has two spellings."""
    if first is not None and second is not None:
        raise TypeError(f"{name} was given twice, as {first!r} and as {second!r}: leave one out")
    return second if first is None else first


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
