"""The architecture page's reading path is as long as it says, stands alone, and is honest."""

import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "minitorch"
PAGE = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
LISTED, LEFT_OUT = PAGE.split("## The reading path")[1].split("### What the path leaves out")
PATH = re.findall(r"\| `([\w/]+\.py)` \|", LISTED)
EXCEPTIONS = re.findall(r"`([\w/]+(?:\.py|/))`(?=.* \|)", LEFT_OUT)


def source(file):
    return (PACKAGE / file).read_text(encoding="utf-8")


def nodes(file, kind):
    return [node for node in ast.walk(ast.parse(source(file))) if isinstance(node, kind)]


def lines_of_code(file):
    texts = (node for node in nodes(file, ast.Expr) if isinstance(node.value, ast.Constant))
    prose = {n for node in texts for n in range(node.lineno, node.end_lineno + 1)}
    lines = (line.strip() for n, line in enumerate(source(file).splitlines(), 1) if n not in prose)
    return sum(1 for line in lines if line and not line.startswith("#"))


def imports(file):
    """The files that it imports, even inside a function or only for their types."""
    for node in nodes(file, ast.ImportFrom):
        if node.module.startswith("minitorch"):
            parent = node.module.split(".")[1:]
            for alias in node.names:
                options = ["/".join([*parent, alias.name]), "/".join(parent)]
                files = (name + end for name in options for end in (".py", "/__init__.py"))
                yield next(name for name in files if (PACKAGE / name).exists())


def test_the_path_is_about_2500_lines():
    assert 2250 <= sum(map(lines_of_code, PATH)) <= 2750


def test_it_imports_only_its_listed_exceptions():
    outside = {name for file in PATH for name in imports(file)} - set(PATH)
    assert {name for name in outside if not name.startswith(tuple(EXCEPTIONS))} == set()
    assert [each for each in EXCEPTIONS if not any(x.startswith(each) for x in outside)] == []
    assert len(EXCEPTIONS) <= 13


def test_it_has_no_cast_and_any_only_for_handles_and_users_data():
    def using(name):
        return {file for file in PATH if name in (node.id for node in nodes(file, ast.Name))}

    handles = {"aten/storage.py", "aten/tensor_impl.py"}
    data = {"aten/tensor_data_container.py", "aten/tensor_new.py"}
    operands = {"aten/python/operators.py", "aten/ops/elementwise.py"}
    assert using("cast") == set()
    assert using("Any") <= handles | data | operands


def files_of(floor):
    return [path.relative_to(PACKAGE).as_posix() for path in (PACKAGE / floor).rglob("*.py")]


@pytest.mark.parametrize("floor", ["autograd", "backends", "cpp", "explain", "nn", "optim"])
def test_other_floors_use_no_private_name_of_a_tensor(floor):
    used = {node.attr for file in files_of(floor) for node in nodes(file, ast.Attribute)}
    assert not used & {"_lazy_storage", "_storage_offset"}
    names = (
        alias.name
        for file in files_of(floor)
        for node in nodes(file, ast.ImportFrom)
        if node.module.startswith("minitorch.aten")
        for alias in node.names
    )
    assert [name for name in names if name.startswith("_")] == []


def test_only_autograd_knows_of_autograd_meta():
    users = {
        file for file in files_of(".") if re.search(r"autograd_meta|\._ensure_meta\(", source(file))
    }
    assert {file.partition("/")[0] for file in users} == {"autograd"}
    assert "autograd/variable_type.py" not in users
