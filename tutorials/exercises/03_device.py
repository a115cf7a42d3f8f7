"""Exercises of tutorial 3. Check them with: python tutorials/check.py 3"""


def backend_for(device, is_sparse):
    """Return the Backend that serves a dense or a sparse tensor on this Device."""
    raise NotImplementedError


def same_place(a, b, current):
    """Say whether two Devices mean the same memory, when the current GPU has the index `current`.
    There is only one CPU, so `cpu` and `cpu:0` are the same place.
    """
    raise NotImplementedError
