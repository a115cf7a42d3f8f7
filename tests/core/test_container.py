"""Python's `tensor()`, which shares its TensorDataContainer with the C++ one."""

import warnings
from http import HTTPStatus

import numpy as np
import pytest

import minitorch as torch
from minitorch.aten.tensor_data_container import TensorDataContainer


@pytest.mark.parametrize(
    ("data", "dtype", "values"),
    [
        ([1.5, 2], torch.float32, [1.5, 2]),
        ([2**53 + 1, True], torch.int64, [2**53 + 1, 1]),
        ([1, 1j], torch.complex64, [1, 1j]),
        ([np.int8(1), np.uint8(200)], torch.int16, [1, 200]),
        ([np.array(1.5), 2], torch.float64, [1.5, 2]),
        ([np.array([1, 2], "i4"), range(2)], torch.int64, [[1, 2], [0, 1]]),
        ([HTTPStatus.OK], torch.int64, [200]),
        (np.array([[1, 2], [3, 4]], "i2").T, torch.int16, [[1, 3], [2, 4]]),
    ],
)
def test_the_elements_decide_the_dtype(data, dtype, values):
    tensor = torch.tensor(data)
    assert (tensor.dtype, tensor.tolist()) == (dtype, values)
    assert tensor.view(-1).tolist() == np.ravel(values).tolist()


def test_a_lone_number():
    assert torch.tensor(0.1).item() == float(np.float32(0.1))
    assert torch.tensor(2, dtype=torch.int8).dtype is torch.int8
    assert torch.tensor(2**63 - 1).item() == 2**63 - 1
    with pytest.raises(RuntimeError, match="overflow"):
        torch.tensor(2**63)


def test_each_tensor_among_the_elements_brings_its_dtype():
    tensor = torch.tensor([torch.tensor(0.5), torch.tensor(1, dtype=torch.int8)])
    assert (tensor.dtype, tensor.tolist()) == (torch.float32, [0.5, 1])


def test_a_named_dtype_converts_and_an_array_is_copied():
    assert torch.tensor([1.9, -1.9], dtype=torch.int64).tolist() == [1, -1]
    assert torch.tensor([1, 0], dtype=torch.bool).tolist() == [True, False]
    assert torch.tensor([True], dtype=torch.half).dtype is torch.half
    array = np.ones(1)
    torch.tensor(array).zero_()
    assert torch.tensor(array, dtype=torch.int8).tolist() == [1]
    assert torch.tensor(array, dtype=torch.int8).dtype is torch.int8


@pytest.mark.parametrize(
    ("data", "error", "message"),
    [
        ([[[1], [2]], [[3], [4, 5]]], ValueError, r"length 1 at dim 2 \(got 2\): data\[1\]\[1\] "),
        ([[[1], [2]], [3, [4]]], TypeError, r"^data\[1\]\[0\] is a int, where a list"),
        ([[1, 2], [None, 3]], TypeError, r"^data\[1\]\[0\] is a NoneType, where a number"),
        ([1, np.ones(2)], TypeError, "is a ndarray"),
        (np.ones(1, "u2"), TypeError, "NumPy data of type uint16"),
        (["1"], TypeError, "is a str"),
        ([2**63], RuntimeError, "overflow"),
        ([[0] * 2**15] * 2**14, RuntimeError, "unfold to more than"),
        ([[[]] * 2**15] * 2**14, RuntimeError, "unfold to more than"),
    ],
)
def test_bad_data_is_pointed_at(data, error, message):
    with pytest.raises(error, match=message):
        torch.tensor(data)


def test_a_complex_number_does_not_lose_its_imaginary_part():
    with pytest.raises(TypeError, match="complex"):
        torch.tensor([1j], dtype=torch.float32)


@pytest.mark.parametrize(
    ("data", "text"),
    [(1.5, "1.5"), ([[], []], "{{}, {}}"), ([[[1, 2]], [[3, 4]]], "{{{1, 2}}, {{3, 4}}}")],
)
def test_it_prints_as_braces(data, text):
    assert str(TensorDataContainer(data)) == text


def test_its_three_kinds():
    column = TensorDataContainer([[1], [2]])
    assert (column.kind, column.sizes, column.elements) == ("init_list", (2, 1), [1, 2])
    assert [row.init_list()[0].kind for row in column.init_list()] == ["scalar", "scalar"]
    for data in (np.array([[1], [2]]), torch.tensor([[1], [2]])):
        container = TensorDataContainer(data)
        assert (container.kind, container.sizes, str(container)) == ("tensor", (2, 1), "{{1}, {2}}")
        assert container.python_dtype() is torch.int64
        assert container.to_array(torch.int8).tolist() == [[1], [2]]


def test_a_copy_of_a_plain_tensor_is_a_variable_with_no_history():
    source = torch.ones(2, requires_grad=True) * 2
    for data in (source, source.tensor_data()):
        with warnings.catch_warnings(action="ignore"):
            copy = torch.tensor(data, requires_grad=True)
        assert (type(copy), copy.is_leaf, copy.tolist()) == (torch.Variable, True, [2, 2])
        assert copy.data_ptr() != source.data_ptr()
