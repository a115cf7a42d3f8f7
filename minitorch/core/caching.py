"""Memory for pure decisions.

Broadcasting, promotion and stride arithmetic cost microseconds in Python, and a program asks the
same few questions again and again. Upstream recomputes them, because in C++ they are cheap.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])

_CLEARERS: list[Callable[[], None]] = []


def cached(function: F, typed: bool = False) -> F:
    """Remember a pure function's recent results. The bound keeps changing shapes from leaking."""
    remembering = lru_cache(maxsize=1024, typed=typed)(function)
    _CLEARERS.append(remembering.cache_clear)
    return cast(F, remembering)


def cached_by_type(function: F) -> F:
    """For one that checks a user's argument. To a plain cache, 1, 1.0 and True are one key."""
    return cached(function, typed=True)


def forget_decisions() -> None:
    """Empty every cache, after a change to a setting that decisions depend on."""
    for clear in _CLEARERS:
        clear()
