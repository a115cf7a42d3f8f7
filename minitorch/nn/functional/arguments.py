"""What the functions all do with their arguments: refuse non-tensors, and widen 16-bit floats.

Upstream: ``python_arg_parser.cpp``, and ``ATen/OpMathType.h``, which each kernel consults itself.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from minitorch import Tensor, promote_types

F = TypeVar("F", bound=Callable[..., Tensor])


def takes_tensors(function: F) -> F:
    """Say what went wrong when an argument, such as a list or an array, lacks a tensor's method."""

    @wraps(function)
    def call(*args: Any, **kwargs: Any) -> Tensor:
        try:
            return function(*args, **kwargs)
        except AttributeError as error:
            if not any(error.obj is argument for argument in (*args, *kwargs.values())):
                raise
            raise TypeError(
                f"{function.__name__}() needs a tensor, not {type(error.obj).__name__}. "
                "Convert it with tensor()."
            ) from None

    return cast(F, call)


def check_floats(name: str, input: Tensor) -> None:
    if not input.is_floating_point():
        raise RuntimeError(f"{name} needs floats, not {input.dtype}: call .float()")


def floating(function: F, promotes: bool = False) -> F:
    """The first argument must have floats. If 16-bit, widen all like it, and round once."""
    name, first = function.__name__, function.__code__.co_varnames[0]

    @wraps(function)
    def call(*args: Any, **kwargs: Any) -> Tensor:
        input = args[0] if args else kwargs.get(first)
        if not isinstance(input, Tensor):
            raise TypeError(f"{name}() needs a tensor as its {first}. Convert it with tensor().")
        dtype = input.dtype
        if not dtype.is_floating_point:
            check_floats(name, input)
        if dtype.itemsize > 2:
            return function(*args, **kwargs)

        def wide(value: Any) -> Any:
            return value.float() if isinstance(value, Tensor) and value.dtype is dtype else value

        result = function(*map(wide, args), **{key: wide(x) for key, x in kwargs.items()})
        if promotes:
            dtype = promote_types(dtype, (args[1] if args[1:] else kwargs["target"]).dtype)
        return result.to(dtype)

    return takes_tensors(cast(F, call))


def floating_loss(function: F) -> F:
    """``floating``, for a loss whose result is also as wide as its target."""
    return floating(function, promotes=True)
