"""Seeded input tensors, the same in every module and on every device."""

import math

import numpy as np

#: Each dtype's name, and its kind: bool, integer, floating or complex.
DTYPES = {
    "bool": "b",
    **dict.fromkeys(["uint8", "int8", "int16", "int32", "int64"], "i"),
    **dict.fromkeys(["float16", "bfloat16", "float32", "float64"], "f"),
    **dict.fromkeys(["complex64", "complex128"], "c"),
}

_SPECIAL_FLOATS = [
    0.0,
    -0.0,
    1.0,
    -1.0,
    0.5,
    2.5,
    1e-3,
    -30.0,
    200.0,
    math.inf,
    -math.inf,
    math.nan,
]


class Inputs:
    """``x(2, 3)`` is a tensor of that shape. Ordinary values are not zero, and rarely equal."""

    def __init__(self, torch, dtype, device="cpu", seed=0, special=False, requires_grad=False):
        self.torch, self.name, self.device = torch, dtype, device
        self.dtype, self.kind = getattr(torch, dtype), DTYPES[dtype]
        self.special, self.requires_grad = special, requires_grad
        self.rng = np.random.default_rng(seed)
        self.options = {"dtype": self.dtype, "device": device}

    def __call__(self, *shape, positive=False, dtype=None):
        name = dtype or self.name
        values = self._ordinary(name, shape, positive)
        if DTYPES[name] == "c":
            values = values + 1j * self._ordinary(name, shape, positive)
        if self.special and name != "bool":
            specials = self.rng.choice(_special_values(name), shape)
            values = np.where(self.rng.random(shape) < 0.5, specials, values)
        return self.of(values, name, may_expand=self.special)

    def _ordinary(self, name, shape, positive):
        signs = 1 if positive or name == "uint8" else self.rng.choice([-1, 1], shape)
        if name == "bool":
            return self.rng.random(shape) < 0.5
        if DTYPES[name] == "i":
            return signs * self.rng.integers(1, 6, shape)
        return signs * self.rng.uniform(0.2, 1.4, shape)

    def distinct(self, *shape):
        """No two are equal, for the operators that do not say which of two ties they choose."""
        return self.of(self.rng.permutation(math.prod(shape)).reshape(shape))

    def index(self, high, *shape, low=0):
        return self.of(self.rng.integers(low, high, shape), "int64")

    def shuffled(self, high, *shape):
        """Indices that do not repeat along the last dimension, so that writes do not race."""
        return self.of(self.rng.random((*shape[:-1], high)).argsort()[..., : shape[-1]], "int64")

    def mask(self, *shape):
        return self(*shape, dtype="bool")

    def number(self):
        return {"b": True, "i": 3, "f": 0.75, "c": 0.5 - 0.25j}[self.kind]

    def plain(self, *shape):
        """A contiguous tensor that starts where its storage does."""
        return self._leaf(self(*shape).detach().flatten().clone().view(shape).detach())

    def sparse(self, *shape, sparse_dim=2, coalesced=False):
        rows = [self.rng.integers(0, size, 5) for size in shape[:sparse_dim]]
        indices, values = self.of(np.array(rows), "int64"), self(5, *shape[sparse_dim:]).detach()
        tensor = self.torch.sparse_coo_tensor(indices, values, shape, check_invariants=True)
        return tensor.coalesce() if coalesced else tensor

    def of(self, values, dtype=None, may_expand=False):
        """A tensor of the values, laid out in one of several ways."""
        data = self.torch.tensor(np.array(values)).to(getattr(self.torch, dtype or self.name))
        shape, way = data.shape, self.rng.integers(4 if may_expand else 3)
        order = [*range(len(shape))] if way == 0 else self.rng.permutation(len(shape)).tolist()
        strides, step = [0] * len(shape), 2 if way == 2 else 1
        for dim in reversed(order):
            strides[dim], step = step, step * max(shape[dim], 1)
        offset = 3 if way == 2 else 0
        memory = self.torch.zeros(step + offset, dtype=data.dtype, device=self.device)
        tensor = memory.as_strided(shape, strides, offset).copy_(data)
        if way == 3 and tensor.dim() > 1:
            tensor = tensor[:1].expand(shape)
        return self._leaf(tensor.detach())

    def _leaf(self, tensor):
        inexact = tensor.is_floating_point() or tensor.is_complex()
        return tensor.requires_grad_() if self.requires_grad and inexact else tensor


def _special_values(name):
    if DTYPES[name] == "i":
        # The least integer is left out: PyTorch kills the process when it divides that by -1.
        most = np.iinfo(name).max
        return [0, 1, 2, most] if name == "uint8" else [0, 1, -1, 2, most, -most]
    return [0, 1, -1, 1j, -2.5j, 0.5 + 0.5j] if DTYPES[name] == "c" else _SPECIAL_FLOATS
