"""Every entry of the operator table, on CUDA against the CPU: values, layouts and gradients."""

import numpy as np
import pytest

import minitorch as torch
from tests.cuda.support import TOLERANCES
from tests.operator_table import TABLE, as_array, tensors_in

# These say where their result goes, or take no tensor and no device.
ON_THE_HOST = {"cpu", "pin_memory", "from_numpy", "from_dlpack"}


def cases(wanted=lambda entry, dtype: True):
    pairs = [(entry, dtype) for entry in TABLE for dtype in entry.dtypes if wanted(entry, dtype)]
    return pytest.mark.parametrize(("entry", "dtype"), pairs, ids=str)


def both(entry, dtype, **options):
    return zip(*(entry.samples(torch, dtype, device, **options) for device in ("cuda", "cpu")))


def assert_same(actual, expected, sample, dtype):
    ours, theirs = tensors_in(actual), tensors_in(expected)
    assert len(ours) == len(theirs), sample
    if not theirs:
        np.testing.assert_equal(actual, expected, str(sample))
    for got, wanted in zip(ours, theirs):
        if sample.entry.name not in ON_THE_HOST:
            assert got.is_cuda and facts(got) == facts(wanted), sample
        if sample.entry.repeatable:
            assert_close(got, wanted, getattr(torch, dtype), str(sample))


def facts(tensor):
    strides = None if tensor.is_sparse else tensor.stride()
    return tensor.dtype, tensor.shape, tensor.layout, strides, tensor.requires_grad


def assert_close(actual, expected, input_dtype, message):
    if actual.is_floating_point() or actual.is_complex():
        # A composition rounds at each step, and the two devices add in different orders.
        tolerance = 4 * max(TOLERANCES.get(d.to_real(), 0) for d in (actual.dtype, input_dtype))
        np.testing.assert_allclose(
            *map(as_array, (actual, expected)), *[tolerance] * 2, True, message
        )
    else:
        np.testing.assert_array_equal(as_array(actual), as_array(expected), message)


@cases()
def test_values(entry, dtype):
    for sample, reference in both(entry, dtype):
        assert_same(sample.run(), reference.run(), sample, dtype)


@cases(lambda entry, dtype: dtype in ("int8", "int64", "float16", "float32"))
def test_special_values_and_errors(entry, dtype):
    for sample, reference in both(entry, dtype, seed=1, special=True):
        assert_same(outcome(sample.run), outcome(reference.run), sample, dtype)


@cases(lambda entry, dtype: entry.has_in_place and dtype in ("int64", "float32"))
def test_in_place_forms(entry, dtype):
    for sample, reference in both(entry, dtype, seed=2):
        if torch.is_tensor(sample.args[0]):
            results = outcome(sample.run_in_place), outcome(reference.run_in_place)
            assert_same(*results, sample, dtype)


def outcome(run):
    try:
        return run()
    except (RuntimeError, TypeError, IndexError) as error:
        return type(error).__name__


@cases(lambda entry, dtype: entry.differentiable and dtype in ("float32", "float64"))
def test_gradients(entry, dtype):
    for sample, reference in both(entry, dtype, seed=3, requires_grad=True):
        assert_same(gradients(sample), gradients(reference), sample, dtype)


def gradients(sample):
    results = [result for result in tensors_in(sample.run()) if result.requires_grad]
    if not results:
        return []
    rng = np.random.default_rng(0)
    weights = [result.new_tensor(rng.uniform(-1, 1, tuple(result.shape))) for result in results]
    return torch.autograd.grad(results, sample.leaves, weights, allow_unused=True)
