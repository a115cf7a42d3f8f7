"""Sixteen-bit floats are for storage: a function computes in 32 bits, and rounds once.

Upstream: ``ATen/OpMathType.h``, which each kernel consults for itself.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from minitorch import Tensor

F = TypeVar("F", bound=Callable[..., Tensor])


def floating(function: F) -> F:
    """For a function whose first argument must be floating, and gives the result its dtype."""
    first = function.__code__.co_varnames[0]

    @wraps(function)
    def call(*args: Any, **kwargs: Any) -> Tensor:
        input = args[0] if args else kwargs.get(first)
        if not isinstance(input, Tensor):
            raise TypeError(f"{function.__name__} needs a tensor, not a {type(input).__name__}")
        dtype = input.dtype
        if not dtype.is_floating_point:
            raise RuntimeError(f"{function.__name__} needs floats, not {dtype}: call .float()")
        if dtype.itemsize > 2:
            return function(*args, **kwargs)

        def widened(value: Any) -> Any:
            return value.float() if isinstance(value, Tensor) and value.dtype is dtype else value

        named = {name: widened(value) for name, value in kwargs.items()}
        return function(*map(widened, args), **named).to(dtype)

    return cast(F, call)
