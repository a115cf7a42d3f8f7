"""The committed record of what each release did, and its link to the clauses."""

import functools
import hashlib
import inspect
import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal

from minitorch_conformance.changes import CHANGES, RELEASES, TODAY
from minitorch_conformance.clause import Clause
from minitorch_conformance.outcomes import Outcome, expect

FOLDER = Path(__file__).with_name("records")
Side = Literal["before", "after"]


def witnesses_of(clause: Clause) -> dict[str, str]:
    """A clause's witness and its other spellings, by the names that the records use."""
    others = {f"{clause.id}/also-{n}": cpp for n, cpp in enumerate(clause.also, 1)}
    named = {clause.id: clause.cpp, **others} if clause.cpp else {}
    return {name: inspect.cleandoc(cpp) for name, cpp in named.items()}


def fix_name(clause: Clause) -> str:
    return f"{clause.id}/fix"


def snippets_of(clauses: Iterable[Clause]) -> dict[str, str]:
    """All the C++ of these clauses: witnesses and fixes."""
    snippets: dict[str, str] = {}
    for clause in clauses:
        snippets |= witnesses_of(clause)
        if clause.fix:
            snippets[fix_name(clause)] = inspect.cleandoc(clause.fix.cpp)
    return snippets


def fingerprint(snippets: Mapping[str, str]) -> str:
    """Changes whenever a snippet does, so that a stale record is noticed with no compiler."""
    return hashlib.sha256(json.dumps(snippets, sort_keys=True).encode()).hexdigest()


def write(path: Path, header: Mapping[str, str], outcomes: Mapping[str, Outcome]) -> None:
    """One outcome a line, so that a diff between two records reads well."""
    lines = [
        f"  {json.dumps(name)}: {json.dumps({k: v for k, v in asdict(outcome).items() if v})}"
        for name, outcome in sorted(outcomes.items())
    ]
    fields = "".join(f" {json.dumps(key)}: {json.dumps(value)},\n" for key, value in header.items())
    table = ",\n".join(lines)
    path.write_text(f'{{\n{fields} "outcomes": {{\n{table}\n }}\n}}\n', encoding="utf-8")


@functools.cache
def read(release: str) -> Any:
    return json.loads((FOLDER / f"{release}.json").read_text(encoding="utf-8"))


def recorded(name: str, release: str) -> Outcome:
    return Outcome(**read(release)["outcomes"][name])


def release_on(clause: Clause, side: Side) -> str | None:
    change = CHANGES[clause.change]
    return change.release_before if side == "before" else change.release_after


def evidence(clause: Clause, side: Side) -> Literal["run", "read", "modelled"]:
    """How this side of a clause is known: a release did it, a source says so, or neither."""
    if clause.cpp and release_on(clause, side) and side not in clause.differs:
        return "run"
    return "modelled" if clause.modelled and side == "after" else "read"


def describe_evidence(clause: Clause) -> str:
    sides: list[Side] = ["after"] if clause.before is None else ["before", "after"]
    labels = {side: evidence(clause, side) for side in sides}
    return "; ".join(
        f"{side}: {label}" + (f" on {release_on(clause, side)}" if label == "run" else "")
        for side, label in labels.items()
    )


def verdict(clause: Clause, outcome: Outcome) -> Literal["holds", "old", "other"]:
    """Whether a witness shows the clause's behaviour, the earlier one, or something else."""
    if clause.after.accepts(outcome):
        return "holds"
    return "old" if clause.before and clause.before.accepts(outcome) else "other"


def holds_today(clause: Clause) -> bool | None:
    """None where no witness can tell."""
    return clause.after.accepts(recorded(clause.id, TODAY)) if clause.cpp else None


def releases_fixed(clause: Clause) -> list[str]:
    """The releases on which the clause's fix compiled and gave the promised result."""
    assert clause.fix
    promised = expect(clause.fix.gives)
    return [r for r in RELEASES if promised.accepts(recorded(fix_name(clause), r))]
