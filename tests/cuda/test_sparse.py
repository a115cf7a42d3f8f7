"""SparseCUDA against SparseCPU. The one SparseType serves both, through dense kernels."""

import pytest

import minitorch as torch
from tests.cuda.support import assert_matches, whole_numbers

OPERATIONS = {
    "coalesce": lambda s, d: s.coalesce(),
    "relu": lambda s, d: s.relu(),
    "scale": lambda s, d: s * 3,
    "sparse + sparse": lambda s, d: s + s.coalesce(),
    "dense - sparse": lambda s, d: d - s,
    "sparse * dense": lambda s, d: s * d,
    "sparse * sparse": lambda s, d: s * d.to_sparse(),
    "sum": lambda s, d: s.sum(),
    "sparse @ dense": lambda s, d: s.t() @ d,
    "dense @ sparse": lambda s, d: d @ s.t(),
}


def operands(device, requires_grad=False):
    """Many more values than places, so that the indices collide."""
    indices = whole_numbers(2, 700, dtype=torch.int64, low=0, high=9).to(device)
    dense = whole_numbers(9, 11).to(device).requires_grad_(requires_grad)
    return torch.sparse_coo_tensor(indices, whole_numbers(700).to(device), (9, 11)), dense


@pytest.mark.parametrize("name", OPERATIONS)
def test_an_operation_matches_the_cpu(name):
    actual, expected = (OPERATIONS[name](*operands(device)) for device in ("cuda", "cpu"))
    assert actual.layout is expected.layout
    assert_matches(actual.to_dense(), expected.to_dense())


def test_a_sparse_tensor_moves_with_its_parts():
    sparse, _ = operands("cpu")
    there = sparse.cuda().coalesce()
    assert there.type().backend() is torch.Backend.SparseCUDA
    assert_matches(there.indices(), sparse.coalesce().indices())
    assert there.cpu().values().tolist() == sparse.coalesce().values().tolist()


def test_a_gradient_passes_through_a_sparse_product():
    def gradient(sparse, dense):
        return torch.autograd.grad((sparse.t() @ dense).square().sum(), dense)[0]

    assert_matches(gradient(*operands("cuda", True)), gradient(*operands("cpu", True)))
