"""Tensors print as PyTorch's do, but for the module's name."""

import random

import numpy as np
import pytest
import torch

import minitorch
from tests.operator_table import DTYPES, Inputs

SHAPES = [(), (0,), (2, 0), (1,), (7,), (40,), (3, 4), (2, 25), (2, 2, 3), (2, 1, 2, 2), (1200,)]
LARGE = [(40, 40), (3, 500), (11, 11, 11), (500, 3)]
OPTIONS = [
    {},
    {"precision": 2},
    {"precision": 8, "linewidth": 50},
    {"sci_mode": True},
    {"sci_mode": False},
    {"threshold": 5, "edgeitems": 1},
    {"profile": "short"},
]


@pytest.fixture(autouse=True)
def same_name(monkeypatch):
    """The name's length decides where a line breaks, so give minitorch's values PyTorch's."""
    for kind in (minitorch.dtype, minitorch.layout):
        monkeypatch.setattr(kind, "__str__", lambda x: repr(x).replace("minitorch", "torch"))
    yield
    for module in (minitorch, torch):
        module.set_printoptions(profile="default")


def random_tensor(module, dtype, seed):
    rng = random.Random(seed)
    x = Inputs(module, dtype, seed=seed, special=rng.random() < 0.3)
    tensor = x(*rng.choice(SHAPES + LARGE))
    if x.kind in "fc":
        tensor = tensor * rng.choice([1, 1, 1e-5, 1e-2, 100, 1e4, 1e9])
        tensor = tensor.round() if x.kind == "f" and rng.random() < 0.3 else tensor
        tensor.requires_grad_(rng.random() < 0.3)
    return tensor.clone() if rng.random() < 0.5 else tensor


@pytest.mark.parametrize("options", OPTIONS, ids=str)
def test_dense(options):
    for module in (minitorch, torch):
        module.set_printoptions(**options)
    for dtype in DTYPES:
        for seed in range(25):
            ours, theirs = (random_tensor(m, dtype, seed) for m in (minitorch, torch))
            assert repr(ours) == repr(theirs)


@pytest.mark.parametrize("dtype", ["bool", "int32", "int64", "float32", "float64", "complex64"])
def test_sparse(dtype):
    def texts(module):
        x = Inputs(module, dtype)
        tensors = [x.sparse(3, 4), x.sparse(3, 2, sparse_dim=1), x(0, 2).to_sparse()]
        return [*map(repr, tensors), repr(x(8, 9).to_sparse())]

    assert texts(minitorch) == texts(torch)


@pytest.mark.parametrize("spec", ["", ".2f", "8.3e", ">6"])
def test_formatting_a_number(spec):
    for value in (np.float32(1.1), np.float64(-2.5), np.int64(3)):
        assert format(minitorch.tensor(value), spec) == format(torch.tensor(value), spec)


@pytest.mark.parametrize("name", ["max", "min", "sort", "median"])
def test_named_results(name):
    ours, theirs = (
        repr(getattr(m.eye(2).cumsum(1) * 2 + m.arange(2), name)(1)) for m in (minitorch, torch)
    )
    assert ours == f"mini{theirs}"
