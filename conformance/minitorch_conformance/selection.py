"""Choosing clauses by change, kind, id or milestone."""

import difflib
from collections.abc import Sequence
from fnmatch import fnmatchcase

from minitorch_conformance.clause import Clause
from minitorch_conformance.clauses import CHAPTERS, CLAUSES
from minitorch_conformance.errors import UsageError


def select(
    changes: Sequence[int] = (),
    kinds: Sequence[str] = (),
    ids: Sequence[str] = (),
    milestones: Sequence[int] = (),
) -> list[Clause]:
    """The clauses that meet every criterion given. An id may have wildcards."""
    for pattern in ids:
        if not any(fnmatchcase(id, pattern) for id in CLAUSES):
            raise UsageError(unknown(pattern))
    selected = [
        clause
        for milestone, chapter in enumerate(CHAPTERS, 1)
        for clause in chapter.clauses
        if (not changes or clause.change in changes)
        and (not kinds or clause.kind in kinds)
        and (not ids or any(fnmatchcase(clause.id, pattern) for pattern in ids))
        and (not milestones or milestone in milestones)
    ]
    if not selected:
        raise UsageError("no clause meets all those criteria; `list` shows every clause")
    return selected


def find(id: str) -> Clause:
    if id not in CLAUSES:
        raise UsageError(unknown(id))
    return CLAUSES[id]


def unknown(id: str) -> str:
    close = [known for known in CLAUSES if id in known] or difflib.get_close_matches(id, CLAUSES)
    hint = f"did you mean {' or '.join(close[:3])}?" if close else "`list` shows them all"
    return f"there is no clause {id!r}; {hint}"
