"""Exercises of tutorial 11. Check them with: python tutorials/check.py 11"""


def column(torch, values):
    """Return a list of floats as a Double tensor of sizes `[len(values), 1]`, on both sides of
    #28523. `torch` is C++'s `torch::`. You should need no shim.
    """
    raise NotImplementedError


def deprecated(function, old_name):
    """Now you are upstream, and have renamed a function. Return a stand-in for the old name. It
    calls `function`, and gives a DeprecationWarning that names both and blames the caller's line.
    """
    raise NotImplementedError
