"""Times every workload on minitorch and PyTorch, and some on NumPy. Choose rows with ``-k``."""

from importlib import import_module

import pytest

from benchmarks.cpu import operators, programs, spellings

WORKLOADS = operators.WORKLOADS | spellings.WORKLOADS | programs.WORKLOADS
CASES = [
    (name, library)
    for name in WORKLOADS
    for library in ("minitorch", "torch", "numpy")
    if library != "numpy" or name in operators.NUMPY_WORKLOADS
]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.benchmark(max_time=0.04, min_time=0.0005, min_rounds=5)
@pytest.mark.parametrize(("name", "library"), CASES)
def test_speed(benchmark, times, name, library):
    workloads = operators.NUMPY_WORKLOADS if library == "numpy" else WORKLOADS
    step = workloads[name](import_module(library))
    benchmark.group = name
    step()  # the first call fills the caches
    benchmark(step)
    times[name][library] = benchmark.stats.stats.min
