"""Tensors that shared memory when they were saved share it again when they are loaded.

The format has no views, and other readers expect every name. So each tensor is stored in full,
and its outline also says where it lay: ``"shares": [block, length, offset, strides]``.
"""

from collections import defaultdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minitorch import Tensor
from minitorch.serialization.arrays import as_array

Described = tuple[Tensor, dict[str, Any]]


def note_shared_memory(tensors: list[Described]) -> None:
    """Give a block to each run of tensors whose ranges in one Storage overlap."""
    by_storage = defaultdict[object, list[Described]](list)
    for tensor, outline in tensors:
        if tensor.numel():
            by_storage[tensor.untyped_storage(), tensor.dtype].append((tensor, outline))
    runs: list[list[Described]] = []
    for group in by_storage.values():
        end = 0
        for tensor, outline in sorted(group, key=lambda each: each[0].storage_offset()):
            if tensor.storage_offset() >= end:
                runs.append([])
            runs[-1].append((tensor, outline))
            end = max(end, _end(tensor))
    for block, run in enumerate(run for run in runs if len(run) > 1):
        start = run[0][0].storage_offset()
        length = max(_end(tensor) for tensor, _ in run) - start
        for tensor, outline in run:
            outline["shares"] = [block, length, tensor.storage_offset() - start, tensor.stride()]


def _end(tensor: Tensor) -> int:
    return tensor.storage_offset() + tensor.spec.geometry.span


class Blocks:
    """The shared memory of one file."""

    def __init__(self) -> None:
        #: Each block's elements, and which of them have been written.
        self.blocks: dict[int, tuple[Tensor, Tensor]] = {}

    def place(
        self, stored: Tensor, block: int, length: int, offset: int, strides: list[int]
    ) -> Tensor:
        """A tensor of the stored values, in its block."""
        if block not in self.blocks:
            self.blocks[block] = stored.new_zeros(length), stored.new_zeros(length, dtype=bool)
        view, written = (x.as_strided(stored.shape, strides, offset) for x in self.blocks[block])
        if written.any() and not np.array_equal(
            _bytes(view.where(written, stored)), _bytes(stored)
        ):
            return stored  # another program has changed one of the copies, so keep both
        written.fill_(True)
        once = tuple(slice(None if stride else 1) for stride in strides)  # in case it is expanded
        view[once] = stored[once]
        return view.shallow_copy()


def _bytes(tensor: Tensor) -> NDArray[np.uint8]:
    return as_array(tensor).reshape(-1).view(np.uint8)
