import minitorch as torch


def normalised(x):
    y = x.exp()  # ExpBackward0 saves y, so y must not be overwritten
    return y / y.sum()


def descend(weight, rate):
    with torch.no_grad():
        weight -= rate * weight.grad
    weight.grad = None


class Cube(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        ctx.save_for_backward(x)
        return x * x * x

    @staticmethod
    def backward(ctx, grad):
        (x,) = ctx.saved_tensors
        return grad * 3 * x * x
