"""Module's bookkeeping, and the containers."""

import copy
import pickle

import pytest

import minitorch
from minitorch import nn


def network():
    model = nn.Sequential(nn.Linear(2, 2), nn.BatchNorm1d(2, affine=False), nn.Linear(2, 2, False))
    model[2].weight = model[0].weight
    model.register_buffer("scratch", minitorch.ones(1), persistent=False)
    return model


def test_a_shared_parameter_is_trained_once_and_saved_under_each_name():
    model = network()
    assert list(dict(model.named_parameters())) == ["0.weight", "0.bias"]
    statistics = ["1.running_mean", "1.running_var", "1.num_batches_tracked"]
    assert list(model.state_dict()) == ["0.weight", "0.bias", *statistics, "2.weight"]
    assert list(dict(model.named_buffers())) == ["scratch", *statistics]


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_copy_keeps_its_ties_and_shares_nothing(duplicate):
    model = network()
    twin = duplicate(model)
    assert twin[0].weight is twin[2].weight
    assert type(twin[0].weight) is nn.Parameter
    assert twin[0].weight.equal(model[0].weight)
    nn.init.zeros_(twin[0].weight)
    assert model[0].weight.all()


def test_a_load_that_fails_names_every_problem_and_changes_nothing():
    layer = nn.BatchNorm1d(2)
    state = layer.state_dict() | {"weight": minitorch.zeros(2), "bias": minitorch.zeros(3), "x": 1}
    del state["running_var"]
    with pytest.raises(RuntimeError, match=r"(?s)Missing.*running_var.*Unexpected.*'x'.*bias"):
        layer.load_state_dict(state)
    assert layer.weight.tolist() == [1, 1]
    del state["bias"]
    assert layer.load_state_dict(state, strict=False) == (["bias", "running_var"], ["x"])
    assert layer.weight.tolist() == [0, 0]


def test_double_converts_in_place_and_leaves_integers():
    model = network()
    weight = model[0].weight
    model(minitorch.randn(3, 2)).sum().backward()
    model.double()
    assert model[0].weight is weight
    assert weight.dtype == weight.grad.dtype == model.scratch.dtype == minitorch.float64
    assert model[1].num_batches_tracked.dtype == minitorch.int64


def test_a_plain_tensor_cannot_quietly_replace_a_parameter():
    layer = nn.Linear(1, 1)
    with pytest.raises(TypeError, match="must be a Parameter"):
        layer.weight = layer.weight * 2
    layer.bias = None
    assert list(layer.state_dict()) == ["weight"]


def test_hooks_replace_the_input_and_the_output_until_they_are_removed():
    layer = nn.Identity()
    before = layer.register_forward_pre_hook(lambda module, args: args[0] + 1)
    with layer.register_forward_hook(lambda module, args, output: output * 10):
        assert layer(1) == 20
    assert layer(1) == 2
    before.remove()
    assert layer(1) == 1


def test_apply_and_eval_reach_every_module():
    model, visited = network().eval(), []
    model.apply(visited.append)
    assert visited == [*model, model]
    assert not any(module.training for module in visited)


def test_containers_behave_as_lists_and_dictionaries():
    a, b, c = nn.ReLU(), nn.Tanh(), nn.Linear(1, 1)
    layers = nn.ModuleList([a, a])
    layers.insert(0, c)
    layers += [b]
    del layers[1]
    assert list(layers) == [c, a, b]
    assert list(layers[1:]) == [a, b]
    assert list(nn.Sequential(a, a, c)[1:].state_dict()) == ["2.weight", "2.bias"]
    assert list(nn.Sequential(a, b)[1:].append(c)) == [b, c]
    named = nn.ModuleDict({"first": a, "second": c})
    assert named.pop("first") is a
    assert list(named.items()) == [("second", c)]
    assert list(named.state_dict()) == ["second.weight", "second.bias"]


def test_none_keeps_its_place_in_a_container():
    layer = nn.Linear(1, 1)
    layers = nn.ModuleList([None, layer, nn.ReLU()])
    layers[2] = None
    assert list(layers) == [None, layer, None]
    assert list(layers.children()) == [layer]
    assert list(layers.state_dict()) == ["1.weight", "1.bias"]
    assert layers.pop(0) is None
    assert list(layers.state_dict()) == ["0.weight", "0.bias"]
    assert dict(nn.ModuleDict({"skip": None, "main": layer})) == {"skip": None, "main": layer}


def test_a_parameter_that_is_none_cannot_become_a_plain_tensor():
    layer = nn.Linear(1, 1, bias=False)
    with pytest.raises(TypeError, match="must be a Parameter"):
        layer.bias = minitorch.ones(1)
    layer.bias = nn.Parameter(minitorch.ones(1))
    assert list(layer.state_dict()) == ["weight", "bias"]


def test_members_are_in_the_order_in_which_they_became_members():
    model = nn.Module()
    model.head = None
    model.body, model.head = nn.ReLU(), nn.Tanh()
    assert list(dict(model.named_children())) == ["body", "head"]


def test_batch_norm_resets_only_its_statistics():
    layer = nn.BatchNorm1d(1)
    layer.register_buffer("mask", minitorch.ones(1))
    layer(minitorch.tensor([[1.0], [5.0]]))
    layer.reset_running_stats()
    assert [buffer.item() for buffer in layer.buffers()] == [0, 1, 0, 1]
