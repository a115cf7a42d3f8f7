"""PyTorch's own samples and error inputs, for every operator in the table that it has some for.

Run with `-s` to see the counts.
"""

import pytest
import torch

from tests.operator_table import TABLE
from tests.oracle import op_db

ENTRIES = {entry.name: entry for entry in TABLE}
REFLECTED = [
    f"__r{name}__"
    for name in ["add", "sub", "mul", "div", "mod", "pow", "matmul", "and", "or", "xor"]
]
#: Two variants are of other operators under these names: CSR reduction, and a Triton kernel.
INFOS = [
    info
    for info in op_db.infos(*ENTRIES, *REFLECTED)
    if info.variant_test_name not in ("reduce", "triton_optimized")
]


def is_left_out(info, sample):
    """The forms that minitorch does not promise. Each must be refused, or else be right."""
    dtype = getattr(sample.input, "dtype", None)
    return (
        "memory_format" in sample.kwargs
        or info.full_name in ("linspace.tensor_overload", "norm.nuc")
        or (info.name == "linspace" and torch.is_tensor(sample.input))
        or (info.name == "unique" and sample.kwargs.get("dim") is not None)
        or (info.name == "scatter" and "reduce" in sample.kwargs)
        # Their result would be complex32, which is not one of the twelve dtypes.
        or (info.name in ("complex", "view_as_complex") and dtype is torch.float16)
    )


def values_of_topk(x, k, dim=-1, *args, **kwargs):
    """Which of several equal values is chosen is not specified, so compare what was chosen."""
    values, indices = x.topk(k, dim, *args, **kwargs)
    return values, x.gather(dim, indices)


def stable(name):
    """Without `stable`, the order of equal values is not specified."""
    return lambda x, dim=-1, descending=False, stable=None: getattr(torch, name)(
        x, dim=dim, descending=descending, stable=True
    )


def trunc_divide(input, other, **kwargs):
    """PyTorch's CPU kernel rounds a 16-bit quotient first, so there 17.97 truncates to 18."""
    wide = input.float() if input.dtype in (torch.float16, torch.bfloat16) else input
    return torch.div(wide, other, **kwargs).to(torch.result_type(input, other))


#: Where a sample's arguments are not in the order of the operator's.
FUNCTIONS = {
    "einsum": lambda tensors, equation: op_db.find("einsum")(equation, tensors),
    "where": lambda x, condition, *rest, **out: op_db.find("where")(condition, x, *rest, **out),
    "normal.in_place": lambda x, *args: x.normal_(*args),
    "zero_": lambda x: x.clone().zero_(),
    "__rdiv__": op_db.find("__rtruediv__"),
}
COMPARISONS = {
    "topk": {"function": values_of_topk, "reference": values_of_topk},
    "sort": {"reference": stable("sort")},
    "argsort": {"reference": stable("argsort")},
    "div.trunc_rounding": {"reference": trunc_divide},
}

#: How many of an operator's error inputs get the plain answer from minitorch, and not the error.
ANSWERED = {
    **dict.fromkeys(["eq", "ne", "lt", "le", "gt", "ge", "fmod"], 1),  # a number on the left
    "gather": 2,
    "masked_select": 2,
    "narrow": 2,  # a `start` that is a bool tensor, or that is refused with another class
    "cat": 1,  # an `out` with no storage, which minitorch cannot make
}


@pytest.mark.parametrize("info", INFOS, ids=lambda info: info.full_name)
def test_samples_agree_in_values_and_gradients(info):
    tally = op_db.compare_samples(
        info,
        left_out=lambda sample: is_left_out(info, sample),
        values=info.name in REFLECTED or ENTRIES[info.name].repeatable,
        **COMPARISONS.get(info.full_name, {"function": FUNCTIONS.get(info.full_name)}),
    )
    print(f"\nsamples of {info.full_name}: {tally}")
    assert tally.wrong == []
    assert tally.refused == []
    assert tally.agreed or tally.left_out


@pytest.mark.parametrize(
    "info",
    [info for info in INFOS if info.error_inputs_func and info.name not in REFLECTED],
    ids=lambda info: info.full_name,
)
def test_error_inputs_raise_the_same_class(info):
    tally = op_db.compare_errors(
        info, FUNCTIONS.get(info.full_name), lambda sample: is_left_out(info, sample)
    )
    print(f"\nerrors of {info.full_name}: {tally}")
    assert len(tally.wrong + tally.refused) == ANSWERED.get(info.name, 0), tally.wrong
