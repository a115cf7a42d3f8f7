"""What the tutorials use to show source, clauses and exercises, in Jupyter and on the web alike."""

import ast
import hashlib
import inspect
import json
import os
import re
import subprocess
import sys
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from check import FILES, HERE, checks_of

import minitorch

PACKAGE = Path(minitorch.__file__).parent
RECORDED = HERE / "recorded.json"


class Markdown(str):
    def _repr_markdown_(self) -> str:
        return self


def source(*objects: Any) -> Markdown:
    """The source of these functions or classes, as it is in the library that is running."""
    files: dict[str, list[str]] = {}
    for item in objects:
        item = inspect.unwrap(getattr(item, "fget", item))
        text = textwrap.dedent(inspect.getsource(item))
        files.setdefault(inspect.getfile(item), []).append(text)
    listings = (_listing(Path(file), "python", "\n".join(texts)) for file, texts in files.items())
    return Markdown("\n".join(listings))


def cuda_source(file: str, name: str) -> Markdown:
    """One struct or function of a file of kernels, with the comment above it."""
    path = PACKAGE / "backends/cuda/kernels" / file
    paragraph = rf"^(?:\S.*\n)*\w[^\n(]*\b{name}(?:\(| \{{)(?s:.*?)^\}};?\n"
    found = re.search(paragraph, path.read_text(encoding="utf-8"), re.MULTILINE)
    if found is None:
        raise LookupError(f"{file} does not define {name}")
    return Markdown(_listing(path, "cuda", found[0]))


def _listing(path: Path, language: str, text: str) -> str:
    root = PACKAGE.parent if path.is_relative_to(PACKAGE) else path.parents[1]
    return f"`{path.relative_to(root).as_posix()}`\n\n```{language}\n{text.rstrip()}\n```\n"


def clauses(*ids: str) -> Markdown:
    """The specification's own sentence for each of these clauses, with a link in the manual."""
    from minitorch_conformance.clauses import CLAUSES

    name = "[{0}](#clause-{0})" if "MINITORCH_MANUAL" in os.environ else "`{0}`"
    return Markdown("".join(f"- {name.format(id)}: {CLAUSES[id].sentence}\n" for id in ids))


@contextmanager
def raises(kind: type[Exception]) -> Iterator[None]:
    """Print the error that a block is meant to raise. If it raises none, that is an error."""
    try:
        yield
    except kind as error:
        print(textwrap.fill(f"{kind.__name__}: {error}", 88, subsequent_indent="    "))
    else:
        raise AssertionError(f"this block should have raised {kind.__name__}")


def exercises(tutorial: int) -> Markdown:
    """Each task, with its hint and its solution folded away."""
    file = FILES[tutorial]
    tasks, solutions = (_definitions(HERE / folder / file) for folder in ("exercises", "solutions"))
    parts = [f"Write your answers in `tutorials/exercises/{file}`."]
    for number, (name, check) in enumerate(checks_of(tutorial).items(), 1):
        task = ast.get_docstring(ast.parse(tasks[name]).body[-1]) if name in tasks else ""
        parts += [f"**{tutorial}.{number} `{name}`.** {task or ''}"]
        parts += [_folded("Hint", inspect.getdoc(check))]
        parts += [_folded("Solution", f"```python\n{solutions[name].strip()}\n```")]
    parts += [f"Check them with `python tutorials/check.py {tutorial}`, or with the next cell."]
    return Markdown("\n\n".join(parts))


def _definitions(path: Path) -> dict[str, str]:
    """The text of each function and class in a file, after the imports that it uses."""
    text = path.read_text(encoding="utf-8-sig")
    imports, definitions = [], {}
    for node in ast.parse(text).body:
        code = ast.get_source_segment(text, node)
        if isinstance(node, ast.Import | ast.ImportFrom):
            imports.append(code)
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            used = [line for line in imports if line.split()[-1] in re.findall(r"\w+", code)]
            definitions[node.name] = "\n".join([*used, "", code])
    return definitions


def _folded(title: str, text: str | None) -> str:
    return (
        f"<details style='margin: 0 0 0.7em 1em'><summary>{title}</summary>\n\n{text}\n\n</details>"
    )


def check(tutorial: int) -> None:
    """Check the answers as they are now saved."""
    _run(str(HERE / "check.py"), str(tutorial))


def conformance(*arguments: str, status: int = 0) -> None:
    """Run the ``minitorch-conformance`` command, which should end with this exit status."""
    ended = _run("-m", "minitorch_conformance", *arguments)
    assert ended == status, f"the command should have ended with status {status}, not {ended}"


def _run(*arguments: str) -> int:
    command = [sys.executable, "-X", "utf8", *arguments]
    done = subprocess.run(command, cwd=HERE, capture_output=True, encoding="utf-8")
    print(done.stdout + done.stderr, end="")
    return done.returncode


def cell_key(cell: str) -> str:
    return hashlib.sha256(cell.strip().encode()).hexdigest()[:12]


def run_or_replay(cell: str, names: dict[str, Any]) -> None:
    """Run a cell on the CUDA emulator. With no C++ compiler, show what record.py saw."""
    try:
        minitorch.cuda.emulate()
    except RuntimeError as error:
        recorded = json.loads(RECORDED.read_text(encoding="utf-8"))
        if "C++ compiler" not in str(error) or cell_key(cell) not in recorded:
            raise
        print("[Recorded output. This cell did not run, because there is no C++ compiler.]")
        print(recorded[cell_key(cell)], end="")
    else:
        exec(cell, names)


def load_ipython_extension(shell: Any) -> None:
    """``%load_ext course`` adds ``%%cuda``, which marks a cell that runs kernels."""
    shell.register_magic_function(
        lambda _, cell: run_or_replay(cell, shell.user_ns), "cell", "cuda"
    )
