"""Several elementwise writes as one call, for steps so small that dispatch is most of their cost.

Upstream: the hand-written ``_fused_adam_`` and ``_fused_sgd_``.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., None])


def fused(writes: int) -> Callable[[F], F]:
    """Mark a function that writes to its first ``writes`` arguments, which are tensors.

    It must use only Python's arithmetic operators. Arrays have those too, so a backend may run it
    on its own arrays, where a tensor's methods would fail.
    """

    def decorate(function: F) -> F:
        @wraps(function)
        def call(*arguments: Any) -> None:
            arguments[0]._spec.type.front.fused_(function, arguments, writes)

        return cast(F, call)

    return decorate
