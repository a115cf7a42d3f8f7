"""Runs the Python examples of the README and the manual, and compares the output of each ``>>>``.

A page has a process and a folder to itself, as its reader would. To try one: python THIS PAGE
"""

import doctest
import subprocess
import sys
from pathlib import Path

import pytest
from sybil import Sybil
from sybil.evaluators.doctest import DocTestEvaluator
from sybil.parsers.abstract import DocTestStringParser
from sybil.parsers.myst import CodeBlockParser, PythonCodeBlockParser, SkipParser

ROOT = Path(__file__).parents[1]
# The first two are generated, and the Python in the third is fragments of the reader's own code.
NOT_RUN = ("docs/spec/", "docs/tutorials/", "docs/conformance/targets.md", "docs/_build/")
PAGES = [
    name
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
    if not (name := path.relative_to(ROOT).as_posix()).startswith(NOT_RUN)
    and "```py" in path.read_text(encoding="utf-8")
]


def pycon_blocks(document):
    parse = DocTestStringParser(DocTestEvaluator(doctest.ELLIPSIS))
    for block in CodeBlockParser("pycon", evaluator=print)(document):
        for region in parse(block.parsed, document.path):
            region.adjust(block, block.parsed)
            yield region


def run(page, folder):
    command = [sys.executable, __file__, page]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize("page", PAGES)
def test_examples_print_what_the_page_says(page, tmp_path):
    done = run(ROOT / page, tmp_path)
    if "needs a C++ compiler" in done.stderr:
        pytest.skip("the emulator needs a C++ compiler")
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("language", ["pycon", "python"])
def test_a_wrong_output_is_noticed(language, tmp_path):
    (tmp_path / "page.md").write_text(f"```{language}\n>>> 1 + 1\n3\n```\n")
    assert "Expected:\n    3\nGot:\n    2" in run("page.md", tmp_path).stderr


if __name__ == "__main__":
    python_blocks = PythonCodeBlockParser(doctest_optionflags=doctest.ELLIPSIS)
    document = Sybil([pycon_blocks, python_blocks, SkipParser()]).parse(Path(sys.argv[1]))
    for example in document.examples():
        example.evaluate()
