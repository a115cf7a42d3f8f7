"""Optimizers keep their options and their state, whatever is loaded and whatever the dtype."""

import copy

import pytest

import minitorch as torch
from minitorch import nn, optim


def parameter(*grad, dtype=None):
    weight = nn.Parameter(torch.ones(len(grad), dtype=dtype))
    weight.grad = torch.tensor(grad, dtype=weight.dtype)
    return weight


@pytest.mark.parametrize("rule", [optim.Adam, optim.AdamW])
@pytest.mark.parametrize("eps", [1e-7, 1e-8])
def test_adam_on_float16_leaves_a_weight_with_no_gradient_alone(rule, eps):
    weight = parameter(0, 1, 300, dtype=torch.float16)
    rule([weight], lr=0.125, eps=eps, weight_decay=0, amsgrad=True).step()
    assert weight.tolist() == [1, 0.875, 0.875]


def test_adam_on_float16_stays_within_its_rate_when_a_square_underflows():
    weight = parameter(4e-3, dtype=torch.float16)
    optim.Adam([weight], lr=0.125).step()
    assert 0.875 <= weight.item() < 1


def test_adamw_stays_adamw_after_it_loads_an_adams_state():
    weight = parameter(1)
    optimizer = optim.AdamW([weight])
    optimizer.load_state_dict(optim.Adam([weight], lr=0.1, weight_decay=0.1).state_dict())
    optimizer.step()
    assert weight.item() == pytest.approx(0.89)


def test_a_change_to_the_callers_group_counts():
    group = {"params": (weight := parameter(1))}
    optimizer = optim.SGD([group], lr=0.5)
    group["lr"] = 1
    optimizer.step()
    assert weight.item() == 0


def test_a_state_dict_that_is_kept_stays_consistent():
    optimizer = optim.Adam([parameter(1)])
    optimizer.step()
    state = optimizer.state_dict()["state"][0]
    optimizer.step()
    assert (state["step"], state["exp_avg"].item()) == (2, pytest.approx(0.19))


def test_zeroing_keeps_the_gradients_object():
    weight = parameter(1)
    gradient = weight.grad
    optim.SGD([weight]).zero_grad(set_to_none=False)
    assert (weight.grad is gradient, gradient.item()) == (True, 0)


def test_a_state_of_other_shapes_changes_nothing():
    optimizer, other = optim.Adam([parameter(1)]), optim.Adam([parameter(1, 2)], lr=0.5)
    other.step()
    with pytest.raises(ValueError, match=r"exp_avg is \[2\]"):
        optimizer.load_state_dict(other.state_dict())
    assert (optimizer.param_groups[0]["lr"], optimizer.state) == (1e-3, {})


class Factored(optim.Optimizer):
    """Options and state of kinds that the library's own optimizers do not have."""

    def __init__(self, params):
        super().__init__(params, {"lr": None, "eps": (1e-30, 1e-3)})
        self._parameters = "mine"

    def __setstate__(self, state):
        super().__setstate__(state)
        self.loaded = True

    def update(self, parameter, grad, state, group):
        state.update(step=torch.tensor(1), row=grad[:1], history=[grad.clone()])
        self.state["total"] = {"steps": 1}


def test_any_state_of_a_users_optimizer_survives_a_checkpoint(tmp_path):
    old, new = Factored([parameter(1, 2)]), Factored([parameter(0, 0)])
    old.step()
    torch.save(old.state_dict(), tmp_path / "file")
    new.load_state_dict(torch.load(tmp_path / "file"))
    assert repr(new.state_dict()) == repr(old.state_dict())
    assert new.loaded
    assert copy.deepcopy(old).loaded


def test_a_method_of_the_users_that_is_called_update_is_not_the_rule():
    class Logged(optim.SGD):
        def update(self, loss):
            self.loss = loss

    Logged([weight := parameter(1)], lr=0.5).step()
    assert weight.item() == 0.5
    with pytest.raises(TypeError, match="rename your method"):
        type("Vague", (optim.SGD,), {"update": lambda *metrics: None})([weight]).step()


def test_another_kind_of_optimizers_state_is_refused():
    with pytest.raises(KeyError, match="another kind"):
        optim.Adam([parameter(1)]).load_state_dict(optim.SGD([parameter(1)]).state_dict())


def test_a_copy_does_not_step_the_originals_parameters():
    optimizer = optim.SGD([weight := parameter(1)], lr=0.5)
    optimizer.step = lambda step=optimizer.step: step()
    copy.deepcopy(optimizer).step()
    assert weight.item() == 1
