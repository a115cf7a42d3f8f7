"""nn.functional against finite differences, known values, and what it must refuse."""

import math

import pytest

import minitorch
from minitorch import nn, tensor
from minitorch.autograd import gradcheck, gradgradcheck
from minitorch.nn import functional as F

CLASSES = tensor([0, 2, 2])

#: A function, and the shapes of the inputs that it is differentiated by.
DIFFERENTIABLE = {
    "conv1d": (lambda *x: F.conv1d(*x, padding="same"), (1, 2, 4), (2, 2, 2), (2,)),
    "conv2d": (lambda *x: F.conv2d(*x, (2, 1), 1, (1, 2), 2), (1, 2, 3, 3), (2, 1, 2, 2), (2,)),
    "max_pool2d": (lambda x: F.max_pool2d(x, 2, 1, 1), (2, 2, 3)),
    "avg_pool2d": (lambda x: F.avg_pool2d(x, 2, 1, 1, count_include_pad=False), (2, 2, 3)),
    "layer_norm": (lambda x, *affine: F.layer_norm(x, [3], *affine), (2, 3), (3,), (3,)),
    "batch_norm": (lambda x, *a: F.batch_norm(x, None, None, *a, True), (3, 2, 2), (2,), (2,)),
    "embedding": (lambda table: F.embedding(CLASSES, table), (3, 2)),
    "attention": (F.scaled_dot_product_attention, (2, 2), (3, 2), (3, 1), (2, 3)),
    "softplus": (F.softplus, (4,)),
    "cross_entropy": (lambda x: F.cross_entropy(x, CLASSES), (3, 3)),
    "smoothed": (lambda x: F.cross_entropy(x, CLASSES, label_smoothing=0.2), (3, 3)),
    "bce": (lambda x, y: F.binary_cross_entropy(x.sigmoid(), y.sigmoid()), (3,), (3,)),
    "ctc_loss": (lambda x: F.ctc_loss(x, tensor([[1, 1]]), [4], [2]), (4, 1, 2)),
}


@pytest.mark.parametrize("name", DIFFERENTIABLE)
def test_two_orders_of_gradient_match_finite_differences(name):
    minitorch.manual_seed(0)
    function, *shapes = DIFFERENTIABLE[name]
    inputs = tuple(minitorch.randn(shape).double().requires_grad_() for shape in shapes)
    assert gradcheck(function, inputs)
    assert gradgradcheck(function, inputs)


def test_ctc_loss_counts_the_paths_that_spell_the_target():
    even = minitorch.full((3, 1, 2), math.log(0.5))  # a__ _a_ __a aa_ _aa aaa, of 8 paths
    assert F.ctc_loss(even, tensor([[1]]), [3], [1]).item() == pytest.approx(-math.log(6 / 8))


def test_losses_are_exact_for_huge_logits():
    assert F.cross_entropy(tensor([[1e4, 0]]), tensor([1])) == 1e4
    assert F.binary_cross_entropy_with_logits(tensor([-1e4]), tensor([1.0])) == 1e4
    assert F.soft_margin_loss(tensor([1e4]), tensor([-1.0])) == 1e4


def test_dropout_keeps_the_mean_and_its_mask_for_the_gradient():
    minitorch.manual_seed(0)
    x, layer = minitorch.ones(20_000, requires_grad=True), nn.Dropout(0.75)
    y = layer(x)
    y.sum().backward()
    assert y.unique().tolist() == [0, 4]
    assert y.mean().item() == pytest.approx(1, abs=0.05)
    assert x.grad.equal(y)
    assert layer.eval()(x) is x


@pytest.mark.parametrize(
    "call",
    [
        lambda x: F.max_pool2d(x, 2, ceil_mode=True),
        lambda x: F.max_pool2d(x, 2, return_indices=True),
        lambda x: F.avg_pool2d(x, 2, ceil_mode=True),
        lambda x: F.pad(x, (1, 1), "reflect"),
        lambda x: F.mse_loss(x, x, size_average=False),
        lambda x: nn.CrossEntropyLoss(None, False),
        lambda x: nn.Conv2d(1, 1, 1, padding_mode="circular"),
        lambda x: nn.Linear(1, 1, requires_grad=False),
        lambda x: nn.Linear(4, 1)(x.numpy()),
        lambda x: nn.BatchNorm2d(1)(x.numpy()),
        lambda x: nn.Tanh()(x.numpy()),
    ],
)
def test_what_is_not_supported_is_refused(call):
    with pytest.raises((NotImplementedError, TypeError)):
        call(minitorch.ones(1, 1, 4, 4))


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("mse_loss", lambda x: F.mse_loss(x, x)),
        ("batch_norm", lambda x: F.batch_norm(x, None, None, training=True)),
        ("leaky_relu", F.leaky_relu),
    ],
)
def test_refusing_integers_names_the_function_that_was_called(name, call):
    with pytest.raises(RuntimeError, match=f"^{name} needs floats"):
        call(tensor([[1], [2]]))


def test_the_warning_of_a_broadcast_loss_blames_the_caller():
    with pytest.warns(UserWarning, match="differ in shape") as caught:
        F.mse_loss(minitorch.ones(2, 1), minitorch.ones(2))
    assert caught[0].filename == __file__


def test_a_pool_prints_each_option_once():
    assert repr(nn.MaxPool2d(2, ceil_mode=True)).count("ceil_mode") == 1
