"""Sphinx extension: copies the notebooks of tutorials/ to docs/tutorials/, where they are run."""

import os
from pathlib import Path

TUTORIALS = Path(__file__).resolve().parents[2] / "tutorials"
CONTENTS = "\n```{toctree}\n:hidden:\n:glob:\n\n*\n```\n"


def setup(app):
    app.connect("config-inited", lambda app, config: copy_pages(Path(app.srcdir, "tutorials")))
    # Each notebook's kernel inherits these, and so finds course.py and links its clauses.
    os.environ["MINITORCH_MANUAL"] = "1"
    paths = [str(TUTORIALS), os.environ.get("PYTHONPATH")]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    return {"parallel_read_safe": True}


def copy_pages(folder: Path) -> None:
    """Writes every page afresh, so that each build runs them all on the library as it now is."""
    pages = {path.name: path.read_text(encoding="utf-8") for path in TUTORIALS.glob("*.md")}
    pages |= {"index.md": pages.pop("README.md") + CONTENTS, ".gitignore": "*\n"}
    folder.mkdir(exist_ok=True)
    for path in folder.glob("*.md"):
        if path.name not in pages:
            path.unlink()
    for name, text in pages.items():
        (folder / name).write_text(text.replace("](../docs/", "](../"), encoding="utf-8")
