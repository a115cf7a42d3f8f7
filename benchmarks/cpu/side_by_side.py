"""Times this checkout beside PyTorch, or beside another checkout of minitorch.

    python -m benchmarks.cpu.side_by_side lessons
    python -m benchmarks.cpu.side_by_side kinds --against ../older-checkout

Each library has a process of its own, so that neither's threads or heap help or hinder the other.
They take turns, and each keeps its best round.
"""

import argparse
import multiprocessing
import os
import sys
import timeit
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from statistics import geometric_mean

os.environ.pop("OPENBLAS_CORETYPE", None)  # before NumPy loads, or it keeps to an older kernel

import numpy as np

from benchmarks.cpu import kinds, lessons

ROUNDS, ROUND_SECONDS = 15, 0.02
SETS = {
    "kinds": kinds.WORKLOADS,
    "lessons": {
        f"{size}/{name}": partial(program, scale=scale)
        for size, scale in (("usual", 1), ("tenfold", 10))
        for name, program in lessons.WORKLOADS.items()
    },
}
library = None


def start(source, threads):
    global library
    if source != "torch":
        sys.path.insert(0, source)
    library = import_module("torch" if source == "torch" else "minitorch")
    library.set_num_threads(threads)


@cache
def step_of(chosen, name):
    return SETS[chosen][name](library)


def first_result(chosen, name):
    return step_of(chosen, name)().detach().numpy()


def seconds(chosen, name, calls):
    return timeit.timeit(step_of(chosen, name), "import gc; gc.enable()", number=calls) / calls


def compare(workers, chosen, name):
    def on_each(function, *arguments):
        return [worker.submit(function, chosen, name, *arguments).result() for worker in workers]

    np.testing.assert_allclose(*on_each(first_result), rtol=2e-3, atol=2e-3)
    calls = max(1, int(ROUND_SECONDS / max(on_each(seconds, 3))))
    return np.min([on_each(seconds, calls) for _ in range(ROUNDS)], axis=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("workloads", choices=SETS)
    parser.add_argument("--against", default="torch", help="torch, or the folder of a checkout")
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    if options.against != "torch" and not Path(options.against, "minitorch").is_dir():
        parser.error(f"{options.against} has no minitorch folder, so it is not a checkout")
    spawn, groups = multiprocessing.get_context("spawn"), defaultdict(list)
    workers = [
        ProcessPoolExecutor(1, spawn, start, (source, options.threads))
        for source in (str(Path(__file__).parents[2]), options.against)
    ]
    for name in SETS[options.workloads]:
        ours, theirs = compare(workers, options.workloads, name)
        groups[name.partition("/")[0]].append(theirs / ours)
        print(f"{name:44}{ours * 1e6:12.1f} us{theirs * 1e6:12.1f} us{theirs / ours:8.2f}x")
    for worker in workers:
        worker.shutdown()
    means = {group: geometric_mean(ratios) for group, ratios in groups.items()}
    print(*(f"{group} {mean:.2f}x" for group, mean in means.items()), sep=", ")
    print(f"{geometric_mean(means.values()):.3f}x the speed of {options.against}")


if __name__ == "__main__":
    main()
