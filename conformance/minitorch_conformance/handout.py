"""`starter`: a package for students to fill in, with its milestones."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from minitorch_conformance.clause import Chapter, body
from minitorch_conformance.clauses import CHAPTERS
from minitorch_conformance.errors import UsageError


def write_starter(folder: Path) -> None:
    if folder.exists():
        raise UsageError(f"{folder} already exists: name a new folder")
    if not folder.name.isidentifier():
        raise UsageError(f"{folder.name!r} cannot be imported: use letters, digits and underscores")
    template = Path(__file__).with_name("starter")
    shutil.copytree(template, folder, ignore=shutil.ignore_patterns("__pycache__"))
    (folder / "MILESTONES.md").write_text("\n".join(_milestones(folder.name)), encoding="utf-8")


def _milestones(name: str) -> Iterator[str]:
    yield "# Milestones\n"
    yield "From the folder above this one, check a milestone, and read any clause of it:\n"
    yield f"    minitorch-conformance --target {name} --milestone 1"
    yield "    minitorch-conformance explain device.parses-its-own-name\n"
    seen: set[str] = set()
    for number, chapter in enumerate(CHAPTERS, 1):
        yield f"## {number}. {chapter.title}\n"
        if new := sorted(_names_used(chapter) - seen):
            yield f"New names: {', '.join(f'`{name}`' for name in new)}.\n"
            seen.update(new)
        yield from (f"- `{clause.id}`: {clause.sentence}" for clause in chapter.clauses)
        yield ""


def _names_used(chapter: Chapter) -> set[str]:
    """What a chapter asks of `at`, `torch` and `std`, less what it expects them not to have."""
    return {
        name
        for clause in chapter.clauses
        for test in clause.tests
        for name in re.findall(r"\b(?:at|torch|std)\.\w+", body(test))
        if name.partition(".")[2] != getattr(clause.after, "missing", "")
    }
