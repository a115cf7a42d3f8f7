"""A write lands or is refused, a gradient arrives or is refused, and a likely mistake warns."""

import copy
import math
import warnings
import weakref

import numpy as np
import pytest

import minitorch as torch
from minitorch import nn
from minitorch.nn import functional as F

each = pytest.mark.parametrize
SIXTEEN_BITS = [torch.float16, torch.bfloat16]


@each(
    ("write", "expected"),
    [
        (lambda x: x.mul_(2), [2 + 4j, 6j]),
        (lambda x: x.neg_(), [-1 - 2j, -3j]),
        (lambda x: x.__setitem__(0, 1), [1, 3j]),
        (lambda x: x.imag.zero_(), [1, 0]),
        (lambda x: setattr(x, "real", 5), [5 + 2j, 5 + 3j]),
        (lambda x: x.data.copy_(torch.ones(2)), [1, 1]),
        (lambda x: x.index_add_(0, torch.tensor([1]), torch.ones(1) + 0j), [1 + 2j, 1 + 3j]),
        (lambda x: torch.neg(x, out=x), [-1 - 2j, -3j]),
    ],
)
@each("written", range(4))
def test_a_write_reaches_a_tensor_and_all_its_conjugates(write, expected, written):
    z = torch.tensor([1 + 2j, 3j])
    names = [z, z.conj(), z[None].conj()[0], z.conj().conj()]
    write(names[written])
    conjugates = [number.conjugate() for number in expected]
    assert [x.tolist() for x in names] == [expected, conjugates, conjugates, expected]


def test_a_write_to_a_conjugate_that_cannot_land_is_refused():
    z = torch.tensor([1j], requires_grad=True) * 1
    with pytest.raises(RuntimeError, match="conj"):
        z.conj().mul_(2)
    with pytest.raises(RuntimeError, match="read-only"):
        z.detach().expand(2).conj().mul_(2)
    with pytest.raises(ValueError, match="read-only"):
        z.detach().conj().numpy().fill(0)
    conjugate = z.conj()
    z.mul_(2)
    with pytest.raises(RuntimeError, match="conj"):
        conjugate.sum()


def test_a_source_does_not_keep_its_conjugate_alive():
    z = torch.tensor([1j])
    memory = weakref.ref(z.conj().untyped_storage())
    assert memory() is None


def test_an_arrays_own_operator_writes_to_the_array():
    array = np.zeros((2, 2), "f")
    row = array[0]
    row += torch.ones(2)
    assert array.tolist() == [[1, 1], [0, 0]]
    assert (array - torch.ones(2, requires_grad=True)).grad_fn is not None


def test_the_values_of_a_sparse_tensor_follow_its_scaling():
    values = (sparse := torch.eye(2).to_sparse()).values()
    sparse.div_(2)
    assert values.tolist() == [0.5, 0.5]


def test_a_type_is_not_quietly_unequal_to_pytorchs_string():
    with pytest.raises(TypeError, match="dtype"):
        assert torch.ones(1).type() == "torch.FloatTensor"
    assert torch.ones(1).type(torch.ones(1).long().type()).dtype is torch.int64


def test_a_sum_is_made_in_the_dtype_of_its_out():
    ones = torch.ones(70_000, dtype=torch.float16)
    assert torch.sum(ones, 0, out=torch.zeros(())).item() == 70_000
    assert torch.cumsum(ones, 0, out=torch.zeros(0))[-1].item() == 70_000


def test_a_16_bit_product_is_rounded_after_its_bias():
    x, weight, bias = (torch.tensor(x).bfloat16() for x in ([[256, 1]], [[1, 1]], [-256]))
    assert (F.linear(x, weight, bias).item(), bias.addmm(x, weight.t()).item()) == (1, 1)


def test_a_loss_is_as_wide_as_its_target():
    logits = torch.full((40,), 3000.0).half()
    loss = F.binary_cross_entropy_with_logits(logits, torch.zeros(40), reduction="sum")
    assert (loss.item(), loss.dtype) == (120_000, torch.float32)


def test_a_copied_generator_has_a_stream_of_its_own():
    torch.rand(1, generator=(generator := torch.Generator()))
    twin = copy.copy(generator)
    assert torch.rand(2, generator=generator).equal(torch.rand(2, generator=twin))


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
        ("nn.utils.clip_grad_norm_(iter([]), 1)", "nothing is clipped"),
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
