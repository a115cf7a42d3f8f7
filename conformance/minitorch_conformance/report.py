"""What a run prints, and what it writes as JSON."""

import inspect
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence

from minitorch_conformance import placement
from minitorch_conformance.changes import CHANGES
from minitorch_conformance.clause import Clause
from minitorch_conformance.clauses import CHAPTERS, CLAUSES
from minitorch_conformance.runner import STATUSES, Result
from minitorch_conformance.witnesses import records
from minitorch_conformance.worker import Run

WIDTH = 100


def field(label: str, value: str) -> str:
    """A labelled paragraph, wrapped to the screen."""
    return textwrap.TextWrapper(WIDTH, f"  {label:10} ", " " * 13, break_on_hyphens=False).fill(
        value
    )


def code(source: str) -> str:
    return f"\n{textwrap.indent(source, '    ')}\n"


def heading(clause: Clause) -> str:
    return f"{clause.id} (#{clause.change}, {clause.kind})"


def show_fix(clause: Clause) -> Iterator[str]:
    """The C++ to write instead, and the releases on which it was seen to work."""
    if clause.fix:
        yield textwrap.fill(f"Fix: {clause.fix.advice}", WIDTH)
        yield code(inspect.cleandoc(clause.fix.cpp))
        yield f"Compiled and run on PyTorch {', '.join(records.releases_fixed(clause))}.\n"


def lines(target: str, run: Run, verbose: bool) -> Iterator[str]:
    for result in run.results:
        if result.status == "fail":
            yield from _failure(result)
    for result in run.results:
        if verbose or result.status == "diverges":
            yield f"{result.status:11} {result.id:44} {result.detail}".rstrip()
    yield f"Target: {target}" + (f" ({run.location})" if run.location else "")
    yield from _table(run.results)
    yield from _notes(run)


def _failure(result: Result) -> Iterator[str]:
    clause = CLAUSES[result.id]
    yield f"FAIL {heading(clause)}"
    yield field("clause", clause.sentence)
    yield field("expected", result.expected)
    old = f" (as before #{clause.change})" if result.as_before else ""
    yield field("happened", result.detail + old)
    if clause.migration:
        yield field("migration", clause.migration.advice)
    yield ""


def by_change(results: Sequence[Result]) -> dict[int, list[Result]]:
    groups = {n: [r for r in results if CLAUSES[r.id].change == n] for n in CHANGES}
    return {number: group for number, group in groups.items() if group}


def _table(results: Sequence[Result]) -> Iterator[str]:
    others = STATUSES[1:]
    yield f"\n{'change':27}{'passed':>9}" + "".join(f"{status:>13}" for status in others)
    rows = {f"#{n:<6} {CHANGES[n].name}": group for n, group in by_change(results).items()}
    for title, group in {**rows, "all": results}.items():
        count = Counter(result.status for result in group)
        passed = f"{count['pass']}/{len(group)}"
        yield f"{title:27}{passed:>9}" + "".join(f"{count[s] or '-':>13}" for s in others)
    yield ""


def _notes(run: Run) -> Iterator[str]:
    if run.cuda:
        yield f"CUDA clauses {'ran' if run.cuda.ready else 'were not run:'} {run.cuda.note}."
    if run.device:
        moved = sum(placement.can_move(CLAUSES[result.id]) for result in run.results)
        yield f"{moved} clauses made their tensors on {run.device}."
    breaks = [r for r in run.results if CLAUSES[r.id].kind == "break"]
    if old := sum(result.as_before for result in breaks):
        yield f"{old} break clauses pass their test of the old behaviour instead."
    reasons = Counter(r.detail for r in run.results if r.status == "unsupported")
    for reason, count in reasons.most_common(5):
        yield f"Unsupported ({count}): {reason}"
    if len(reasons) > 5:
        yield f"--verbose shows the other {len(reasons) - 5} reasons."
    if run.location:
        yield from _next_milestone(run.results)


def _next_milestone(results: Sequence[Result]) -> Iterator[str]:
    unmet = {result.id for result in results if result.status in ("fail", "unsupported")}
    for number, chapter in enumerate(CHAPTERS, 1):
        if left := sum(clause.id in unmet for clause in chapter.clauses):
            yield f"Next: --milestone {number} ({chapter.title}), with {left} to go."
            return


def as_json(target: str, run: Run, problems: Sequence[str]) -> dict[str, object]:
    return {
        "target": target,
        "clauses": [
            {
                "id": result.id,
                "change": CLAUSES[result.id].change,
                "kind": CLAUSES[result.id].kind,
                "outcome": result.status,
            }
            for result in run.results
        ],
        "changes": {
            number: {"passed": sum(r.status == "pass" for r in group), "selected": len(group)}
            for number, group in by_change(run.results).items()
        },
        "cuda": run.cuda and run.cuda.note,
        "problems": list(problems),
    }
