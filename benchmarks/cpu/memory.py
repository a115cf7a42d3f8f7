"""The peak extra memory of every operator, beside PyTorch's. It needs Linux and glibc.

    python -m benchmarks.cpu.memory [-v] [PATTERN]

Each runs at the usual size and at ten times that, alone and then with the backward pass of its sum.
The figure is how far the process's resident memory rises above where it stood with the operands
made. The exit status is 1 if any is above four times PyTorch's, plus 100 MB.
"""

import argparse
import ctypes
import gc
import multiprocessing
import re
import sys
import warnings
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from itertools import product
from pathlib import Path
from typing import NamedTuple

from benchmarks.cpu.memory_workloads import SIDES, WORKLOADS

#: These refuse an operand that requires grad, or have no derivative in PyTorch.
NO_BACKWARD = re.compile(r"_$|/(set_\w+|numpy|floor_divide|bernoulli|soft_margin_loss)$")


class Row(NamedTuple):
    name: str
    scale: int
    backward: bool
    ours: float
    theirs: float

    def share_of_limit(self):
        return self.ours / (4 * self.theirs + 100)

    def __str__(self):
        name = self.name + " and backward" * self.backward
        sizes = f"{self.ours:7.0f} MB{self.theirs:7.0f} MB"
        return f"{name:58}{self.scale:3}x{sizes}{self.share_of_limit():6.0%} of the limit"


def megabytes(key):
    return int(re.search(rf"{key}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024 / 1e6


def peak(work):
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)  # or the work could reuse freed memory unseen
    Path("/proc/self/clear_refs").write_text("5")  # which resets the high-water mark
    before = megabytes("VmRSS")
    work()
    return megabytes("VmHWM") - before


def first_of(results):
    return results[0] if isinstance(results, tuple) else results


def measure(library, name, scale, backward):
    """None if there is no backward pass to measure."""
    warnings.simplefilter("ignore")
    torch = import_module(library)
    step, leaves = WORKLOADS[name](torch, scale, backward)
    if not backward:
        return peak(step)
    if NO_BACKWARD.search(name) or getattr(first_of(step()), "grad_fn", None) is None:
        return None

    def both_passes():
        result = first_of(step())
        (torch.sparse.sum(result) if result.is_sparse else result.real.sum()).backward()

    for leaf in leaves:
        leaf.grad = None
    return peak(both_passes)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("pattern", nargs="?", default="", help="only the names that match it")
    parser.add_argument("-v", "--verbose", action="store_true", help="show every row")
    options = parser.parse_args()
    names = [name for name in WORKLOADS if re.search(options.pattern, name)]
    spawn, rows = multiprocessing.get_context("spawn"), []
    with ProcessPoolExecutor(1, spawn) as ours, ProcessPoolExecutor(1, spawn) as theirs:
        for scale, backward, name in product(SIDES, (False, True), names):
            jobs = [
                worker.submit(measure, library, name, scale, backward)
                for worker, library in ((ours, "minitorch"), (theirs, "torch"))
            ]
            figures = [job.result() for job in jobs]
            if None not in figures:
                rows.append(Row(name, scale, backward, *figures))
                if options.verbose or rows[-1].share_of_limit() > 1:
                    print(rows[-1], flush=True)
    print("In each family, the row that is nearest to its limit: minitorch, then PyTorch")
    for family, scale in product(dict.fromkeys(name.split("/")[0] for name in names), SIDES):
        members = [row for row in rows if row.name.startswith(f"{family}/") and row.scale == scale]
        print(max(members, key=Row.share_of_limit))
    over = sum(row.share_of_limit() > 1 for row in rows)
    print(f"{over} of {len(rows)} rows are above the limit")
    sys.exit(over > 0)


if __name__ == "__main__":
    main()
