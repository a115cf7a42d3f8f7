"""Rows of text, set out for a terminal or for a notebook. Upstream has no counterpart.

Pictures take the page's own text colour and tint its background, so they suit light and dark.
"""

from collections.abc import Iterable, Sequence
from html import escape
from itertools import zip_longest
from typing import Any, NamedTuple

from minitorch.aten.tensor import Tensor

BLUE, ORANGE, GREEN, PURPLE = "#3b82f640", "#f59e0b40", "#22c55e40", "#a855f740"
RED, GREY, CLEAR = "#ef444450", "#88888828", "transparent"
FONT = "font-family:'DejaVu Sans Mono',Menlo,Consolas,monospace;font-size:12px"


class Cell(NamedTuple):
    text: str
    tint: str = CLEAR


Row = Sequence[Cell]


def as_text(rows: Iterable[Row]) -> str:
    texts = [[one_line(cell.text) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip_longest(*texts, fillvalue="")]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in texts)


def as_html(rows: Iterable[Row], caption: str = "", align: str = "left") -> str:
    def html(cell: Cell) -> str:
        style = f"background:{cell.tint};text-align:{align};padding:2px 7px;white-space:pre"
        return f'<td style="{style}">{escape(one_line(cell.text))}</td>'

    body = "".join(f'<tr style="background:none">{"".join(map(html, row))}</tr>' for row in rows)
    style = f"{FONT};color:inherit;border-collapse:separate;border-spacing:2px;margin:0"
    return framed(f'<table style="{style}">{body}</table>', caption)


def framed(picture: str, caption: str = "") -> str:
    """A picture that is too wide for the page scrolls, and its caption wraps."""
    heading = f'<div style="white-space:pre-wrap;padding:2px">{escape(caption)}</div>'
    scroller = f'<div style="overflow-x:auto">{picture}</div>'
    return f'<div class="minitorch tex2jax_ignore" style="{FONT}">{heading}{scroller}</div>'


def one_line(text: str) -> str:
    """A name may hold a line break or a terminal's escape code. Show those as Python would."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def kind_of(tensor: Tensor) -> str:
    """``float32[2, 3]``, and the device if it is not the CPU."""
    place = "" if tensor.is_cpu else f" on {tensor.device}"
    return f"{'sparse ' * tensor.is_sparse}{tensor.dtype.name}{list(tensor.shape)}{place}"


def values_of(tensor: Tensor) -> str:
    """The elements of a small tensor, or the kind of a large one."""
    if tensor.is_sparse or not 0 < tensor.numel() <= 6:
        return kind_of(tensor)
    return brief(tensor.tolist())


def brief(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(brief, value))}]"
    return f"{value:.4g}" if isinstance(value, float | complex) else repr(value)
