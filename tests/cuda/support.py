"""What the CUDA tests share. The CPU backend is their reference."""

import os
import subprocess
import sys
import textwrap
from contextlib import contextmanager

import numpy as np
import pytest

import minitorch as torch
from minitorch.backends.cuda import runtime
from tests.operator_table import as_array

INTEGERS = [torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64]
FLOATS = [torch.float16, torch.bfloat16, torch.float32, torch.float64]
COMPLEXES = [torch.complex64, torch.complex128]
DTYPES = [torch.bool, *INTEGERS, *FLOATS, *COMPLEXES]

TOLERANCES = {torch.float16: 2e-3, torch.bfloat16: 2e-2, torch.float32: 1e-5, torch.float64: 1e-12}


def each(name, dtypes):
    return pytest.mark.parametrize(name, dtypes, ids=lambda dtype: dtype.name)


def is_real_gpu():
    return not torch.cuda.is_emulated() and "STANDIN_CUDA_HOME" not in os.environ


def whole_numbers(*sizes, dtype=torch.float32, low=-4, high=5):
    """Sums and products of these are exact in any order, so a result has one right value."""
    rng = np.random.default_rng(sizes)
    real, imag = (torch.tensor(rng.integers(low, high, sizes)) for _ in range(2))
    return (real + 1j * imag if dtype.is_complex else real).to(dtype)


def assert_matches(actual, expected, exact=True):
    assert actual.is_cuda
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    tolerance = 0 if exact else TOLERANCES.get(expected.dtype.to_real(), 0)
    if tolerance:
        np.testing.assert_allclose(as_array(actual), as_array(expected), tolerance, tolerance)
    else:
        np.testing.assert_array_equal(as_array(actual), as_array(expected))


def check(function, *inputs, exact=True):
    """Run `function` on both devices, compare, and give the names of the kernels that it ran."""
    moved = [input.cuda() for input in inputs]
    with launches() as seen:
        actual = function(*moved)
    assert_matches(actual, function(*(input.clone() for input in inputs)), exact)
    return [name.partition("<")[0] for name, _, _ in seen]


@contextmanager
def launches():
    seen = []
    runtime.launch_observers.append(lambda *launch: seen.append(launch))
    try:
        yield seen
    finally:
        runtime.launch_observers.pop()


def run_python(program, **environment):
    """Run a program in a new process, on the same kind of device unless told otherwise."""
    chosen = {"MINITORCH_CUDA": "emulate" if torch.cuda.is_emulated() else ""}
    return subprocess.run(
        [sys.executable, "-c", f"import minitorch as torch\n{textwrap.dedent(program)}"],
        env={**os.environ, **chosen, **environment},
        capture_output=True,
        text=True,
        timeout=120,
    )
