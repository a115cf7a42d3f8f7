"""From the table: gradients to second order, in-place and `out=` forms, and wrong arguments."""

import numpy as np
import pytest

import minitorch as torch
from minitorch.autograd import gradcheck, gradgradcheck
from tests.operator_table import TABLE, Sample, as_array, tensors_in


def each(condition):
    return pytest.mark.parametrize("entry", [entry for entry in TABLE if condition(entry)], ids=str)


def with_leaves(entry):
    for dtype in sorted({"float64", "complex128"}.intersection(entry.dtypes)):
        for sample in entry.samples(torch, dtype, requires_grad=True):
            if sample.leaves:
                yield sample


def assert_same(actual, expected):
    for got, wanted in zip(tensors_in(actual), tensors_in(expected), strict=True):
        assert (got.dtype, got.shape) == (wanted.dtype, wanted.shape)
        np.testing.assert_allclose(as_array(got), as_array(wanted), 1e-6, 1e-12)


def weighted(result):
    """One real number that every element bears on, so that a check takes few passes."""
    parts = [x.view_as_real() if x.is_complex() else x for x in tensors_in(result)]
    return sum(((x.flatten() * torch.arange(1, x.numel() + 1)).sum() for x in parts), 0.0)


@each(lambda entry: entry.differentiable)
def test_gradients_match_finite_differences_to_second_order(entry):
    for sample in with_leaves(entry):

        def function(*leaves, sample=sample):
            return weighted(sample.run(*leaves))

        assert gradcheck(function, sample.leaves), sample
        if function(*sample.leaves).requires_grad:
            assert gradgradcheck(function, sample.leaves), sample


def fits_in_place(sample, result):
    first = sample.args[0]
    if not torch.is_tensor(first) or not torch.can_cast(result.dtype, first.dtype):
        return False
    return result.shape == first.shape or result._base is not None


@each(lambda entry: entry.has_in_place)
def test_in_place_gives_the_same_values_or_refuses_and_writes_nothing(entry):
    for dtype in entry.dtypes:
        for sample in entry.samples(torch, dtype):
            (first, *rest), expected = sample.args, sample.run()
            if not torch.is_tensor(first):
                continue
            target = first.clone()
            method = getattr(target, f"{entry.name}_")
            if fits_in_place(sample, expected):
                assert method(*rest, **sample.kwargs) is target
                assert_same(target, expected.to(first.dtype))
            else:
                with pytest.raises(RuntimeError):
                    method(*rest, **sample.kwargs)
                assert_same(target, first)


@each(lambda entry: entry.has_in_place and entry.differentiable)
def test_in_place_gives_the_same_gradients(entry):
    for sample in with_leaves(entry):
        if fits_in_place(sample, expected := sample.run()):
            assert_same(
                *(
                    torch.autograd.grad(weighted(y), sample.leaves, materialize_grads=True)
                    for y in (sample.run_in_place().to(expected.dtype), expected)
                )
            )


@each(lambda entry: entry.has_out)
def test_out_is_filled_and_returned(entry):
    for sample in entry.samples(torch, entry.dtypes[-1]):
        expected = sample.run()
        for make in (torch.empty_like, lambda x: x.new_empty(0)):
            outs = [make(x) for x in tensors_in(expected)]
            result = sample.run(out=tuple(outs) if isinstance(expected, tuple) else outs[0])
            assert all(a is b for a, b in zip(tensors_in(result), outs, strict=True))
            assert_same(outs, expected)


@each(lambda entry: entry.repeatable)
def test_inputs_are_left_unchanged(entry):
    for sample in entry.samples(torch, entry.dtypes[-1], seed=1):
        before = [tensor.clone() for tensor in sample.tensors]
        sample.run()
        assert_same(sample.tensors, before)


#: These take other things where the table gives a tensor: data, or a dtype.
TAKES_DATA = {"sparse_coo_tensor", "to", "normal"}


@each(lambda entry: not entry.how and entry.name[0] != "_" and entry.name not in TAKES_DATA)
@pytest.mark.parametrize("wrong", [[1.0], np.ones(3)], ids=["list", "array"])
def test_what_is_not_a_tensor_is_a_type_error(entry, wrong):
    is_function = hasattr(torch, entry.name) and not entry.name.endswith("_")
    for sample in entry.samples(torch, entry.dtypes[-1]):
        for place in (n for n, argument in enumerate(sample.args) if torch.is_tensor(argument)):
            args = (*sample.args[:place], wrong, *sample.args[place + 1 :])
            if place or is_function:
                with pytest.raises(TypeError):
                    Sample(entry, torch, args, sample.kwargs).run()
            if place and entry.name != "where" and hasattr(args[0], entry.name):
                with pytest.raises(TypeError):
                    getattr(args[0], entry.name)(*args[1:], **sample.kwargs)
