import numpy as np

from minitorch.backends.cpu.type import CPUType


def softplus_kernel(x, out=None):
    return np.logaddexp(0, x, out=out)


def softplus_gradient(grad, input):
    return grad * input.sigmoid()


class StrictType(CPUType):
    def unary(self, op, input, spec):
        return self.checked(op, super().unary(op, input, spec))

    def binary(self, op, input, other, spec):
        return self.checked(op, super().binary(op, input, other, spec))

    def checked(self, op, result):
        values = self.to_numpy(result)  # result.isnan() would call this Type again
        if (values != values).any():
            raise FloatingPointError(f"{op.name} gave a NaN")
        return result
