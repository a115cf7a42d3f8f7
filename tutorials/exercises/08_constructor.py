"""Exercises of tutorial 8. Check them with: python tutorials/check.py 8"""


def sizes_of(data):
    """Return the sizes of a number or of nested lists, as a tuple, without using minitorch. Raise
    ValueError if the data is not rectangular.
    """
    raise NotImplementedError


def six(torch):
    """Old code has `torch.tensor(6, torch.requires_grad())`, which now throws. Return exactly what
    it used to give, by a line that works on both sides of the change. `torch` is C++'s `torch::`.
    """
    raise NotImplementedError
