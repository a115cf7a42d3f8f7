"""The headline figure: five groups of what learners run, with the two libraries taking turns.

python -m benchmarks.cpu.headline --threads 1
"""

import argparse
import os
import statistics
import timeit
from collections import defaultdict
from functools import partial

os.environ.pop("OPENBLAS_CORETYPE", None)  # before NumPy loads, or it keeps to an older kernel

import numpy as np
import torch

import minitorch
from benchmarks.cpu.data import normal
from benchmarks.cpu.programs import backward, training

ROUNDS, ROUND_SECONDS = 7, 0.02


def construct(values):
    return lambda T: lambda: T.tensor(values)


def operator(side, function):
    def workload(T):
        a, b = normal(T, side, side), normal(T, side, side, seed=1)
        return lambda: function(T, a, b)

    return workload


def gradient(function, *shape):
    def workload(T):
        x = normal(T, *shape).requires_grad_()
        return backward(lambda: function(x), x)

    return workload


def chain(x):
    y = x
    for _ in range(100):
        y = (y * 0.5 + x).tanh()
    return y.sum()


def train(model, optimizer, *shape):
    def workload(T):
        labels = T.arange(shape[0]) % 10
        return training(T, model(T.nn), optimizer(T.optim), normal(T, *shape), labels)

    return workload


def mlp(inputs, hidden):
    return lambda nn: nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, 10))


def cnn(nn):
    features = nn.Conv2d(1, 8, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2), nn.Flatten()
    return nn.Sequential(*features, nn.Linear(128, 10))


def sgd(optim):
    return partial(optim.SGD, momentum=0.9)


def adam(optim):
    return optim.Adam


WORKLOADS = {
    "construct/scalar": construct(1.5),
    "construct/2x3": construct([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]),
    "construct/100x100 floats": construct(np.random.default_rng(0).random((100, 100)).tolist()),
    "construct/200k ints": construct(list(range(200_000))),
    "small/add": operator(8, lambda T, a, b: a + b),
    "small/scalar multiply": operator(8, lambda T, a, b: a * 2.0),
    "small/matmul": operator(8, lambda T, a, b: a @ b),
    "small/sum": operator(8, lambda T, a, b: a.sum(1)),
    "small/slice": operator(8, lambda T, a, b: a[1:5, 2]),
    "small/view": operator(8, lambda T, a, b: a.view(4, 16)),
    "small/zeros": operator(8, lambda T, a, b: T.zeros(8, 8)),
    "autograd/three nodes": gradient(lambda x: (x * x + 1).sum(), 4),
    "autograd/chain of 300": gradient(chain, 4),
    "autograd/softmax": gradient(lambda x: (x @ x.t()).log_softmax(1).mean(), 32, 32),
    "train/mlp 64, sgd": train(mlp(64, 32), sgd, 32, 64),
    "train/mlp 64, adam": train(mlp(64, 32), adam, 32, 64),
    "train/mlp 784, adam": train(mlp(784, 128), adam, 64, 784),
    "train/cnn 8x8, sgd": train(cnn, sgd, 32, 1, 8, 8),
    "large/add": operator(2048, lambda T, a, b: a + b),
    "large/exp": operator(2048, lambda T, a, b: a.exp()),
    "large/relu": operator(2048, lambda T, a, b: a.relu()),
    "large/column sum": operator(2048, lambda T, a, b: a.sum(0)),
    "large/matmul": operator(1024, lambda T, a, b: a @ b),
}


def seconds(step, calls):
    return timeit.timeit(step, "import gc; gc.enable()", number=calls) / calls


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, default=1)
    for library in (minitorch, torch):
        library.set_num_threads(parser.parse_args().threads)
    groups = defaultdict(list)
    for name, workload in WORKLOADS.items():
        steps = workload(minitorch), workload(torch)
        np.testing.assert_allclose(*(step().detach().numpy() for step in steps), 2e-3, 2e-3)
        calls = [max(1, int(ROUND_SECONDS / seconds(step, 3))) for step in steps]
        ours, theirs = np.min([[*map(seconds, steps, calls)] for _ in range(ROUNDS)], axis=0)
        groups[name.partition("/")[0]].append(theirs / ours)
        print(f"{name:28}{ours * 1e6:12.1f} us{theirs * 1e6:12.1f} us{theirs / ours:8.2f}x")
    print(
        f"{statistics.geometric_mean(map(statistics.geometric_mean, groups.values())):.2f}x PyTorch"
    )


if __name__ == "__main__":
    main()
