"""What a snippet did, and what a clause expects it to do.

A Python test and its C++ witness both end in an `Outcome`, and both write values the same way
(`text` here, `show` in witnesses/prelude.h). So one expectation judges the two languages alike.
"""

import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

# The last part of a dtype's `str`, and the name that C++ prints for it.
SCALAR_TYPE_NAMES = {
    "uint8": "Byte",
    "int8": "Char",
    "int16": "Short",
    "int32": "Int",
    "int64": "Long",
    "float16": "Half",
    "float32": "Float",
    "float64": "Double",
    "complex64": "ComplexFloat",
    "complex128": "ComplexDouble",
    "bool": "Bool",
    "bfloat16": "BFloat16",
}

# The Python exceptions that stand for a C++ exception.
RUN_TIME_ERRORS = (RuntimeError, ValueError, IndexError, OverflowError)
PLAIN_VALUES = tuple(f"'{name}' object" for name in ("NoneType", "bool", "float", "list", "tuple"))


def text(value: Any) -> str:
    """Write a value as the C++ witnesses print it. A tensor is its dtype and sizes."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:g}"
    if isinstance(value, tuple):
        return ", ".join(map(text, value))
    if isinstance(value, list):
        return f"[{text(tuple(value))}]"
    if hasattr(value, "shape"):
        return f"{text(value.dtype)} {text(list(value.shape))}"
    module, _, name = str(value).rpartition(".")
    return SCALAR_TYPE_NAMES[name] if module and name in SCALAR_TYPE_NAMES else str(value)


@dataclass(frozen=True)
class Outcome:
    """What happened when a snippet was compiled and run."""

    kind: Literal["value", "throws", "compile error", "crash"]
    text: str
    warning: str = ""
    # Python only: the attribute that was not found, and whether the code is not written yet.
    missing: str = ""
    unwritten: bool = False

    def __str__(self) -> str:
        result = self.text if self.kind == "value" else f"{self.kind}: {self.text}"
        return f"{result} (warning: {self.warning})" if self.warning else result


def observe(snippet: Callable[[], object]) -> Outcome:
    """Run Python code. TypeError and AttributeError model what a C++ compiler would refuse."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            value = text(snippet())
        except (Exception, SystemExit) as error:
            return _outcome_of(error)
    deprecations = [str(w.message) for w in caught if issubclass(w.category, DeprecationWarning)]
    return Outcome("value", value, warning="".join(deprecations[:1]))


def _outcome_of(error: BaseException) -> Outcome:
    message = f"{type(error).__name__}: {error}"
    if isinstance(error, AttributeError):
        if str(error).startswith(PLAIN_VALUES):
            return Outcome("crash", message)  # an earlier step gave the wrong kind of thing
        return Outcome("compile error", message, missing=error.name or str(error))
    if isinstance(error, TypeError):
        return Outcome("compile error", message)
    if isinstance(error, RUN_TIME_ERRORS):
        return Outcome("throws", message, unwritten=isinstance(error, NotImplementedError))
    return Outcome("crash", message)


@dataclass(frozen=True)
class Gives:
    """Expects a value and, unless `warning` is None, a deprecation warning or the lack of one."""

    value: object
    warning: bool | None = None

    def accepts(self, outcome: Outcome) -> bool:
        return (
            outcome.kind == "value"
            and outcome.text == text(self.value)
            and self.warning in (None, bool(outcome.warning))
        )

    def __str__(self) -> str:
        note = {None: "", True: ", with a deprecation warning", False: ", with no warning"}
        return text(self.value) + note[self.warning]


@dataclass(frozen=True)
class Throws:
    """Expects a run-time error. Its wording is free, but for the words in `naming`."""

    naming: tuple[str, ...] = ()

    def accepts(self, outcome: Outcome) -> bool:
        if outcome.unwritten and not self.naming:
            return False  # or a stub would pass
        return outcome.kind == "throws" and all(
            re.search(rf"\b{re.escape(word)}\b", outcome.text, re.IGNORECASE)
            for word in self.naming
        )

    def __str__(self) -> str:
        return "throws" + (f", naming {' and '.join(self.naming)}" if self.naming else "")


@dataclass(frozen=True)
class DoesNotCompile:
    """Expects a compile error: in Python a TypeError, or an AttributeError for `missing` itself."""

    missing: str = ""

    def accepts(self, outcome: Outcome) -> bool:
        if outcome.kind != "compile error":
            return False
        if not self.missing:
            return not outcome.missing
        # C++ spells the name in camel case.
        name, message = (
            s.replace("_", "") for s in (self.missing, outcome.missing or outcome.text)
        )
        return bool(re.search(rf"\b{name}\b", message, re.IGNORECASE))

    def __str__(self) -> str:
        python = f"AttributeError for {self.missing}" if self.missing else "TypeError"
        return f"compile error (modelled as {python})"


Expectation = Gives | Throws | DoesNotCompile

THROWS = Throws()
COMPILE_ERROR = DoesNotCompile()


def expect(outcome: object) -> Expectation:
    """Let a clause write a bare value for `Gives(value)`."""
    return outcome if isinstance(outcome, Expectation) else Gives(outcome)
