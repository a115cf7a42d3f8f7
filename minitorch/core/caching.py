"""Two ways to remember: one for speed, and one for identity.

Broadcasting, promotion and stride arithmetic cost microseconds in Python, and a program asks the
same few questions again and again. So the functions that answer them are ``@cached``. That is only
an optimisation: with no cache at all, every result is the same.

Upstream has no counterpart. In C++ the questions are cheap, so it asks them on every call.
"""

import os
from collections import UserDict
from collections.abc import Callable, Hashable
from functools import lru_cache, wraps
from threading import RLock
from typing import ParamSpec, TypeVar
from weakref import WeakValueDictionary

P = ParamSpec("P")
K = TypeVar("K")
R = TypeVar("R")

#: How many results each function keeps. To test that none depends on this, set it to 0 or 1.
CACHE_SIZE = int(os.environ.get("MINITORCH_CACHE_SIZE", 1024))

_clearers: list[Callable[[], None]] = []


def cached(function: Callable[P, R], typed: bool = False) -> Callable[P, R]:
    """Remember a function's recent results, by its arguments."""
    remembering = lru_cache(CACHE_SIZE, typed)(function)
    _clearers.append(remembering.cache_clear)
    call: Callable[..., R] = remembering
    return call


def cached_by_type(function: Callable[P, R]) -> Callable[P, R]:
    """``cached``, keyed by each argument's Python class too, to tell 1 from 1.0 and True."""
    return cached(function, typed=True)


def forget_decisions() -> None:
    """Empty every cache. Call it after changing a setting that a cached function reads."""
    for clear in _clearers:
        clear()


class Table(UserDict[K, R]):
    """A dictionary that empties the caches when it changes, such as the CPU's table of kernels."""

    def __setitem__(self, key: K, value: R) -> None:
        super().__setitem__(key, value)
        forget_decisions()

    def __delitem__(self, key: K) -> None:
        super().__delitem__(key)
        forget_decisions()


def interned(make: Callable[P, R]) -> Callable[P, R]:
    """Give the same object for equal arguments, for as long as anything holds that object.

    So ``is`` compares two such objects. A cache could not promise that, since it forgets.
    """
    alive: WeakValueDictionary[Hashable, R] = WeakValueDictionary()
    lock = RLock()

    @wraps(make)
    def find_or_make(*args: P.args, **kwargs: P.kwargs) -> R:
        key = (args, *kwargs.items())
        with lock:
            found = alive.get(key)
            if found is None:
                found = alive[key] = make(*args, **kwargs)
            return found

    return find_or_make
