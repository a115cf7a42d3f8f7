"""Exercises of tutorial 9. Check them with: python tutorials/check.py 9"""


def blocks_for(n, threads):
    """Return the fewest blocks of `threads` threads that give each of `n` elements a thread."""
    raise NotImplementedError


def axpy():
    """Return the source of `__global__ void axpy(float *y, const float *x, float a, int n)`, which
    adds `a * x[i]` to each of the first `n` elements of `y`. To check it takes a C++ compiler.
    """
    raise NotImplementedError


def reverse():
    """Return the source of `__global__ void reverse(float *x)`, which reverses 64 elements in
    place. It is launched as one block of 64 threads. To check it takes a C++ compiler.
    """
    raise NotImplementedError
