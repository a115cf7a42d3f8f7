"""Exercises of tutorial 7. Check them with: python tutorials/check.py 7"""

import minitorch as torch


def normalised(x):
    """`y = x.exp(); y /= y.sum(); return y` gives the right values, but its backward pass is
    refused. Work out why, and write a version whose gradient is right.
    """
    raise NotImplementedError


def descend(weight, rate):
    """Take one step of gradient descent. Subtract `rate * weight.grad` from the leaf `weight` in
    place, and clear its gradient. A graph that saved the old weight must notice.
    """
    raise NotImplementedError


class Cube(torch.autograd.Function):
    """Write x³ as a Function. If `x` is overwritten before the backward pass, that pass must be
    refused.
    """

    @staticmethod
    def forward(ctx, x):
        raise NotImplementedError

    @staticmethod
    def backward(ctx, grad):
        raise NotImplementedError
