"""Tuned kernels. Each gives the result of the plain kernel of its name, to rounding, but sooner.

None of them holds an idea of PyTorch's, only facts about NumPy. Where one would not help, it calls
the plain kernel.
"""

from minitorch.backends.cpu.tuned.indexing import gather, scatter, scatter_add
from minitorch.backends.cpu.tuned.matmul import multiplier
from minitorch.backends.cpu.tuned.pointwise import POINTWISE, where
from minitorch.backends.cpu.tuned.reductions import reducer
from minitorch.backends.cpu.tuned.sorting import argsort

__all__ = [
    "POINTWISE",
    "where",
    "reducer",
    "multiplier",
    "argsort",
    "gather",
    "scatter",
    "scatter_add",
]
