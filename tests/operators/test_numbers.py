"""Promotion, accuracy, and the value types of `minitorch.core`."""

import itertools
import math

import pytest

import minitorch as torch
from minitorch.core import geometry
from tests.operator_table import DTYPES, Inputs

ALL = [getattr(torch, name) for name in DTYPES]


def test_promotion_is_symmetric_and_associative():
    promote = torch.promote_types
    for a, b, c in itertools.product(ALL, repeat=3):
        assert promote(a, b) is promote(b, a)
        assert promote(promote(a, b), c) is promote(a, promote(b, c))


def test_a_lower_rank_counts_only_by_its_category():
    small, wide = torch.ones(2, dtype=torch.int8), torch.tensor(1.0, dtype=torch.float64)
    assert (small + torch.tensor(1)).dtype is torch.int8
    assert (small * 0.5).dtype is torch.float32
    assert (small + wide).dtype is torch.float64
    assert (small.half() + wide).dtype is torch.float16


def test_the_default_dtype_reaches_operators_that_have_already_run():
    ints = torch.arange(3)
    assert (ints / 2).dtype is torch.float32
    torch.set_default_dtype(torch.float64)
    try:
        assert {(ints / 2).dtype, torch.zeros(1).dtype, torch.tensor(1.0).dtype} == {torch.float64}
    finally:
        torch.set_default_dtype(torch.float32)


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_sixteen_bit_sums_do_not_stall(dtype):
    x = torch.ones(4096, 2, dtype=dtype)
    totals = [x.sum(0)[0], x.cumsum(0)[-1, 0], x[:, 0] @ x[:, 1]]
    assert [total.item() for total in totals] == [4096] * 3


@pytest.mark.parametrize(
    "arrange", [lambda x: x, lambda x: x.t().contiguous().t(), lambda x: x[:, ::2]]
)
def test_long_sums_stay_accurate_along_any_dimension(arrange):
    assert arrange(torch.full((10**6, 3), 0.1)).sum(0)[0].item() == pytest.approx(1e5, rel=1e-5)


def test_geometry_agrees_with_listing_the_cells():
    for sizes, strides in itertools.product(
        itertools.product(range(4), repeat=2), itertools.product(range(5), repeat=2)
    ):
        places = itertools.product(*map(range, sizes))
        cells = [row * strides[0] + column * strides[1] for row, column in places]
        shape, packed = geometry.strided(sizes, strides), [*range(math.prod(sizes))]
        assert shape.span == max(cells, default=-1) + 1
        assert (shape.is_contiguous, shape.is_dense) == (cells == packed, sorted(cells) == packed)


def test_an_in_place_operand_may_not_partly_overlap_its_target():
    x = torch.arange(4.0)
    with pytest.raises(RuntimeError, match="clone"):
        x[1:].add_(x[:-1])
    with pytest.raises(RuntimeError, match="single memory location"):
        x.expand(2, 4).add_(1)
    assert x.add_(x).tolist() == [0, 2, 4, 6]


@pytest.mark.parametrize(
    "function",
    [
        lambda a, b, dense: a + b,
        lambda a, b, dense: a - b,
        lambda a, b, dense: dense + a,
        lambda a, b, dense: a * b,
        lambda a, b, dense: a * dense,
        lambda a, b, dense: -a * 3 / 2,
        lambda a, b, dense: a.t() @ dense,
        lambda a, b, dense: dense @ a.t(),
        lambda a, b, dense: torch.sparse.mm(a, dense.t()),
        lambda a, b, dense: a.abs(),
        lambda a, b, dense: a.sum(),
    ],
)
def test_sparse_operators_and_their_gradients_equal_the_dense_ones(function):
    x = Inputs(torch, "float64", requires_grad=True)
    leaves, indices = [x(8), x(8), x(3, 4)], [x.index(3, 2, 8), x.index(3, 2, 8)]
    results = []
    for convert in (lambda tensor: tensor, torch.Tensor.to_dense):
        a, b = (convert(torch.sparse_coo_tensor(*pair, (3, 4))) for pair in zip(indices, leaves))
        y = function(a, b, leaves[2]).to_dense()
        grads = torch.autograd.grad(y.sin().sum(), leaves, materialize_grads=True)
        results.append([y, *(grad.to_dense() for grad in grads)])
    assert all(map(torch.allclose, *results))


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64, torch.int64])
def test_a_0_dim_factor_is_not_rounded_to_sixteen_bits_first(dtype):
    product = torch.full((2,), 0.001).half() * torch.tensor(100_000, dtype=dtype)
    assert (product.dtype, product.tolist()) == (torch.float16, [100.0625] * 2)
