"""Backward passes: depth, freeing, threads, hooks, versions, views and anomaly detection."""

import gc
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

import minitorch as torch
from minitorch.autograd import Edge, Node, detect_anomaly, grad


@pytest.fixture
def x():
    return torch.tensor([1.0, 2.0], requires_grad=True)


@pytest.fixture
def no_collector():
    gc.disable()
    yield
    gc.enable()


def test_a_graph_of_300_000_nodes_runs_and_is_freed(x, no_collector):
    y = x * 1
    oldest = weakref.ref(y.grad_fn)
    for _ in range(150_000):
        y = y * 1 + 1
    y.sum().backward()
    assert x.grad.tolist() == [1, 1]
    del y
    assert oldest() is None


def test_a_tensor_multiplied_by_itself_in_place_is_freed(x, no_collector):
    y = x * 1
    freed = weakref.ref(y.mul_(y))
    del y
    assert freed() is None


def retained(y):
    y.retain_grad()
    y.register_hook(lambda gradient: gradient)
    return y


@pytest.mark.parametrize(
    "step",
    [
        torch.exp,
        torch.Tensor.tanh_,
        retained,
        lambda y: y[:1].exp_(),
        lambda y: y.mul_(y + 1),
        lambda y: y.split(1)[0],
    ],
)
def test_reference_counting_alone_frees_a_graph(x, step, no_collector):
    y = x * 2
    first, y = weakref.ref(y.grad_fn), step(y)
    assert first() is not None
    del y
    assert first() is None


def test_a_second_pass_needs_retain_graph(x):
    y = (x * x).sum()
    y.backward(retain_graph=True)
    y.backward()
    with pytest.raises(RuntimeError, match="retain_graph=True"):
        y.backward()
    assert x.grad.tolist() == [4, 8]


def test_threads_accumulate_into_one_leaf():
    leaf = torch.ones(20_000, requires_grad=True)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: (leaf * 2).sum().backward(), range(400)))
    assert leaf.grad.unique().tolist() == [800]


def test_each_thread_has_its_own_grad_mode(x):
    with torch.no_grad(), ThreadPoolExecutor(1) as pool:
        assert pool.submit(lambda: x * 2).result().requires_grad
        assert not (x * 2).requires_grad


@pytest.mark.parametrize("mode", [True, False])
@pytest.mark.parametrize("create_graph", [True, False])
def test_an_exception_in_a_hook_leaves_grad_mode_as_it_was(x, mode, create_graph):
    y = x.sum()
    y.register_hook(lambda gradient: 1 / 0)
    with torch.set_grad_enabled(mode):
        with pytest.raises(ZeroDivisionError):
            y.backward(create_graph=create_graph)
        assert torch.is_grad_enabled() is mode
    assert x.grad is None


def test_hooks_run_in_order_on_the_whole_gradient_until_removed(x):
    y = x * 1
    y.retain_grad()
    y.register_hook(lambda gradient: gradient * gradient)
    with y.register_hook(lambda gradient: gradient + 1):
        assert grad((y + y * 2).sum(), x, retain_graph=True)[0].tolist() == [10, 10]
    assert y.grad.tolist() == [10, 10]
    assert grad((y * 3).sum(), x)[0].tolist() == [9, 9]


def test_a_write_through_a_view_reaches_the_base_and_its_other_views(x):
    base = torch.ones(2, 2)
    column = base[:, 0]
    base[1].mul_(x * x)
    assert grad(column.sum(), x)[0].tolist() == [2, 0]


@pytest.mark.parametrize("target", [lambda x: x, lambda x: x[0], lambda x: (x * 1).unbind()[0]])
def test_writes_that_would_lose_a_gradient_are_refused(x, target):
    with pytest.raises(RuntimeError, match="in-place"):
        target(x).add_(1)
    assert x.tolist() == [1, 2]


def test_the_greatest_element_alone_gets_an_infinite_gradient(x):
    (x.max() - 2).sqrt().backward()
    assert x.grad.tolist() == [0, torch.inf]


def test_a_changed_saved_tensor_names_its_operator_and_both_versions(x):
    y = x.exp()
    y[0] = 0
    with pytest.raises(
        RuntimeError, match=r"ExpBackward0 saved, is at version 1; expected version 0"
    ):
        y.sum().backward()


def test_anomaly_mode_shows_the_lines_that_saved_and_changed_it(x):
    with detect_anomaly():
        saved = x.exp()
        saved.add_(1)
        with pytest.raises(RuntimeError, match=r"(?s)saved\.add_\(1\).*saved = x\.exp\(\)"):
            saved.sum().backward()
    assert not torch.is_anomaly_enabled()


def test_anomaly_mode_shows_where_the_first_nan_came_from(x):
    with detect_anomaly():
        root = (x - 2).sqrt()
        with pytest.raises(RuntimeError, match=r"(?s)SqrtBackward0.*nan.*root = \(x - 2\)"):
            root.sum().backward()


def test_a_slice_keeps_the_bounds_that_it_was_made_with(x):
    start, stop = torch.tensor(0), torch.tensor(1)
    first = x[start:stop]
    start += 1
    stop += 1
    first.sum().backward()
    assert x.grad.tolist() == [1, 0]


class Swap(Node):
    def apply(self, grads, unwanted):
        self.unwanted = list(unwanted)
        return [grads[1], grads[0]]


def test_a_node_maps_gradients_to_gradients_and_the_engine_routes_them(x):
    other = torch.ones((), requires_grad=True)
    outputs = [torch.zeros(2), torch.zeros(2)]
    node = Swap([x.gradient_edge(), other.gradient_edge()], [each.spec for each in outputs])
    for output_nr, output in enumerate(outputs):
        output.set_gradient_edge(Edge(node, output_nr))
    loss = (outputs[0] * 2 + outputs[1] * 3).sum()
    assert (grad(loss, x, retain_graph=True)[0].tolist(), node.unwanted) == ([3, 3], [1])
    loss.backward()
    assert (x.grad.tolist(), other.grad.item(), node.unwanted) == ([3, 3], 4, [])


@pytest.mark.parametrize("expression", [lambda y: 2 * y, lambda y: 2 + y])
def test_a_number_on_the_left_keeps_the_tensors_edge_first(x, expression):
    y = x.sin()
    assert expression(y).grad_fn.next_functions == (Edge(y.grad_fn, 0), Edge())


def test_a_sum_sends_back_an_expanded_gradient(x):
    assert grad(x.sum(), x)[0].stride() == (0,)


def test_pieces_share_their_bases_version_in_any_mode(x):
    for mode in (True, False):
        with torch.set_grad_enabled(mode):
            pieces = [*x.split(1), *x.unbind()]
        assert all(y.base() is x and y.version_counter() is x.version_counter() for y in pieces)
