"""nn.functional on the samples that PyTorch tests its own functions with."""

import copy
from itertools import islice

import pytest
import torch

import minitorch.nn.functional as F
from tests.operator_table.entry import map_tensors
from tests.oracle.op_db import Tally, compare_errors, compare_samples, infos

#: The samples of these two are under the tensor operators' names.
NAMES = [name for name in F.__all__ if name not in ("softmax", "log_softmax", "sigmoid", "tanh")]


def argument(sample, position, name):
    return sample.args[position] if position < len(sample.args) else sample.kwargs.get(name)


#: The forms that are refused.
LEFT_OUT = {
    "pad": lambda sample: argument(sample, 1, "mode") != "constant",
    "max_pool2d": lambda s: s.kwargs.get("ceil_mode") or s.kwargs.get("return_indices"),
    "avg_pool2d": lambda sample: argument(sample, 3, "ceil_mode"),
    "batch_norm": lambda sample: sample.input.shape == (0,),
}


def in_float32(function):
    """PyTorch rounds each step of some losses to 16 bits, and overflows. minitorch rounds once."""

    def call(input, *args, **kwargs):
        if input.element_size() > 2:
            return function(input, *args, **kwargs)
        args, kwargs = map_tensors(torch.Tensor.float, (args, kwargs))
        return function(input.float(), *args, **kwargs).to(input.dtype)

    return call


def through_log_softmax(ctc_loss):
    """PyTorch's gradient is right only if the input is normalised on the way in."""
    return lambda input, *args, **kwargs: ctc_loss(input.log_softmax(2), *args, **kwargs)


def without_dropout(attention):
    return lambda *args, **kwargs: attention(*args, **kwargs | {"dropout_p": 0.0})


def weight_first(embedding):
    return lambda weight, ids, **kwargs: embedding(ids, weight, **kwargs)


#: What wraps minitorch's function, and what wraps PyTorch's.
WRAPPERS = {
    "embedding": (weight_first, weight_first),
    "ctc_loss": (through_log_softmax, through_log_softmax),
    "scaled_dot_product_attention": (without_dropout, without_dropout),
    "soft_margin_loss": (None, in_float32),
    "binary_cross_entropy_with_logits": (None, in_float32),
}


def thinned(info, step):
    """max_pool2d has 13,000 samples, from a grid of options. A step prime to it meets them all."""
    thin = copy.copy(info)
    thin.sample_inputs = lambda *a, **k: islice(info.sample_inputs(*a, **k), 0, None, step)
    return thin


@pytest.mark.parametrize("name", NAMES)
def test_every_sample_agrees(name):
    ours, theirs = WRAPPERS.get(name, (None, None))
    function = ours and ours(getattr(F, name))
    reference = theirs and theirs(getattr(torch.nn.functional, name))
    tally, left_out = Tally(), LEFT_OUT.get(name)
    for info in infos(f"nn.functional.{name}"):
        samples = thinned(info, 7) if name == "max_pool2d" else info
        values = name != "dropout"
        tally += compare_samples(samples, function, left_out, values, reference=reference)
        tally += compare_errors(info, function, left_out)
    print(f"{name}: {tally}")
    assert tally.agreed
    assert tally.wrong == []
    assert tally.refused == []
