"""What a kernel may need around it. Each of these takes a kernel, and gives another.

Upstream: ``native/cpu/Loops.h``.
"""

from __future__ import annotations

from functools import partial
from itertools import pairwise

import numpy as np

from minitorch.aten.spec import Spec
from minitorch.backends.cpu.memory import Array, allocate
from minitorch.backends.cpu.parallel import GRAIN, get_num_threads, parallel_for
from minitorch.backends.cpu.pointwise import Kernel

#: From so many elements, a second thread saves more time than it takes to wake.
WORTH_THREADS = 2 * GRAIN


def _numpy_would_make(result: Spec, operands: tuple[Spec, ...]) -> bool:
    """Whether a kernel that is given no ``out`` returns an array with the result's strides."""

    def is_row_major(spec: Spec) -> bool:
        steps = [step for size, step in zip(spec.sizes, spec.geometry.strides) if size > 1 and step]
        return all(outer > inner for outer, inner in pairwise(steps))

    # For a 0-dim result NumPy gives a scalar, which is no array.
    return bool(result.sizes) and result.geometry.is_contiguous and all(map(is_row_major, operands))


def _out_is_optional(kernel: Kernel) -> bool:
    """A kernel from a table can make its own result. One of the wrappers below cannot."""
    return getattr(kernel, "__module__", None) != __name__


def allocating(kernel: Kernel, result: Spec, operands: tuple[Spec, ...] = ()) -> Kernel:
    """Make the result's array. If the operands are known, NumPy can often do it, and sooner."""
    if operands and _out_is_optional(kernel) and _numpy_would_make(result, operands):
        return kernel
    if isinstance(kernel, np.ufunc) and not result.sizes:
        return partial(kernel, out=...)  # which asks NumPy for a 0-dim array

    def make(*operands: Array) -> Array:
        out = allocate(result)
        kernel(*operands, out)
        return out

    return make


def in_float32(kernel: Kernel) -> Kernel:
    """Sixteen-bit floats are for storage. Calculate in 32 bits, and round once."""

    def widened(*arrays: Array) -> None:
        *operands, out = arrays
        wide = np.empty_like(out, np.float32)
        kernel(*[operand.astype(np.float32) for operand in operands], wide)
        out[...] = wide

    return widened


def threaded(kernel: Kernel) -> Kernel:
    """Give each thread a slice of the outermost dimension."""

    def in_slices(*arrays: Array) -> None:
        out = arrays[-1]
        # Where they overlap, one thread might write what another has yet to read.
        if get_num_threads() == 1 or any(
            x is not out and np.may_share_memory(x, out) for x in arrays
        ):
            kernel(*arrays)
            return
        outermost = max(range(out.ndim), key=lambda dim: (out.shape[dim] > 1, out.strides[dim]))
        rows = [
            (x if x is out else np.broadcast_to(x, out.shape)).swapaxes(0, outermost)
            for x in arrays
        ]
        parallel_for(len(rows[0]), out.size, lambda part: kernel(*[x[part] for x in rows]))

    return in_slices
