"""Reading an operator's arguments, and refusing a value of the wrong kind.

Upstream: ``torch/csrc/utils/python_arg_parser.cpp``, which checks every argument of every call.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from inspect import signature
from operator import index as as_index
from typing import TYPE_CHECKING, Any, TypeVar, cast

from minitorch.aten.tensor_impl import TensorImpl
from minitorch.core.caching import cached
from minitorch.core.geometry import Ints

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor

F = TypeVar("F", bound=Callable[..., Any])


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


@cached
def _tensor_parameters(function: Callable[..., Any]) -> list[tuple[int, str]]:
    parameters = enumerate(signature(function).parameters.values())
    return [(place, each.name) for place, each in parameters if each.annotation == "Tensor"]


def check_tensor(value: object, role: str) -> None:
    if not isinstance(value, TensorImpl):
        raise TypeError(
            f"{role} must be a tensor, not {type(value).__name__}. Convert it with tensor()."
        ) from None


def needs_variable(name: str) -> Exception:
    return RuntimeError(f"{name} needs a Variable. Wrap this plain Tensor with make_variable().")


def variable_class(tensor: TensorImpl, method: str) -> type[Tensor]:
    """The class Variable, which aten cannot import. Raises if the tensor is a plain one."""
    if not tensor.is_variable():
        raise needs_variable(method)
    return tensor.spec.tensor_class


def check_tensors(function: Callable[..., Any], args: Any, kwargs: dict[str, Any]) -> None:
    """Raises if this call gives something else for a parameter that is annotated ``Tensor``."""
    for place, name in _tensor_parameters(function):
        if place < len(args) or name in kwargs:
            value = args[place] if place < len(args) else kwargs[name]
            if not isinstance(value, TensorImpl):
                check_tensor(value, f"{function.__name__}(): argument {name!r}")


def takes_tensors(function: F) -> F:
    """Check each call first. It is for a method that takes another tensor beside its own."""

    places = [place for place, _ in _tensor_parameters(function)]

    @wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        for place in places:
            if place >= len(args) or not isinstance(args[place], TensorImpl):
                check_tensors(function, args, kwargs)
        return function(*args, **kwargs)

    return cast(F, call)


def int_tuple(arguments: tuple[Any, ...]) -> Ints:
    """Read ``f(2, 3)`` and ``f((2, 3))`` alike."""
    for argument in arguments:
        if type(argument) is not int:
            break
    else:
        return arguments  # plain ints already, which is the usual case
    if len(arguments) == 1 and isinstance(argument, (tuple, list)):
        return tuple(map(as_index, argument))
    return tuple(map(as_index, arguments))


_NUMPY_NAMES = {"axis": "dim", "keepdims": "keepdim"}


def numpy_names(function: F) -> F:
    """Accept NumPy's ``axis`` and ``keepdims``, as PyTorch does."""

    @wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        if not kwargs:
            return function(*args)
        if "axis" not in kwargs and "keepdims" not in kwargs:
            return function(*args, **kwargs)
        renamed = {ours: kwargs.pop(name) for name, ours in _NUMPY_NAMES.items() if name in kwargs}
        return function(*args, **kwargs, **renamed)

    return cast(F, call)


def hashable_dims(dim: Any) -> int | Ints | None:
    """One dimension, several or None, in a form that a cached plan can take."""
    if dim is None or isinstance(dim, int):  # the plan refuses a bool
        return dim
    return int_tuple(dim if type(dim) is tuple else (dim,))
