"""The kernels whose threads cooperate, at sizes that reach each of their paths."""

import itertools
import math

import numpy as np
import pytest

import minitorch as torch
from minitorch.backends.cuda.indexer import reciprocal
from tests.cuda.support import (
    COMPLEXES,
    DTYPES,
    assert_matches,
    check,
    each,
    launches,
    whole_numbers,
)
from tests.operator_table import as_array
from tests.operators.test_nothing_is_lost import SIXTEEN_BITS, check_sums_by_index

ORDERED = [dtype for dtype in DTYPES if dtype not in COMPLEXES]


def test_the_reciprocal_divides_exactly():
    edges = [2**bits + step for bits in (1, 8, 31, 32, 33, 62) for step in (-1, 0, 1)]
    for divisor, i in itertools.product([1, 7, 1000, *edges], [0, 6, 7, *edges, 2**63 - 1]):
        magic, shift = reciprocal(divisor)
        assert magic < 2**64
        assert ((i * magic >> 64) + i) % 2**64 >> shift == i // divisor


@pytest.mark.parametrize("name", ["sum", "amax", "argmin"])
@pytest.mark.parametrize(
    "sizes", [(70001,), (65536,), (3, 9000), (9000, 3), (300, 132), (2100, 40), (4, 33, 7, 12)]
)
def test_reductions_along_each_dimension(name, sizes):
    x = whole_numbers(*sizes, low=-99, high=100)
    for dim in range(len(sizes)):
        check(lambda x, dim=dim: getattr(x, name)(dim), x)
    check(lambda x: getattr(x.transpose(0, -1), name)(), x)
    check(lambda x: getattr(x[..., 1:], name)(0), x)


@pytest.mark.parametrize("dims", [(0, 2), (1, 3), (0, 1, 3), (0, 2, 3)])
def test_reductions_over_several_dimensions(dims):
    x = whole_numbers(6, 10, 12, 16)
    check(lambda x: x.sum(dims), x)
    check(lambda x: x.permute(2, 0, 3, 1).amin(dims), x)
    check(lambda x: x[:, :1].expand(-1, 10, -1, -1).sum(dims), x)


@each("dtype", DTYPES)
def test_large_reductions_of_each_dtype(dtype):
    x = whole_numbers(4096, 12, dtype=dtype, low=-1, high=2)
    signs = x.where((x == 1) | (x == -1), x.new_ones(()))
    for dim in (0, None):
        check(lambda x, dim=dim: x.sum(dim, dtype=dtype), x)
        for name in ("amax", "amin", "argmax", "argmin") if dtype in ORDERED[1:] else ():
            check(lambda x, name=name, dim=dim: getattr(x, name)(dim), x)
    check(lambda x: x.prod(0, dtype=dtype), signs)


def test_a_long_sum_is_shared_between_blocks_and_stays_accurate():
    x = torch.full((2**20,), 0.1, device="cuda")
    with launches() as seen:
        total = x.sum()
    assert seen[0][1][1] > 1
    assert total.item() == pytest.approx(2**20 * 0.1, rel=1e-6)


@pytest.mark.parametrize("name", ["amax", "amin", "argmax", "argmin"])
def test_the_first_nan_wins_and_infinities_tie(name):
    x = torch.zeros(4, 40000)
    x[0, [30001, 777, 39999]] = math.nan
    x[1], x[2] = math.inf, -math.inf
    check(lambda x: getattr(x, name)(1), x)
    check(lambda x: getattr(x.T.contiguous(), name)(0), x)


# (batch, rows, k, columns), and the side of the tile that it should get.
PRODUCTS = [((1, 33, 17, 65), 32), ((32, 70, 19, 100), 64), ((32, 130, 11, 140), 128)]


@pytest.mark.parametrize(("sizes", "tile"), PRODUCTS)
@pytest.mark.parametrize("turn_a", [False, True])
@pytest.mark.parametrize("turn_b", [False, True])
def test_matmul_takes_transposed_operands_without_a_copy(sizes, tile, turn_a, turn_b):
    batch, rows, k, columns = sizes
    a = whole_numbers(batch, k, rows).mT if turn_a else whole_numbers(batch, rows, k)
    b = whole_numbers(batch, columns, k).mT if turn_b else whole_numbers(batch, k, columns)
    a_there, b_there = a.cuda(), b.cuda()
    with launches() as seen:
        product = a_there @ b_there
    tiles = batch * math.ceil(rows / tile) * math.ceil(columns / tile)
    assert seen == [("matmul<float32>", (tiles, 1, 1), (256, 1, 1))]
    assert_matches(product, a @ b)


@each("dtype", [torch.int8, torch.bfloat16, torch.float64, torch.complex128])
def test_large_tiles_of_each_size_of_element(dtype):
    a, b = (whole_numbers(*sizes, dtype=dtype) for sizes in [(16, 1, 70, 5), (8, 5, 66)])
    check(torch.matmul, a, b)


@each("dtype", [torch.float16, torch.float32, torch.int64])
def test_a_long_inner_dimension_is_split(dtype):
    a, b = (whole_numbers(*sizes, dtype=dtype) for sizes in [(2, 3, 5003), (5003, 4)])
    assert "reduce_sum" in check(torch.matmul, a, b)


