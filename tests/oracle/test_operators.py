"""Every operator in the table against PyTorch, over dtypes, shapes, strides and awkward values."""

import itertools
import operator

import numpy as np
import pytest
import torch

import minitorch
from tests.operator_table import DTYPES, TABLE, Inputs, as_array, tensors_in
from tests.oracle.compare import difference, failed, gradients, outcome

#: These copies may be contiguous where PyTorch's follow an input, so they allow every `view` too.
MAY_BE_CONTIGUOUS = {"__getitem__", "flip", "sort", "argsort", "nonzero", "complex", "indices"}
#: These may follow an input's layout where PyTorch's follow another's, or are contiguous.
MAY_FOLLOW_AN_INPUT = {
    "lerp",
    "addcmul",
    "addcdiv",
    "clamp",
    "clip",
    "angle",
    "nan_to_num",
    "pow",
    "__pow__",
}
#: PyTorch has no kernel for these, and minitorch gives the plain answer.
ANSWERED = {
    "bool": "clamp clip clamp_min clamp_max topk median trace randperm",
    "bfloat16": "from_numpy",
    "complex64": "randperm bernoulli_",
    "complex128": "randperm bernoulli_",
}


def each(entries):
    return pytest.mark.parametrize("entry", entries, ids=str)


def both(entry, dtype, **options):
    return zip(*(entry.samples(module, dtype, **options) for module in (minitorch, torch)))


@each(TABLE)
def test_values_dtypes_and_errors(entry):
    for dtype, (seed, special) in itertools.product(entry.dtypes, enumerate([False, True, True])):
        for ours, theirs in both(entry, dtype, seed=seed, special=special):
            got, expected = outcome(ours.run), outcome(theirs.run)
            assert special or not failed(expected), ours
            if special and DTYPES[dtype] == "c" and not all_finite(expected):
                continue  # libraries disagree on which parts of a complex infinity are NaN
            assert not difference(got, expected, entry.repeatable), ours


def all_finite(value):
    return all(np.isfinite(as_array(tensor)).all() for tensor in tensors_in(value))


@each([entry for entry in TABLE if len(entry.dtypes) < len(DTYPES)])
def test_other_dtypes_are_refused_alike(entry):
    for dtype in DTYPES.keys() - entry.dtypes:
        for ours, theirs in both(entry, dtype):
            got, expected = outcome(ours.run), outcome(theirs.run)
            tensors = [*theirs.tensors, *tensors_in(expected)]
            if any(not x.numel() for x in tensors) or (
                entry.name == "linspace" and not failed(expected)
            ):
                continue  # with nothing to compute, PyTorch may not look at the dtype
            if any(x.dtype is torch.complex32 for x in tensors):
                continue
            if failed(got) or entry.name not in ANSWERED.get(dtype, "").split():
                assert not difference(got, expected, entry.repeatable), ours


def placement(sample):
    """For each result: whose memory it is in, whether autograd calls it a view, and its strides."""
    inputs = [x.untyped_storage().data_ptr() for x in sample.tensors if not x.is_sparse]
    for result in tensors_in(sample.run()):
        if not result.is_sparse and result.numel():
            shares = result.untyped_storage().data_ptr() in inputs
            strides = [stride for stride, size in zip(result.stride(), result.shape) if size > 1]
            sharing = (result.storage_offset() if shares else None, result._base is not None)
            yield sharing, strides, result.is_contiguous()


@each(TABLE)
def test_strides_and_aliasing(entry):
    dtypes = [entry.dtypes[0], entry.dtypes[-1], *{"float32"}.intersection(entry.dtypes)]
    for dtype, seed in itertools.product(dtypes, range(3)):
        if entry.name == "conj" and DTYPES[dtype] == "c":
            continue  # a lazy view in PyTorch, and here a copy that is kept in step
        for ours, theirs in both(entry, dtype, seed=seed):
            for got, expected in zip(placement(ours), placement(theirs), strict=True):
                (sharing, strides, contiguous), (their_sharing, their_strides, _) = got, expected
                # PyTorch also has views of temporaries, which a program cannot tell from copies.
                assert sharing in (their_sharing, (their_sharing[0], False)), ours
                if entry.name not in MAY_FOLLOW_AN_INPUT:
                    excused = contiguous and entry.name in MAY_BE_CONTIGUOUS
                    assert strides == their_strides or excused, ours


def two_orders(sample):
    result = sample.run()
    first = gradients(sample.torch, result, sample.leaves, create_graph=True)
    second = gradients(sample.torch, first, sample.leaves)
    return [x.requires_grad for x in tensors_in(result)], first, second


