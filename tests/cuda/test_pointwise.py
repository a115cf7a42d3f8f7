"""Every pointwise row and conversion at awkward values, through both forms of the kernel."""

import math

import numpy as np
import pytest

import minitorch as torch
from minitorch.aten.op import Op
from minitorch.aten.ops import arithmetic, comparison, elementwise, more_arithmetic, pointwise
from minitorch.backends.cuda.pointwise import WORTH_VECTORIZING
from minitorch.backends.cuda.type import DIVISIONS
from tests.cuda.support import (
    DTYPES,
    assert_matches,
    check,
    each,
    is_real_gpu,
    launches,
    whole_numbers,
)

LARGE = WORTH_VECTORIZING + 19  # whole packs, and a few elements over
OPS = {
    op.name: op
    for module in (arithmetic, more_arithmetic, comparison, pointwise)
    for op in vars(module).values()
    if isinstance(op, Op)
}


def awkward(dtype):
    if dtype is torch.bool:
        return torch.tensor([False, True])
    if dtype.is_complex:
        parts = [0.0, 1e-6, -0.3, 0.5, 1.25, -2.0, 3.0]
        return torch.tensor([complex(re, im) for re in parts for im in parts][1:], dtype=dtype)
    if dtype.is_floating_point:
        sizes = [0.0, 1e-7, 0.1, 0.5, 1.0, 1.5, 2.0, 2.5, 7.0, 100.0, 6e4, math.inf]
        return torch.tensor([*sizes, *(-size for size in sizes), math.nan], dtype=dtype)
    info = torch.iinfo(dtype)
    values = [info.min, info.min + 1, -7, -2, -1, 0, 1, 2, 3, 7, 8, 15, 31, 32, 63, 64, info.max]
    return torch.tensor([value for value in values if value >= info.min], dtype=dtype)


def lengthened(values):
    return values.flatten()[torch.arange(LARGE) % values.numel()]


def rows(operands, dtype):
    chosen = [op for op in OPS.values() if len(op.parameters) == operands]
    inexact = dtype.is_floating_point or dtype.is_complex
    return [op for op in chosen if dtype.category in op.accepts and (inexact or not op.to_float)]


@each("dtype", DTYPES)
def test_unary_rows(dtype, subtests):
    values = lengthened(awkward(dtype))
    for op in rows(1, dtype):
        with subtests.test(op.name):
            ran = check(lambda x, op=op: elementwise.unary(op, x), values, exact=False)
            assert set(ran) == {f"unary_{op.name}"}


@each("dtype", DTYPES)
def test_binary_rows(dtype, subtests):
    values = awkward(dtype)
    left, right = (lengthened(v.expand(len(values), -1)) for v in (values[:, None], values))
    for op in rows(2, dtype):
        other = right
        if op.name in DIVISIONS and not dtype.is_floating_point:
            other = right.where(right != 0, right + 1)
        if op.name == "threshold_backward":
            other = right.relu()  # it is only ever given the result of one
        with subtests.test(op.name):
            check(lambda a, b, op=op: elementwise.binary(op, a, b), left, other, exact=False)


@pytest.mark.parametrize("name", ["floor_divide", "remainder", "fmod", "floor_divide_"])
def test_an_integer_over_zero_is_an_error_that_changes_nothing(name):
    x = torch.arange(3, device="cuda")
    for divisor in (0, x.flip(0)):
        with pytest.raises(RuntimeError, match="ZeroDivisionError"):
            getattr(x, name)(divisor)
    assert x.tolist() == [0, 1, 2]


@each("target", DTYPES)
def test_conversions(target):
    numbers = torch.tensor([0.0, 1.0, -1.0, 0.4, 2.5, -3.7, 100.3, 127.0], dtype=torch.float64)
    for source in DTYPES:
        values = lengthened((numbers * (1 + 2j) if source.is_complex else numbers).to(source))
        assert_matches(values.cuda().to(target, copy=True), values.to(target))


