"""On a real GPU: run the CUDA tests, then time the backend beside PyTorch against its targets.

It needs PyCUDA, nvcc, a CUDA build of PyTorch, and a GPU with 16 GB that nothing else is using.
The exit status is 1 if there is no real GPU, a test fails or a target is missed.
"""

import argparse
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import minitorch

ROOT = Path(__file__).parents[2]
N = 2**28  # float32 elements: 1 GiB, far more than any GPU's cache
SIDE = 2**14  # of the same elements as a square


class Case(NamedTuple):
    name: str
    shapes: list[tuple[int, ...]]
    run: Callable  # a function of tensors of those shapes, in either library
    bytes_moved: int = 0
    of_copy: float = 0  # the target, as a share of the device's copy bandwidth...
    of_torch: float = 0  # ... or of PyTorch's speed


CASES = [
    Case("add", [(N,), (N,)], lambda a, b: a + b, 12 * N, of_copy=0.9),
    Case("multiply by a number", [(N,)], lambda a: a * 2, 8 * N, of_copy=0.9),
    Case("exp", [(N,)], lambda a: a.exp(), 8 * N, of_copy=0.9),
    Case("add a row", [(SIDE, SIDE), (SIDE,)], lambda a, b: a + b, 8 * N, of_copy=0.9),
    Case("sum", [(N,)], lambda a: a.sum(), 4 * N, of_copy=0.9),
    Case("sum of each row", [(SIDE, SIDE)], lambda a: a.sum(1), 4 * N, of_copy=0.9),
    Case("sum of each column", [(SIDE, SIDE)], lambda a: a.sum(0), 4 * N, of_copy=0.9),
    Case("matmul, 4096", [(4096, 4096)] * 2, lambda a, b: a @ b, of_torch=0.7),
    Case("matmul, 4096, transposed", [(4096, 4096)] * 2, lambda a, b: a.T @ b.T, of_torch=0.7),
    Case("add, 8x8", [(8, 8)] * 2, lambda a, b: a + b, of_torch=1.0),
    Case("transposing copy", [(SIDE, SIDE)], lambda a: a.T.contiguous(), 8 * N),
    Case("cumsum", [(N,)], lambda a: a.cumsum(0), 8 * N),
    Case("sort, 2^22", [(2**22,)], lambda a: a.sort()),
]


def require_gpu():
    try:
        name = minitorch.cuda.get_device_name()
    except RuntimeError as error:
        sys.exit(f"There is no real GPU: {error}")
    if minitorch.cuda.is_emulated() or "STANDIN_CUDA_HOME" in os.environ:
        sys.exit(f"There is no real GPU: the device is the {name}")
    return name


def seconds(library, shapes, run):
    """The median over 7 rounds, each of about 50 ms and ending when the GPU has finished."""
    operands = [library.rand(shape, device="cuda") for shape in shapes]

    def one_round(calls):
        library.cuda.synchronize()
        start = time.perf_counter()
        for _ in range(calls):
            run(*operands)
        library.cuda.synchronize()
        return (time.perf_counter() - start) / calls

    one_round(3)  # compiles, and fills the allocator's cache
    calls = max(3, int(0.05 / one_round(10)))
    result = statistics.median(one_round(calls) for _ in range(7))
    operands.clear()
    library.cuda.empty_cache()
    return result


def compare(torch):
    """Print the table, and give the names of the cases that miss their targets."""
    torch.backends.cuda.matmul.allow_tf32 = False
    copy_bandwidth = 8 * N / seconds(torch, [(N,), (N,)], lambda a, b: a.copy_(b))
    print(f"Copy bandwidth: {copy_bandwidth / 1e9:,.0f} GB/s, read and written\n")
    print(f"{'float32':26}{'minitorch':>14}{'PyTorch':>14}{'of PyTorch':>12}{'of copy':>9}  target")
    missed = []
    for case in CASES:
        ours, theirs = (seconds(library, case.shapes, case.run) for library in (minitorch, torch))
        of_torch, of_copy = theirs / ours, case.bytes_moved / ours / copy_bandwidth
        met = of_torch >= case.of_torch and of_copy >= case.of_copy
        target = case.of_copy or case.of_torch
        verdict = f"{target:.0%} {'met' if met else 'MISSED'}" if target else ""
        share = f"{of_copy:.0%}" if of_copy else ""
        times = f"{ours * 1e6:11,.1f} us{theirs * 1e6:11,.1f} us"
        print(f"{case.name:26}{times}{of_torch:12.0%}{share:>9}  {verdict}")
        missed += [] if met else [case.name]
    return missed


def require_pytorch():
    try:
        import torch
    except ImportError:
        sys.exit("The comparison needs PyTorch: install a CUDA build of it")
    if not torch.cuda.is_available():
        sys.exit(f"PyTorch {torch.__version__} cannot use the GPU: install a CUDA build of it")
    return torch


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-tests", action="store_true", help="only time the kernels")
    arguments = parser.parse_args()
    print(f"GPU: {require_gpu()}", flush=True)
    for command in [] if arguments.no_tests else ["pytest tests/cuda", "minitorch_conformance"]:
        if subprocess.run([sys.executable, "-m", *command.split()], cwd=ROOT).returncode:
            sys.exit(f"Failed on the GPU: python -m {command}")
    if missed := compare(require_pytorch()):
        sys.exit(f"Targets missed: {'; '.join(missed)}")


if __name__ == "__main__":
    main()
