"""Open the course in Jupyter: ``python tutorials/start.py``. Any arguments go to Jupyter.

Each tutorial is copied to a notebook of your own, which is never overwritten.
"""

import re
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
NOT_LISTED = ["*.md", "*.json", "__pycache__", "checks", "solutions", "record.py", "start.py"]


def for_jupyter(text: str) -> str:
    """Jupyter serves only this folder, so a link to the manual becomes the page's path."""
    text = re.sub(r"\[([^]]+)\]\(\.\./(docs/[^)]+)\)", r"\1 (`\2`)", text)
    return re.sub(r"\((\d\d-\w+)\.md\)", r"(\1.ipynb)", text)


def main() -> None:
    import jupytext
    from notebook.app import main as serve

    for page in HERE.glob("*.md"):
        copy = HERE / ("00-contents.ipynb" if page.stem == "README" else f"{page.stem}.ipynb")
        if not copy.exists():
            notebook = jupytext.reads(for_jupyter(page.read_text(encoding="utf-8")), "md:myst")
            kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
            notebook.metadata = {"kernelspec": kernel}
            jupytext.write(notebook, copy)
    hidden = [f"--ContentsManager.hide_globs={pattern}" for pattern in NOT_LISTED]
    serve([str(HERE), *hidden, *sys.argv[1:]])


if __name__ == "__main__":
    main()
