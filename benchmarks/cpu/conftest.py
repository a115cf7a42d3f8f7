"""Sets both libraries to the same number of threads, and prints each ratio to PyTorch."""

import os
import statistics
from collections import defaultdict

import pytest

#: Seconds for one step, by workload and then by library.
TIMES = defaultdict(dict)


def pytest_addoption(parser):
    parser.addoption("--threads", type=int, default=1, help="threads for each library")


def pytest_configure(config):
    # A forced core type makes OpenBLAS use an older kernel. This must come before NumPy loads.
    os.environ.pop("OPENBLAS_CORETYPE", None)
    import torch

    import minitorch

    for library in (torch, minitorch):
        library.set_num_threads(config.getoption("threads"))


@pytest.fixture
def times():
    return TIMES


def pytest_terminal_summary(terminalreporter):
    write, ratios = terminalreporter.write_line, defaultdict(list)
    write(f"{'microseconds':48}{'minitorch':>12}{'torch':>12}{'numpy':>12}{'ratio':>8}")
    for name, seconds in TIMES.items():
        if {"minitorch", "torch"} <= seconds.keys():
            ratio = seconds["torch"] / seconds["minitorch"]
            ratios[name.partition("/")[0], name.rpartition(" ")[2]].append(ratio)
            cells = (seconds.get(library) for library in ("minitorch", "torch", "numpy"))
            row = "".join(f"{cell * 1e6:12.1f}" if cell else " " * 12 for cell in cells)
            write(f"{name:48}{row}{ratio:7.2f}x")
    write("\nGeometric means. Above 1 is faster than PyTorch.")
    for (family, size), values in ratios.items():
        write(f"{family:14}{size:10}{statistics.geometric_mean(values):6.2f}x")
