"""The `record` and `witness` commands."""

from collections.abc import Sequence
from pathlib import Path

from minitorch_conformance.changes import RELEASES, TODAY
from minitorch_conformance.clause import Clause
from minitorch_conformance.clauses import CLAUSES
from minitorch_conformance.errors import UsageError
from minitorch_conformance.outcomes import Outcome
from minitorch_conformance.witnesses import records, wheels
from minitorch_conformance.witnesses.compiler import compiler_version, run_snippets


def record(releases: Sequence[str], cache: Path, folder: Path) -> int:
    """Run every snippet on each release, and write the records. Says what has changed."""
    snippets = records.snippets_of(CLAUSES.values())
    header = {"compiler": compiler_version(), "snippets": records.fingerprint(snippets)}
    folder.mkdir(parents=True, exist_ok=True)
    for release in releases or RELEASES:
        outcomes = run_snippets(snippets, _obtain(release, cache))
        changed = _departures(outcomes, release)
        records.write(folder / f"{release}.json", {"release": release, **header}, outcomes)
        print(f"{release}: {len(outcomes)} snippets, {len(changed)} unlike the committed record")
    return 0


def _obtain(release: str, cache: Path) -> wheels.Installation:
    if release in wheels.OLD_WHEELS:
        return wheels.fetch(release, cache)
    pytorch = wheels.installed()
    if pytorch.release != TODAY:
        raise UsageError(f"recording {TODAY} needs it installed, but found {pytorch.release}")
    return pytorch


def witness(clauses: Sequence[Clause]) -> int:
    """Ask the installed PyTorch. Fails only if it departs from the record of the same release."""
    pytorch = wheels.installed()
    snippets = records.snippets_of(clauses)
    if not snippets:
        raise UsageError("none of the selected clauses has a C++ witness")
    print(f"Compiling {len(snippets)} snippets against PyTorch {pytorch.release}", flush=True)
    outcomes = run_snippets(snippets, pytorch)
    for clause in clauses:
        if clause.cpp:
            outcome = outcomes[clause.id]
            print(f"{records.verdict(clause, outcome):6} {clause.id:44} {str(outcome)[:100]}")
    print("\nholds: as the clause says; old: as before the change; other: neither")
    if pytorch.release not in RELEASES:
        print(f"There is no record of {pytorch.release} to compare with.")
        return 0
    departures = _departures(outcomes, pytorch.release)
    for name in departures:
        print(f"unlike the record: {name}: {outcomes[name]}")
    print(f"{len(outcomes) - len(departures)} of {len(outcomes)} snippets agree with the record.")
    return 1 if departures else 0


def _departures(outcomes: dict[str, Outcome], release: str) -> list[str]:
    committed = records.read(release)["outcomes"]
    return [
        name
        for name, outcome in outcomes.items()
        if name not in committed or _essence(outcome) != _essence(Outcome(**committed[name]))
    ]


def _essence(outcome: Outcome) -> tuple[object, ...]:
    """Compilers word their diagnostics differently, so only the fact of one is compared."""
    return outcome.kind, outcome.kind != "compile error" and outcome.text, bool(outcome.warning)
