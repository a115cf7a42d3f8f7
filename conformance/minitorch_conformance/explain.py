"""`explain`: one clause, run on each side of its change."""

import inspect
import textwrap
from collections.abc import Iterator

from minitorch_conformance import targets
from minitorch_conformance.changes import CHANGES, RELEASES
from minitorch_conformance.clause import Clause, Test, body, run
from minitorch_conformance.report import WIDTH, code, field, heading, show_fix
from minitorch_conformance.runner import start_cuda
from minitorch_conformance.witnesses import records


def explain(clause: Clause) -> int:
    print(*_lines(clause), sep="\n")
    return 0


def _lines(clause: Clause) -> Iterator[str]:
    yield heading(clause)
    yield field("clause", clause.sentence)
    yield code(body(clause.test))
    if clause.before is not None:
        yield field("before", _run_on(f"before:{clause.change}", clause, clause.test))
    for model in clause.on:
        yield field(model.partition(":")[0], _run_on(model, clause, clause.test))
    yield field("after", _run_on(None, clause, clause.test))
    yield field("why", clause.why)
    yield field("evidence", records.describe_evidence(clause))
    yield field("change", CHANGES[clause.change].url)
    if clause.migration and clause.migration.test:
        yield "\nMigration"
        yield code(body(clause.migration.test))
        yield field("gives", _run_on(None, clause, clause.migration.test))
    yield "\nOn real PyTorch, in C++"
    yield from _witness(clause)
    if clause.fix:
        yield ""
        yield from show_fix(clause)


def _run_on(name: str | None, clause: Clause, test: Test) -> str:
    target = targets.load(name)
    if clause.cuda and not (cuda := start_cuda(target)).ready:
        return f"not run: {cuda.note}"
    return str(run(test, target.module))


def _witness(clause: Clause) -> Iterator[str]:
    if not clause.cpp:
        yield field("no witness", clause.no_witness)
        return
    yield code(inspect.cleandoc(clause.cpp))
    for release in RELEASES:
        outcome = str(records.recorded(clause.id, release))
        yield field(release, textwrap.shorten(outcome, 2 * WIDTH - 30))
    for note in (*clause.differs.values(), *([clause.later.note] if clause.later else [])):
        yield field("note", note)
