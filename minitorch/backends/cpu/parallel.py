"""Threads for large arrays. NumPy lets go of the interpreter's lock while a kernel runs.

Upstream: ``ATen/Parallel.h``.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from operator import index as as_index
from queue import SimpleQueue
from threading import Lock, Thread

from minitorch.core.quiet import quiet

#: Waking a thread takes about as long as adding this many elements.
GRAIN = 2**19


def default_threads() -> int:
    """The count that ``OMP_NUM_THREADS`` gives, or else the cores that this process may run on."""
    asked = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    if asked.isdecimal() and int(asked) > 0:
        return int(asked)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


_threads = default_threads()


def get_num_threads() -> int:
    """How many threads an operator on a large CPU tensor may use."""
    return _threads


def set_num_threads(threads: int) -> None:
    """Limit the threads of CPU operators, and of NumPy's matrix library unless that is Apple's."""
    from threadpoolctl import threadpool_limits

    global _threads
    if as_index(threads) < 1:
        raise RuntimeError(f"set_num_threads expects a positive integer, got {threads}")
    _threads = as_index(threads)
    threadpool_limits(threads, "blas")


Job = Callable[[], None]


@cache
def _worker(number: int, process: int) -> SimpleQueue[Job]:
    """The queue of one thread. A forked process inherits no thread, so each starts its own.

    The standard library's pool would not do, as it takes no job once the main thread has ended.
    """
    jobs = SimpleQueue[Job]()

    def serve() -> None:
        while True:
            jobs.get()()

    Thread(target=serve, name=f"minitorch-{number}", daemon=True).start()
    return jobs


def parallel_for(length: int, elements: int, body: Callable[[slice], object]) -> None:
    """Call ``body`` on slices that cover ``range(length)``, a job of so many ``elements``."""
    # As Python exits, no thread can run, and to start one would wait for ever.
    threads = 1 if sys.is_finalizing() else max(1, min(_threads, length, elements // GRAIN))
    # More slices than threads, so that one which starts late leaves its share to the others.
    count = min(length, 3 * threads) if threads > 1 else 1
    parts = iter([slice(length * i // count, length * (i + 1) // count) for i in range(count)])
    busy, errors = [Lock() for _ in range(threads - 1)], list[BaseException]()

    def work() -> None:
        for part in parts:
            body(part)

    def help_out(lock: Lock) -> None:
        with lock:
            try:
                quiet().run(work)
            except BaseException as error:
                errors.append(error)

    with suppress(RuntimeError):  # if no more threads can start, this one does their share
        for number, lock in enumerate(busy):
            _worker(number, os.getpid()).put(partial(help_out, lock))
    try:
        work()
    finally:
        list(parts)  # after an error, leave a late thread nothing to do
        for lock in busy:
            with lock:
                pass
    if errors:
        raise errors[0]
