"""Weights cross to PyTorch and back, bit for bit."""

import pytest
import safetensors.torch
import torch

import minitorch
from tests.nn.models import transformer
from tests.oracle.compare import difference

DTYPES = """bool uint8 uint16 uint32 uint64 int8 int16 int32 int64 float16 bfloat16 float32 float64
complex64 float8_e4m3fn float8_e4m3fnuz float8_e5m2 float8_e5m2fnuz float8_e8m0fnu""".split()  # noqa: SIM905


def bits(tensor):
    return tensor.dtype, tensor.shape, tensor.flatten().clone().view(torch.uint8).tolist()


@pytest.mark.parametrize("name", DTYPES)
def test_every_dtype_crosses_both_ways_in_any_arrangement(name, tmp_path):
    dtype, path = getattr(torch, name), tmp_path / "weights.safetensors"
    torch.manual_seed(0)
    noise = torch.randint(2 if name == "bool" else 256, (3, 4 * dtype.itemsize), dtype=torch.uint8)
    theirs = noise.view(dtype)
    safetensors.torch.save_file({"x": theirs}, path)
    ours = minitorch.load(path)["x"]
    assert ours.dtype.name == name

    def arrangements(x):
        views = x, x, x.t(), x[1:, ::2], x[1, 2], x[:0], x[:1].expand(2, 4)
        return {str(number): view for number, view in enumerate(views)}

    minitorch.save(arrangements(ours), path)
    returned = safetensors.torch.load_file(path)
    assert {k: bits(x) for k, x in returned.items()} == {
        k: bits(x) for k, x in arrangements(theirs).items()
    }


def test_a_model_with_tied_weights_crosses_both_ways(tmp_path):
    (ours, _, ids, _), (theirs, *_) = transformer(minitorch), transformer(torch)
    path = tmp_path / "model.safetensors"
    minitorch.save(ours.state_dict(), path)
    theirs.load_state_dict(safetensors.torch.load_file(path))
    assert difference(ours(minitorch.tensor(ids)), theirs(torch.tensor(ids))) is None

    safetensors.torch.save_file({k: x.clone() for k, x in theirs.state_dict().items()}, path)
    fresh, *_ = transformer(minitorch)
    fresh.load_state_dict(minitorch.load(path))
    assert fresh.head.weight is fresh.tokens.weight
    assert fresh(minitorch.tensor(ids)).equal(ours(minitorch.tensor(ids)))


@pytest.mark.parametrize("zipped", [True, False])
def test_a_file_from_torch_save_is_named_as_such(zipped, tmp_path):
    torch.save({"x": torch.ones(1)}, tmp_path / "x.pt", _use_new_zipfile_serialization=zipped)
    with pytest.raises(RuntimeError, match=r"torch\.save.*save_file"):
        minitorch.load(tmp_path / "x.pt")
