import minitorch as torch


def normalised(x):
    """the pass runs, but the gradient is wrong"""
    y = x.exp()
    y.data /= y.data.sum()
    return y


def descend(weight, rate):
    """does not raise the version"""
    weight.data -= rate * weight.grad
    weight.grad = None


class Cube(torch.autograd.Function):
    """Only save_for_backward notes versions"""

    @staticmethod
    def forward(ctx, x):
        ctx.x = x
        return x**3

    @staticmethod
    def backward(ctx, grad):
        return grad * 3 * ctx.x**2