@each([entry for entry in TABLE if entry.differentiable])
def test_first_and_second_gradients(entry):
    for dtype in {"float32", "float64", "complex128"}.intersection(entry.dtypes):
        for ours, theirs in both(entry, dtype, requires_grad=True):
            expected = outcome(two_orders, theirs)
            if ours.leaves and not failed(expected):  # PyTorch lacks a few that minitorch has
                assert not difference(two_orders(ours), expected, slack=10), ours


@each([entry for entry in TABLE if entry.differentiable and "float64" in entry.dtypes])
def test_gradients_at_zeros_ties_and_kinks(entry):
    for seed in range(6):
        for ours, theirs in both(entry, "float64", seed=seed, special=True, requires_grad=True):
            expected = outcome(lambda x=theirs: gradients(torch, x.run(), x.leaves))
            telling = ours.leaves and all(x.numel() for x in ours.leaves) and not failed(expected)
            if telling and all_finite([theirs.tensors, expected]):
                assert not difference(gradients(minitorch, ours.run(), ours.leaves), expected), ours


@each([entry for entry in TABLE if entry.has_in_place])
def test_in_place_forms(entry):
    for dtype in entry.dtypes:
        for ours, theirs in both(entry, dtype):
            if (entry.name, DTYPES[dtype]) in [
                ("abs", "c"),
                ("cumsum", "b"),
            ] or "dtype" in ours.kwargs:
                continue  # PyTorch gives these their own casting rules
            assert not difference(outcome(ours.run_in_place), outcome(theirs.run_in_place)), ours


IMAGINARY = 1.5j
BINARY = [
    *(
        getattr(operator, name)
        for name in ["add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "lt", "eq", "and_"]
    ),
    *(getattr(operator, name) for name in ["iadd", "imul", "itruediv"]),
]


def operands(module, seed):
    """One of each rank for each dtype: with a dimension, 0-dim, and a Python number."""
    inputs = [Inputs(module, dtype, seed=seed) for dtype in DTYPES]
    tensors = [x(*shape, positive=True) for x in inputs for shape in [(3,), ()]]
    return [*tensors, True, 2, 0.75, IMAGINARY]


def mixed_pairs():
    ours, theirs = (itertools.product(operands(m, 0), operands(m, 1)) for m in (minitorch, torch))
    return [pair for pair in zip(ours, theirs) if tensors_in(pair)]


@pytest.mark.parametrize("function", BINARY, ids=lambda function: function.__name__)
def test_promotion_between_every_two_dtypes_and_ranks(function):
    for ours, theirs in mixed_pairs():
        copies = ([x.clone() if tensors_in(x) else x for x in pair] for pair in (ours, theirs))
        got, expected = (outcome(function, *pair) for pair in copies)
        # PyTorch divides a number by taking the reciprocal first, which in 16 bits is coarse.
        slack = 200 if ours[0] is IMAGINARY else 4
        if torch.result_type(*theirs) is not torch.complex32:
            assert not difference(got, expected, slack=slack), ours


def test_result_type_promote_types_and_can_cast():
    for ours, theirs in mixed_pairs():
        expected = torch.result_type(*theirs)
        expected = torch.complex64 if expected is torch.complex32 else expected
        assert not difference(minitorch.result_type(*ours), expected), ours
    for names, function in itertools.product(
        itertools.product(DTYPES, repeat=2), ["promote_types", "can_cast"]
    ):
        got, expected = (
            getattr(m, function)(*(getattr(m, name) for name in names)) for m in (minitorch, torch)
        )
        assert not difference(got, expected), names


@pytest.mark.parametrize("target", DTYPES)
def test_conversion_from_every_dtype(target):
    for source, seed in itertools.product(DTYPES, range(3)):
        ours, theirs = (
            outcome(Inputs(m, source, seed=seed)(4, 5, positive=True).to, getattr(m, target))
            for m in (minitorch, torch)
        )
        assert not difference(ours, theirs, slack=0), source


@pytest.mark.parametrize("dtype", [*DTYPES][1:])
def test_limits(dtype):
    kind = "iinfo" if DTYPES[dtype] == "i" else "finfo"
    ours, theirs = (getattr(m, kind)(getattr(m, dtype)) for m in (minitorch, torch))
    names = ["bits", "min", "max", "dtype"] + ["eps", "tiny", "resolution"] * (kind == "finfo")
    assert [getattr(ours, name) for name in names] == [getattr(theirs, name) for name in names]
