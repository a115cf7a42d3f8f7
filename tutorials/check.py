"""Check your answers to the exercises: ``python tutorials/check.py 2``, or no number for all.

An exercise is a function or class in exercises/. Its check has the same name after ``check_``, in
the file of the same name in checks/, and the check's docstring is the hint.
"""

import argparse
import runpy
import sys
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

HERE = Path(__file__).resolve().parent
FILES = {int(path.name[:2]): path.name for path in sorted(HERE.glob("checks/[0-9]*.py"))}


class Result(NamedTuple):
    exercise: str
    status: str  # "right", "wrong", "blank" or "unchecked"
    message: str = ""


def checks_of(tutorial: int) -> dict[str, Callable[[Any], None]]:
    names = runpy.run_path(str(HERE / "checks" / FILES[tutorial]))
    return {k.removeprefix("check_"): v for k, v in names.items() if k.startswith("check_")}


def grade(tutorial: int, folder: Path) -> Iterator[Result]:
    file = folder / FILES[tutorial]
    for name, check in checks_of(tutorial).items():
        try:
            answers = runpy.run_path(str(file))
            assert name in answers, f"{file.name} no longer defines {name}. Give it back its name."
            check(answers[name])
        except AssertionError as error:
            yield Result(name, "wrong", str(error) or _describe(error, file))
        except Exception as error:
            if type(error) is NotImplementedError and not error.args:
                yield Result(name, "blank")
            elif "needs a C++ compiler" in str(error):
                yield Result(name, "unchecked", str(error))
            else:
                yield Result(name, "wrong", _describe(error, file))
        else:
            yield Result(name, "right")


def _describe(error: Exception, file: Path) -> str:
    """The error and the learner's own line, without the library's frames."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == str(file)]
    lines = traceback.format_list(frames[-1:]) + traceback.format_exception_only(error)
    return "".join(lines).strip()


def main() -> int:
    parser = argparse.ArgumentParser(description="Check answers to the tutorials' exercises.")
    parser.add_argument("tutorials", nargs="*", type=int, metavar="N", help="default: all")
    parser.add_argument("--answers", type=Path, default=HERE / "exercises", metavar="FOLDER")
    arguments = parser.parse_args()
    if not set(arguments.tutorials) <= set(FILES):
        parser.error(f"the tutorials are numbered from 1 to {max(FILES)}")
    if not arguments.answers.is_dir():
        parser.error(f"{arguments.answers} is not a folder")
    if not __debug__:
        parser.error("the checks are assertions: run Python without -O or PYTHONOPTIMIZE")
    statuses = []
    for tutorial in arguments.tutorials or FILES:
        print(f"{arguments.answers.name}/{FILES[tutorial]}")
        for exercise, status, message in grade(tutorial, arguments.answers):
            print(f"  {status}  {exercise}", *message.splitlines(), sep="\n         ", flush=True)
            statuses.append(status)
    print(f"{statuses.count('right')} of {len(statuses)} right")
    return int(set(statuses) != {"right"})


if __name__ == "__main__":
    sys.exit(main())
