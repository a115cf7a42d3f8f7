"""What the C++ language does and Python does not, for clauses that depend on it."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from minitorch_conformance.outcomes import RUN_TIME_ERRORS

T = TypeVar("T")


def declare(cls: type, value: Any) -> Any:
    """`cls variable = value;`, which does not compile for a value of another type."""
    return overload({cls: value}, value)


def overload(candidates: Mapping[type, T], argument: Any) -> T:
    """Overload resolution: the candidate whose parameter type takes `argument`.

    A value offers implicit conversions by listing their types in `converts_to`.
    """
    conversions = getattr(argument, "converts_to", ())
    viable = [cls for cls in candidates if isinstance(argument, cls) or cls in conversions]
    if len(viable) > 1:
        raise TypeError(f"the call is ambiguous for a {type(argument).__name__}")
    if not viable:
        wanted = " or ".join(cls.__name__ for cls in candidates)
        raise TypeError(f"cannot convert {type(argument).__name__} to {wanted}")
    return candidates[viable[0]]


def switch(value: Any, cases: Mapping[Any, T]) -> T:
    """`switch (value)`, which needs an integer or an enumeration."""
    return {int(label): result for label, result in cases.items()}[int(value)]


def throws(call: Callable[[], object]) -> bool:
    """Whether a call throws, for a test that checks several things."""
    try:
        call()
    except NotImplementedError:
        raise  # a stub has refused nothing
    except RUN_TIME_ERRORS:
        return True
    return False


def assign(owner: object, name: str, value: object) -> None:
    """`owner.name() = value;`, which does not compile if the accessor is read-only."""
    getattr(owner, name)  # a name that is missing altogether is another matter
    try:
        setattr(owner, name, value)
    except AttributeError as error:
        raise TypeError(f"{name} cannot be assigned") from error
