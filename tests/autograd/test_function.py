"""Functions that users write, and the checks that test them."""

import pytest

import minitorch as torch
from minitorch.autograd import Function, GradcheckError, grad, gradcheck, gradgradcheck
from minitorch.autograd.function import once_differentiable


def function(forward, backward):
    methods = {"forward": staticmethod(forward), "backward": staticmethod(backward)}
    return type("Mine", (Function,), methods).apply


def exp_forward(ctx, input):
    ctx.save_for_backward(result := input.exp())
    return result


def exp_backward(ctx, gradient):
    return gradient * ctx.saved_tensors[0]


@pytest.fixture
def x():
    return torch.tensor([0.5, 1.0], dtype=torch.float64, requires_grad=True)


def test_a_saved_output_gives_second_derivatives(x):
    exp = function(exp_forward, exp_backward)
    assert exp(x).grad_fn.name() == "MineBackward"
    assert gradcheck(exp, x)
    assert gradgradcheck(exp, x)


def test_gradcheck_finds_a_wrong_gradient_and_restores_the_input(x):
    with pytest.raises(GradcheckError, match="mismatch"):
        gradcheck(function(exp_forward, lambda ctx, gradient: gradient), x)
    first_order = function(exp_forward, lambda *args: exp_backward(*args).detach())
    with pytest.raises(RuntimeError):
        gradgradcheck(first_order, x)
    assert x.tolist() == [0.5, 1.0]


def test_gradcheck_does_not_pass_with_nothing_to_check(x):
    with pytest.raises(TypeError, match="must return a tensor"):
        gradcheck(lambda x: x.sum().item(), x)


def test_once_differentiable_refuses_a_second_derivative(x):
    exp = function(exp_forward, once_differentiable(exp_backward))
    (first,) = grad(exp(x).square().sum(), x, create_graph=True)
    assert first.allclose(2 * (2 * x).exp())
    with pytest.raises(RuntimeError, match="once_differentiable"):
        first.sum().backward()


def test_a_dirty_view_passes_its_gradient_through_its_base(x):
    def triple_(ctx, input):
        ctx.mark_dirty(input)
        return input.mul_(3)

    y = x * 1
    function(triple_, lambda ctx, gradient: gradient * 3)(y[1:])
    assert grad(y.sum(), x)[0].tolist() == [1, 3]


def test_unused_and_non_differentiable_outputs(x):
    def forward(ctx, input, scale):
        assert ctx.needs_input_grad == (True, False)
        ctx.mark_non_differentiable(sign := input.sign())
        return input * scale, input + 0, sign

    scaled, _, sign = function(forward, lambda ctx, a, b, c: (a * 2 + b + c, None))(x, 2)
    assert not sign.requires_grad
    assert grad(scaled.sum(), x)[0].tolist() == [2, 2]


def test_returning_the_input_leaves_it_a_leaf(x):
    function(lambda ctx, input: input, lambda ctx, gradient: -gradient)(x).sum().backward()
    assert x.is_leaf
    assert x.grad.tolist() == [-1, -1]


@pytest.mark.parametrize(
    ("backward", "error", "words"),
    [
        (lambda ctx, g: (g, g), RuntimeError, "number of gradients"),
        (lambda ctx, g: g.repeat(2), RuntimeError, "shape"),
        (lambda ctx, g: 1.0, RuntimeError, "float"),
    ],
)
def test_a_bad_gradient_is_explained(x, backward, error, words):
    with pytest.raises(error, match=words):
        function(exp_forward, backward)(x).sum().backward()


class Scale(torch.autograd.Function):
    @staticmethod
    def forward(ctx, a, k=2):
        ctx.k = k
        return a * k

    @staticmethod
    def backward(ctx, g):
        return g * ctx.k, None


def test_arguments_may_be_given_by_name(x):
    (Scale.apply(k=3, a=x) + Scale.apply(a=x)).sum().backward()
    assert x.grad.tolist() == [5] * len(x)


def test_calling_an_instance_points_to_apply(x):
    with pytest.raises(RuntimeError, match=r"Scale\.apply"):
        Scale()(x)
