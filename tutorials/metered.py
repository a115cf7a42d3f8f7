"""The backend of tutorial 10. It is also a target: minitorch-conformance --target metered.py"""

from minitorch import Backend, register_type
from minitorch.backends.cpu.type import CPUType
from minitorch.cpp import at, std, torch

__all__ = ["DEVICE", "at", "std", "torch"]


class MeteredType(CPUType):
    """A device that counts the arithmetic of its matrix products."""

    multiply_adds = 0

    def matmul(self, op, input, other, spec):
        result = super().matmul(op, input, other, spec)
        self.multiply_adds += result.numel() * input.shape[-1]
        return result


register_type(MeteredType(Backend.PrivateUse1))
DEVICE = "privateuseone"
