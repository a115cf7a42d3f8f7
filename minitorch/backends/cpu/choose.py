"""Choosing the pointwise kernel for a call. This is the first time that its dtype matters.

``KERNELS`` is a table from an Op's name to a function of arrays: ``"add"`` is ``numpy.add``.

Upstream: the ``AT_DISPATCH`` macros, which switch on the ScalarType.
"""

from __future__ import annotations

from minitorch.aten.errors import UnsupportedError
from minitorch.aten.op import Op
from minitorch.aten.spec import Spec
from minitorch.backends.cpu import tuned
from minitorch.backends.cpu.parallel import GRAIN
from minitorch.backends.cpu.pointwise import INTEGRAL_KERNELS, KERNELS, Kernel
from minitorch.backends.cpu.wrappers import allocating, in_float32, numpy_would_make, threaded
from minitorch.core.caching import cached
from minitorch.core.promotion import accumulation_dtype


@cached
def kernel_for(op: Op, result: Spec) -> Kernel:
    """The kernel that writes this result, called as ``kernel(*operands, out)``."""
    if op.name not in KERNELS:
        raise UnsupportedError(f"the CPU has no kernel for {op.name}: add a row to KERNELS")
    if not result.dtype.is_inexact and op.name in INTEGRAL_KERNELS:
        return INTEGRAL_KERNELS[op.name]  # on one thread, so that a refusal comes before any write
    kernel = _row(op)
    if accumulation_dtype(result.dtype) is not result.dtype:
        kernel = in_float32(kernel)
    return threaded(kernel) if result.geometry.numel >= 2 * GRAIN else kernel


@cached
def maker_for(op: Op, result: Spec, *operands: Spec) -> Kernel:
    """The kernel that makes this result, called as ``kernel(*operands)``."""
    kernel = kernel_for(op, result)
    # An optimisation: given no `out`, NumPy makes one itself, and sooner than we can.
    if kernel is _row(op) and numpy_would_make(result, operands):
        return kernel
    return allocating(kernel, result)


def _row(op: Op) -> Kernel:
    """The table's kernel, or a tuned one that gives the same result."""
    plain = KERNELS[op.name]
    return tuned.POINTWISE.get(plain, plain)
