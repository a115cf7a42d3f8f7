"""A target's file of known divergences: TOML, with a reason for each clause id."""

import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from minitorch_conformance.errors import UsageError
from minitorch_conformance.runner import Result


def read(path: Path) -> dict[str, str]:
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise UsageError(
            f'cannot read {path}: {error}. It takes UTF-8 lines of the form "clause.id" = "reason"'
        ) from None
    return dict(_entries(table, path))


def _entries(
    table: Mapping[str, object], path: Path, prefix: str = ""
) -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):  # TOML reads an unquoted id as a table and a key
            yield from _entries(value, path, f"{prefix}{key}.")
        elif isinstance(value, str) and value.strip():
            yield prefix + key, value
        else:
            raise UsageError(f"{path}: give {prefix}{key} a reason, as a quoted string")


def apply(result: Result, known: Mapping[str, str]) -> Result:
    """Excuse a listed failure. A listed pass fails, so that the file cannot go stale."""
    if result.id not in known:
        return result
    if result.status == "fail":
        return replace(result, status="diverges", detail=known[result.id])
    if result.status == "pass":
        expected = f"a known divergence: {known[result.id]}"
        return Result(result.id, "fail", expected, "it passed: take it out of the divergence file")
    return result
