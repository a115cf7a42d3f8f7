"""Choosing the pointwise kernel for a call. It depends on the Op, the dtype and the size.

A kernel is called as NumPy's own functions are: with its operands' arrays, and perhaps an array to
write to. ``KERNELS`` has one for each Op's name, and most are NumPy's: ``"add"`` is ``numpy.add``.

Upstream: the ``AT_DISPATCH`` macros, which switch on the ScalarType.
"""

from __future__ import annotations

from minitorch.aten.errors import UnsupportedError
from minitorch.aten.op import Op
from minitorch.aten.spec import Spec
from minitorch.backends.cpu import tuned, wrappers
from minitorch.backends.cpu.pointwise import INTEGRAL_KERNELS, KERNELS, Kernel
from minitorch.core.caching import cached
from minitorch.core.promotion import accumulation_dtype


@cached
def kernel_for(op: Op, result: Spec) -> Kernel:
    """The kernel that writes this result, called as ``kernel(*operands, out)``."""
    if op.name not in KERNELS:
        raise UnsupportedError(f"the CPU has no kernel for {op.name}: add a row to KERNELS")
    # A few operators differ for integers. `x // 0` must raise, since an integer cannot be infinite.
    if not result.dtype.is_inexact and op.name in INTEGRAL_KERNELS:
        return INTEGRAL_KERNELS[op.name]
    kernel = KERNELS[op.name]
    kernel = tuned.POINTWISE.get(kernel, kernel)  # some have a quicker twin
    if accumulation_dtype(result.dtype) is not result.dtype:
        kernel = wrappers.in_float32(kernel)  # calculate a 16-bit result in 32 bits
    if result.geometry.numel >= wrappers.WORTH_THREADS:
        kernel = wrappers.threaded(kernel)  # give each thread a slice
    return kernel


@cached
def maker_for(op: Op, result: Spec, *operands: Spec) -> Kernel:
    """The same kernel, but it also makes the array to write to: ``maker(*operands)`` returns it."""
    return wrappers.allocating(kernel_for(op, result), result, operands)
