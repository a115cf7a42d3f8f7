import numpy as np

from minitorch.backends.cpu.type import CPUType


def softplus_kernel(x, out=None):
    """exp(1000) overflows"""
    return np.log(1 + np.exp(x), out=out)


def softplus_gradient(grad, input):
    """Multiply it by `grad`"""
    return input.sigmoid()


class StrictType(CPUType):
    """calls your Type again"""

    def binary(self, op, input, other, spec):
        result = super().binary(op, input, other, spec)
        if (result != result).any():
            raise FloatingPointError
        return result
