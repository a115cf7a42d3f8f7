"""Random programs of views and in-place writes. Values, gradients and errors must be PyTorch's."""

import random

import pytest
import torch

import minitorch
from tests.operator_table import Inputs
from tests.oracle.compare import difference, failed, gradients, outcome

VIEWS = [
    "{a}[1:]",
    "{a}[..., ::2]",
    "{a}[0]",
    "{a}[..., -1]",
    "{a}[None]",
    "{a}.transpose(0, -1)",
    "{a}.reshape(-1)",
    "{a}.view(2, -1)",
    "{a}.diagonal()",
    "{a}.squeeze()",
    "{a}.unfold(-1, 2, 2)",
    "{a}.chunk(2)[0]",
    "{a}.detach()",
]
COPIES = ["{a}.clone()", "{a} + 1", "{a}.sin()", "{a}.tanh()", "{a} * {b}.mean()", "x(3, 4) + 0"]
WRITES = [
    "{a}.mul_(1.5)",
    "{a}.add_({b}.mean())",
    "{a}.mul_({b}.mean())",
    "{a}.sub_(like({a}))",
    "{a}.mul_(like({a}))",
    "{a}.copy_(like({a}))",
    "{a}.sin_()",
    "{a}.tanh_()",
    "{a}.zero_()",
    "{a}.fill_({b}.mean())",
    "{a}.masked_fill_({a} > 0.5, 0.25)",
    "{a}[0] = {b}.mean()",
    "{a}[[0]] = like({a}[:1])",
    "{a}[{a} < 0] *= 0.5",
    "with torch.no_grad(): {a}.add_(0.5)",
]


def start(module, seed):
    inputs, leaves = Inputs(module, "float64", seed=seed, requires_grad=True), []

    def x(*shape):
        leaves.append(inputs(*shape))
        return leaves[-1]

    names = {"torch": module, "x": x, "like": lambda tensor: x(*tensor.shape), "leaves": leaves}
    return names | {"t0": x(4, 4) + 0, "t1": x(2, 3, 4).detach().clone()}


def finish(names, count):
    module, tensors = names["torch"], [names[f"t{number}"] for number in range(count)]
    loss = sum((tensor.clone() ** 2).sum() * (n + 1) for n, tensor in enumerate(tensors))
    first = gradients(module, loss, names["leaves"], create_graph=True)
    return first, gradients(module, first, names["leaves"])


def is_about_several_views(result):
    """PyTorch refuses these even after a write to their base that was not recorded."""
    return failed(result) and "multiple views" in str(result)


def run_alike(seed):
    """Whether the program got as far as its gradients."""
    rng, count, program = random.Random(seed), 2, []
    both = start(minitorch, seed), start(torch, seed)
    for _ in range(rng.randint(3, 12)):
        (family,) = rng.choices([VIEWS, COPIES, WRITES], [4, 1, 4])
        line = rng.choice(family).format(a=f"t{rng.randrange(count)}", b=f"t{rng.randrange(count)}")
        program.append(line if family is WRITES else f"t{count} = {line}")
        for number in range(count):  # or PyTorch takes a view whose base has changed for a leaf
            outcome(getattr, both[1][f"t{number}"], "grad_fn")
        got, expected = (outcome(exec, program[-1], names) for names in both)
        if is_about_several_views(expected):
            return False
        assert not difference(got, expected), program
        count += family is not WRITES and not failed(expected)
        for name in (f"t{number}" for number in range(count)):
            assert not difference(both[0][name], both[1][name]), (name, program)
    got, expected = (outcome(finish, names, count) for names in both)
    assert is_about_several_views(expected) or not difference(got, expected), program
    return not failed(expected)


@pytest.mark.parametrize("batch", range(10))
def test_random_programs(batch):
    finished = [run_alike(seed) for seed in range(batch * 150, (batch + 1) * 150)]
    assert sum(finished) > len(finished) / 2
