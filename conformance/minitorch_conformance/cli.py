"""The `minitorch-conformance` command."""

import argparse
import functools
import io
import json
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from minitorch_conformance import divergences, explain, handout, report, selection
from minitorch_conformance.changes import CHANGES, RELEASES
from minitorch_conformance.clause import KINDS, Clause
from minitorch_conformance.clauses import CHAPTERS, CLAUSES
from minitorch_conformance.errors import UsageError
from minitorch_conformance.lookup import search
from minitorch_conformance.targets import MODELS, REFERENCE
from minitorch_conformance.witnesses import commands, records, wheels
from minitorch_conformance.worker import Run, run_clauses

PROGRAM = "minitorch-conformance"
COMMANDS = {
    "run": "check an implementation against the specification (the default)",
    "list": "list the clauses, by milestone",
    "explain": "run one clause before and after its change",
    "lookup": "find the fix for a C++ error message or a build log",
    "witness": "compile and run the C++ witnesses against the installed PyTorch",
    "record": "fetch four old releases (2.7 GB) and record the witnesses again",
    "starter": "write a starter target for students",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Exits 0 for success, 1 for a failed run or a lookup with no match, and 2 for misuse."""
    words = list(sys.argv[1:] if argv is None else argv)
    if not words or words[0].startswith("-"):
        words.insert(0, "run")
    args = _parser().parse_args(words)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a log's curly quotes, on an ASCII terminal
    try:
        return int(args.action(args))
    except BrokenPipeError:  # piped into `head`
        sys.stdout = None
        return 1
    except (UsageError, OSError) as error:
        print(f"{PROGRAM}: {error}", file=sys.stderr)
        return 2


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(PROGRAM)
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    sub = {name: subparsers.add_parser(name, description=text) for name, text in COMMANDS.items()}

    run = sub["run"]
    run.formatter_class = argparse.RawDescriptionHelpFormatter
    run.epilog = "commands:\n" + "\n".join(f"  {name:9}{text}" for name, text in COMMANDS.items())
    targets = f"a module, a path, torch, or a model: {', '.join(MODELS)}"
    run.add_argument("--target", help=f"{targets} (default: {REFERENCE})")
    run.add_argument("--json", type=Path, metavar="FILE", help="also write the results there")
    run.add_argument("--divergences", type=Path, metavar="FILE", help="known failures, in TOML")
    run.add_argument("--strict", action="store_true", help="for grading: only a pass will do")
    run.add_argument("--timeout", type=seconds, default=10, help="for each clause (default: 10)")
    run.add_argument("-v", "--verbose", action="store_true", help="show every clause's outcome")
    for name in ("run", "list", "witness"):
        _add_selection(sub[name])
    sub["explain"].add_argument("id", metavar="ID")
    sub["lookup"].add_argument("message", nargs="*", help="or log files (default: standard input)")
    record = sub["record"]
    record.add_argument("--release", nargs="+", choices=RELEASES, default=RELEASES)
    record.add_argument("--cache", type=Path, default=wheels.default_cache(), metavar="FOLDER")
    record.add_argument("--output", type=Path, default=records.FOLDER, metavar="FOLDER")
    sub["starter"].add_argument("folder", type=Path, help="the package to create")

    run.set_defaults(action=_run)
    sub["list"].set_defaults(action=_list)
    sub["explain"].set_defaults(action=lambda args: explain.explain(selection.find(args.id)))
    sub["lookup"].set_defaults(action=_lookup)
    sub["witness"].set_defaults(action=lambda args: commands.witness(_selected(args)))
    record.set_defaults(action=lambda args: commands.record(args.release, args.cache, args.output))
    sub["starter"].set_defaults(action=_starter)
    return parser


def seconds(text: str) -> float:
    if not 0 < float(text) <= 86400:
        raise argparse.ArgumentTypeError("give a number of seconds above 0, and at most a day")
    return float(text)


def _add_selection(parser: argparse.ArgumentParser) -> None:
    add = functools.partial(parser.add_argument, nargs="+", action="extend", default=[])
    add("--change", type=int, choices=CHANGES, metavar="N", help="upstream's number: %(choices)s")
    add("--kind", choices=KINDS, metavar="KIND", help="%(choices)s")
    add("--id", help="a clause's id, or a pattern such as 'tensor.*'")
    milestones = range(1, len(CHAPTERS) + 1)
    add("--milestone", type=int, choices=milestones, metavar="N", help=f"1 to {len(CHAPTERS)}")


def _selected(args: argparse.Namespace) -> list[Clause]:
    return selection.select(args.change, args.kind, args.id, args.milestone)


def _run(args: argparse.Namespace) -> int:
    run = run_clauses(args.target, [clause.id for clause in _selected(args)], args.timeout)
    problems = _strict_problems(run) if args.strict else _excuse(run, args.divergences)
    statuses = {result.status for result in run.results}
    if "pass" not in statuses:
        problems.append("no clause passed")
    target = args.target or REFERENCE
    print(*report.lines(target, run, args.verbose), *(f"ERROR: {p}" for p in problems), sep="\n")
    if args.json:
        args.json.parent.mkdir(parents=True, exist_ok=True)
        content = json.dumps(report.as_json(target, run, problems), indent=1)
        args.json.write_text(content + "\n", encoding="utf-8")
    return 1 if problems or "fail" in statuses else 0


def _strict_problems(run: Run) -> list[str]:
    problems = []
    if short := sum(result.status != "pass" for result in run.results):
        problems.append(f"--strict: {short} of {len(run.results)} selected clauses did not pass")
    if run.borrows:
        problems.append(
            "--strict: the target borrows the reference implementation, by importing it"
        )
    return problems


def _excuse(run: Run, file: Path | None) -> list[str]:
    """Apply the divergence file, and return what is wrong with it."""
    if file is None and run.divergences and run.divergences.exists():
        file = run.divergences
    known = divergences.read(file) if file else {}
    run.results = [divergences.apply(result, known) for result in run.results]
    return [f"{file}: {selection.unknown(id)}" for id in known if id not in CLAUSES]


def _list(args: argparse.Namespace) -> int:
    selected = {clause.id for clause in _selected(args)}
    for number, chapter in enumerate(CHAPTERS, 1):
        if clauses := [clause for clause in chapter.clauses if clause.id in selected]:
            print(f"Milestone {number}: {chapter.title} (#{chapter.change})")
            for clause in clauses:
                print(f"  {clause.id:46}{clause.kind:11}{clause.sentence}")
    return 0


def _lookup(args: argparse.Namespace) -> int:
    message = " ".join(args.message)
    names = [message] if os.path.isfile(message) else args.message
    if message in ("", "-"):
        if sys.stdin.isatty():
            print(
                "Paste the error, then press Ctrl-D (on Windows, Ctrl-Z and Enter).",
                file=sys.stderr,
            )
        log = search.decode(sys.stdin.buffer.read())
    elif all(map(os.path.exists, names)):
        log = "\n".join(search.decode(Path(name).read_bytes()) for name in names)
    elif _is_an_error(message, names):
        log = message
    else:
        missing = [name for name in names if not os.path.exists(name)]
        raise UsageError(
            f"there is no file {' '.join(missing)}: name a log, or give the whole error"
        )
    if not log.strip():
        raise UsageError("the input is empty. A compiler writes to standard error, so add 2>&1")
    return search.lookup(log)


def _is_an_error(text: str, words: list[str]) -> bool:
    """Whether it reads as a message, and not as the names of files that are missing."""
    is_long = len(text.split()) > 5 and not any(map(os.path.isfile, words))
    return bool(is_long or re.search(r":\s|['`\u2018].*['\u2019]", text) or search.search(text))


def _starter(args: argparse.Namespace) -> int:
    handout.write_starter(args.folder)
    print(f"Wrote {args.folder}. Next: {PROGRAM} --target {args.folder} --milestone 1")
    return 0
