"""A write lands or is refused, a gradient arrives or is refused, and a likely mistake warns."""

import math
import warnings

import numpy as np
import pytest

import minitorch as torch
from minitorch import nn
from minitorch.nn import functional as F

each = pytest.mark.parametrize
SIXTEEN_BITS = [torch.float16, torch.bfloat16]


@each(
    "write",
    [
        lambda c: c.mul_(2),
        lambda c: c.__setitem__(0, 1),
        lambda c: c.imag.zero_(),
        lambda c: c.conj().data.fill_(1),
        lambda c: c.index_add_(0, torch.tensor([0]), c[:1].clone()),
        lambda c: torch.neg(c, out=c),
        lambda c: c.numpy().fill(0),
    ],
)
def test_a_write_through_conj_is_refused(write):
    conjugate = torch.tensor([1 + 2j, 3j]).conj()
    with pytest.raises((RuntimeError, ValueError), match="read-only"):
        write(conjugate)
    assert conjugate.clone().mul_(2).tolist() == [2 - 4j, -6j]


def test_a_gradient_through_conj_can_be_written_to():
    z = torch.tensor([1j], requires_grad=True)
    assert torch.autograd.grad(z.conj(), z, torch.tensor([1j]))[0].mul_(2).item() == -2j


@each("other_name", [lambda x: x[:1], torch.detach, lambda x: x.data, torch.Tensor.numpy])
def test_an_out_that_is_too_small_grows_only_if_nothing_shares_it(other_name):
    out = torch.zeros(2)
    alias = other_name(out)
    with pytest.raises(RuntimeError, match="too small"):
        torch.add(torch.ones(4), 1, out=out)
    assert out.tolist() == [0, 0]
    if torch.is_tensor(alias):
        del alias
        with pytest.warns(UserWarning, match="resized"):
            assert torch.add(torch.ones(4), 1, out=out).tolist() == [2] * 4


@each("out", [lambda: torch.from_numpy(np.zeros(2, "f")), lambda: torch.zeros(2)[:0]])
def test_an_out_in_anothers_memory_cannot_grow(out):
    with pytest.raises(RuntimeError, match="too small"):
        torch.arange(4.0, out=out())


@each("dtype", SIXTEEN_BITS)
@each("length", [2, 100_000])
def test_sums_by_index_round_once(dtype, length):
    check_sums_by_index(dtype, length, "cpu")


def check_sums_by_index(dtype, length, device):
    index = torch.zeros(3072, dtype=torch.int64, device=device)
    ones = torch.ones(3072, dtype=dtype, device=device)

    def gradient(function, *shape):
        x = ones.new_zeros(length, *shape, requires_grad=True)
        return torch.autograd.grad(function(x).sum(), x)[0]

    listed = torch.sparse_coo_tensor(torch.stack([index, index]), ones, (length, 1))
    totals = [
        ones.new_zeros(length).scatter_add_(0, index, ones),
        ones.new_zeros(2, length).t().index_add_(0, index, ones.expand(2, -1).t()),
        ones.new_zeros(length).index_put_((index - length,), ones[0], accumulate=True),
        gradient(lambda x: x[index]),
        gradient(lambda x: x.gather(0, index)),
        gradient(lambda x: F.embedding(index, x), 2),
        gradient(lambda x: x.as_strided((3072,), (0,))),
        listed.to_dense(),
        listed.coalesce().values(),
        listed @ ones[:1, None],
    ]
    assert [total.flatten()[0].item() for total in totals] == [3072] * len(totals)
    assert [total[1:].any().item() for total in totals] == [False] * len(totals)


def test_the_gradient_of_overlapping_windows_rounds_once():
    x = torch.zeros(767, dtype=torch.bfloat16, requires_grad=True)
    assert torch.autograd.grad(x.unfold(0, 384, 1).sum(), x)[0][383].item() == 384


def test_a_negative_zero_stays_negative():
    torch.zeros(1, dtype=torch.complex64).fill_(complex(-4, 0.0))
    assert torch.zeros(1, dtype=torch.complex64).fill_(complex(-4, -0.0)).sqrt().item() == -2j
    zeros = torch.tensor([math.nan]).nan_to_num(-0.0), F.pad(torch.ones(0), (1, 0), value=-0.0)
    assert [math.copysign(1, zero.item()) for zero in zeros] == [-1, -1]


@each("loss", [F.mse_loss, F.l1_loss])
def test_a_0_dim_target_has_a_say_in_the_dtype(loss):
    with pytest.warns(UserWarning, match="differ in shape"):
        assert loss(torch.ones(2), torch.tensor(0.0).double()).dtype is torch.float64


@each(
    "source",
    [
        *["x.add(x, alpha=w)", "x.sub_(x, alpha=w)", "x.addmm(x, x, beta=w)", "x.norm(w)"],
        *["x.addcmul(x, x, value=w)", "torch.full((2,), w)", "torch.arange(w)"],
        "F.pad(x, (1, 1), value=w)",
    ],
)
def test_a_number_argument_cannot_drop_a_gradient(source):
    x, w = torch.ones(2, 2), torch.tensor(1.0, requires_grad=True)
    with pytest.raises(TypeError, match="gradient would be lost"):
        eval(source)
    assert eval(source, globals(), {"x": x, "w": w.detach()}).numel()


@each(
    ("source", "words"),
    [
        ("(w * 2).grad", "not a leaf"),
        ("torch.optim.SGD([w, w])", "duplicate parameters"),
        ("torch.tensor([w, w])", "no gradient will reach"),
        ("torch.tensor(w)", "no gradient will reach"),
        ("math.exp(w)", "no gradient will reach"),
        ("torch.tensor(1j).float()", "imaginary part"),
        ("torch.ones(1).copy_(torch.tensor(1j))", "imaginary part"),
        ("w.std()", "degrees of freedom"),
    ],
)
def test_a_likely_mistake_warns_at_the_users_line(source, words):
    with pytest.warns(UserWarning, match=words) as seen:
        eval(source, globals(), {"w": torch.tensor(1.0, requires_grad=True)})
    assert [warning.filename for warning in seen][:1] == ["<string>"]


def test_sound_programs_do_not_warn():
    w, z = torch.ones(2, requires_grad=True), torch.ones(2, dtype=torch.complex64)
    with warnings.catch_warnings(action="error"):
        (kept := w * 2).retain_grad()
        assert (w.grad, kept.grad) == (None, None)
        (kept * z).abs().sum().backward()
        assert f"{kept.sum():.1f} {z.bool().all().item()}" == "4.0 True"


@each("layer", [nn.ReLU, nn.SiLU, nn.LeakyReLU, nn.GELU, nn.Flatten, nn.Dropout, nn.MaxPool2d])
def test_a_layers_class_is_not_its_function(layer):
    with pytest.raises(TypeError, match=rf"{layer.__name__}\(...\)\(x\)"):
        layer(torch.ones(2))
