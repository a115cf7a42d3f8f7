"""The Types that have kernels. None of them knows of autograd. Importing this registers them."""

from minitorch.aten.type import register_type
from minitorch.backends.cpu.type import CPUType
from minitorch.backends.cuda.type import CUDAType
from minitorch.backends.sparse import SparseType
from minitorch.core.backend import Backend

register_type(CPUType())
register_type(CUDAType())
register_type(SparseType(Backend.SparseCPU))
register_type(SparseType(Backend.SparseCUDA))
