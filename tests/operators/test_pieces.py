"""Work that is done in pieces gives what it gives in one, and needs little memory."""

import itertools
import math
import tracemalloc

import numpy as np
import pytest

import minitorch as torch
from minitorch.aten.ops import pieces
from minitorch.core.caching import forget_decisions
from minitorch.nn import functional as F

attend = F.scaled_dot_product_attention


@pytest.fixture
def set_budget(monkeypatch):
    def set_to(elements):
        monkeypatch.setattr(pieces, "BUDGET", elements)
        forget_decisions()

    yield set_to
    forget_decisions()


@pytest.mark.parametrize(("grid", "cost"), [((5, 3, 4), 1), ((7,), 3), ((2, 9), 50), ((), 1)])
def test_pieces_cover_the_grid_once_and_in_order(set_budget, grid, cost):
    set_budget(10)
    points = np.arange(math.prod(grid)).reshape(grid)
    boxes = [points[piece].ravel().tolist() for piece in pieces.pieces(grid, cost)]
    assert [*itertools.chain(*boxes)] == points.ravel().tolist()
    assert all(len(box) * cost <= 10 or len(box) == 1 for box in boxes)


PROGRAMS = """
F.conv2d(x(3, 4, 7, 6), x(6, 2, 3, 2), x(6), (2, 1), (1, 2), (1, 2), 2)
F.conv2d(x(2, 1, 1, 5), x(2, 1, 1, 2), None, 1, 3)
F.conv2d(x(2, 2, 6, 5), x(1, 2, 2, 4), padding="same", dilation=(3, 1))
F.conv2d(x(1, 1, 8, 8), x(1, 1, 1, 1), stride=3)
F.conv2d(x(2, 2, 4, 4) * 1j + x(4), x(2, 2, 3, 3) + 1j, padding=1).abs()
F.conv1d(x(2, 19), x(4, 1, 5), x(4), 2, 3, 2, 2)
F.max_pool2d(x(2, 2, 7, 6), (3, 2), (2, 1), 1, (1, 2))
F.max_pool2d(x(2, 6, 6).clamp(-1, 0.2), 3, 1, 1)
F.max_pool2d(x(1, 6, 6).log(), 3, 2, 1).nan_to_num()
F.avg_pool2d(x(2, 2, 7, 6), 3, 2, 1, count_include_pad=False)
attend(x(2, 3, 5, 4), x(2, 3, 7, 4), x(2, 3, 7, 2), is_causal=True)
attend(x(7, 4), x(3, 4), x(2, 3, 2), is_causal=True)
attend(x(2, 3, 5, 4), x(1, 3, 6, 4), x(6, 2), x(2, 1, 5, 6) > 0.5)
attend(x(2, 5, 4), x(2, 6, 4), x(2, 6, 4), x(6), scale=0.3)
attend(x(2, 6, 3, 4), x(2, 3, 5, 4), x(2, 2, 5, 4), x(6, 1, 5), enable_gqa=True)
attend(*[x(2, 5, 4)] * 3)
torch.sparse.mm(x(6, 5).relu().to_sparse(), x(5, 4))
x(4, 5, 6).var((0, 2)), x(4, 5).std(), x(4, 5, 3).norm(3, 1, True)
x(4, 5, 6).topk(2, 1).values, x(5, 4, 6).median(0).values
x(6, 40, 9).index_add(1, torch.arange(30) % 7, x(6, 30, 9))
x(7, 30).scatter_add(0, (torch.arange(50) % 7)[:, None].expand(50, 30), x(50, 30))
x(3, 6, 5, 2)[:, torch.arange(20)[:, None] % 6, torch.arange(-30, 0) % 5 - 2]
torch.tensor([[1.5, 2] * 40] * 3)
torch.empty(5, 7).uniform_(), torch.empty(7, 5).t().normal_()
""".strip().splitlines()


def with_two_orders_of_gradient(program):
    torch.manual_seed(0)
    leaves = []

    def x(*shape):
        leaves.append(torch.randn(shape, dtype=torch.float64, requires_grad=True))
        return leaves[-1]

    results = eval(program, globals(), {"x": x})
    found = latest = list(results) if isinstance(results, tuple) else [results]
    for _ in range(2 if leaves else 0):
        total = sum(result.sin().sum() for result in latest)
        latest = torch.autograd.grad(total, leaves, create_graph=True, materialize_grads=True)
        found = [*found, *latest]
    return found


@pytest.mark.parametrize("program", PROGRAMS)
@pytest.mark.parametrize("budget", [1, 17, 100])
def test_pieces_change_no_result(set_budget, program, budget):
    whole = with_two_orders_of_gradient(program)
    set_budget(budget)
    for got, expected in zip(with_two_orders_of_gradient(program), whole, strict=True):
        assert got.shape == expected.shape
        assert got.allclose(expected, equal_nan=True)


@pytest.mark.parametrize("function", [attend, F.conv2d, lambda *x: F.avg_pool2d(x[0], 3, 1, 1)])
def test_16_bit_pieces_round_as_the_whole_does(set_budget, function):
    set_budget(40)
    torch.manual_seed(0)
    narrow = [torch.randn(2, 2, 6, 6).bfloat16().requires_grad_() for _ in range(3)]
    narrow = narrow[:2] if function is F.conv2d else narrow
    got, expected = function(*narrow), function(*(x.float() for x in narrow)).bfloat16()
    grads = (torch.autograd.grad(y.sum(), narrow, materialize_grads=True) for y in (got, expected))
    for ours, wanted in [(got, expected), *zip(*grads)]:
        assert ours.allclose(wanted, rtol=2e-2, atol=2e-2)


def x(*shape):
    return torch.rand(shape, requires_grad=True)


@pytest.mark.parametrize(
    "program",
    [
        "F.conv2d(x(1, 1, 120, 120), x(1, 1, 15, 15), padding=7)",
        "F.conv1d(x(1, 10_000), x(1, 1, 301))",
        "F.max_pool2d(x(1, 120, 120), 15, 1, 7)",
        "F.avg_pool2d(x(1, 120, 120), 15, 1, 7)",
        "attend(*[x(2, 1200, 4)] * 3, is_causal=True)",
        "x(100, 100) @ x(300, 100, 1)",
        "x(300, 1, 100) @ x(1, 100, 100)",
        "torch.sparse.mm(torch.rand(200, 100).to_sparse().requires_grad_(), x(100, 150))",
        "(torch.sparse_coo_tensor([[0], [0]], x(1), (2000, 2000)) * torch.ones(2000))"
        ".coalesce().values()",
    ],
)
def test_a_temporary_of_12_megabytes_is_never_whole(set_budget, program):
    set_budget(2**15)
    tracemalloc.start()
    try:
        eval(program).sum().backward()
        assert tracemalloc.get_traced_memory()[1] < 4e6
    finally:
        tracemalloc.stop()
