"""Exercises of tutorial 4. Check them with: python tutorials/check.py 4"""


def wire_format(tensor):
    """Return `"MPI_FLOAT"` for a tensor of float32, `"MPI_INT"` for one of int32, and `"MPI_BYTE"`
    for any other, even one whose dtype was added after you wrote this.
    """
    raise NotImplementedError


def scaled_dtype(dtype, number):
    """Return the dtype of `tensor * number` without making a tensor. The dtype is a bool, an
    integer or a floating one, and the number is a Python bool, int or float.
    """
    raise NotImplementedError
