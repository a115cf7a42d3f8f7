"""``save`` and ``load``."""

import subprocess
import sys

import numpy as np
import pytest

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
