"""Bad input gets a quick, clear error, and changes nothing."""

import numpy as np
import pytest

import minitorch as torch
from minitorch.cpp import at


def nested(depth, width=1):
    data = 1.0
    for _ in range(depth):
        data = [data] * width
    return data


def test_ragged_data_says_where():
    with pytest.raises(ValueError, match=r"data\[1\]\[0\]"):
        torch.tensor([[[1, 2]], [[3]]])
    with pytest.raises(TypeError, match=r"data\[1\]"):
        torch.tensor([[1], 2])


@pytest.mark.parametrize("dtype", [None, torch.float32, torch.int64, torch.bool])
@pytest.mark.parametrize("stranger", ["2", None])
def test_strings_and_none_are_not_numbers(stranger, dtype):
    with pytest.raises(TypeError, match=r"data\[1\] is a"):
        torch.tensor([1.0, stranger], dtype=dtype)


def test_a_list_that_holds_itself():
    first, last = [], [1.0]
    first += [first, first]
    last.append(last)
    with pytest.raises(ValueError, match="hold itself"):
        torch.tensor(first)
    with pytest.raises(TypeError, match=r"data\[1\] is a list"):
        torch.tensor(last)


def test_nesting_stops_at_64():
    assert torch.tensor(nested(64)).dim() == 64
    with pytest.raises(ValueError, match="64"):
        torch.tensor(nested(65))


def test_shared_rows_that_unfold_past_memory():
    with pytest.raises(torch.OutOfMemoryError, match="unfold"):
        torch.tensor(nested(5, width=1000))


@pytest.mark.parametrize(
    "make",
    [
        lambda: torch.empty(2**40, 2**40),
        lambda: torch.zeros(2**62),
        lambda: torch.ones(1).expand(2**40, 2**40),
        lambda: torch.ones(2).repeat(2**62),
        lambda: torch.arange(1e30),
    ],
)
def test_a_size_that_overflows(make):
    with pytest.raises(RuntimeError, match="overflow"):
        make()


def test_a_size_past_memory():
    with pytest.raises(torch.OutOfMemoryError):
        torch.empty(2**58)


@pytest.mark.parametrize(
    "store",
    [
        lambda x: torch.tensor([1, 300], dtype=x.dtype),
        lambda x: torch.tensor([2**63]),
        lambda x: torch.full_like(x, 300),
        lambda x: x.fill_(300),
        lambda x: x.__setitem__(0, 300),
        lambda x: x.masked_fill_(x == 0, 300),
        lambda x: torch.where(x == 0, x, 300),
        lambda x: x.clamp_(min=300),
    ],
)
def test_an_integer_that_does_not_fit(store):
    x = torch.zeros(2, dtype=torch.int8)
    with pytest.raises(RuntimeError, match="overflow"):
        store(x)
    assert x.tolist() == [0, 0]


@pytest.mark.parametrize(
    "view", [((7,), (1,)), ((2, 2), (5, 1)), ((2,), (1,), 5), ((2,), (-1,), 3)]
)
def test_as_strided_stays_in_the_storage(view):
    with pytest.raises(RuntimeError, match=r"out of bounds|negative"):
        torch.zeros(6).as_strided(*view)


def test_from_blob_stays_in_the_buffer():
    blob = np.zeros(6, np.float32)
    assert at.from_blob(blob, [2, 3], at.kFloat).shape == (2, 3)
    with pytest.raises((RuntimeError, ValueError)):
        at.from_blob(blob, [2, 4], at.kFloat)


@pytest.mark.parametrize(
    "write",
    [
        lambda x: x.add_(1),
        lambda x: x[1:].zero_(),
        lambda x: x.detach().exp_(),
        lambda x: x.data.uniform_(),
        lambda x: x.__setitem__([0], 5),
        lambda x: torch.neg(x, out=x),
    ],
)
def test_a_read_only_array_is_not_written(write):
    array = np.ones(3)
    array.flags.writeable = False
    with pytest.raises(RuntimeError, match="read-only"):
        write(torch.from_numpy(array))
    assert array.tolist() == [1, 1, 1]


@pytest.mark.parametrize(
    "use",
    [
        lambda x, i: x[3],
        lambda x, i: x[i],
        lambda x, i: x.__setitem__(i, 1),
        lambda x, i: x.__setitem__(-i - 1, 1),
        lambda x, i: x.gather(0, i),
        lambda x, i: x.index_select(0, -i),
        lambda x, i: x.scatter_(0, i, 1),
        lambda x, i: x.index_add_(0, i, torch.ones(2)),
        lambda x, i: x.index_put_((i,), torch.ones(2), accumulate=True),
    ],
)
def test_an_index_out_of_range(use):
    x = torch.zeros(3)
    with pytest.raises(IndexError, match="out of bounds"):
        use(x, torch.tensor([0, 3]))
    assert x.tolist() == [0, 0, 0]


@pytest.mark.parametrize("index", [2, -1])
def test_a_sparse_index_out_of_range(index):
    with pytest.raises(RuntimeError, match="out of bounds"):
        torch.sparse_coo_tensor([[index]], [1.0], (2,))


@pytest.mark.parametrize("shape", [(10**9, 10**9), (7,) * 20])
def test_printing_a_huge_expanded_tensor_reads_only_its_corners(shape):
    assert len(repr(torch.ones(()).expand(shape))) < 500


def test_a_tensor_named_as_the_dim_of_max_is_not_taken_for_its_other_operand():
    with pytest.raises(TypeError, match="dimension"):
        torch.ones(2, 3).max(dim=torch.tensor(0))
