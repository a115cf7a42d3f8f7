"""The tuned matrix product. The plain one is ``numpy.matmul``."""

from __future__ import annotations

import numpy as np

from minitorch.aten.spec import Spec
from minitorch.backends.cpu.parallel import GRAIN
from minitorch.backends.cpu.pointwise import Kernel
from minitorch.backends.cpu.wrappers import allocating, in_float32
from minitorch.core.caching import cached
from minitorch.core.promotion import accumulation_dtype


@cached
def multiplier(input: Spec, result: Spec) -> Kernel:
    """A function from the two operands' arrays to a new one of the result's Spec."""
    kernel: Kernel = np.matmul
    if input.sizes[-1] == 1:  # there is nothing to sum, and `dot` would take 0 * NaN for 0
        kernel = np.multiply
    if accumulation_dtype(result.dtype) is not result.dtype:
        kernel = in_float32(kernel)
    if kernel is np.matmul and len(result.sizes) == 2 and result.geometry.numel < GRAIN:
        return np.ndarray.dot  # it starts three times as quickly
    return allocating(kernel, result)
