"""Fallback: a layer that sees every primitive in one method, as a tracer or a counter wants to.

Upstream: a dispatch key's boxed fallback, and ``__torch_dispatch__``.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from minitorch.aten.layer import Layer

_NOT_PRIMITIVES = {"is_variable", "to_backend", "resolve_device", "storage", "alias"}
PRIMITIVES = {name for name in vars(Layer) if not name.startswith("_")} - _NOT_PRIMITIVES


class Fallback(Layer):
    """A layer whose every primitive goes through ``handle``."""

    def handle(self, primitive: Callable[..., Any], *arguments: Any) -> Any:
        """Override this. ``primitive.__name__`` says which it is, and calling it passes it down."""
        return primitive(*arguments)

    def __getattribute__(self, name: str) -> Any:
        member = super().__getattribute__(name)
        return partial(self.handle, member) if name in PRIMITIVES else member
