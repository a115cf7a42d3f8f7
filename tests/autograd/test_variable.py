"""Variable and grad mode: the details that no clause states."""

import threading

import pytest

import minitorch as torch
from minitorch.autograd import Edge


def leaf(*values):
    return torch.tensor(values or (1.0, 2.0), requires_grad=True)


def test_only_a_leaf_can_stop_requiring_grad():
    x = leaf()
    y = x * 2
    assert y.requires_grad_() is y
    with pytest.raises(RuntimeError, match="leaf"):
        y.requires_grad_(False)
    with pytest.raises(RuntimeError, match="bool"):
        x.requires_grad = 1
    x.requires_grad = False
    assert not (x * 2).requires_grad


def test_a_view_follows_a_base_that_comes_to_require_grad():
    base = torch.ones(2)
    view = base[:1].requires_grad_(False)
    base.copy_(x := leaf())
    (view * 3).sum().backward()
    assert x.grad.tolist() == [3, 0]


def test_a_views_history_is_made_again_only_once():
    base = leaf() * 2
    view = base[:1]
    base.mul_(3)
    assert view.grad_fn is view.grad_fn
    view.sum().backward()
    with pytest.warns(UserWarning, match="not a leaf"):
        assert (base.grad, view.grad) == (None, None)


def test_a_view_that_is_made_a_leaf_is_guarded_while_it_is_one():
    view = torch.ones(2).view(2, 1).requires_grad_()
    with pytest.raises(RuntimeError, match="leaf"):
        view[0].mul_(2)
    view.requires_grad_(False)
    assert view[0].mul_(leaf(3.0)).requires_grad


def test_an_empty_edge_makes_a_leaf():
    y = leaf().unbind()[1].clone()
    y.set_gradient_edge(Edge())
    assert (y.is_leaf, y.requires_grad, y.grad_accumulator()) == (True, False, None)


def test_a_gradient_that_is_assigned_must_fit():
    x = leaf()
    x.grad = torch.ones(2)
    x.sum().backward()
    assert x.grad.tolist() == [2, 2]
    for wrong in (x, torch.ones(3), torch.ones(2).double()):
        with pytest.raises(RuntimeError, match="gradient must be"):
            x.grad = wrong
    with pytest.raises(TypeError):
        x.grad = [1.0, 1.0]


def test_each_argument_of_backward():
    x, other = leaf(), leaf()
    y = x * x * other
    y.backward(torch.tensor([1.0, 10.0]), retain_graph=True, inputs=[x])
    assert (x.grad.tolist(), x.grad.requires_grad, other.grad) == ([2, 80], False, None)
    y.sum().backward(create_graph=True)
    assert other.grad.requires_grad


def test_a_retained_gradient_is_of_the_latest_value_and_counted_once():
    y = leaf() * 2
    assert not y.retains_grad
    y.retain_grad()
    y.retain_grad()
    y.sum().backward(retain_graph=True)
    assert (y.retains_grad, y.grad.tolist()) == (True, [1, 1])
    y.grad = None
    y.mul_(3).sum().backward()
    assert y.grad.tolist() == [1, 1]
    x = leaf()
    x.retain_grad()
    assert not x.retains_grad
    with pytest.raises(RuntimeError, match="requires_grad=False"):
        torch.ones(1).retain_grad()


def test_a_view_whose_history_cannot_be_made_again():
    base = leaf() * 2
    with torch.no_grad():
        view = base[:1]
    for frozen in (view, view[:1], base.unbind()[0]):
        with pytest.raises(RuntimeError, match="in-place operation"):
            frozen.mul_(leaf(3.0)[0])
    base.mul_(2)
    with pytest.raises(RuntimeError, match="no_grad mode, and its base"):
        view * 2
    assert repr(view) == "tensor([4.], grad_fn=<Invalid>)"


def test_what_is_detached_stays_cut_off():
    x = leaf()
    assert x.detach_() is x
    assert not (x * 2).requires_grad
    assert x.requires_grad is False


