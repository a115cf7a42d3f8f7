"""For every exercise: the blank fails, the solution passes, and a likely mistake gets advice."""

import ast
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

TUTORIALS = Path(__file__).parents[2] / "tutorials"
WRONG = Path(__file__).with_name("wrong_answers")


def docstrings(folder):
    return {
        node.name: ast.get_docstring(node)
        for path in sorted(folder.glob("*.py"))
        for node in ast.parse(path.read_text(encoding="utf-8")).body
        if hasattr(node, "name")
    }


def run(*arguments):
    command = [sys.executable, "-X", "utf8", TUTORIALS / "check.py", *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8")


@cache
def report(folder):
    """The status and the message of each exercise, as the one command prints them."""
    done = run("--answers", folder)
    found = re.findall(r"^  (\w+)  (\w+)\n((?: {9}.*\n)*)", done.stdout, re.MULTILINE)
    assert done.returncode == any(status != "right" for status, _, _ in found), done.stderr
    return {name: (status, " ".join(message.split())) for status, name, message in found}


def test_every_blank_fails():
    blanks = dict.fromkeys(docstrings(TUTORIALS / "exercises"), ("blank", ""))
    assert report(TUTORIALS / "exercises") == blanks


def test_every_solution_passes_and_every_mistake_gets_its_advice():
    solved, mistaken, advice = report(TUTORIALS / "solutions"), report(WRONG), docstrings(WRONG)
    assert solved.keys() == advice.keys() == docstrings(TUTORIALS / "exercises").keys()
    unchecked = [name for name, (status, _) in solved.items() if status == "unchecked"]
    for name in solved.keys() - unchecked:
        status, message = mistaken[name]
        assert (name, solved[name]) == (name, ("right", ""))
        assert (name, status) == (name, "wrong")
        assert advice[name] in message
    if unchecked:
        pytest.skip(f"the others hold, but {unchecked} need a C++ compiler")


def test_every_exercise_has_a_task_and_a_hint():
    hints = docstrings(TUTORIALS / "checks")
    for name, task in docstrings(TUTORIALS / "exercises").items():
        assert task and hints[f"check_{name}"], name


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("def cell_of(tensor, index):\n    return tensr\n", "line 2, in cell_of"),
        ("def cell_of(:\n", "SyntaxError"),
        ("def cellof(tensor, index): ...\n", "no longer defines cell_of"),
    ],
)
def test_a_slip_is_reported_without_the_checkers_traceback(tmp_path, text, expected):
    (tmp_path / "02_strides.py").write_text(text)
    done = run("2", "--answers", tmp_path)
    assert (done.returncode, done.stderr) == (1, "")
    assert expected in done.stdout


def test_answers_saved_on_windows_pass(tmp_path):
    file = Path(shutil.copy(TUTORIALS / "solutions/02_strides.py", tmp_path))
    file.write_text(file.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert run("2", "--answers", tmp_path).returncode == 0


def test_an_unknown_tutorial_is_refused():
    assert "numbered from 1 to 12" in run("13").stderr
