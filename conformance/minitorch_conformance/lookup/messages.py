"""The recorded messages that lead to a clause. The docs' index by error message lists them too."""

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass

from minitorch_conformance.changes import RELEASES
from minitorch_conformance.clause import Clause
from minitorch_conformance.clauses import CLAUSES
from minitorch_conformance.outcomes import SCALAR_TYPE_NAMES, THROWS, Gives, Outcome
from minitorch_conformance.witnesses import records

_DTYPE = re.compile(rf"\b(?:{'|'.join(SCALAR_TYPE_NAMES.values())}|u?int\d*(?:_t)?|float|Half)\b")


@dataclass(frozen=True)
class Message:
    clause: Clause
    # "compile error", "throws" or "warning".
    kind: str
    text: str
    # The C++ that drew it, and the releases on which it did.
    source: str
    releases: tuple[str, ...]


@functools.cache
def recorded_messages() -> list[Message]:
    messages = []
    for clause in CLAUSES.values():
        if clause.id.startswith("downstream."):
            continue  # these meet the errors of other clauses, whose fixes are shorter
        for name, source in records.witnesses_of(clause).items():
            seen: dict[tuple[str, str], list[str]] = {}
            for release in _telling_releases(clause):
                for diagnostic in _diagnostics(clause, records.recorded(name, release)):
                    seen.setdefault(diagnostic, []).append(release)
            messages += [Message(clause, *key, source, tuple(on)) for key, on in seen.items()]
    return messages


def _telling_releases(clause: Clause) -> tuple[str, ...]:
    """Those that have the change. For an addition, also the one whose error asked for it."""
    specific = clause.kind == "addition" and clause.before != THROWS
    first = (specific and records.release_on(clause, "before")) or records.release_on(
        clause, "after"
    )
    return RELEASES[RELEASES.index(first) :]


def _diagnostics(clause: Clause, outcome: Outcome) -> Iterator[tuple[str, str]]:
    if outcome.kind in ("compile error", "throws"):
        yield outcome.kind, outcome.text
    # Any witness that calls type() draws a warning today. It belongs to the clause with the fix.
    expected = isinstance(clause.after, Gives) and clause.after.warning
    if outcome.warning and (expected or (clause.later and clause.later.fix)):
        yield "warning", outcome.warning


def without_dtypes(plain_text: str) -> str:
    return _DTYPE.sub("T", plain_text)


def stem(plain_text: str) -> str:
    """The start of a run-time message, which is the same whatever the values."""
    fixed = plain_text.removeprefix("my_kernel ").split("PyTorch. ")[-1]
    return re.split(r": |\. ", without_dtypes(fixed))[0]