@pytest.mark.parametrize("sizes", [(65,), (1025,), (50001,), (3, 9000), (9000, 3), (40, 70, 5)])
def test_cumsum_along_each_dimension(sizes):
    for dim in range(len(sizes)):
        check(lambda x, dim=dim: x.cumsum(dim), whole_numbers(*sizes))


@each("dtype", [torch.int8, torch.int64, torch.float16, torch.complex128])
def test_a_long_cumsum_of_each_kind(dtype):
    check(lambda x: x.cumsum(0, dtype=dtype), whole_numbers(9000, dtype=dtype))


def test_cumsum_of_infinity_spoils_nothing_before_it():
    x = torch.ones(10000)
    x[5000] = math.inf
    check(lambda x: x.cumsum(0), x)


@pytest.mark.parametrize("sizes", [(256,), (257,), (5000,), (90, 7), (3, 1000), (5, 300, 2)])
@pytest.mark.parametrize("descending", [False, True])
def test_sorting_is_stable_with_nan_greatest(sizes, descending):
    x = whole_numbers(*sizes)
    x = x.masked_fill(x == 4, math.nan).masked_fill(x == 3, -0.0).masked_fill(x == 2, -math.inf)
    for dim in range(len(sizes)):
        check(lambda x, dim=dim: x.argsort(dim=dim, descending=descending, stable=True), x)


def test_sorting_tells_large_integers_apart():
    check(lambda x: x.argsort(), torch.tensor([2**63 - 1, 2**62 + 1, 2**62, -(2**63), -1, 0]))


@each("dtype", DTYPES)
def test_colliding_scatters_lose_nothing(dtype):
    """Only a real GPU can lose a sum; elsewhere this checks the arithmetic of the atomics."""
    index = whole_numbers(600, dtype=torch.int64, low=-7, high=7)
    values = whole_numbers(600, 3, dtype=dtype, low=-1, high=2)
    target = torch.zeros(7, 3, dtype=dtype)
    check(lambda x, i, v: x.index_put_((i,), v, accumulate=True), target, index, values)


@pytest.mark.parametrize("bad", [5, -6, 2**62, -(2**63)])
def test_a_bad_index_is_an_index_error_that_changes_nothing(bad):
    x = torch.zeros(4, 5, device="cuda")
    rows, columns = torch.zeros(1000, dtype=torch.int64), torch.ones(1000, dtype=torch.int64)
    columns[777] = bad
    message = f"index {bad} is out of bounds for dimension 1 with size 5"
    with pytest.raises(IndexError, match=message):
        x[rows.cuda(), columns.cuda()] = 1
    with pytest.raises(IndexError, match=message):
        x[rows.cuda(), columns.cuda()]
    assert x.sum().item() == 0


def test_a_scatter_may_read_the_tensor_that_it_writes():
    # An overlap with gaps is one that the operator cannot see, and so does not refuse.
    check(lambda x, i: x.index_put_((i,), x[::2]), torch.arange(1998), torch.arange(999).flip(0))


@pytest.mark.parametrize("sizes", [(0,), (1,), (20000,), (30, 41)])
def test_nonzero(sizes):
    check(lambda x: x.transpose(0, -1).nonzero(), whole_numbers(*sizes, low=0, high=2))


def test_philox_gives_its_published_answer():
    generator = torch.Generator()
    generator.next_key = lambda: 0
    drawn = torch.rand(1, dtype=torch.float64, device="cuda", generator=generator)
    assert drawn.item() == (0xE169C58D_6627E8D5 >> 11) / 2**53


@each("dtype", [torch.float32, torch.float64])
def test_random_numbers_have_their_distributions(dtype):
    from scipy.stats import kstest

    torch.cuda.manual_seed(0)
    uniform = as_array(torch.rand(20000, dtype=dtype, device="cuda"))
    normal = as_array(torch.randn(20000, dtype=dtype, device="cuda"))
    assert uniform.min() >= 0 and uniform.max() < 1
    assert kstest(uniform, "uniform").pvalue > 0.001
    assert kstest(normal, "norm").pvalue > 0.001
    assert abs(np.corrcoef(normal[1:], normal[:-1])[0, 1]) < 0.03


def test_random_integers_are_even_over_small_and_huge_ranges():
    torch.manual_seed(0)
    counts = torch.randint(0, 3, (30000,), device="cuda").bincount()
    assert counts.tolist() == pytest.approx([10000] * 3, rel=0.04)
    huge = torch.randint(0, 3 * 2**61, (30000,), device="cuda")
    assert (huge // 2**61).bincount().tolist() == pytest.approx([10000] * 3, rel=0.04)


def test_a_seed_repeats_a_sequence_of_different_draws():
    def draws():
        torch.manual_seed(7)
        return [torch.rand(4, device="cuda").tolist() for _ in range(2)]

    first, second = draws()
    assert first != second
    assert draws() == [first, second]


@pytest.mark.parametrize("dtype", SIXTEEN_BITS)
def test_sums_by_index_round_once(dtype):
    check_sums_by_index(dtype, 3, "cuda")
