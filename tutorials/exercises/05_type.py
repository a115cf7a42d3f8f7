"""Exercises of tutorial 5. Check them with: python tutorials/check.py 5"""


def buckets(tensors):
    """Distributed training sends gradients in buckets, each of one backend and one dtype. Group
    the tensors so, into a list of lists, and keep the order in which they came.
    """
    raise NotImplementedError


def count_matmuls(function):
    """Call `function()`, and return how many times a Type was asked for a `matmul`. Use a layer,
    and leave none in place afterwards.
    """
    raise NotImplementedError
