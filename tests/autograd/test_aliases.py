"""Gradients when memory has several names: copies, `.data`, subclasses and a Function's outputs."""

import copy
import pickle
import sys
import threading

import pytest

import minitorch as torch
from minitorch import nn
from minitorch.autograd import Function, grad, gradgradcheck

each = pytest.mark.parametrize


def leaf(*shape):
    return torch.ones(shape, requires_grad=True)


def function(forward, backward=lambda ctx, *grads: grads[-1]):
    methods = {"forward": staticmethod(forward), "backward": staticmethod(backward)}
    return type("Mine", (Function,), methods).apply


def test_a_copied_parameter_has_no_gradient_and_memory_of_its_own():
    memory = torch.ones(2)
    pair, plain = [nn.Parameter(memory), nn.Parameter(memory)], leaf(2)
    (pair[0] + plain).sum().backward()
    (first, second), other = copy.deepcopy([pair, plain])
    first.detach().zero_()
    assert (first.grad, second.tolist(), other.grad.tolist()) == (None, [1, 1], [1, 1])


@each("create_graph", [False, True])
@each(
    ("compute", "expected"),
    [
        (lambda x, w: nn.functional.linear(x, w), 2),
        (lambda x, w: x[None] @ w[None], 2),
        (lambda x, w: w @ x[None], 2),
        (lambda x, w: x * w, 5),  # as in PyTorch, this one saves the tensor itself
    ],
)
def test_which_values_backward_sees_after_data_is_assigned(compute, expected, create_graph):
    x, w = leaf(1, 1), leaf(1, 1)
    w.data = torch.full((1, 1), 2.0)
    result = compute(x, w).sum()
    w.data = torch.full((1, 1), 5.0)
    (slope,) = grad(result, x, create_graph=create_graph)
    assert slope.item() == expected
    assert not create_graph or grad(slope, w)[0].item() == 1


@each(("convolve", "shape"), [(nn.functional.conv1d, (1,) * 3), (nn.functional.conv2d, (1,) * 4)])
def test_a_convolution_sees_assigned_data_as_pytorchs_does(convolve, shape):
    x, w = leaf(*shape), leaf(*shape)
    result = convolve(x, w)
    w.data = w.data * 5
    assert grad(result, x)[0].item() == 5


def test_a_leaf_whose_data_goes_and_comes_back_stays_in_its_graph():
    w = leaf(2)
    result, memory = (w * 2).sum(), w.data
    w.data = torch.zeros(5)
    with pytest.raises(RuntimeError, match="has changed"):
        result.backward(retain_graph=True)
    w.data = memory
    assert grad(result + w.sum(), w)[0].tolist() == [3, 3]


class Sub(torch.Variable):
    def __getstate__(self):
        return {name: value for name, value in vars(self).items() if name != "scratch"}


def test_a_write_through_a_subclass_reaches_the_history_of_the_original():
    base, w = torch.zeros(2), leaf(2)
    base.as_subclass(Sub).add_(w)
    assert grad((base + w).sum(), w)[0].tolist() == [2, 2]


def test_a_subclass_chooses_what_is_pickled():
    tensor = leaf(1).as_subclass(Sub)
    tensor.kept, tensor.scratch = 1, lambda: None
    twin = pickle.loads(pickle.dumps(tensor))
    assert (twin.kept, hasattr(twin, "scratch"), twin.is_leaf) == (1, False, True)


@each("name", ["__torch_function__", "__torch_dispatch__"])
@each("base", [torch.Tensor, torch.Variable, nn.Parameter])
def test_a_subclass_that_intercepts_operators_is_refused(name, base):
    with pytest.raises(TypeError, match=f"{name}.*Fallback"):
        type("Mine", (type("Mixin", (), {name: print}), base), {})


@each("name", ["_offset", "_storage", "_meta", "_spec", "_handle", "_hooks", "_node"])
def test_a_users_attribute_on_a_tensor_or_a_context_is_the_users(name):
    def forward(ctx, x):
        ctx.save_for_backward(x)
        setattr(ctx, name, 3)
        return x * 3

    x = torch.arange(4.0).requires_grad_()
    setattr(x, name, 1)
    result = function(forward, lambda ctx, g: g * getattr(ctx, name) + ctx.saved_tensors[0])(x[2:])
    assert grad(result.sum(), x)[0].tolist() == [0, 0, 5, 6]


def test_autograds_methods_work_through_the_class():
    x = torch.Tensor.requires_grad_(torch.ones(1))
    y = x * 2
    torch.Tensor.retain_grad(y)
    torch.Tensor.register_hook(x, lambda gradient: gradient * 10)
    torch.Tensor.backward(y)
    assert (x.grad.item(), y.grad.item()) == (20, 1)
    assert not torch.Tensor.detach(y).requires_grad
    assert torch.Tensor.detach_(y).is_leaf
    assert torch.Tensor.__deepcopy__(x, {}).requires_grad


