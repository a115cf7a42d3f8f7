"""Judging one clause on one target."""

from dataclasses import dataclass
from typing import Literal

from minitorch_conformance import placement
from minitorch_conformance.clause import Clause, run
from minitorch_conformance.outcomes import Expectation, Outcome, expect
from minitorch_conformance.targets import Target

Status = Literal["pass", "fail", "diverges", "unsupported", "not-run"]
STATUSES: tuple[Status, ...] = ("pass", "fail", "diverges", "unsupported", "not-run")


@dataclass(frozen=True)
class Result:
    id: str
    status: Status
    expected: str = ""
    # What happened, or why the clause was not judged.
    detail: str = ""
    # The target passed the test of the old behaviour instead.
    as_before: bool = False


@dataclass(frozen=True)
class Cuda:
    """Whether a target can run CUDA clauses, and a phrase for the report that says how."""

    ready: bool
    note: str


def start_cuda(target: Target) -> Cuda:
    """Use the target's GPU, or else ask it to emulate one."""
    cuda = getattr(getattr(target.module, "torch", None), "cuda", None)
    if cuda is None:
        return Cuda(False, "the target has no torch.cuda")
    try:
        if not cuda.is_available():
            if not hasattr(cuda, "emulate"):
                return Cuda(False, "there is no GPU, and the target does not emulate one")
            cuda.emulate()
        emulated = hasattr(cuda, "is_emulated") and cuda.is_emulated()
    except Exception as error:
        return Cuda(False, f"there is no GPU, and none could be emulated: {error}")
    return Cuda(True, "on emulated devices, not on a GPU" if emulated else "on a GPU")


def check(clause: Clause, target: Target, cuda: Cuda | None = None) -> Result:
    """A clause passes if its test shows the new behaviour and its migration, if any, works."""
    if target.python_only and not clause.python:
        return Result(clause.id, "unsupported", detail="only C++ can see it")
    if clause.cuda and not (cuda := cuda or start_cuda(target)).ready:
        return Result(clause.id, "not-run", detail=cuda.note)
    module = target.module
    if target.device and placement.can_move(clause):
        module = placement.on_device(module, target.device)
    outcome = run(clause.test, module)
    if not clause.after.accepts(outcome):
        as_before = clause.before is not None and clause.before.accepts(outcome)
        return _miss(clause, target, clause.after, outcome, as_before=as_before)
    if clause.migration and clause.migration.test:
        promised = expect(clause.migration.gives)
        outcome = run(clause.migration.test, module)
        if not promised.accepts(outcome):
            return _miss(clause, target, promised, outcome, of="from the migration: ")
    return Result(clause.id, "pass")


def _miss(
    clause: Clause,
    target: Target,
    expected: Expectation,
    outcome: Outcome,
    as_before: bool = False,
    of: str = "",
) -> Result:
    if not target.complete and (outcome.missing or outcome.unwritten):
        lacking = f"needs {outcome.missing}" if outcome.missing else outcome.text
        return Result(clause.id, "unsupported", detail=lacking)
    # Python's own error is plainer than what it models.
    happened = str(outcome) if outcome.kind == "value" else outcome.text
    return Result(clause.id, "fail", f"{of}{expected}", happened, as_before)
