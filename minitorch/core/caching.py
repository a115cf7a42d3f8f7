"""Memory for pure decisions.

Broadcasting, promotion and stride arithmetic cost microseconds in Python, and a program asks the
same few questions again and again. Upstream recomputes them, because in C++ they are cheap.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])

_CLEARERS: list[Callable[[], None]] = []


def cached(function: F) -> F:
    """Remember a pure function's recent results. The bound keeps changing shapes from leaking."""
    remembering = lru_cache(maxsize=1024)(function)
    _CLEARERS.append(remembering.cache_clear)
    return cast(F, remembering)


def forget_decisions() -> None:
    """Empty every cache, after a change to a setting that decisions depend on."""
    for clear in _CLEARERS:
        clear()
