"""Grad mode: whether operators record history. Each thread has its own.

Users set it with ``no_grad`` and its kin. The library sets it with AutoGradMode.

Upstream: ``c10/core/GradMode.h``.
"""

import threading


class _GradMode(threading.local):
    enabled = True


grad_mode = _GradMode()


def is_grad_enabled() -> bool:
    """Whether operators on this thread record history."""
    return grad_mode.enabled


class AutoGradMode:
    """Sets the mode for one ``with`` block."""

    def __init__(self, enabled: bool) -> None:
        self.enabled = enabled

    def __enter__(self) -> None:
        self.before, grad_mode.enabled = grad_mode.enabled, self.enabled

    def __exit__(self, *exception: object) -> None:
        grad_mode.enabled = self.before
