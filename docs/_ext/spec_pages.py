"""Sphinx extension: writes docs/spec/*.md from the clauses and the records, at build time."""

import inspect
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from minitorch_conformance import targets
from minitorch_conformance.changes import CHANGES, RELEASES, TODAY, Change
from minitorch_conformance.clause import KINDS, Clause, Fix, body
from minitorch_conformance.clauses import CHAPTERS, CLAUSES
from minitorch_conformance.lookup.messages import recorded_messages
from minitorch_conformance.outcomes import expect
from minitorch_conformance.runner import check
from minitorch_conformance.witnesses import compiler, records

INTRODUCTION = """\
# The specification

Each clause states one behaviour that one of five PyTorch changes broke, added or kept. These pages
are generated from the clauses, which are also the tests that
[`minitorch-conformance`](../conformance/index.md) runs.
"""
LEGEND = """\
## Reading a clause

| Kind | Meaning |
| --- | --- |
| break | Code that worked now fails, or means something else. It comes with a migration. |
| addition | Code that failed now works, or fails better. |
| kept | The change left this as it was. |
| regression | The change broke this and upstream put it back, so it must work. |
| invariant | This defines the concept, whichever change brought it. |

| Evidence | Meaning |
| --- | --- |
| run | The C++ witness gave this outcome on the release on that side of the change. |
| read | Upstream's source, history or thread says so, and no release that we can run shows it. |
| modelled | It is the design that the change aimed at. No source shows it. |

No release before 1.0 can be obtained, so three of the five changes have no "before" that was run.
What does not compile in C++ is modelled in Python as a TypeError or an AttributeError. Values are
written as C++ prints them, and a tensor as its dtype and sizes. The witnesses print with `show`,
from {download}`a short prelude <prelude.h>`.
"""


def setup(app):
    app.connect("config-inited", lambda app, config: write_pages(Path(app.srcdir, "spec")))
    return {"parallel_read_safe": True}


def write_pages(folder: Path) -> None:
    pages = {f"{number}.md": _change_page(change) for number, change in CHANGES.items()}
    pages |= {"index.md": _index(), "matrix.md": _matrix(), "errors.md": _errors()}
    files = {name: "\n".join(lines) + "\n" for name, lines in pages.items()}
    files |= {".gitignore": "*\n", "prelude.h": compiler.PRELUDE.read_text(encoding="utf-8")}
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        path = folder / name
        if not path.exists() or path.read_text(encoding="utf-8") != text:  # spares a rebuild
            path.write_text(text, encoding="utf-8")


def _index() -> Iterator[str]:
    yield INTRODUCTION
    counts = Counter((clause.change, clause.kind) for clause in CLAUSES.values())
    rows = [
        [f"[#{n}: {change.name}]({n}.md)", change.idea, *(str(counts[n, kind]) for kind in KINDS)]
        for n, change in CHANGES.items()
    ]
    yield _table(["Change", "The idea", *KINDS], rows)
    yield LEGEND
    entries = "\n".join([*map(str, CHANGES), "matrix", "errors"])
    yield f"```{{toctree}}\n:maxdepth: 1\n\n{entries}\n```"


def _change_page(change: Change) -> Iterator[str]:
    yield f"# #{change.number}: {change.name}\n"
    before = change.release_before or "none that can be obtained"
    yield (
        f"{change.idea} [The pull request]({change.url}) was merged in {change.merged}. "
        f"Release recorded before it: {before}. After it: {change.release_after}. {change.caveat}\n"
    )
    for chapter in CHAPTERS:
        if chapter.change == change.number:
            yield f"## {chapter.title}\n"
            for clause in chapter.clauses:
                yield from _clause(clause)


def _clause(clause: Clause) -> Iterator[str]:
    yield f"(clause-{clause.id})=\n### {clause.id}\n"
    yield f"**{_prose(clause.sentence)}**\n\n{_prose(clause.why)}\n"
    today = {True: "holds", False: "does not hold", None: "was not run"}[
        records.holds_today(clause)
    ]
    visible = " Visible from Python." if clause.python else ""
    evidence = records.describe_evidence(clause)
    yield f"*Kind: {clause.kind}. Evidence {evidence}. In {TODAY} it {today}.{visible}*\n"
    yield _block("python", body(clause.test))
    sides = {"before": clause.before, **clause.on, "after": clause.after}
    rows = [
        [side, _code(expect(outcome))] for side, outcome in sides.items() if outcome is not None
    ]
    yield _table(["Side", "Outcome"], rows)
    yield from _witness(clause)
    if clause.fix:
        yield from _fix(clause, clause.fix)


