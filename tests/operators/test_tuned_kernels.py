"""Each tuned CPU kernel against its plain one, on both sides of the size at which it starts."""

import itertools
from functools import reduce
from inspect import signature

import numpy as np
import pytest

import minitorch as torch
from minitorch.aten.ops import more_reductions, reductions
from minitorch.aten.python import numbers
from minitorch.backends.cpu import plain, tuned
from tests.operator_table import DTYPES

each = pytest.mark.parametrize
SPECIAL = [0.0, -0.0, np.inf, -np.inf, np.nan]


@pytest.fixture(autouse=True)
def no_warnings():
    with np.errstate(all="ignore"):
        yield


def drawn(shape, dtype="f", seed=0, special=False):
    rng = np.random.default_rng(seed)
    values = np.asarray(rng.standard_normal(shape) * 3)
    if special:
        values = np.where(rng.random(shape) < 0.2, rng.choice(SPECIAL, shape), values)
    return values.astype(dtype)


def same(got, expected, rtol=0.0):
    assert (got.shape, got.dtype) == (expected.shape, expected.dtype)
    np.testing.assert_allclose(got, expected, rtol=rtol, atol=rtol)


@each("kernel", tuned.POINTWISE, ids=lambda kernel: kernel.__name__)
@each("dtype", "fd")
@each("size", [7, 5000])
@each("other_is_a_number", [False, True])
def test_pointwise(kernel, dtype, size, other_is_a_number):
    other = drawn(() if other_is_a_number else size, dtype, 1, special=True)
    operands = [drawn(size, dtype, special=True), other][: len(signature(kernel).parameters) - 1]
    out, expected = np.empty(size, dtype), kernel(*operands)
    tuned.POINTWISE[kernel](*operands, out)
    same(out, expected, 1e-6)
    same(tuned.POINTWISE[kernel](*operands), expected, 1e-6)


@each("dtype", "?bhefdD")
@each("shapes", [[7] * 3, [5000] * 3, [5000, (), 5000], [(70, 1), 70, ()], [(), 5000, 5000]])
def test_where(dtype, shapes):
    mask, a, b = (drawn(shape, dtype, n, dtype in "efd") for n, shape in enumerate(shapes))
    same(tuned.where(mask.real > 0, a, b), np.where(mask.real > 0, a, b))


@each("op", [reductions.SUM, more_reductions.PROD, more_reductions.AMAX, more_reductions.AMIN])
@each("shape", [(5,), (4, 6), (300, 3), (2, 2100), (3, 260, 4)])
@each("transposed", [False, True])
def test_reductions(op, shape, transposed):
    x = 1 + drawn(shape) / 100
    x = x.T if transposed else x
    spec = torch.from_numpy(x).spec
    for count, keep in itertools.product(range(1, x.ndim + 1), [False, True]):
        for dims in itertools.combinations(range(x.ndim), count):
            expected = plain.reduce(op.name, x, dims, torch.float32)
            expected = np.expand_dims(expected, dims) if keep else expected
            same(tuned.reducer(op, spec, dims, spec.with_sizes(expected.shape))(x), expected, 1e-4)


@each("shapes", [[(3, 4), (4, 5)], [(3, 1), (1, 5)], [(2, 3, 4), (4, 5)], [(800, 2), (2, 800)]])
def test_matmul(shapes):
    a, b = drawn(shapes[0], special=shapes[0][-1] == 1), drawn(shapes[1], seed=1)
    specs = (torch.from_numpy(array).spec for array in (a, a @ b))
    same(tuned.multiplier(*specs)(a, b), a @ b, 1e-5)


@each("dtype", "?blfd")
@each("shape", [(3, 5), (40, 50)])
@each("dim", [0, 1])
@each("descending", [False, True])
def test_argsort(dtype, shape, dim, descending):
    x = np.round(drawn(shape, special=dtype in "fd")).astype(dtype)
    same(tuned.argsort(x, dim, descending), plain.argsort(x, dim, descending))


@each("count", [5, 2000])
@each(
    ("shape", "dim", "indexed"),
    [((9,), 0, 1), ((3, 9, 4), 1, 1), ((9, 9), 0, 2), ((2, 9, 9, 3), 1, 2)],
)
def test_indexing(count, shape, dim, indexed):
    x, indices = drawn(shape, "d"), list(np.random.default_rng(0).integers(-9, 9, (indexed, count)))
    chosen = plain.gather(x, dim, indices)
    same(tuned.gather(x, dim, indices, chosen.size), chosen)
    for name in ("scatter", "scatter_add"):
        ours, expected = x.copy(), x.copy()
        getattr(tuned, name)(ours, dim, indices, chosen * 2)
        getattr(plain, name)(expected, dim, indices, chosen * 2)
        same(ours, expected, 1e-12)


ELEMENTS = [
    *([1, 2, 3], [1.5, -2], [1, 2.5], [True, False], [True, 2], [0, 1j], [0.1], [7], []),
    *([1, np.float32(2)], [np.int8(1), 2.0], [1.0, np.float64(2)], [np.True_, np.False_]),
    *([300, -1], [2**53 + 1, 0], [1e5, 1e39], [1.0, np.nan], [1, torch.tensor(2.5)], [1, None]),
]


def outcome(function, *arguments):
    try:
        return function(*arguments)
    except (TypeError, RuntimeError) as error:
        return type(error)


@each("elements", ELEMENTS, ids=str)
def test_reading_numbers(elements):
    def promoted(find):
        dtypes = find(elements, (len(elements),))
        return reduce(torch.promote_types, dtypes, torch.bool)

    def stored(store, dtype):
        memory = np.empty(len(elements), dtype.numpy)
        store(elements, memory, dtype)
        return memory.tobytes()

    assert outcome(promoted, numbers.dtypes_among) is outcome(promoted, numbers.dtypes_one_by_one)
    for name in DTYPES:
        ways = (numbers.store, numbers.store_one_by_one)
        quick, slow = (outcome(stored, store, getattr(torch, name)) for store in ways)
        assert quick == slow, name
