"""Whole programs as learners write them: backward passes, training steps and checkpoints."""

import tempfile
from pathlib import Path

from benchmarks.cpu.data import integers, normal

#: How many samples go through at once.
BATCHES = {"small": 4, "usual": 32, "tenfold": 320}


def leaves(T, *shapes):
    return [(normal(T, *shape, seed=i) * 0.2).requires_grad_() for i, shape in enumerate(shapes)]


def backward(loss, *inputs):
    def step():
        for input in inputs:
            input.grad = None
        loss().backward()
        return inputs[0].grad

    return step


def recurrent(T, batch):
    sequence = normal(T, 20, batch, 16)
    into, across, bias = weights = leaves(T, (16, 32), (32, 32), (32,))

    def loss():
        state = T.zeros(batch, 32)
        for x in sequence:
            state = T.tanh(x @ into + state @ across + bias)
        return state.pow(2).mean()

    return backward(loss, *weights)


def attention(T, batch):
    x, future = normal(T, batch, 16, 32), T.ones(16, 16).triu(1).bool()
    weights = leaves(T, (32, 32), (32, 32), (32, 32))

    def loss():
        query, key, value = (x @ weight for weight in weights)
        scores = (query @ key.transpose(1, 2) / 32**0.5).masked_fill(future, -T.inf)
        return (scores.softmax(-1) @ value).square().mean()

    return backward(loss, *weights)


def masks(T, batch):
    (x,) = leaves(T, (batch, 64))
    return backward(lambda: T.where(x > 0, x, 0.1 * x)[x.abs() < 0.3].sum(), x)


def concatenation(T, batch):
    parts = leaves(T, *[(batch, 16)] * 8)
    return backward(lambda: T.stack(T.cat(parts, 1).chunk(4, 1)).exp().sum(), *parts)


def softmax(T, batch):
    (x,), target = leaves(T, (batch, 100)), normal(T, batch, 100)
    return backward(lambda: (x.softmax(1) * target).sum(), x)


def regression(T, batch):
    """Gradient descent by hand, which is the first program of most courses."""
    x, y = normal(T, batch, 8), normal(T, batch, 1)
    weight, bias = parameters = leaves(T, (8, 1), (1,))

    def step():
        loss = ((x @ weight + bias - y) ** 2).mean()
        loss.backward()
        with T.no_grad():
            for parameter in parameters:
                parameter -= 1e-4 * parameter.grad
                parameter.grad.zero_()
        return loss

    return step


def training(T, model, optimizer, inputs, labels):
    with T.no_grad():
        for seed, parameter in enumerate(model.parameters()):
            parameter.copy_(normal(T, *parameter.shape, seed=seed) * 0.1)
    optimizer = optimizer(model.parameters(), lr=1e-4)

    def step():
        optimizer.zero_grad()
        loss = T.nn.functional.cross_entropy(model(inputs), labels)
        loss.backward()
        optimizer.step()
        return loss

    return step


def _mlp(nn):
    hidden = nn.Linear(100, 64), nn.BatchNorm1d(64), nn.Tanh(), nn.Linear(64, 64), nn.GELU()
    return nn.Sequential(*hidden, nn.Linear(64, 10))


def mlp(T, batch):
    return training(T, _mlp(T.nn), T.optim.AdamW, normal(T, batch, 100), integers(T, 10, batch))


def lenet(T, batch):
    nn = T.nn
    model = nn.Sequential(
        *(nn.Conv2d(1, 6, 5, padding=2), nn.ReLU(), nn.MaxPool2d(2)),
        *(nn.Conv2d(6, 16, 5), nn.ReLU(), nn.MaxPool2d(2), nn.Flatten()),
        *(nn.Linear(400, 120), nn.ReLU(), nn.Linear(120, 84), nn.ReLU(), nn.Linear(84, 10)),
    )
    return training(T, model, T.optim.SGD, normal(T, batch, 1, 28, 28), integers(T, 10, batch))


def characters(T, batch):
    nn = T.nn
    layers = nn.Embedding(27, 16), nn.LayerNorm(16), nn.Flatten(), nn.Linear(128, 64), nn.ReLU()
    model = nn.Sequential(*layers, nn.Linear(64, 27))
    return training(T, model, T.optim.Adam, integers(T, 27, batch, 8), integers(T, 27, batch))


def checkpoint(T, batch):
    state = {f"layer{i}.weight": normal(T, 16 * batch, 128) for i in range(8)}
    folder = tempfile.TemporaryDirectory()

    def step():
        T.save(state, Path(folder.name, "weights"))
        return T.load(Path(folder.name, "weights"))["layer0.weight"]

    return step


PROGRAMS = {
    "backward": [recurrent, attention, masks, concatenation, softmax],
    "training": [regression, mlp, lenet, characters],
    "files": [checkpoint],
}
WORKLOADS = {
    f"{family}/{program.__name__} [{size}]": lambda T, f=program, batch=batch: f(T, batch)
    for family, programs in PROGRAMS.items()
    for program in programs
    for size, batch in BATCHES.items()
}