@each("dtype", [torch.float16, torch.bfloat16])
def test_every_16_bit_float_converts_exactly_and_midpoints_round_to_even(dtype):
    every = torch.from_numpy(np.arange(2**16, dtype=np.uint16).view(dtype.numpy))
    check(lambda x: x.float(), every)
    wide = every.float()
    check(lambda x: x.to(dtype), torch.cat([wide, wide[1:] / 2 + wide[:-1] / 2, wide * 1.0003]))


VIEWS = {
    "contiguous": lambda x: x[:96, :96].contiguous(),
    "rows with gaps": lambda x: x[:96, :96],
    "misaligned": lambda x: x[1:97, 1:97],
    "transposed": lambda x: x[:96, :96].T,
    "every other": lambda x: x[::2, ::2],
    "a row": lambda x: x[4, :96],
    "a column": lambda x: x[:96, 3:4],
    "one element": lambda x: x[5, 5],
}


@pytest.mark.parametrize("left", VIEWS)
@pytest.mark.parametrize("right", VIEWS)
def test_any_two_layouts_meet(left, right):
    check(lambda x: VIEWS[left](x) - VIEWS[right](x * 3), whole_numbers(192, 192))


def test_contiguous_data_is_taken_sixteen_bytes_a_thread():
    x = torch.ones(2**16, device="cuda")
    with launches() as seen:
        x + x
        x[1:] + x[1:]
    assert [grid[0] * block[0] for _, grid, block in seen] == [2**16 // 4, 2**16]


@each("dtype", [torch.uint8, torch.float16, torch.float32, torch.complex128])
def test_numbers_travel_with_the_launch(dtype):
    x = whole_numbers(LARGE, dtype=dtype)
    assert check(lambda x: 3 - x * 2, x) == check(lambda x: x - x * x, x)
    check(lambda x: torch.where(x == 1, 7, x), x)
    check(lambda x: x.fill_(5), x)


def test_a_number_keeps_its_precision_among_16_bit_floats():
    check(lambda x: x * 1e5, torch.tensor([0.001, 0.25], dtype=torch.float16))


@pytest.mark.parametrize("sizes", [(16, 16), (33, 65), (100, 31), (3, 40, 50), (2, 17, 3, 70)])
@each("dtype", [torch.bool, torch.float16, torch.float32, torch.complex128])
def test_transposing_copies_use_tiles(sizes, dtype):
    x = whole_numbers(*sizes, dtype=dtype)
    assert check(lambda x: x.transpose(-1, len(sizes) // 3).contiguous(), x) == ["transpose"]


def test_more_dimensions_than_the_usual_kernels_hold():
    check(lambda x: x + x.permute(*reversed(range(11))), whole_numbers(*[2] * 11))


def test_a_write_reads_its_overlapping_source_first():
    def shift(x):
        x[:, 1:] += x[:, :-1]
        x[1:, ::2] = x[:-1, ::2]
        return x

    check(shift, whole_numbers(50, 600))


def test_offsets_past_2_to_the_31():
    memory = torch.empty(2**31 + 2**20, dtype=torch.uint8, device="cuda")
    far = memory.as_strided((3, 4), (2**30 + 8, 1))
    values = torch.arange(12, dtype=torch.uint8).view(3, 4)
    far.copy_(values)
    assert memory[2**31 + 16].item() == 8
    assert_matches(far + far, values + values)
    assert_matches(far.amax(0), values.amax(0))
    assert_matches(far[torch.tensor([2, 0])], values[[2, 0]])
    del memory, far
    torch.cuda.empty_cache()


def test_counts_past_2_to_the_31():
    if not is_real_gpu():
        pytest.skip("billions of threads need a real GPU")
    x = torch.zeros(2**32 + 5, dtype=torch.uint8, device="cuda")
    x[-2] = 1
    assert (x + 1).argmax().item() == 2**32 + 3
    assert (x[1:] + 1).argmax().item() == 2**32 + 2
    assert (x + 1).amin().item() == 1
