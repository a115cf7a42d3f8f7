"""Whole networks, optimizers and modules, run on both libraries."""

import numpy as np
import pytest
import torch
from sklearn.datasets import load_digits

import minitorch
from tests.nn.models import RECIPES, train
from tests.oracle.compare import difference, translate

pytestmark = pytest.mark.filterwarnings("ignore:Using padding='same'")


@pytest.mark.parametrize("recipe", RECIPES)
def test_a_network_gives_the_same_losses_for_20_steps(recipe):
    ours, theirs = train(minitorch, recipe, 20), train(torch, recipe, 20)
    np.testing.assert_allclose(ours, theirs, rtol=1e-9)
    assert ours[19] < ours[0] * 0.8


@pytest.mark.parametrize("recipe", RECIPES)
def test_a_network_has_the_same_names_and_prints_the_same(recipe):
    (ours, *_), (theirs, *_) = recipe(minitorch), recipe(torch)
    assert repr(ours) == repr(theirs)
    assert list(ours.state_dict()) == list(theirs.state_dict())
    for listing in ("named_parameters", "named_buffers", "named_modules", "named_children"):
        assert list(dict(getattr(ours, listing)())) == list(dict(getattr(theirs, listing)()))


def test_a_cnn_learns_the_digits():
    minitorch.manual_seed(0)
    nn, digits = minitorch.nn, load_digits()
    images = minitorch.tensor(digits.images / 16).float().unsqueeze(1)
    labels = minitorch.tensor(digits.target)
    held_out, training = minitorch.randperm(1797).split([359, 1438])
    model = nn.Sequential(
        *(nn.Conv2d(1, 16, 3, padding=1), nn.BatchNorm2d(16), nn.ReLU()),
        *(nn.Conv2d(16, 32, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2)),
        *(nn.Flatten(), nn.Dropout(0.2), nn.Linear(512, 10)),
    )
    optimizer = minitorch.optim.Adam(model.parameters(), 3e-3)
    for _ in range(8):
        for batch in training[minitorch.randperm(len(training))].split(32):
            optimizer.zero_grad()
            nn.functional.cross_entropy(model(images[batch]), labels[batch]).backward()
            optimizer.step()
    accuracy = (model.eval()(images[held_out]).argmax(1) == labels[held_out]).float().mean()
    print(f"accuracy {accuracy:.4f}")
    assert accuracy >= 0.97


OPTIMIZERS = [
    ("SGD", {}),
    ("SGD", {"momentum": 0.9, "dampening": 0.3, "maximize": True}),
    ("SGD", {"momentum": 0.5, "nesterov": True, "weight_decay": 0.1}),
    ("Adam", {"betas": (0.5, 0.7), "eps": 0.01, "weight_decay": 0.1}),
    ("Adam", {"betas": (0.0, 0.5), "amsgrad": True, "maximize": True}),
    ("AdamW", {}),
]


def optimizer_with_groups(library, name, options, dtype="float64"):
    values = [np.linspace(-1, 2, 6).reshape(2, 3), np.array(0.5), np.ones(2)]
    values = [(x + 1j * x**2 if dtype == "complex128" else x) for x in values]
    first, second, unused = (library.tensor(x, requires_grad=True) for x in values)
    groups = [{"params": [first, unused]}, {"params": second, "lr": 0.01}]
    return getattr(library.optim, name)(groups, lr=0.05, **options), [first, second, unused]


def descend(optimizer, parameters, steps):
    first, second, _ = parameters
    for step in range(steps):
        optimizer.zero_grad(set_to_none=bool(step % 2))
        (first.t() * second).sin().abs().sum().backward()
        optimizer.step()
    return parameters


@pytest.mark.parametrize("dtype", ["float64", "complex128"])
@pytest.mark.parametrize(("name", "options"), OPTIMIZERS)
def test_an_optimizer_takes_the_same_steps(name, options, dtype):
    ours, theirs = (optimizer_with_groups(x, name, options, dtype) for x in (minitorch, torch))
    assert difference(descend(*ours, 8), descend(*theirs, 8)) is None


@pytest.mark.parametrize("dtype", ["float64", "complex128"])
@pytest.mark.parametrize(("name", "options"), OPTIMIZERS)
def test_an_optimizer_resumes_from_pytorchs_state(name, options, dtype):
    ours, theirs = (optimizer_with_groups(x, name, options, dtype) for x in (minitorch, torch))
    for mine, its in zip(ours[1], descend(*theirs, 3)):
        mine.data = translate(its.detach())
    ours[0].load_state_dict(translate(theirs[0].state_dict()))
    assert difference(descend(*ours, 3), descend(*theirs, 3)) is None


@pytest.mark.parametrize("options", [{}, {"momentum": 0.9}, {"momentum": 0.9, "nesterov": True}])
def test_sgd_takes_the_same_steps_with_sparse_gradients(options):
    def run(library):
        table = library.nn.Embedding(6, 2, padding_idx=0, sparse=True, dtype=library.float64)
        library.nn.init.constant_(table.weight, 0.5)
        optimizer = library.optim.SGD(table.parameters(), 0.1, **options)
        for step, ids in enumerate([[1, 1, 2], [0, 5], [2, 3, 2], [0], [4]]):
            optimizer.zero_grad(set_to_none=step != 2)
            table(library.tensor(ids)).sin().sum().backward()
            optimizer.step()
        return table.weight, table.weight.grad

    assert difference(run(minitorch), run(torch)) is None
