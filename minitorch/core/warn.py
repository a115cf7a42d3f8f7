"""Warnings about likely mistakes. Upstream: ``TORCH_WARN`` in ``c10/util/Exception.h``."""

import sys
import warnings
from types import FrameType


def warn(message: str) -> None:
    """A UserWarning that names the user's line, however deep in the library the cause was found."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == "minitorch":
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)
