"""Random indices against PyTorch: reading, writing, and the gradients of both."""

import math
import random

import numpy as np
import pytest
import torch

import minitorch
from tests.operator_table import Inputs
from tests.oracle.compare import difference, failed, gradients, outcome, translate


def random_item(rng, sizes):
    """One part of an index, for the dimensions that remain. It is sometimes out of range."""
    size = sizes[0] if sizes else 1

    def position():
        return rng.randint(-size, max(size - 1, 0))

    def positions():
        shape = rng.choice([(), (1,), (2,), (2,), (2, 1), (1, 2), (0,)])
        return np.array([position() for _ in range(math.prod(shape))], int).reshape(shape)

    def bound():
        return rng.choice([None, rng.randint(-size - 1, size + 1)])

    def mask():
        shape = sizes[: rng.randint(0, 2)]
        return np.array([rng.random() < 0.5 for _ in range(math.prod(shape))], bool).reshape(shape)

    makers = [
        position,
        lambda: size,
        lambda: slice(None),
        lambda: slice(bound(), bound(), rng.choice([None, 1, 2, 3])),
        lambda: None,
        lambda: rng.random() < 0.7,
        lambda: torch.tensor(positions(), dtype=rng.choice([torch.int64, torch.int32])),
        lambda: positions().tolist(),
        lambda: torch.tensor(mask()),
        lambda: [rng.random() < 0.5 for _ in range(size)],
    ]
    return rng.choices(makers, [4, 0.2, 4, 4, 2, 1, 6, 2, 2, 1])[0]()


def random_index(rng, shape):
    items, sizes = [], shape
    for _ in range(rng.randint(0, len(shape) + 1)):
        items.append(item := random_item(rng, sizes))
        sizes = sizes if item is None or isinstance(item, bool) else sizes[1:]
    if rng.random() < 0.25:
        items.insert(rng.randint(0, len(items)), ...)
    return items[0] if len(items) == 1 and rng.random() < 0.5 else tuple(items)


def cases(seed):
    rng = random.Random(seed)
    for number in range(500):
        shape = tuple(rng.choices([1, 2, 3, 4], k=rng.randint(0, 4)))
        index = random_index(rng, shape)
        ours, theirs = (
            Inputs(m, "float64", seed=number, requires_grad=True) for m in (minitorch, torch)
        )
        expected = outcome(lambda: torch.zeros(shape)[index])  # noqa: B023
        # With nothing to copy, PyTorch does not look at whether the positions are in range.
        unchecked = not failed(expected) and not expected.numel()
        if not (
            unchecked and failed(outcome(minitorch.zeros(shape).__getitem__, translate(index)))
        ):
            yield shape, expected, (ours, translate(index)), (theirs, index)


def read(x, index, shape):
    source = x(*shape)
    result = source[index]
    placed = (result.stride(), result.storage_offset()) if result._base is source else None
    return result, result.numel() and placed, gradients(x.torch, result, [source])


@pytest.mark.parametrize("seed", range(6))
def test_reading(seed):
    for shape, _, ours, theirs in cases(seed):
        assert not difference(outcome(read, *ours, shape), outcome(read, *theirs, shape)), (
            shape,
            ours[1],
        )


def write(x, index, shape, value_shape):
    source = x(*shape)
    value = x(*value_shape)
    target, numbered = source.clone(), source.detach().clone()
    target[index] = value
    numbered[index] = 7
    numbered[index] += 1
    return target, numbered, gradients(x.torch, target, [source, value])


@pytest.mark.parametrize("seed", range(6, 12))
def test_writing(seed):
    rng = random.Random(seed)
    for shape, chosen, ours, theirs in cases(seed):
        sizes = () if failed(chosen) else (1, *chosen.shape)[rng.randint(0, chosen.dim() + 1) :]
        if sizes:  # which of two writes to one element lasts is not specified
            numbers = outcome(torch.arange(math.prod(shape)).view(shape).__getitem__, theirs[1])
            sizes = sizes if numbers.unique().numel() == numbers.numel() else ()
        got, expected = (outcome(write, *side, shape, sizes) for side in (ours, theirs))
        assert not difference(got, expected), (shape, ours[1], sizes)
