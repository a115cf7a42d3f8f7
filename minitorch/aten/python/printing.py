"""A tensor as text, laid out as PyTorch lays it out.

Upstream: ``torch/_tensor_str.py``.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from minitorch.core.promotion import get_default_dtype
from minitorch.core.type_meta import Category, bool_, int64

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor

_PREFIX = "tensor("
#: Even the corners are too many if there are enough dimensions: 6 ** 12 is two billion.
_MOST_SHOWN = 100_000


@dataclass(frozen=True)
class _Options:
    precision: int = 4
    threshold: float = 1000
    edgeitems: int = 3
    linewidth: int = 80
    sci_mode: bool | None = None


_PROFILES = {
    "default": _Options(),
    "short": _Options(precision=2, edgeitems=2),
    "full": _Options(threshold=math.inf),
}
_options = _Options()


def set_printoptions(
    precision: int | None = None,
    threshold: float | None = None,
    edgeitems: int | None = None,
    linewidth: int | None = None,
    profile: str | None = None,
    sci_mode: bool | None = None,
) -> None:
    """Choose the digits shown, how large a tensor is summarised, and the width of a line."""
    global _options
    if profile is not None and profile not in _PROFILES:
        raise ValueError(f"the profile must be one of {', '.join(_PROFILES)}, not {profile!r}")
    given: dict[str, Any] = {
        "precision": precision,
        "threshold": threshold,
        "edgeitems": edgeitems,
        "linewidth": linewidth,
    }
    changes = {name: value for name, value in given.items() if value is not None}
    _options = replace(_PROFILES[profile] if profile else _options, sci_mode=sci_mode, **changes)


def to_text(self: Tensor) -> str:
    if not self.defined():
        return "tensor(undefined)"
    data, dtype, default = self.shallow_copy(), self.dtype, get_default_dtype()
    notes = [] if self.is_cpu else [f"device='{self.device}'"]
    implied = [default]
    if self.is_sparse or self.numel():
        implied += [default.to_complex(), int64, bool_]
    if self.is_sparse:
        notes += [f"size={self.spec.sizes}", f"nnz={self._nnz()}"]
    elif not self.numel() and self.dim() != 1:
        notes.append(f"size={self.spec.sizes}")
    if dtype not in implied:
        notes.append(f"dtype={dtype}")
    if self.is_sparse:
        notes.append(f"layout={self.layout}")
        parts = _part("indices", data._indices()), _part("values", data._values())
        text = _PREFIX + f",\n{' ' * len(_PREFIX)}".join(parts)
    else:
        text = _PREFIX + _body(data, len(_PREFIX))
    return _with_notes(text, notes + self.history_notes(), new_line=self.is_sparse)


def to_format(self: Tensor, format_spec: str) -> str:
    """A 0-dim tensor formats as its number, so that ``f"{loss:.3f}"`` works."""
    return object.__format__(self, format_spec) if self.dim() else format(self.item(), format_spec)


def _part(name: str, part: Tensor) -> str:
    opening = f"{name}={_PREFIX}"
    size = "" if part.numel() else f", size={part.spec.sizes}"
    return f"{opening}{_body(part, len(_PREFIX) + len(opening))}{size})"


def _with_notes(text: str, notes: list[str], new_line: bool) -> str:
    used = len(text) - text.rfind("\n") + 1
    for note in notes:
        if new_line or used + len(note) + 2 > _options.linewidth:
            text, used, new_line = (
                f"{text},\n{' ' * len(_PREFIX)}{note}",
                len(_PREFIX + note),
                False,
            )
        else:
            text, used = f"{text}, {note}", used + len(note) + 2
    return text + ")"


def _body(data: Tensor, indent: int) -> str:
    if not data.numel():
        return "[]"
    edge, summarise = _options.edgeitems, data.numel() > _options.threshold
    cut = [summarise and size > 2 * edge for size in data.shape]
    count = math.prod(2 * edge if is_cut else size for is_cut, size in zip(cut, data.shape))
    if summarise and not 0 < count <= _MOST_SHOWN:
        return "[...]"
    if any(cut):  # in one step, since even six whole rows of an expanded tensor may be huge
        shown = (
            np.r_[:edge, size - edge : size] if is_cut else np.arange(size)
            for is_cut, size in zip(cut, data.shape)
        )
        data = data[np.ix_(*shown)]
    return _nested(data.tolist(), cut, indent, *_formatter(data))


def _nested(
    values: Any, cut: list[bool], indent: int, show: Callable[[Any], str], width: int
) -> str:
    if not cut:
        return show(values)
    items = [_nested(value, cut[1:], indent + 1, show, width) for value in values]
    if cut[0]:
        items.insert(_options.edgeitems, "..." if cut[1:] else " ...")
    if not cut[1:]:
        per_line = max(1, (_options.linewidth - indent) // (width + 2))
        items = [", ".join(items[i : i + per_line]) for i in range(0, len(items), per_line)]
    separator = "," + "\n" * max(1, len(cut) - 1) + " " * (indent + 1)
    return f"[{separator.join(items)}]"


def _formatter(data: Tensor) -> tuple[Callable[[Any], str], int]:
    """How to write each element, and how wide that is."""
    values = data.flatten().tolist()
    if data.dtype.is_complex:
        real, real_width = _float_formatter([value.real for value in values])
        imag, imag_width = _float_formatter([value.imag for value in values])

        def show(value: complex) -> str:
            part = imag(value.imag).lstrip()
            return f"{real(value.real)}{'' if part[0] == '-' else '+'}{part}j"

        return show, real_width + imag_width + 1
    if data.dtype.category is Category.FLOATING:
        return _float_formatter(values)
    width = max(len(repr(value)) for value in values)
    return lambda value: repr(value).rjust(width), width


def _float_formatter(values: list[float]) -> tuple[Callable[[float], str], int]:
    """One notation for all, chosen by the range of those that are finite and not zero."""
    telling = [value for value in values if value and math.isfinite(value)]
    if not telling:
        return "{:#.0f}".format, 1
    low, high = min(map(abs, telling)), max(map(abs, telling))
    whole, scientific = all(value.is_integer() for value in telling), _options.sci_mode
    if scientific is None:
        scientific = high / low > 1000 or high > 1e8 or low < 1e-4
    digits = _options.precision
    notation = f".{digits}e" if scientific else "#.0f" if whole else f".{digits}f"
    width = max(len(format(value, notation)) for value in telling)
    return lambda value: format(value, notation).rjust(width), width
