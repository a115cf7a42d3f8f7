"""Seeded inputs, the same for every library. A workload is ``library -> step``."""

from functools import cached_property

import numpy as np

#: The side of a square matrix. The last has ten times the elements of the usual one.
SIZES = {"small": 8, "usual": 256, "tenfold": 810}


def wrap(library, array):
    return array if library is np else library.from_numpy(array)


def normal(library, *shape, seed=0):
    return wrap(library, np.random.default_rng(seed).standard_normal(shape, dtype=np.float32))


def integers(library, high, *shape, seed=0):
    return wrap(library, np.random.default_rng(seed).integers(0, high, shape))


class Inputs:
    """The operands that the operator benchmarks choose from, each made on first use."""

    def __init__(self, library, n):
        self.library, self.n = library, n

    a = cached_property(lambda self: normal(self.library, self.n, self.n))
    b = cached_property(lambda self: normal(self.library, self.n, self.n, seed=1))
    positive = cached_property(lambda self: abs(self.a) + 0.5)
    chances = cached_property(lambda self: 1 / (1 + self.positive))
    complex = cached_property(lambda self: self.a + 1j * self.b)
    vector = cached_property(lambda self: normal(self.library, self.n))
    flat = cached_property(lambda self: self.a.reshape(-1))
    batch = cached_property(lambda self: self.a.reshape(2, -1, self.n))
    mask = cached_property(lambda self: self.a > 0)
    other_mask = cached_property(lambda self: self.b > 0)
    #: Positions along one dimension: a vector of them, a matrix, and that matrix flattened.
    rows = cached_property(lambda self: integers(self.library, self.n, self.n))
    index = cached_property(lambda self: integers(self.library, self.n, self.n, self.n))
    labels = cached_property(lambda self: self.index.reshape(-1))
    lists = cached_property(lambda self: self.a.tolist())
    array = cached_property(lambda self: normal(np, self.n, self.n))
    one = cached_property(lambda self: self.a[0, 0])
    #: One element in sixteen.
    holed = cached_property(lambda self: self.a * (self.a > 1.5))
    sparse = cached_property(lambda self: self.holed.to_sparse())
    coordinates = cached_property(lambda self: self.sparse.indices().flip(1))
    values = cached_property(lambda self: self.sparse.values())
    uncoalesced = cached_property(
        lambda self: self.library.sparse_coo_tensor(self.coordinates, self.values, self.a.shape)
    )
    images = cached_property(lambda self: normal(self.library, 4, 4, self.n // 4, self.n // 4))
    kernels = cached_property(lambda self: normal(self.library, 4, 4, 3, 3))
    log_chances = cached_property(
        lambda self: normal(self.library, self.n // 4, 2, 2 * self.n).log_softmax(2)
    )
