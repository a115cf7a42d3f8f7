"""`use_layer`: where a layer stands, whose calls it gets, and when it goes."""

import threading
from functools import partial

import pytest

import minitorch as torch
from minitorch.aten.python.fallback import PRIMITIVES
from minitorch.cpp import at
from minitorch.library import Fallback, Layer, use_layer
from tests.operator_table import Inputs


class Noting(Layer):
    def __init__(self, inner, label, notes):
        super().__init__(inner)
        self.label, self.notes = label, notes

    def unary(self, op, input, spec):
        result = self.inner.unary(op, input, spec)
        self.notes.append((self.label, result.is_variable() and result.requires_grad))
        return result


def noting(label, notes, **place):
    return use_layer(partial(Noting, label=label, notes=notes), **place)


def test_a_layer_above_autograd_sees_history_and_one_below_does_not():
    x, notes = torch.ones(2, requires_grad=True), []
    with noting("above", notes), noting("below", notes, below_autograd=True):
        assert repr(x.dispatch_type()) == "Noting(VariableType(Noting(CPUType)))"
        y = x.exp()
    assert notes == [("below", False), ("above", True)]
    assert y.dispatch_type() is x.dispatch_type() is torch.ones(1).dispatch_type()
    assert y.grad_fn.name() == "ExpBackward0"


@pytest.mark.parametrize("below", [False, True])
@pytest.mark.parametrize("x", [torch.ones(2), at.ones([2])])
def test_the_newer_layer_is_outermost(x, below):
    notes = []
    with noting("older", notes, below_autograd=below), noting("newer", notes, below_autograd=below):
        x.exp()
    assert [label for label, _ in notes] == ["older", "newer"]  # in the order of their returns


def test_a_layer_serves_only_its_own_thread():
    x, notes = torch.ones(2), []
    with noting("mine", notes):
        thread = threading.Thread(target=x.exp)
        thread.start()
        thread.join()
        assert notes == []
        x.exp()
    assert len(notes) == 1


def test_an_error_takes_the_layer_away():
    x = torch.ones(2)
    own = x.dispatch_type()
    with pytest.raises(ZeroDivisionError), use_layer(Layer):
        assert x.dispatch_type() is not own
        raise ZeroDivisionError
    assert x.dispatch_type() is own


def test_a_layer_can_change_a_result_and_autograd_still_records_it():
    class Rounding(Layer):
        def binary(self, op, input, other, spec):
            result = self.inner.binary(op, input, other, spec)
            return self.inner.from_numpy(self.inner.to_numpy(result).round(), spec)

    x = torch.tensor([0.4, 1.4], requires_grad=True)
    with use_layer(Rounding, below_autograd=True):
        y = x * 2
    y.sum().backward()
    assert (y.tolist(), x.grad.tolist()) == ([1, 3], [2, 2])


def test_what_is_no_layer_is_refused():
    with (
        pytest.raises(TypeError, match="Layer's class"),
        use_layer(Layer(torch.get_type(torch.Backend.CPU))),
    ):
        pass


def program():
    x = Inputs(torch, "float64", requires_grad=True)
    a, b = x(3, 4), x(4, 3)
    y = torch.cat([(a @ b).softmax(1), a[:, 1:].cumsum(0)]).sin_()
    y[y > 0.5] = torch.tensor(0.25, dtype=y.dtype)
    y[0] = a[1, :3].sort().values.where(torch.arange(3) > 0, torch.empty(3).double().zero_())
    y = y.add_(torch.ones(3) + torch.rand(3) * 0).unsqueeze_(0)
    y.sum().backward()
    return y.tolist(), y._version, a.grad.tolist(), b.grad.tolist()


@pytest.mark.parametrize("below", [False, True])
def test_a_fallback_sees_every_primitive_and_changes_nothing(below):
    seen = set()

    class Seeing(Fallback):
        def handle(self, primitive, *arguments):
            seen.add(primitive.__name__)
            return primitive(*arguments)

    with use_layer(Seeing, below_autograd=below):
        layered = program()
    assert layered == program()
    # Autograd turns the last two into other primitives, and only a GPU has pinned memory.
    assert PRIMITIVES - seen == {"pinned_bytes", *(("update_", "restride_") if below else ())}


def test_a_layer_passes_down_every_method_that_a_backend_may_define():
    own = {"backend", "device_type", "layout", "is_defined", "with_layer_below"}
    methods = {name for name, x in vars(torch.Type).items() if callable(x) and name[0] != "_"}
    assert methods - own - {"tensor_class"} <= vars(Layer).keys()
