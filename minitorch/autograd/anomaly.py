"""Anomaly detection: remember which line of the user's program did what, to explain a failure.

Upstream: ``torch/csrc/autograd/anomaly_mode.h``. This one also remembers in-place writes.
"""

import traceback
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]

#: One switch for every thread, as upstream has.
enabled = False
checks_nan = True


def is_anomaly_enabled() -> bool:
    """Whether anomaly detection is on."""
    return enabled


class set_detect_anomaly:
    """Turn anomaly detection on or off now. Used as a block, it does so only there."""

    def __init__(self, mode: bool, check_nan: bool = True) -> None:
        global enabled, checks_nan
        self._before = enabled, checks_nan
        enabled, checks_nan = mode, check_nan

    def __enter__(self) -> None:
        pass

    def __exit__(self, *exception: object) -> None:
        set_detect_anomaly(*self._before)


class detect_anomaly(set_detect_anomaly):
    """In this block a NaN gradient is an error, and errors show the forward lines to blame."""

    def __init__(self, check_nan: bool = True) -> None:
        self._check_nan = check_nan

    def __enter__(self) -> None:
        super().__init__(True, self._check_nan)


def calling_lines() -> str:
    """The innermost lines of the call stack that are not minitorch's own."""
    frames = traceback.extract_stack()
    outside = [frame for frame in frames if not Path(frame.filename).is_relative_to(_PACKAGE)]
    return "".join(traceback.format_list(outside[-3:])).rstrip()
