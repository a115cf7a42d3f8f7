"""Sizes and strides, against NumPy and against counting the cells."""

import itertools

import numpy as np
import pytest

import minitorch as torch
from minitorch.core import geometry
from minitorch.core.geometry import Size, contiguous, strided
from minitorch.core.stride_order import dense_like

SHAPES = [shape for n in range(4) for shape in itertools.product([0, 1, 2, 3], repeat=n)]


def test_what_follows_from_sizes_and_strides():
    for sizes in SHAPES:
        for strides in itertools.product([0, 1, 2, 3, 6], repeat=len(sizes)):
            cells = [sum(map(int.__mul__, index, strides)) for index in np.ndindex(sizes)]
            made = strided(sizes, strides)
            assert made.span == max(cells, default=-1) + 1
            assert made.is_contiguous == (cells == list(range(len(cells))))
            assert made.is_dense == (sorted(cells) == list(range(len(cells))))
            repeats = any(size > 1 and not stride for size, stride in zip(sizes, strides))
            assert made.is_expanded == bool(cells and repeats)


def test_broadcasting_is_numpys():
    for a, b in itertools.product(SHAPES, repeat=2):
        try:
            expected = np.broadcast_shapes(a, b)
        except ValueError:
            assert not geometry.broadcasts_to(a, b)
            with pytest.raises(RuntimeError):
                geometry.broadcast_sizes(a, b)
        else:
            assert geometry.broadcast_sizes(a, b) == expected
            assert geometry.broadcasts_to(a, b) == (expected == b)
    with pytest.raises(RuntimeError, match=r"a \(2\) .* b \(3\) at non-singleton dimension 1"):
        geometry.broadcast_sizes((5, 2, 4), (3, 4))


@pytest.mark.parametrize(
    ("sizes", "operands", "strides"),
    [
        ((2, 0, 3), [], (3, 3, 1)),
        ((2, 3), [((2, 3), (2, 4))], (1, 2)),
        ((2, 3), [((2, 3), (1, 2)), ((2, 3), (3, 1))], (1, 2)),
        ((2, 3), [((2, 3), (3, 1)), ((2, 3), (1, 2))], (3, 1)),
        ((2, 3), [((3,), (1,)), ((2, 3), (1, 2))], (1, 2)),
        ((2, 3), [((2, 1), (5, 1)), ((2, 3), (1, 2))], (1, 2)),
        ((2, 3), [((3,), (2,))], (3, 1)),
        ((2, 3), [((2, 3), (2, 2))], (1, 2)),
        ((2, 2), [((2, 2), (3, 3))], (2, 1)),
        ((2, 3), [((2, 3), (0, 0))], (3, 1)),
        ((2, 3, 4), [((2, 3, 4), (4, 8, 1))], (4, 8, 1)),
        ((2, 3, 4), [((2, 3, 4), (1, 2, 6))], (1, 2, 6)),
        ((2, 3, 4), [((2, 3, 4), (1, 0, 2))], (1, 2, 6)),
        ((2, 3, 4), [((2, 3, 4), (0, 3, 2)), ((2, 3, 4), (2, 0, 1))], (12, 4, 1)),
        ((2, 3, 4), [((2, 3, 4), (2, 1, 0)), ((2, 3, 4), (1, 0, 2))], (12, 4, 1)),
    ],
)
def test_a_result_follows_its_operands_order(sizes, operands, strides):
    assert dense_like(sizes, *(strided(*operand) for operand in operands)).strides == strides


def test_limits_of_a_shape():
    assert contiguous((1,) * 64).numel == 1
    assert contiguous((2**63 - 1,)).span == 2**63 - 1
    for sizes in [(1,) * 65, (2, -1), (2**62, 2), (2**62, 0, 2)]:
        with pytest.raises(RuntimeError):
            contiguous(sizes)


def test_a_size_stays_a_size():
    shape = Size((2, 3, 4))
    assert (shape[0], shape[1:].numel(), (shape + (5,)).numel()) == (2, 12, 120)  # noqa: RUF005
    assert repr(shape) == "minitorch.Size([2, 3, 4])"


def test_dimensions_count_from_either_end():
    assert [geometry.wrap_dim(dim, 3) for dim in (-3, -1, np.int8(1), 2)] == [0, 2, 1, 2]
    assert (geometry.wrap_dims(-1, 0), geometry.wrap_dims([-1, 0], 3)) == ((0,), (2, 0))
    for dim, ndim in [(3, 3), (-4, 3), (1, 0)]:
        with pytest.raises(IndexError, match=rf"\[-{ndim or 1}, {(ndim or 1) - 1}\]"):
            geometry.wrap_dim(dim, ndim)
    for dim in (True, 1.0):
        with pytest.raises(TypeError):
            geometry.wrap_dim(dim, 3)
    with pytest.raises(RuntimeError, match="more than once"):
        geometry.wrap_dims([2, -1], 3)


def test_sizes_may_be_spread_or_together():
    assert torch.ones(2, 3).shape == torch.ones([2, 3]).shape == torch.ones(2, np.int8(3)).shape
    for wrong in [(2, 1.5), ((2,), 3)]:
        with pytest.raises(TypeError):
            torch.ones(*wrong)
