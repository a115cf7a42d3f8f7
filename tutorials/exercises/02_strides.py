"""Exercises of tutorial 2. Check them with: python tutorials/check.py 2"""


def cell_of(tensor, index):
    """Return the number of the storage cell that holds `tensor[index]`. The index is a tuple with
    one entry for each dimension, and none of them is negative.
    """
    raise NotImplementedError


def windows(signal, width):
    """Return every run of `width` neighbours in a tensor of one dimension, as the rows of a view.
    Use `as_strided`. The signal may itself be a view, such as a column of a matrix.
    """
    raise NotImplementedError
