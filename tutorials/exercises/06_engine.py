"""Exercises of tutorial 6. Check them with: python tutorials/check.py 6"""


def run_order(result):
    """Return a list of the Nodes behind `result`, each once, in an order in which an engine could
    run them. Start from `result.grad_fn`, and follow each Node's `next_functions`.
    """
    raise NotImplementedError


def count_paths(result):
    """Return the number of paths from `result` to a leaf, which is how often the eager walk would
    add to a `grad`. It must be quick for a tower of 60 diamonds.
    """
    raise NotImplementedError
