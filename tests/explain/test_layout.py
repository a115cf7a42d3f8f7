import numpy as np
import pytest

import minitorch as torch
from minitorch.cpp import at
from minitorch.explain import layout


def row(picture, name):
    """The words of the last line that starts with this name."""
    return [line for line in str(picture).splitlines() if line.startswith(name)][-1].split()[1:]


def test_each_view_is_drawn_over_the_cells_that_it_reads():
    x = torch.arange(10, 16).view(2, 3)
    picture = layout(turned=x.t(), part=x[:, 1], wide=x[1, :1].expand(2), many=x[0, 0].expand(9))
    assert row(picture, "value") == ["10", "11", "12", "13", "14", "15"]
    assert row(picture, "turned") == ["[0,0]", "[1,0]", "[2,0]", "[0,1]", "[1,1]", "[2,1]"]
    assert row(picture, "part") == [".", "[0]", ".", ".", "[1]", "."]
    assert row(picture, "wide") == [".", ".", ".", "[0][1]", ".", "."]
    assert row(picture, "many")[:2] == ["[0]+8", "more"]
    assert "storage 2" not in str(picture)


def test_a_copy_has_a_storage_of_its_own():
    x = torch.arange(4.0, requires_grad=True).view(2, 2)
    picture = layout(x, x.t().contiguous())
    assert "storage 2: 4 cells of float32 on cpu" in str(picture)
    assert row(picture, "value") == ["0", "2", "1", "3"]


def test_one_storage_read_as_two_dtypes_keeps_its_number():
    z = torch.tensor([1 + 2j])
    text = str(layout(z, z.real))
    assert "storage 1: 1 cells of complex64" in text
    assert "storage 1: 2 cells of float32" in text


@pytest.mark.parametrize(
    "tensor", [torch.zeros(0), torch.zeros(2**40, 0), torch.tensor(1.5), at.ones([30])]
)
def test_edge_cases_are_drawn(tensor):
    assert f"sizes {tuple(tensor.shape)}" in str(layout(tensor))


def test_an_open_dtype_is_drawn():
    torch.TypeMeta.make("S3")
    assert row(layout(torch.from_numpy(np.array([b"<b>"]))), "value") == ["b'<b>'"]


@pytest.mark.parametrize("tensor", [torch.zeros(2000)[:1], torch.zeros(1).expand(2**40)])
def test_too_much_is_refused(tensor):
    with pytest.raises(ValueError, match="at most 1024"):
        layout(tensor)


def test_what_has_no_storage_is_refused():
    with pytest.raises(TypeError, match="one or more tensors"):
        layout([1, 2])
    with pytest.raises(RuntimeError, match="sparse"):
        layout(torch.eye(2).to_sparse())
