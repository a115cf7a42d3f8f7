"""Anomaly detection: remember which line of the user's program did what, to explain a failure.

Upstream: ``torch/csrc/autograd/anomaly_mode.h``. This one also remembers in-place writes.
"""

from __future__ import annotations

import traceback
from collections.abc import Container
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from minitorch.autograd.node import Gradients, Node

_PACKAGE = Path(__file__).parents[2]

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


def add_origin(error: Exception, node: Node) -> None:
    """Add to an error's message the lines that recorded the Node, if those are known."""
    if node.origin and len(error.args) == 1 and isinstance(error.args[0], str):
        error.args = (f"{error.args[0]}\n{node.name()} was recorded by:\n{node.origin}",)


def check_results(node: Node, results: Gradients, unwanted: Container[int]) -> None:
    """Raises if a gradient that the Node gave, and that is needed, holds a NaN."""
    for position, (grad, edge) in enumerate(zip(results, node.next_edges)):
        if not checks_nan or grad is None or not edge.is_valid() or position in unwanted:
            continue
        if (grad._values() if grad.is_sparse else grad).isnan().any():
            raise RuntimeError(
                f"Function '{node.name()}' returned nan values in its {position}th output."
            )
