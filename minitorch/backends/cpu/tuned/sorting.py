"""The tuned sort.

NumPy's stable ``argsort`` is ten times as slow as its plain ``sort`` of integers. So, where there
is room, each element becomes one integer: its rank in the high bits and its position in the low.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from minitorch.backends.cpu import plain
from minitorch.backends.cpu.memory import Array

#: Below so many elements, packing them costs more than it saves.
_LARGE = 1024


def argsort(x: Array, dim: int, descending: bool) -> Any:
    length = x.shape[dim]
    ranks = _ranks(x, 63 - length.bit_length()) if x.size >= _LARGE else None
    if ranks is not None:
        packed = np.invert(ranks, ranks) if descending else ranks
        packed <<= length.bit_length()
        packed |= np.arange(length).reshape(-1, *(1,) * (x.ndim - 1 - dim))
        packed.sort(dim)
        return np.bitwise_and(packed, 2 ** length.bit_length() - 1, packed)
    return plain.argsort(x, dim, descending)


def _ranks(x: Array, bits: int) -> Array | None:
    """New int64s in the same order as the elements, if they fit in so many bits and a sign."""
    if x.dtype == np.float32 and bits >= 31:
        # A float's bits are a sign and a magnitude. Adding 0 makes -0.0 the same as 0.0.
        signed = np.where(np.isnan(x), np.float32("nan"), x + 0).view(np.int32)
        return (signed ^ ((signed >> 31) & 0x7FFFFFFF)).astype(np.int64)
    if x.dtype.kind in "biu" and -(2**bits) <= int(x.min()) and int(x.max()) < 2**bits:
        return x.astype(np.int64)
    return None
