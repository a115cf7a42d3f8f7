"""The CPU chooses other kernels for large tensors, and splits the largest between threads."""

import numpy as np
import pytest
import torch

import minitorch

SPECIAL = [np.nan, -np.nan, np.inf, -np.inf, 0.0, -0.0]

EXACT = {
    "relu": lambda a, b, i: a.relu(),
    "clamp": lambda a, b, i: a.clamp(-1, 2),
    "maximum of NaN": lambda a, b, i: a.maximum(a.flatten()[0]),
    "where": lambda a, b, i: a.where(b > 0, b),
    "where, broadcast": lambda a, b, i: a[0].where(b[:, :1] > 0, b),
    "masked_fill": lambda a, b, i: a.masked_fill(b > 0, 3),
    "add, broadcast": lambda a, b, i: a + b[0],
    "add_ of an overlapping view": lambda a, b, i: a.add_(a[:1].clone()).mul_(a),
    "amax of rows": lambda a, b, i: a.amax(1),
    "amin of columns": lambda a, b, i: a.amin(0),
    "argsort": lambda a, b, i: a.argsort(dim=1, stable=True),
    "argsort down columns": lambda a, b, i: a.argsort(dim=0, descending=True, stable=True),
    "gather": lambda a, b, i: a.gather(1, i.abs()),
    "pairs": lambda a, b, i: a[i % len(a), i],
    "set pairs": lambda a, b, i: a.index_put_((i % len(a), i), (i % len(a)).to(a.dtype)),
    "mask": lambda a, b, i: a[b > 0],
}
SUMS = {
    "sum": lambda a, i: a.sum(),
    "sum of rows": lambda a, i: a.sum(1),
    "sum of columns": lambda a, i: a.sum(0, True),
    "sum of the middle": lambda a, i: a[:, :60].reshape(2, -1, 3).sum(1),
    "sum of both ends": lambda a, i: a[:, :60].reshape(-1, 6, 10).sum((0, 2)),
    "scatter_add": lambda a, i: a.scatter_add(1, i.abs(), a),
    "index_add of rows": lambda a, i: a.index_add(0, i[:, 0] % len(a), a),
    "index_add of columns": lambda a, i: a.index_add(1, i[0].abs(), a),
    "erf": lambda a, i: (a / 3).erf(),
}
shapes = pytest.mark.parametrize("shape", [(70, 90), (502, 2100)], ids=str)
transposed = pytest.mark.parametrize("transposed", [False, True])


def operands(library, shape, dtype, transposed, special):
    rng = np.random.default_rng(0)
    a, b = (rng.normal(0, 3, shape).round(1) for _ in range(2))
    if special and "float" in dtype:
        a.flat[:: a.size // 50] = np.resize(SPECIAL, a.flat[:: a.size // 50].size)
    a, b = (np.asfortranarray(x) if transposed else x for x in (a, b))
    index = rng.integers(1 - shape[1], shape[1], shape)
    a, b = (library.from_numpy(x.copy("K")).to(getattr(library, dtype)) for x in (a, b))
    return a, b, library.from_numpy(index)


@shapes
@transposed
@pytest.mark.parametrize("dtype", ["int8", "int64", "float16", "float32", "float64"])
@pytest.mark.parametrize("name", EXACT)
def test_exact(name, dtype, transposed, shape):
    ours, theirs = (
        EXACT[name](*operands(library, shape, dtype, transposed, True))
        for library in (minitorch, torch)
    )
    np.testing.assert_array_equal(ours.numpy(), theirs.numpy(), strict=True)


@shapes
@transposed
@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("name", SUMS)
def test_rounded(name, dtype, transposed, shape):
    a, _, index = operands(minitorch, shape, dtype, transposed, False)
    exact = SUMS[name](torch.from_numpy(a.abs().double().numpy()), torch.from_numpy(index.numpy()))
    np.testing.assert_allclose(SUMS[name](a.abs(), index).numpy(), exact.numpy(), rtol=2e-6)


def test_relu_stops_an_infinite_gradient():
    gradients = []
    for library in (minitorch, torch):
        a, b, _ = operands(library, (502, 2100), "float32", False, True)
        gradients += library.autograd.grad(b.requires_grad_().relu(), b, a)
    np.testing.assert_array_equal(*(gradient.numpy() for gradient in gradients))
