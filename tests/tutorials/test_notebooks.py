"""The docs build runs the notebooks. These tests hold what that run relies on."""

import importlib
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import minitorch

TUTORIALS = Path(__file__).parents[2] / "tutorials"


@pytest.fixture
def course(monkeypatch):
    monkeypatch.syspath_prepend(TUTORIALS)
    return importlib.import_module("course")


def test_a_block_that_should_raise_fails_if_it_does_not(course, capsys):
    with course.raises(KeyError):
        {}["missing"]
    assert capsys.readouterr().out == "KeyError: 'missing'\n"
    with pytest.raises(AssertionError, match="should have raised"), course.raises(KeyError):
        pass
    with pytest.raises(ZeroDivisionError), course.raises(KeyError):
        print(1 / 0)


@pytest.mark.parametrize("path", sorted(TUTORIALS.glob("[0-9]*.md")), ids=lambda path: path.stem)
def test_each_tutorial_has_its_parts(course, path):
    text, number = path.read_text(encoding="utf-8"), int(path.name[:2])
    assert "raises-exception" not in text  # with that tag, a cell may raise or not
    assert set(re.findall(r"^```\{(.*)\}", text, re.MULTILINE)) == {"code-cell"}
    assert text.count("> **Predict") == text.count("[hide-output]") > 0
    assert f"exercises({number})" in text
    assert 1 <= course.exercises(number).count("<summary>Solution") <= 3
    assert course.clauses(*re.findall(r'"(.*)",', text.partition("\nclauses(")[2]))
    assert path.name in (TUTORIALS / "README.md").read_text(encoding="utf-8")


def test_source_is_the_librarys_own(course):
    assert "`minitorch/core/promotion.py`\n\n```python\ndef promote_types(" in course.source(
        minitorch.promote_types
    )
    kernel = course.cuda_source("reduce.cu", "combine_lanes")
    assert "template <class State>\nDEVICE State combine_lanes(" in kernel
    assert kernel.count("{") == kernel.count("}")
    assert kernel.count("DEVICE") == 1


def test_with_no_compiler_each_kernel_cell_shows_its_recording(course):
    program = """
import course, record
for marked, cell in record.cells():
    if marked:
        course.run_or_replay(cell, {})
"""
    done = subprocess.run(
        [sys.executable, "-c", program],
        cwd=TUTORIALS,
        env={**os.environ, "CXX": "no-such-compiler"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, f"run tutorials/record.py\n{done.stderr}"
    recorded = json.loads(course.RECORDED.read_text(encoding="utf-8"))
    assert re.split(r"\[Recorded output\..*\n", done.stdout) == ["", *recorded.values()]


def test_links_are_rewritten_for_jupyter(course):
    text = "[One](01-tour.md), [a GPU](../docs/gpu.md) and [a change](https://example.org/a.md)"
    assert importlib.import_module("start").for_jupyter(text) == (
        "[One](01-tour.ipynb), a GPU (`docs/gpu.md`) and [a change](https://example.org/a.md)"
    )


def test_a_solution_is_shown_with_just_the_imports_that_it_uses(course):
    shown = course.exercises(10)
    assert "```python\nimport numpy as np\n\ndef softplus_kernel(" in shown
    assert "```python\ndef softplus_gradient(" in shown