def _witness(clause: Clause) -> Iterator[str]:
    if not clause.cpp:
        yield f"No C++ witness: {_prose(clause.no_witness)}\n"
    for name, source in records.witnesses_of(clause).items():
        yield _block("cpp", source)
        releases = defaultdict(list)
        for release in RELEASES:
            releases[_first_sentence(records.recorded(name, release))].append(release)
        rows = [[", ".join(on), _code(outcome)] for outcome, on in releases.items()]
        yield _table(["Release", "Outcome"], rows)
    for side, reason in clause.differs.items():
        yield f"Why {records.release_on(clause, side)} differs: {_prose(reason)}\n"
    if clause.later:
        yield f"Later: {_prose(clause.later.note)}\n"


def _fix(clause: Clause, fix: Fix) -> Iterator[str]:
    releases = ", ".join(records.releases_fixed(clause))
    yield f"**Fix.** {_prose(fix.advice)} This was compiled and run on {releases}.\n"
    yield _block("cpp", inspect.cleandoc(fix.cpp))
    if fix.test:
        yield _block("python", body(fix.test))


def _matrix() -> Iterator[str]:
    yield "# Clauses by release and target\n"
    yield (
        "A release's column judges the recorded C++ witness: ✓ is as the clause says, *old* is as "
        "before the change, ✗ is neither, and a blank has no witness. The last two columns come "
        "from running the suite while these pages were built. Clauses marked P also run on real "
        "PyTorch's Python API.\n"
    )
    reference = targets.load()
    models = {name: targets.load(name) for name in targets.MODELS}
    marks = {"holds": "✓", "old": "*old*", "other": "✗", "pass": "✓", "fail": "✗"}

    def row(clause: Clause) -> list[str]:
        outcomes = [clause.cpp and records.recorded(clause.id, release) for release in RELEASES]
        status = check(clause, reference).status
        failing = [name for name, model in models.items() if check(clause, model).status == "fail"]
        return [
            _link(clause) + " P" * clause.python,
            *(outcome and marks[records.verdict(clause, outcome)] for outcome in outcomes),
            marks.get(status, status),
            ", ".join(map(_code, failing)),
        ]

    for number, change in CHANGES.items():
        yield f"## #{number}: {change.name}\n"
        rows = [row(clause) for clause in CLAUSES.values() if clause.change == number]
        yield _table(["Clause", *RELEASES, "minitorch", "Models that fail it"], rows)


def _errors() -> Iterator[str]:
    yield "# Index by error message\n"
    yield (
        "These are in g++'s words. [`lookup`](../conformance/lookup.md) also knows those of clang, "
        "nvcc and MSVC, and reads a whole build log.\n"
    )
    titles = {"compile error": "Compile errors", "warning": "Warnings", "throws": "Exceptions"}
    for kind, title in titles.items():
        clauses = defaultdict(dict)
        for message in recorded_messages():
            if message.kind == kind:
                clauses[_first_sentence(message.text)][_link(message.clause)] = None
        yield f"## {title}\n"
        rows = [[_code(text), ", ".join(links)] for text, links in sorted(clauses.items())]
        yield _table(["Message", "Clause"], rows)


def _first_sentence(outcome: object) -> str:
    """Upstream's longer messages go on for a paragraph."""
    return re.sub(r"(?<=\w{3})\. [A-Z].*?(\)?)$", r" ...\1", str(outcome))


def _link(clause: Clause) -> str:
    return f"{{ref}}`clause-{clause.id}`"


def _prose(text: str) -> str:
    return re.sub(r"(?<!\w)#(\d+)", r"[#\1](https://github.com/pytorch/pytorch/pull/\1)", text)


def _code(text: object) -> str:
    return f"`` {text} ``"


def _block(language: str, source: str) -> str:
    return f"```{language}\n{source}\n```\n"


def _table(header: list[str], rows: Iterable[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(_cell(c) for c in row)} |\n" for row in lines)


def _cell(text: str) -> str:
    return text.replace("|", "\\|")
