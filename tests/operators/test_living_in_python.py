"""NumPy, DLPack, pickle, deepcopy, generators and printing."""

import copy
import pickle

import numpy as np
import pytest

import minitorch as torch
from tests.operator_table import DTYPES, Inputs


@pytest.mark.parametrize("dtype", [name for name in DTYPES if name != "bfloat16"])
@pytest.mark.parametrize(
    ("into", "out_of"),
    [
        (torch.from_numpy, np.asarray),
        (torch.as_tensor, torch.Tensor.numpy),
        (torch.from_dlpack, np.from_dlpack),
    ],
)
def test_arrays_go_both_ways_without_a_copy(dtype, into, out_of):
    array = np.zeros((3, 4), dtype)[1:, ::2].T
    tensor = into(array)
    tensor[1, 0] = 1
    back = out_of(tensor)
    assert array[1, 0] == 1
    assert (back.ctypes.data, back.strides, back.dtype) == (array.ctypes.data, array.strides, dtype)


def test_what_cannot_be_shared_says_what_to_do():
    with pytest.raises(ValueError, match=r"copy\(\)"):
        torch.from_numpy(np.arange(3)[::-1])
    with pytest.raises(RuntimeError, match="detach"):
        torch.ones(1, requires_grad=True).numpy()
    with pytest.raises(BufferError, match=r"float\(\)"):
        np.from_dlpack(torch.ones(1).bfloat16())


def test_numpy_on_the_left_gives_a_tensor_with_history():
    x = torch.ones(2, requires_grad=True)
    (np.float64(2) * x + (np.array([3, 4], np.float32) - x) * 5).sum().backward()
    assert x.grad.tolist() == [-3, -3]


def facts(x):
    return type(x), x.dtype, x.layout, x.requires_grad, x.detach().to_dense().tolist(), x.shape


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_copies_are_equal_and_independent(dtype, duplicate):
    x = Inputs(torch, dtype, requires_grad=True)
    for tensor in (x(), x(0, 2), x(2, 3, 4), x(3, 2), x.sparse(2, 3)):
        before, twin = facts(tensor), duplicate(tensor)
        assert facts(twin) == before
        twin.detach().zero_()
        assert facts(tensor) == before


def test_deepcopy_keeps_sharing_gradients_and_attributes():
    base = torch.zeros(2, 2, requires_grad=True)
    base.grad, base.note = torch.ones(2, 2), ["kept"]
    twin, row = copy.deepcopy([base, base.detach()[1]])
    row.fill_(5)
    assert (twin.tolist(), twin.grad.sum().item(), twin.note) == ([[0, 0], [5, 5]], 4, ["kept"])
    assert not base.any()
    with pytest.raises(RuntimeError, match="detach"):
        copy.deepcopy(base * 2)


def test_a_seed_or_a_state_repeats_the_stream():
    generator = torch.Generator().manual_seed(1)
    first, state = torch.randn(5, generator=generator), generator.get_state()
    second = torch.randn(5, generator=generator)
    assert not first.equal(second)
    assert torch.randn(5, generator=generator.set_state(state)).equal(second)
    torch.manual_seed(1)
    assert torch.randn(5).equal(first)


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float32])
def test_uniform_never_reaches_its_upper_bound(dtype):
    torch.manual_seed(0)
    drawn = torch.empty(10**6, dtype=dtype).uniform_(100, 104)
    assert (drawn.min().item(), drawn.max().item() < 104) == (100, True)


def test_random_numbers_have_their_distributions():
    torch.manual_seed(0)
    count, weights = 50_000, torch.tensor([0.1, 0.0, 0.6, 0.3])
    for drawn, mean, std in [
        (torch.rand(count), 0.5, 12**-0.5),
        (torch.empty(count).normal_(2, 0.5), 2, 0.5),
        (torch.randint(-1, 1, (count,)).float(), -0.5, 0.5),
        (torch.empty(count).bernoulli_(torch.tensor(0.2)), 0.2, 0.4),
    ]:
        assert (drawn.mean().item(), drawn.std().item()) == pytest.approx((mean, std), abs=0.01)
    for picks in (weights.multinomial(count, True), weights.expand(count, 4).multinomial(2)[:, 0]):
        assert (picks.bincount() / count).allclose(weights, atol=0.01)
    assert sorted(torch.randperm(100).tolist()) == [*range(100)]


def test_printing():
    x = torch.tensor([[1.5, -2.0], [0.25, 10.0]], requires_grad=True)
    assert repr(x * 1) == (
        "tensor([[ 1.5000, -2.0000],\n        [ 0.2500, 10.0000]], grad_fn=<MulBackward0>)"
    )
    assert repr(torch.arange(2000)) == "tensor([   0,    1,    2,  ..., 1997, 1998, 1999])"
    assert repr(torch.zeros(0, 2).half()) == "tensor([], size=(0, 2), dtype=minitorch.float16)"
    assert f"{x.sum():.1f}" == "9.8"
