"""Sphinx extension: copies the notebooks of tutorials/ to docs/tutorials/, where they are run."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TUTORIALS = ROOT / "tutorials"
CONTENTS = "\n```{toctree}\n:hidden:\n:glob:\n\n*\n```\n"


def setup(app):
    app.connect("config-inited", lambda app, config: copy_pages(Path(app.srcdir, "tutorials")))
    app.connect("source-read", depend_on_the_library)
    # Each notebook's kernel inherits these, and so finds course.py and links its clauses.
    os.environ["MINITORCH_MANUAL"] = "1"
    paths = [str(TUTORIALS), os.environ.get("PYTHONPATH")]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    return {"parallel_read_safe": True}


def copy_pages(folder: Path) -> None:
    pages = {path.name: path.read_text(encoding="utf-8") for path in TUTORIALS.glob("*.md")}
    pages |= {"index.md": pages.pop("README.md") + CONTENTS, ".gitignore": "*\n"}
    folder.mkdir(exist_ok=True)
    for path in folder.glob("*.md"):
        if path.name not in pages:
            path.unlink()
    for name, text in pages.items():
        path, text = folder / name, text.replace("](../docs/", "](../")
        if not path.exists() or path.read_text(encoding="utf-8") != text:  # spares a rebuild
            path.write_text(text, encoding="utf-8")


def depend_on_the_library(app, docname: str, source: list[str]) -> None:
    """A tutorial shows the library's source and its output, so it is stale when they change."""
    if docname.startswith("tutorials/"):
        for path in (*ROOT.glob("minitorch/**/*.py"), *TUTORIALS.glob("**/*.py")):
            app.env.note_dependency(path)
