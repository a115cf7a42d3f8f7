"""Threads for large arrays. NumPy lets go of the interpreter's lock while a kernel runs.

Upstream: ``ATen/Parallel.h``.
"""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import cache
from operator import index as as_index
from typing import TYPE_CHECKING

from minitorch.core.quiet import quiet

if TYPE_CHECKING:
    from concurrent.futures import Executor

#: Waking a thread takes about as long as adding this many elements.
GRAIN = 2**19

_threads = os.cpu_count() or 1


def get_num_threads() -> int:
    """How many threads an operator on a large CPU tensor may use."""
    return _threads


def set_num_threads(threads: int) -> None:
    """Limit the threads of CPU operators, those of NumPy's matrix library included."""
    from threadpoolctl import threadpool_limits

    global _threads
    if as_index(threads) < 1:
        raise RuntimeError(f"set_num_threads expects a positive integer, got {threads}")
    _threads = threads
    threadpool_limits(threads, "blas")


@cache
def _pool(workers: int, process: int) -> Executor:
    """A forked process inherits none of its parent's threads, so each has its own pool."""
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(workers, "minitorch")


def parallel_for(length: int, elements: int, body: Callable[[slice], object]) -> None:
    """Call ``body`` on slices that cover ``range(length)``, a job of so many ``elements``."""
    threads = max(1, min(_threads, length, elements // GRAIN))
    # More slices than threads, so that one which starts late leaves its share to the others.
    count = min(length, 3 * threads) if threads > 1 else 1
    parts = iter([slice(length * i // count, length * (i + 1) // count) for i in range(count)])

    def work() -> None:
        for part in parts:
            body(part)

    futures = [
        _pool(_threads - 1, os.getpid()).submit(quiet().run, work) for _ in range(threads - 1)
    ]
    try:
        work()
    finally:
        for future in futures:
            if not future.cancel():
                future.result()