def test_data_shares_memory_and_hides_the_write():
    x = leaf()
    x.data.mul_(2)
    x.tensor_data().add_(1)
    assert (x.tolist(), x._version, type(x.tensor_data())) == ([3, 5], 0, torch.Tensor)


def test_new_data_takes_new_gradients():
    x = leaf()
    graph = x * 2
    old = x.grad_accumulator()
    x.data = torch.zeros(2)
    assert x.grad_accumulator() is old is graph.grad_fn.next_functions[0].function
    x.data = torch.zeros(3, dtype=torch.float64)
    x.sum().backward()
    assert (x.grad.dtype, x.grad.tolist()) == (torch.float64, [1, 1, 1])
    with pytest.raises(RuntimeError, match="floating"):
        x.data = torch.zeros(3, dtype=torch.int64)
    with pytest.raises(TypeError):
        x.data = [1.0]


def test_a_view_with_new_data_is_no_view():
    view = torch.ones(2)[:1]
    view.data = torch.tensor([7])
    assert (view.is_view(), view.tolist()) == (False, [7])
    assert (view.float().mul_(leaf(2.0))).requires_grad


def test_a_subclass_shares_memory_and_history():
    class Mine(torch.Variable): ...

    x = leaf()
    mine = x.as_subclass(Mine)
    (mine * 3).sum().backward()
    assert (type(mine), mine.base(), x.grad.tolist()) == (Mine, x, [3, 3])
    with torch.no_grad():
        assert x.as_subclass(Mine).is_leaf
    assert torch.ones(1).as_subclass(Mine).is_view()
    with pytest.raises(TypeError, match="derive it from Variable"):
        x.as_subclass(type("Plain", (torch.Tensor,), {}))


def test_memory_is_not_exported_behind_autograds_back():
    with pytest.raises(RuntimeError, match="detach"):
        leaf().numpy()
    with torch.no_grad():
        assert leaf().numpy().tolist() == [1, 2]
    assert torch.ones(1).numpy().tolist() == [1]


def test_printing_tells_of_history():
    assert repr(leaf(1.0)) == "tensor([1.], requires_grad=True)"
    assert repr(leaf(1.0) * 2) == "tensor([2.], grad_fn=<MulBackward0>)"
    assert repr(torch.ones(1)) == "tensor([1.])"


def test_grad_modes_nest_and_belong_to_one_thread():
    seen = []
    with torch.inference_mode():
        for mode in (torch.enable_grad(), torch.inference_mode(False), torch.no_grad()):
            with mode:
                seen.append(torch.is_grad_enabled())
        seen.append(torch.is_grad_enabled())
        thread = threading.Thread(target=lambda: seen.append(torch.is_grad_enabled()))
        thread.start()
        thread.join()
    assert [*seen, torch.is_grad_enabled()] == [True, True, False, False, True, True]


def test_set_grad_enabled_as_a_call_a_block_and_a_decorator():
    with torch.enable_grad():
        with torch.set_grad_enabled(False):
            assert not torch.is_grad_enabled()
        assert torch.is_grad_enabled() is True
        decorated = torch.set_grad_enabled(False)(lambda a, b: (a, b, torch.is_grad_enabled()))
        assert (decorated(1, b=2), torch.is_grad_enabled()) == ((1, 2, False), True)
        torch.set_grad_enabled(False)
        assert torch.is_grad_enabled() is False
    with pytest.raises(TypeError, match="bool"):
        torch.set_grad_enabled(0)


def test_a_decorated_generator_keeps_its_mode_to_itself():
    @torch.no_grad
    def echo(first, *, last):
        received = yield first, torch.is_grad_enabled()
        try:
            yield received
        except KeyError:
            yield torch.is_grad_enabled()
        return last

    generator = echo(1, last=3)
    assert (next(generator), torch.is_grad_enabled()) == ((1, False), True)
    assert (generator.send(2), generator.throw(KeyError())) == (2, False)
    with pytest.raises(StopIteration, match="3"):
        next(generator)
    assert echo.__name__ == "echo"
