"""``save`` and ``load``."""

import os
import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy

import minitorch
from minitorch import serialization
from tests.nn.models import mlp


@pytest.fixture
def path(tmp_path):
    minitorch.save({"x": minitorch.arange(6).view(2, 3).t()}, tmp_path / "file")
    return tmp_path / "file"


def test_training_resumes_exactly_from_a_checkpoint(path):
    def step(model, optimizer, inputs, _):
        optimizer.zero_grad()
        model(minitorch.tensor(inputs).float()).square().mean().backward()
        optimizer.step()
        return model[0].weight

    first, second = mlp(minitorch), mlp(minitorch)
    step(*first)
    extra = {"epoch": 3, "notes": ["é", None, (0.5, True)]}
    minitorch.save({"model": first[0].state_dict(), "rule": first[1].state_dict(), **extra}, path)
    checkpoint = minitorch.load(path)
    second[0].load_state_dict(checkpoint.pop("model"))
    second[1].load_state_dict(checkpoint.pop("rule"))
    assert checkpoint == extra
    assert step(*first).equal(step(*second))


def test_a_new_process_reads_bfloat16(path):
    minitorch.save({"x": minitorch.tensor(1.5).bfloat16()}, path)
    program = "import minitorch, sys; print(minitorch.load(sys.argv[1])['x'].item())"
    assert subprocess.check_output([sys.executable, "-c", program, path], text=True) == "1.5\n"


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (minitorch.ones(1), "takes a dictionary"),
        ({"x": np.array(["text"])}, "tolist"),
        ({"x": {minitorch.ones(1): 1}}, "keys are tensors"),
        ({"x": {"y": print}}, "'x.y'"),
        ({"x": {"y": minitorch.ones(1)}, "x.y": minitorch.ones(1)}, "already taken"),
    ],
)
def test_a_refused_save_keeps_the_earlier_file(path, contents, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        minitorch.save(contents, path)
    assert minitorch.load(path)["x"].tolist() == [[0, 3], [1, 4], [2, 5]]


def test_a_save_that_is_cut_short_keeps_the_earlier_file_and_leaves_no_other(path, monkeypatch):
    def fill_the_disk(arrays, draft, metadata):
        draft.write_bytes(b"half")
        raise OSError("No space left on device")

    earlier = path.read_bytes()
    monkeypatch.setattr(serialization, "save_file", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        minitorch.save({"y": minitorch.ones(1)}, path)
    assert path.read_bytes() == earlier
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("length", [0, 5, 20, -1])
def test_a_truncated_file_is_named_as_such(path, length):
    path.write_bytes(path.read_bytes()[:length])
    with pytest.raises(RuntimeError, match="truncated"):
        minitorch.load(path)


def test_a_foreign_file_is_named_as_such(path):
    path.write_text("epoch,loss\n1,0.5\n")
    with pytest.raises(RuntimeError, match="not a safetensors file"):
        minitorch.load(path)


def test_a_save_replaces_only_a_file(tmp_path):
    with pytest.raises(OSError, match="is a directory"):
        minitorch.save({}, tmp_path)


def through(path, contents):
    minitorch.save(contents, path)
    return minitorch.load(path)


def test_every_source_of_random_numbers_resumes(path):
    generator, numpy = minitorch.Generator(), np.random.RandomState(0)

    def draw():
        drawn = minitorch.rand(1), minitorch.rand(1, generator=generator), numpy.rand()
        return [*map(float, drawn), random.random()]

    draw()
    states = minitorch.get_rng_state(), generator.get_state(), numpy.get_state(), random.getstate()
    loaded, expected = through(path, {"states": states})["states"], draw()
    setters = minitorch.set_rng_state, generator.set_state, numpy.set_state, random.setstate
    for set_state, state in zip(setters, loaded):
        set_state(state)
    assert draw() == expected


def test_sparse_momentum_resumes(path):
    tables = [minitorch.nn.Embedding(3, 2, sparse=True) for _ in range(2)]
    rules = [minitorch.optim.SGD(table.parameters(), lr=0.1, momentum=0.9) for table in tables]
    tables[0](minitorch.tensor([0, 0])).sum().backward()
    rules[0].step()
    tables[1].load_state_dict(tables[0].state_dict())
    rules[1].load_state_dict(through(path, rules[0].state_dict()))
    for table, rule in zip(tables, rules):
        rule.zero_grad()
        table(minitorch.tensor([1])).sum().backward()
        rule.step()
    assert tables[0].weight.equal(tables[1].weight)


@pytest.mark.parametrize(
    "value",
    [
        minitorch.tensor(1 / 3 + 1j, dtype=minitorch.complex128),
        minitorch.sparse_coo_tensor([[1, 1]], [[2.0], [3.0]], (4, 1)).bfloat16(),
        minitorch.ones(2, requires_grad=True),
        minitorch.nn.Parameter(minitorch.ones(2), requires_grad=False),
        [np.float32(0.1), np.int64(3), np.True_, np.arange(3, dtype=np.uint16)[::-1]],
        [minitorch.bfloat16, minitorch.device("cuda:1"), minitorch.Size([2]), b"\xff", -1j, {1}],
        {0.5: Counter("aab"), (1, 2): float("inf"), None: 2**80},
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_value_comes_back_as_it_was(path, value):
    assert repr(through(path, {"value": value})["value"]) == repr(value)


def test_tensors_that_shared_memory_still_do(path):
    numbers = minitorch.arange(6)
    loaded = through(path, {"all": numbers, "odd": numbers[1::2], "grid": numbers.view(2, 3).t()})
    loaded["odd"].zero_()
    assert loaded["all"].tolist() == [0, 0, 2, 0, 4, 0]
    assert loaded["grid"].tolist() == [[0, 0], [0, 4], [2, 0]]


def test_a_parameter_under_two_names_is_one_and_keeps_its_attributes(path):
    weight = minitorch.nn.Parameter(minitorch.ones(1))
    weight.no_decay = True
    loaded = through(path, {"a": weight, "b": weight, "wide": weight.detach().expand(2)})
    assert (loaded["a"] is loaded["b"], loaded["b"].no_decay) == (True, True)
    loaded["a"].detach().zero_()
    assert loaded["wide"].tolist() == [0, 0]


def test_the_versions_of_modules_are_kept(path):
    state = minitorch.nn.Sequential(minitorch.nn.BatchNorm1d(1)).state_dict()
    assert through(path, {"model": state})["model"]._metadata == state._metadata


def edit(path, **arrays):
    with safetensors.safe_open(path, "numpy") as file:
        metadata = file.metadata()
    safetensors.numpy.save_file(safetensors.numpy.load_file(path) | arrays, path, metadata)


def test_no_tensor_that_another_program_stored_is_dropped(path):
    minitorch.save({"a": (tied := minitorch.ones(1)), "b": tied, "epoch": 1}, path)
    edit(path, b=np.zeros(1, "f"), added=np.full(1, 7, "f"))
    assert {name: int(x) for name, x in minitorch.load(path).items()} == {
        "a": 1,
        "b": 0,
        "epoch": 1,
        "added": 7,
    }
    edit(path, epoch=np.ones(1))
    with pytest.raises(RuntimeError, match="both a tensor and a value"):
        minitorch.load(path)


@pytest.mark.skipif(sys.platform == "win32", reason="it needs users")
def test_a_read_only_file_is_kept():
    with tempfile.TemporaryDirectory() as folder:
        minitorch.save({"epoch": 1}, path := Path(folder, "best"))
        path.chmod(0o444), path.parent.chmod(0o777)
        user = os.geteuid()
        os.seteuid(user or 65534)  # root may write to anything
        try:
            with pytest.raises(PermissionError, match="read-only"):
                minitorch.save({"epoch": 2}, path)
        finally:
            os.seteuid(user)
        assert minitorch.load(path) == {"epoch": 1}


def test_a_save_clears_up_after_a_killed_one_but_not_a_running_one(tmp_path):
    program = (
        "import sys, minitorch.serialization as s\n"
        "s.save_file = lambda *_: input('writing\\n')\n"
        "s.save({}, sys.argv[1])"
    )
    command, pipes = [sys.executable, "-c", program, tmp_path / "a"], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipes, stdout=pipes) as child:
        assert child.stdout.readline().strip() == b"writing"
        subprocess.run([*command[:2], "import minitorch; minitorch.save({}, 'b')"], cwd=tmp_path)
        assert len(os.listdir(tmp_path)) == 2
        child.kill()
    minitorch.save({}, tmp_path / "b")
    assert os.listdir(tmp_path) == ["b"]


@pytest.mark.parametrize("use", [minitorch.load, lambda path: minitorch.save({}, path)])
def test_a_panic_in_the_formats_library_is_an_ordinary_error(path, monkeypatch, use):
    def panic(*arguments):
        raise type("PanicException", (BaseException,), {})("pointer is null")

    monkeypatch.setattr(safetensors, "deserialize", panic)
    monkeypatch.setattr(serialization, "save_file", panic)
    with pytest.raises(RuntimeError, match="lack of memory"):
        use(path)
