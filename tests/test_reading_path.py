"""The architecture page's reading path names real files, and is as long as it says."""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).parents[1]


def lines_of_code(path):
    source = path.read_text(encoding="utf-8")
    prose = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            prose.update(range(node.lineno, node.end_lineno + 1))
    lines = (line.strip() for n, line in enumerate(source.splitlines(), 1) if n not in prose)
    return sum(1 for line in lines if line and not line.startswith("#"))


def test_the_path_is_about_2500_lines():
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    files = re.findall(r"\| `([\w/]+\.py)` \|", page)
    assert 2250 <= sum(lines_of_code(ROOT / "minitorch" / file) for file in files) <= 2750