def test_a_result_among_the_inputs_of_backward_keeps_accumulating():
    y = leaf(2) * 2
    y.sum().backward(inputs=[y], retain_graph=True)
    y.sum().backward()
    assert y.grad.tolist() == [2, 2]


@each("source", ["2 + x", "2 * x", "2 - x", "2 / x", "2 ** x", "torch.pow(2, x)"])
def test_a_number_on_the_left_leaves_the_tensors_edge_first(source):
    x = leaf(2).sin()
    assert eval(source).grad_fn.next_functions[0].function is x.grad_fn


@each("order", [1, -1])
def test_a_functions_output_knows_that_it_views_another(order):
    def forward(ctx, x):
        whole = x * 1
        return (whole[:1], whole)[::order]

    head, whole = function(forward)(leaf(2))[::order]
    assert head.grad_fn is whole.grad_fn
    with pytest.raises(RuntimeError, match="custom Function"):
        head.mul_(3)
    whole.mul_(3)
    with pytest.raises(RuntimeError, match="custom Function"):
        head.sum()


def test_a_functions_output_knows_that_it_views_a_buffer():
    buffer = torch.zeros(4)
    result = function(lambda ctx, x: buffer[:2].copy_(x))(leaf(2))
    buffer.add_(leaf(4))
    with pytest.raises(RuntimeError, match="custom Function"):
        result.sum()


def test_a_recorded_write_cannot_reach_an_input_unseen():
    with pytest.raises(RuntimeError, match="custom Function"):
        function(lambda ctx, x: x)(torch.ones(2)).add_(leaf(2))


def test_a_view_of_a_temporary_can_be_written_to():
    x = leaf(2)
    result = function(lambda ctx, x: (x * 1).view(2))(x).mul_(3)
    assert grad(result.sum(), x)[0].tolist() == [3, 3]


def test_a_saved_output_that_is_a_view_gives_second_derivatives():
    def forward(ctx, x):
        ctx.base = x.exp()
        ctx.save_for_backward(result := ctx.base.view(2))
        return result

    exp = function(forward, lambda ctx, g: g * ctx.saved_tensors[0])
    assert gradgradcheck(exp, leaf(2).double().detach().requires_grad_())


def test_an_output_with_no_gradient_still_guards_what_it_views():
    def forward(ctx, x):
        ctx.mark_non_differentiable(head := x[:1])
        return head, x * 1

    with pytest.raises(RuntimeError, match="custom Function"):
        function(forward)(leaf(2) * 1)[0].mul_(3)


def test_backward_can_differentiate_through_a_saved_output():
    def forward(ctx, x):
        ctx.save_for_backward(result := x * 3)
        return result

    def backward(ctx, gradient):
        (result,) = ctx.saved_tensors
        with torch.enable_grad():
            return grad(result**2, result, gradient)

    assert grad(function(forward, backward)(x := leaf(1)), x)[0].item() == 6


def test_a_dirty_output_with_no_gradient_drops_its_history():
    def forward(ctx, x):
        ctx.mark_dirty(x.round_())
        ctx.mark_non_differentiable(x)
        return x

    assert not function(forward)(leaf(2) * 1.4).requires_grad


def test_a_function_that_dirties_a_view_has_one_output():
    def forward(ctx, x):
        ctx.mark_dirty(x.add_(1))
        return x, x * 2

    with pytest.raises(RuntimeError, match="more than one"):
        function(forward)((leaf(3) + 0)[1:])


def test_backward_may_be_called_vjp():
    methods = {"forward": staticmethod(lambda ctx, x: x * 2), "vjp": staticmethod(lambda _, g: -g)}
    x = leaf(1)
    assert grad(type("Mine", (Function,), methods).apply(x), x)[0].item() == -1
    with pytest.raises(TypeError, match="only one"):
        type("Both", (Function,), methods | {"backward": methods["vjp"]})


def test_threads_that_first_use_a_leaf_share_its_accumulator_and_its_version():
    leaves, results, interval = [leaf(1) for _ in range(2000)], {}, sys.getswitchinterval()

    def use(number):
        results[number] = [(x.gradient_edge().function, x[:].version_counter()) for x in leaves]

    threads = [threading.Thread(target=use, args=(number,)) for number in range(3)]
    sys.setswitchinterval(1e-6)
    try:
        [thread.start() for thread in threads], [thread.join() for thread in threads]
    finally:
        sys.setswitchinterval(interval)
    assert results[0] == results[1] == results[2]
