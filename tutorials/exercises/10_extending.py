"""Exercises of tutorial 10. Check them with: python tutorials/check.py 10"""

from minitorch.backends.cpu.type import CPUType


def softplus_kernel(x, out=None):
    """Write the CPU kernel of a new primitive, softplus, which is log(1 + exp(x)). It works on
    NumPy arrays, as the tutorial's does, and must be right for large `x` too.
    """
    raise NotImplementedError


def softplus_gradient(grad, input):
    """Write the derivative of softplus, in minitorch's operators."""
    raise NotImplementedError


class StrictType(CPUType):
    """Write a backend for hunting NaNs. It raises FloatingPointError as soon as `unary` or
    `binary` gives one, and is otherwise the CPU's.
    """

    def unary(self, op, input, spec):
        raise NotImplementedError

    def binary(self, op, input, other, spec):
        raise NotImplementedError
