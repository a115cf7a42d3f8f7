"""Matching the lines of a log against the recorded messages, and showing the best fix."""

import functools
import json
import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from minitorch_conformance.clause import Clause
from minitorch_conformance.lookup.complaints import COLOUR, Complaint, complaints, plain
from minitorch_conformance.lookup.messages import Message, recorded_messages, stem, without_dtypes
from minitorch_conformance.report import WIDTH, field, heading, show_fix

# A compiler's notes and its quotation of the source follow the message, within this many lines.
CONTEXT = 60
# A message may itself be wrapped over this many.
WRAPPED = 4
# Only the start of a line is read: the rest is template arguments, or a compiler's command.
LINE = 4000
# Each clause named here speaks for all the members that its class has lost.
ANY_MEMBER = {
    "DeprecatedTypeProperties": "dispatch.no-operators-through-type",
    "Type": "dispatch.type-has-no-scalar-type",
}

_DIAGNOSTIC = re.compile(r"\b(?:error|warning)\b[ \w#-]{0,12}:", re.IGNORECASE)
_NOTE = re.compile(r"\bnote\b ?:")
_CARET = re.compile(r"(?:^|[ ~])\^[ ~]*$", re.MULTILINE)
_ARGUMENTS = re.compile(r"(?<=\w)\([\w ,]*\)(?= is ambiguous|$)|(?<=cannot convert )\w+")
_NAMES_PYTORCH = re.compile(r"\b(?:at|c10|caffe2|torch|autograd)\b")


@dataclass(frozen=True)
class Match:
    message: Message
    line_number: int
    line: str


def decode(log: bytes) -> str:
    """PowerShell saves a log as UTF-16."""
    return log.decode(json.detect_encoding(log), "replace")


def search(log: str) -> list[Match]:
    """One match for each clause that the log points to: errors first, in the log's order."""
    lines = [line[:LINE] for line in COLOUR.sub("", log).splitlines()]
    candidates = functools.cache(_candidates)  # a log repeats itself
    found: dict[str, tuple[tuple[object, ...], Match]] = {}
    for number in range(len(lines)):
        line = next((text for text in _readings(lines, number) if candidates(text)), None)
        if line is None:
            continue
        context = _context(lines[number : number + CONTEXT])
        fitting = [message for message in candidates(line) if _fits(message, line + context)]
        fitting.sort(key=lambda message: _closeness(message, line, context), reverse=True)
        for place, message in enumerate(fitting):
            rank = (message.kind == "warning", bool(_NOTE.search(line)), place, number)
            if message.clause.id not in found or rank < found[message.clause.id][0]:
                found[message.clause.id] = rank, Match(message, number + 1, line)
    return [match for _, match in sorted(found.values(), key=lambda entry: entry[0])]


def _readings(lines: Sequence[str], number: int) -> Iterator[str]:
    """A line. If it starts a message, also what it was before a terminal or a person wrapped it."""
    yield lines[number]
    if number == 0 or _DIAGNOSTIC.search(lines[number]):
        parts = _NOTE.split(_context(lines[number : number + WRAPPED]))[0].splitlines()
        yield " ".join(parts)
        yield "".join(parts)


@functools.cache
def _index() -> tuple[dict[Complaint, list[Message]], dict[str, list[Message]]]:
    """A compiler's messages by their complaint, and run-time messages by their stem."""
    compiled, thrown = defaultdict(list), defaultdict(list)
    for message in recorded_messages():
        if message.kind == "throws":
            thrown[stem(plain(message.text))].append(message)
        else:
            for complaint in set(complaints(plain(message.text))):
                compiled[complaint].append(message)
                # Where a function has overloads, a compiler blames the call and not the argument.
                if complaint[0] == "convert" and message.clause.cue.isidentifier():
                    compiled["call", message.clause.cue].append(message)
    return dict(compiled), dict(thrown)


def _candidates(line: str) -> list[Message]:
    compiled, thrown = _index()
    line = plain(line)
    messages = []
    for complaint in complaints(line):
        if complaint in compiled:
            messages += compiled[complaint]
        elif complaint[0] == "member" and complaint[1] in ANY_MEMBER:
            messages += [m for m in recorded_messages() if m.clause.id == ANY_MEMBER[complaint[1]]]
    line = without_dtypes(line)
    return messages + [message for start in thrown if start in line for message in thrown[start]]


def _context(lines: Sequence[str]) -> str:
    """The first line, and those up to the next diagnostic."""
    ends = (n for n, line in enumerate(lines) if n and _DIAGNOSTIC.search(line))
    return "\n".join(lines[: next(ends, None)])


def _fits(message: Message, context: str) -> bool:
    """Whether the context bears out a message that could have other causes."""
    arguments = _ARGUMENTS.search(plain(message.text))
    if arguments and not all(name in context for name in re.findall(r"\w+", arguments[0])):
        return False
    return _cued(message.clause, context) >= 0 or bool(_NAMES_PYTORCH.search(message.text))


def _cued(clause: Clause, context: str) -> int:
    """1 if the context has the clause's cue, -1 if it quotes source that lacks it, else 0."""
    if not clause.cue:
        return 0
    return 1 if re.search(clause.cue, context) else -bool(_CARET.search(context))


def _closeness(message: Message, line: str, context: str) -> tuple[object, ...]:
    """Orders the messages that make one complaint."""
    clause = message.clause
    said = _DIAGNOSTIC.split(line)[-1].strip()[:300]
    return (
        _cued(clause, context),
        SequenceMatcher(None, message.text[:300], said).ratio(),
        not clause.cue,
        clause.kind == "break",
        clause.fix is not None,
    )


def lookup(log: str) -> int:
    """The command. Exits 1 if nothing matches."""
    matches = search(log)
    if not matches:
        print(
            "Nothing here matches a recorded message, so the cause is probably none of these five\n"
            "changes. If this was part of a build log, try all of it: the first error counts most."
        )
        return 1
    print(*_screen(matches), sep="\n")
    return 0


def _screen(matches: Sequence[Match]) -> Iterator[str]:
    best, clause = matches[0], matches[0].message.clause
    yield from show_fix(clause)
    yield heading(clause)
    quoted = "".join(filter(str.isprintable, _DIAGNOSTIC.split(best.line)[-1]))
    yield field(f"line {best.line_number}", textwrap.shorten(quoted, 2 * WIDTH - 40))
    yield field("clause", clause.sentence)
    if clause.later:
        yield field("later", clause.later.note)
    yield field("more", f"minitorch-conformance explain {clause.id}")
    for other in matches[1:4]:
        label = "or" if other.line_number == best.line_number else f"line {other.line_number}"
        fix = other.message.clause.fix
        advice = fix.advice if fix else other.message.clause.sentence
        yield field(label, textwrap.shorten(f"{other.message.clause.id}: {advice}", 2 * WIDTH - 40))
    if len(matches) > 4:
        yield field("and", ", ".join(match.message.clause.id for match in matches[4:8]))
