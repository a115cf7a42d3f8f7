"""The format of the specification: one clause is one decorated function.

    @chapter.breaks("tensor.column-keeps-its-shape", before=[2], after=[2, 1], cpp="...")
    def column(torch):
        '''The normative sentence.

        Why it is so.
        '''
        return list(torch.tensor([[1], [2]]).shape)

The function asks for the target's `at`, `torch` and `std` by naming them, and returns what it saw.
It is the test of the new behaviour when held against `after`, and of the old against `before`.
"""

import ast
import inspect
import textwrap
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, TypedDict, Unpack

from minitorch_conformance.outcomes import Expectation, Outcome, expect, observe

# `at`, `torch` or `std` of whichever implementation is under test.
Namespace = Any
Test = Callable[..., object]
Kind = Literal["break", "addition", "kept", "regression", "invariant"]
KINDS: tuple[Kind, ...] = ("break", "addition", "kept", "regression", "invariant")


def run(test: Test, target: object) -> Outcome:
    """Call a test with the namespaces that it names."""
    names = inspect.signature(test).parameters
    return observe(lambda: test(*(getattr(target, name) for name in names)))


def body(test: Test) -> str:
    """A test's statements, without its decorator, signature and docstring."""
    source = inspect.getsource(test)
    function = ast.parse(source).body[0]
    assert isinstance(function, ast.FunctionDef)
    statements = source.splitlines()[function.body[0].end_lineno :]
    return textwrap.dedent("\n".join(statements)).strip()


def _paragraphs(test: Test) -> list[str]:
    return [" ".join(part.split()) for part in (inspect.getdoc(test) or "").split("\n\n")]


@dataclass(frozen=True)
class Fix:
    """What to write instead. The C++ compiles on the current release and prints `gives`."""

    advice: str
    cpp: str
    gives: object
    test: Test | None = None


@dataclass(frozen=True)
class Later:
    """How the current release departs from a clause, with a fix if working code stopped working."""

    note: str
    fix: Fix | None = None


class Details(TypedDict, total=False):
    """The optional parts of a clause. `Clause` says what each means."""

    cpp: str
    also: tuple[str, ...]
    cue: str
    instead: Fix
    no_witness: str
    differs: dict[str, str]
    modelled: bool
    later: Later
    on: dict[str, object]
    python: bool


@dataclass(eq=False)
class Clause:
    id: str
    change: int
    kind: Kind
    test: Test
    after: Expectation
    # None for an invariant, which claims nothing about earlier versions.
    before: Expectation | None
    cuda: bool
    # The C++ witness, and other spellings that meet the same fate; or why there can be none.
    cpp: str = ""
    also: tuple[str, ...] = ()
    no_witness: str = ""
    # A pattern for the offending line, where other mistakes draw the same message.
    cue: str = ""
    # What to write, where the witness is a mistake that people make and the clause is no break.
    instead: Fix | None = None
    # By side ("before" or "after"): why the release on that side rightly does something else.
    differs: dict[str, str] = field(default_factory=dict)
    # No upstream source shows the "after" side: it is the design that the change aimed at.
    modelled: bool = False
    later: Later | None = None
    # What the test sees on a model other than before:N, where that is not `after`.
    on: dict[str, object] = field(default_factory=dict)
    # Visible from Python: it needs no C++ name, so it runs on real PyTorch.
    python: bool = False
    migration: Fix | None = None

    @property
    def sentence(self) -> str:
        return _paragraphs(self.test)[0]

    @property
    def why(self) -> str:
        return "\n\n".join(_paragraphs(self.test)[1:])

    @property
    def tests(self) -> list[Test]:
        """Its own, and its migration's."""
        return [
            self.test,
            *([self.migration.test] if self.migration and self.migration.test else []),
        ]

    @property
    def fix(self) -> Fix | None:
        """What to tell someone whose code this clause, or its aftermath, broke."""
        return self.migration or self.instead or (self.later.fix if self.later else None)

    def migrate(self, *, gives: object, cpp: str) -> Callable[[Test], Test]:
        """Decorate the migration of a break. Its docstring is the advice, and it is run too."""

        def attach(test: Test) -> Test:
            self.migration = Fix(" ".join(_paragraphs(test)), cpp, gives, test)
            return test

        return attach


Decorator = Callable[[Test], Clause]


@dataclass
class Chapter:
    """The clauses of one file. In order, the chapters are an implementer's milestones."""

    title: str
    change: int
    cuda: bool = False
    clauses: list[Clause] = field(default_factory=list)

    def breaks(
        self, id: str, *, before: object, after: object, **details: Unpack[Details]
    ) -> Decorator:
        """Code that worked now fails, or means something else."""
        return self._add(id, "break", expect(before), after, details)

    def adds(
        self, id: str, *, before: object, after: object, **details: Unpack[Details]
    ) -> Decorator:
        """Code that failed now works, or fails better."""
        return self._add(id, "addition", expect(before), after, details)

    def keeps(self, id: str, *, gives: object, **details: Unpack[Details]) -> Decorator:
        """The change left this as it was."""
        return self._add(id, "kept", expect(gives), gives, details)

    def regressed(self, id: str, *, gives: object, **details: Unpack[Details]) -> Decorator:
        """The change broke this and upstream later put it back, so it must work."""
        return self._add(id, "regression", expect(gives), gives, details)

    def invariant(self, id: str, *, gives: object, **details: Unpack[Details]) -> Decorator:
        """This defines the concept, whichever change brought it."""
        return self._add(id, "invariant", None, gives, details)

    def _add(
        self, id: str, kind: Kind, before: Expectation | None, after: object, details: Details
    ) -> Decorator:
        def add(test: Test) -> Clause:
            clause = Clause(
                id, self.change, kind, test, expect(after), before, self.cuda, **details
            )
            self.clauses.append(clause)
            return clause

        return add
