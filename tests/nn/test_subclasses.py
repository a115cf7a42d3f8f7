"""The methods that PyTorch calls on a user's subclass are called here too, or refused."""

import copy
from collections import OrderedDict
from dataclasses import dataclass

import pytest

import minitorch as torch
from minitorch import nn, optim

each = pytest.mark.parametrize


def spy(base, name, calls):
    def method(self, *args, **kwargs):
        calls.append(name)
        return getattr(base, name)(self, *args, **kwargs)

    return type("Spy", (base,), {name: method})


def reload(model):
    model.load_state_dict(model.state_dict())


@each(
    ("base", "arguments", "name", "use"),
    [
        *((nn.Linear, (1, 1), name, reload) for name in ("state_dict", "_save_to_state_dict")),
        (nn.Linear, (1, 1), "_load_from_state_dict", reload),
        *((nn.Linear, (1, 1), "_apply", use) for use in (nn.Module.half, nn.Module.cpu)),
        (nn.Linear, (1, 1), "named_modules", lambda model: list(model.parameters())),
        (nn.Linear, (1, 1), "_named_members", lambda model: list(model[0].buffers())),
        (nn.Linear, (1, 1), "_get_name", repr),
        (nn.Linear, (1, 1), "train", nn.Module.eval),
        (nn.Linear, (1, 1), "register_parameter", lambda model: setattr(model[0], "bias", None)),
        (nn.Conv1d, (1, 1, 1), "_conv_forward", lambda model: model(torch.ones(1, 1))),
        (nn.Conv2d, (1, 1, 1), "_conv_forward", lambda model: model(torch.ones(1, 1, 1))),
        (nn.BatchNorm1d, (1,), "_check_input_dim", lambda model: model(torch.ones(2, 1))),
        (nn.Embedding, (1, 1), "_fill_padding_idx_with_zero", lambda m: m[0].reset_parameters()),
    ],
)
def test_a_childs_method_is_called_once(base, arguments, name, use):
    model = nn.Sequential(spy(base, name, calls := [])(*arguments))
    calls.clear()
    use(model)
    assert calls == [name]


def test_a_cast_does_not_go_through_a_users_to():
    spy(nn.Linear, "to", calls := [])(1, 1).double().cpu()
    assert not calls


@each(
    ("base", "name"),
    [(nn.Module, "_call_impl"), (nn.Sequential, "_get_item_by_idx"), (optim.Adam, "_init_group")],
)
def test_a_method_that_would_never_be_called_is_refused(base, name):
    with pytest.raises(TypeError, match=f"{name}, which minitorch would never call"):
        type("Mine", (base,), {name: print})


def test_pytorchs_own_state_cannot_be_assigned_to_no_effect():
    layer = nn.Conv1d(1, 1, 1)
    with pytest.raises(AttributeError, match="handle"):
        layer._forward_hooks = OrderedDict()
    layer.padding_mode = "reflect"
    with pytest.raises(NotImplementedError, match="reflect"):
        layer(torch.ones(1, 1))


def test_pytorchs_dictionaries_of_members_are_live():
    model, fast = nn.Sequential(), torch.ones(1, 1, requires_grad=True) * 3
    model._modules["only"] = nn.Linear(1, 1, bias=False)
    model.only._parameters["weight"] = fast
    assert model(torch.ones(1)).item() == 3
    assert list(model.state_dict()) == ["only.weight"]


@each(
    "name",
    ["_hooks", "_pre_hooks", "_kinds", "_persistent", "_members", "_own", "_registry", "dims"],
)
def test_a_users_attribute_is_the_users(name):
    for module in (nn.Conv1d(2, 2, 1), nn.BatchNorm1d(2), nn.Sequential(nn.Linear(2, 2))):
        setattr(module, name, ["mine"])
        twin = copy.deepcopy(module).float()
        reload(twin)
        assert twin(torch.eye(2)).equal(module(torch.eye(2)))
        assert (getattr(twin, name), repr(twin)) == (["mine"], repr(module))


def test_a_dataclass_with_no_hash_can_be_a_module():
    @dataclass
    class Net(nn.Module):
        layer: nn.Module

    assert len(list(Net(nn.Linear(1, 1)).parameters())) == 2


def test_a_shallow_copy_has_a_list_of_members_of_its_own():
    model = nn.Sequential(nn.Identity())
    assert (len(copy.copy(model).append(nn.ReLU())), len(model)) == (2, 1)


