"""The three constructors side by side, and the factories that take options."""

import array

import numpy as np
import pytest

import minitorch
from minitorch.cpp import at, std, torch
from minitorch.cpp.at import kBool, kChar, kDouble, kFloat, kInt, kLong, kShort


def outcome(make, *arguments):
    try:
        tensor = make(*arguments)
    except (TypeError, RuntimeError) as error:
        return TypeError if isinstance(error, TypeError) else RuntimeError
    return tensor.scalar_type(), list(tensor.shape)


@pytest.mark.parametrize(
    ("data", "in_torch", "in_at"),
    [
        (1.1, (kDouble, []), (kDouble, [1])),
        (True, (kBool, []), RuntimeError),
        ([1, 2, 3], (kInt, [3]), (kInt, [3])),
        ((1.0, 2.0), (kDouble, [2]), (kDouble, [2])),
        ([[1], [2]], (kInt, [2, 1]), (kInt, [2])),
        ([[1, 2, 3]], (kInt, [1, 3]), TypeError),
        ([[[1]]], (kInt, [1, 1, 1]), TypeError),
        ([], (kFloat, [0]), TypeError),
        ([[], []], (kFloat, [2, 0]), TypeError),
        ([[], [1.0]], RuntimeError, (kDouble, [2])),
        ([1, [2]], RuntimeError, (kInt, [2])),
        ([[1], 2], RuntimeError, (kInt, [2])),
        ([True, False], (kBool, [2]), RuntimeError),
        ([1, 2.5], RuntimeError, TypeError),
        ([1, True], RuntimeError, TypeError),
        ([-(2**31)], (kInt, [1]), (kInt, [1])),
        ([-(2**31) - 1], (kLong, [1]), (kLong, [1])),
        ([2**31], (kLong, [1]), (kLong, [1])),
        ([1, 2**31], RuntimeError, TypeError),
        ([2**63], RuntimeError, RuntimeError),
        ([np.float32(1)], (kFloat, [1]), (kFloat, [1])),
        (np.int16(1), (kShort, []), (kShort, [1])),
        (std.vector(kShort, []), (kShort, [0]), (kShort, [0])),
        (std.vector(kBool, [True]), TypeError, RuntimeError),
        (std.initializer_list(kDouble, [1.1]), TypeError, (kDouble, [1])),
        ([std.vector(kInt, [1])], RuntimeError, TypeError),
        (np.ones(2), TypeError, TypeError),
        ("12", TypeError, TypeError),
        ([1, None], TypeError, TypeError),
        ([[None], [1]], TypeError, TypeError),
    ],
)
def test_dtype_and_shape(data, in_torch, in_at):
    assert outcome(torch.tensor, data) == in_torch
    assert outcome(at.tensor, data) == in_at


def test_the_flat_constructor_reads_empty_braces_as_zero():
    assert at.tensor([[], [2.5]]).tolist() == [0, 2.5]


def test_mixed_elements_are_named():
    with pytest.raises(RuntimeError, match="Int and Double"):
        torch.tensor([1, 2.5])


def test_at_makes_plain_tensors_and_torch_makes_variables():
    for name, arguments in {
        "tensor": ([1],),
        "empty": ([1],),
        "zeros": ([1],),
        "ones": ([1],),
        "rand": ([1],),
        "randn": ([1],),
        "full": ([1], 2),
        "from_blob": (bytearray(4), [1]),
    }.items():
        assert type(getattr(at, name)(*arguments)) is minitorch.Tensor
        assert type(getattr(torch, name)(*arguments)) is minitorch.Variable
    assert at.cat([at.ones([1]), at.full([1], 2)]).tolist() == [1.0, 2.0]


@pytest.mark.parametrize("options", [kInt, minitorch.int32, torch.dtype(kInt).device(torch.kCPU)])
def test_each_spelling_of_options(options):
    assert torch.zeros([2], options).dtype is minitorch.int32
    assert torch.tensor([1.9], options).tolist() == at.tensor([1.9], options).tolist() == [1]


def test_only_a_braced_list_is_checked_for_overflow():
    with pytest.raises(RuntimeError, match="overflow"):
        torch.tensor([1e300], kFloat)
    assert torch.tensor(std.vector(kInt, [300]), kChar).tolist() == [44]


def test_a_tensor_that_requires_grad_is_a_leaf():
    x = torch.tensor(std.vector(kInt, [6]), torch.dtype(kFloat).requires_grad(True))
    assert (x.is_leaf, x.requires_grad) == (True, True)
    with pytest.raises(RuntimeError, match="needs a Variable"):
        at.ones([1], at.requires_grad())


def test_a_list_that_holds_itself_is_refused():
    data = []
    data.append(data)
    assert (outcome(torch.tensor, data), outcome(at.tensor, data)) == (RuntimeError, TypeError)


def test_a_typed_sequence_holds_only_its_own_type():
    values = std.vector(kShort, range(3))
    assert (len(values), list(values), values[-1]) == (3, [0, 1, 2], 2)
    assert repr(values) == "vector<Short>{0, 1, 2}"
    with pytest.raises(TypeError, match="narrowing"):
        std.vector(kInt, [1.5])
    with pytest.raises(RuntimeError, match="overflow"):
        at.ArrayRef(kChar, [300])
    with pytest.raises(TypeError, match="flat"):
        std.vector(kInt, [[1]])


def test_from_blob_reads_any_buffer_and_never_past_its_end():
    data = array.array("i", [1, 2, 3])
    at.from_blob(data, [2], kInt).add_(10)
    assert data.tolist() == [11, 12, 3]
    with pytest.raises(RuntimeError, match="take 24 bytes, but the blob has 12"):
        at.from_blob(data, [3], kDouble)
    with pytest.raises(RuntimeError, match="read-only"):
        at.from_blob(bytes(4), [1]).fill_(1)
    with pytest.raises(RuntimeError, match="host memory"):
        at.from_blob(data, [1], at.kCUDA)


def test_a_sparse_tensor_of_its_parts():
    indices, values = at.tensor([2], kLong).view(1, 1), at.tensor([5.0])
    assert at.sparse_coo_tensor(indices, values, [3]).to_dense().tolist() == [0, 0, 5]
    assert at.zeros([2], at.kSparse).is_sparse
    with pytest.raises(RuntimeError, match="to_sparse"):
        torch.tensor([1], torch.kSparse)
