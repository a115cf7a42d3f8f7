"""Running clauses in a second process, so that a target that hangs or dies costs one clause."""

import ctypes
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from minitorch_conformance import targets
from minitorch_conformance.clauses import CLAUSES
from minitorch_conformance.errors import UsageError
from minitorch_conformance.runner import Cuda, Result, check, start_cuda

# Importing a target, or compiling its CUDA kernels, may take this many times a clause's limit.
SLOW = 6
_SET_PARENT_DEATH_SIGNAL = 1  # PR_SET_PDEATHSIG in Linux's prctl.h


@dataclass
class Run:
    """The results, and what was learned about the target on the way."""

    results: list[Result] = field(default_factory=list)
    location: Path | None = None
    divergences: Path | None = None
    device: str | None = None
    cuda: Cuda | None = None
    borrows: bool = False


def run_clauses(target: str | None, ids: Sequence[str], timeout: float) -> Run:
    run = Run()
    while len(run.results) < len(ids):
        _run_until_lost(target, ids[len(run.results) :], timeout, run)
    return run


def _run_until_lost(target: str | None, ids: Sequence[str], timeout: float, run: Run) -> None:
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    worker = context.Process(target=_work, args=(target, ids, sender))
    worker.start()
    sender.close()
    try:
        match _receive(receiver, max(timeout, 10) * SLOW):
            case UsageError() as error:
                raise error
            case str(lost):
                raise UsageError(f"while the target was being imported, {lost}")
            case found:
                run.location, run.divergences, run.device = found
        for id in ids:
            message = _receive(receiver, timeout * SLOW if CLAUSES[id].cuda else timeout)
            if isinstance(message, str):
                run.results.append(Result(id, "fail", str(CLAUSES[id].after), message))
                return
            result, cuda, borrows = message
            run.results.append(result)
            run.cuda, run.borrows = cuda or run.cuda, borrows or run.borrows
        worker.join(timeout)  # let it exit by itself, and flush what the target printed
    finally:
        worker.kill()
        worker.join()
        receiver.close()


def _receive(receiver: Connection, seconds: float) -> Any:
    """The worker's next message, or a string that says why there is none."""
    try:
        return receiver.recv() if receiver.poll(seconds) else f"it timed out after {seconds:g} s"
    except (EOFError, BrokenPipeError):
        return "it ended the Python process"


def _end_with_parent() -> None:
    """A command that is killed cannot stop its worker, so the worker must notice."""
    if sys.platform == "linux":  # the kernel can also end a target that never lets a thread run
        ctypes.CDLL(None).prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
    parent = multiprocessing.parent_process()
    assert parent is not None

    def watch() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _work(name: str | None, ids: Sequence[str], sender: Connection) -> None:
    _end_with_parent()
    try:
        target = targets.load(name)
    except UsageError as error:
        sender.send(error)
        return

    def borrows() -> bool:  # asked after every clause, since an import can hide in a function
        return target.location is not None and targets.borrows_the_reference()

    sender.send((target.location, target.divergences, target.device))
    cuda = None
    for id in ids:
        if CLAUSES[id].cuda and cuda is None:
            cuda = start_cuda(target)
        sender.send((check(CLAUSES[id], target, cuda), cuda, borrows()))