def test_a_users_getattr_sees_every_member():
    class Masked(nn.Linear):
        def __getattr__(self, name):
            return super().__getattr__(name) * (0 if name == "weight" else 1)

    layer = Masked(1, 1, bias=True)
    assert layer(torch.ones(1)).equal(layer.bias)
    assert list(copy.deepcopy(layer).state_dict()) == ["weight", "bias"]


def test_a_parameter_cannot_drop_out_unseen():
    weight = (layer := nn.Linear(1, 1)).weight
    with pytest.raises(KeyError, match="already exists"):
        layer.register_buffer("weight", torch.ones(1, 1))
    with pytest.raises(TypeError, match="must be a Parameter"):
        layer.weight = nn.ReLU()
    vars(layer)["weight"] = weight * 2
    assert next(layer.parameters()) is weight


def test_a_refused_load_undoes_what_a_users_method_did():
    class Growing(nn.ModuleList):
        def _load_from_state_dict(self, *arguments):
            self.append(nn.Linear(1, 1))
            super()._load_from_state_dict(*arguments)

    layers = Growing([nn.Linear(1, 1)])
    layers.modules = "mine"
    with pytest.raises(RuntimeError, match="Missing"):
        layers.load_state_dict(layers.state_dict())
    assert len(layers) == 1


def test_a_slice_keeps_its_class():
    class Residual(nn.Sequential):
        def forward(self, x):
            return x + super().forward(x)

    assert Residual(nn.ReLU(), nn.Identity())[1:](1) == 2


def test_a_handle_removes_only_its_own_hook():
    def double(module, args, output):
        return output * 2

    layer = nn.Identity()
    handle, _ = layer.register_forward_hook(double), layer.register_forward_hook(double)
    handle.remove(), handle.remove()
    assert layer(1) == 2


@each("cast", [lambda module: module.to("cpu"), nn.Module.double])
def test_a_cast_keeps_a_buffers_history(cast):
    w, module = torch.ones(2, requires_grad=True), nn.Module()
    module.register_buffer("b", w * 2)
    (cast(module).b * w).sum().backward()
    assert w.grad.tolist() == [4, 4]


class Counter(nn.Linear):
    steps = 0

    def get_extra_state(self):
        return {"steps": self.steps}

    def set_extra_state(self, state):
        self.steps = state["steps"]


def test_extra_state_is_saved_and_loaded():
    old, new = nn.Sequential(Counter(1, 1)), nn.Sequential(Counter(1, 1))
    old[0].steps = 5
    new.load_state_dict(old.state_dict())
    assert (list(old.state_dict())[-1], new[0].steps) == ("0._extra_state", 5)


@each("first", [nn.Linear, Counter])
@each(
    "bad",
    [
        *[torch.ones(2), [1.0], torch.ones(1).to_sparse()],
        torch.zeros(1, dtype=torch.dtype.make("S2")),
        "a read-only target",
    ],
)
def test_a_refused_load_changes_nothing(first, bad):
    model = nn.Sequential(first(1, 1), nn.Linear(1, 1))
    before = copy.deepcopy(model.state_dict())
    loss = model(torch.ones(1, requires_grad=True))
    state = {key: x + 1 if torch.is_tensor(x) else {"steps": 9} for key, x in before.items()}
    if isinstance(bad, str):
        model[1].bias.untyped_storage().read_only = True
    else:
        state["1.bias"] = bad
    with pytest.raises(RuntimeError, match=r"1\.bias"):
        model.load_state_dict(state)
    assert repr(model.state_dict()) == repr(before)
    loss.backward()  # no version has moved either


def test_assign_takes_the_tensors_themselves():
    layer, weight = nn.Linear(1, 1, bias=False).requires_grad_(False), torch.ones(1, 1).double()
    layer.load_state_dict({"weight": weight}, assign=True)
    assert (layer.weight.data_ptr(), layer.weight.requires_grad) == (weight.data_ptr(), False)


def test_batch_norm_loads_weights_from_before_it_had_a_count():
    layer = nn.BatchNorm1d(2)
    state = layer.state_dict()
    del state["num_batches_tracked"]
    assert layer.load_state_dict(dict(state)) == ([], [])
    with pytest.raises(RuntimeError, match="Missing"):  # this one says that it is recent
        layer.load_state_dict(state)
