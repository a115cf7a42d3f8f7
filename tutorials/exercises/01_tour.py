"""Exercises of tutorial 1. Check them with: python tutorials/check.py 1"""


def hypot(a, b):
    """Write a new operator: the square root of a² + b², for each pair of elements. It must
    broadcast and have a gradient, though you write no code for either.
    """
    raise NotImplementedError


def kernels_of(function):
    """Call `function()`, and return the names of the kernels that a trace shows, in order. For
    `lambda: x + y` that is `["numpy.add"]`.
    """
    raise NotImplementedError
