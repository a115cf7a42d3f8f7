"""Python's ways to set grad mode: as a block, as a decorator, and as a call.

Upstream: ``torch/autograd/grad_mode.py``.
"""

import threading
from collections.abc import Callable, Generator
from functools import wraps
from inspect import isgeneratorfunction
from typing import Any, Self, TypeVar, cast, overload

from minitorch.core.grad_mode import grad_mode

F = TypeVar("F", bound=Callable[..., Any])


class _OpenBlocks(threading.local):
    """One guard may be entered by several threads, or twice by one, so it cannot keep this."""

    def __init__(self) -> None:
        self.outer: list[bool] = []  # the mode that each open block must restore


_blocks = _OpenBlocks()


class _Guard:
    """Sets the mode for a ``with`` block, or for each call of a decorated function."""

    mode: bool

    @overload
    def __new__(cls, function: F) -> F: ...  # type: ignore[misc]
    @overload
    def __new__(cls, function: bool = ...) -> Self: ...
    def __new__(cls, function: Any = None, **mode: bool) -> Any:
        guard = super().__new__(cls)
        return guard(function) if callable(function) else guard  # `@no_grad`, with no brackets

    def __enter__(self) -> None:
        _blocks.outer.append(grad_mode.enabled)
        grad_mode.enabled = self.mode

    def __exit__(self, *exception: object) -> None:
        grad_mode.enabled = _blocks.outer.pop()

    def __call__(self, function: F) -> F:
        def call(*args: Any, **kwargs: Any) -> Any:
            with self:
                return function(*args, **kwargs)

        def generate(*args: Any, **kwargs: Any) -> Generator[Any, Any, Any]:
            generator = function(*args, **kwargs)
            resume, received = generator.send, None
            while True:
                try:
                    with self:  # only while it runs: the caller keeps its own mode
                        item = resume(received)
                except StopIteration as stop:
                    return stop.value
                try:
                    resume, received = generator.send, (yield item)
                except BaseException as error:
                    resume, received = generator.throw, error

        return cast(F, wraps(function)(generate if isgeneratorfunction(function) else call))


class no_grad(_Guard):
    """Record no history inside this block or function."""

    mode = False


class enable_grad(_Guard):
    """Record history inside this block or function, even within ``no_grad``."""

    mode = True


class inference_mode(_Guard):
    """The same as ``no_grad`` here. Upstream also skips version counters."""

    def __init__(self, mode: bool = True) -> None:
        self.mode = not mode


class set_grad_enabled(_Guard):
    """Set the mode now. Used as a block or a decorator, it sets it only there."""

    def __init__(self, mode: bool) -> None:
        if not isinstance(mode, bool):
            raise TypeError(f"set_grad_enabled() takes a bool, not {type(mode).__name__}")
        self.mode, self._before = mode, [grad_mode.enabled]
        grad_mode.enabled = mode

    def _undo_call(self) -> None:
        if self._before:
            grad_mode.enabled = self._before.pop()

    def __enter__(self) -> None:
        self._undo_call()
        super().__enter__()

    def __call__(self, function: F) -> F:
        self._undo_call()
        return super().__call__(function)
