"""Pickles and a checkpoint that 0.1.0 wrote. Never make them again: users have files like them."""

import pickle
import pickletools
import subprocess
import sys
from pathlib import Path

import pytest

import minitorch as torch
from tests.operators.test_living_in_python import facts
from tests.stored import values


def stored(name):
    return Path(__file__).with_name(name).read_bytes()


def pickled_values():
    return {
        "transposed": torch.arange(6.0).view(2, 3).t().detach().requires_grad_(),
        "bfloat16": torch.tensor([1.5, -2]).bfloat16(),
        "scalar": torch.tensor(1 + 2j),
        "sparse": torch.sparse_coo_tensor([[1, 1]], [2, 3], (3,)),
    }


def test_a_pickle_from_the_first_release_still_opens():
    tensors, others = pickle.loads(stored("release-0.1.0.pickle"))
    assert [*map(facts, tensors.values())] == [*map(facts, pickled_values().values())]
    assert tensors["transposed"].stride() == (1, 3)
    assert others == [torch.float16, torch.device("cuda:1"), torch.Size([2, 3])]


@pytest.fixture
def old():
    return pickle.loads(stored("release-0.1.0-objects.pickle"))


def test_training_goes_on_from_a_pickled_model_and_its_optimizers(old):
    fresh = values.model_and_optimizers()
    for _ in range(3):
        assert values.step(*old["training"]) == pytest.approx(values.step(*fresh), rel=1e-4)


def test_a_pickled_generator_goes_on_with_its_stream(old):
    drawn = torch.rand(3, generator=old["generator"])
    assert drawn.equal(torch.rand(3, generator=values.objects()["generator"]))


def test_the_other_objects_are_whole(old):
    noted, fresh = old["noted"], values.objects()
    assert (facts(noted), noted.offset, noted.storage) == (facts(fresh["noted"]), 5, "mine")
    assert type(noted.handle) is torch.autograd.RemovableHandle
    noted.handle.remove()
    for name in ("max", "plain", "undefined", "options", "methods"):
        assert (type(old[name]), repr(old[name])) == (type(fresh[name]), repr(fresh[name]))


def test_new_pickles_name_the_same_modules():
    def modules(data):
        texts = (text for _, text, _ in pickletools.genops(data) if isinstance(text, str))
        return {text for text in texts if text.startswith("minitorch")}

    new = modules(pickle.dumps(values.objects())) - modules(stored("release-0.1.0-objects.pickle"))
    assert new == {"minitorch.nn.members"}  # which may now never move either


def test_every_public_function_that_could_be_pickled_is_found():
    owners = {"torch": torch, "F": torch.nn.functional, "init": torch.nn.init, **vars(torch)}
    functions = pickle.loads(stored("release-0.1.0-functions.pickle"))
    assert len(functions) > 350
    for path, function in functions.items():
        owner, name = path.split(".")
        now = getattr(owners[owner], name)
        assert getattr(function, "__func__", function) is getattr(now, "__func__", now), path
    made = functions["torch.ones"](2, requires_grad=True)
    assert made.dispatch_type() is torch.ones(2).dispatch_type()


def test_a_pickle_opens_before_minitorch_is_imported():
    program = "import pickle, sys; print(pickle.load(sys.stdin.buffer).__name__)"
    data = b"cminitorch.aten.interop\nitem\n."
    assert subprocess.check_output([sys.executable, "-c", program], input=data).split() == [b"item"]


def test_loading_a_pickle_leaves_numpys_bfloat16_as_it_was():
    program = (
        "import minitorch, pickle, sys; dtype = minitorch.bfloat16.numpy; flags = dtype.flags\n"
        "pickle.load(sys.stdin.buffer); print(dtype.flags == flags)"
    )
    data = stored("release-0.1.0.pickle")
    assert subprocess.check_output([sys.executable, "-c", program], input=data).split() == [b"True"]


def test_a_pickled_module_keeps_its_members_and_its_hooks():
    module, handle = pickle.loads(stored("release-0.1.0-module.pickle"))
    assert module(torch.ones(1)) == "False"  # its hook returns the mode as text
    handle.remove()
    assert module(torch.ones(1)).item() == 5
    assert (list(module.state_dict()), module.training) == (["kept", "0.weight", "0.bias"], False)
    assert list(dict(module.named_buffers())) == ["kept", "scratch"]
    assert not {"_kinds", "_hooks"} & vars(module).keys()


def test_training_goes_on_from_a_checkpoint_of_the_first_release():
    state = torch.load(Path(__file__).with_name("release-0.1.0.safetensors"))
    fresh, resumed = values.model_and_optimizers(), values.model_and_optimizers()
    values.step(*fresh)
    for owner, saved in zip(resumed, state["states"]):
        owner.load_state_dict(saved)
    assert values.step(*resumed) == pytest.approx(values.step(*fresh), rel=1e-4)
    assert values.step(*resumed) == pytest.approx(values.step(*fresh), rel=1e-4)
    assert state["notes"] == {1: (None, "é", 0.5)}
