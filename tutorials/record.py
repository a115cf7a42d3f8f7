"""Record the ``%%cuda`` cells' output again, for readers who have no C++ compiler."""

import io
import json
import re
from collections.abc import Iterator
from contextlib import redirect_stdout

from course import HERE, RECORDED, cell_key

import minitorch

CELL = re.compile(r"^```\{code-cell\}.*\n(?::.*\n)*\s*((?s:.*?))^```$", re.MULTILINE)


def cells() -> Iterator[tuple[bool, str]]:
    """Each cell of the CUDA tutorial without its magics, and whether it is marked ``%%cuda``."""
    for cell in CELL.findall((HERE / "09-cuda.md").read_text(encoding="utf-8")):
        yield cell.startswith("%%cuda"), re.sub(r"(?m)^%.*\n", "", cell)


def main() -> None:
    minitorch.cuda.emulate()
    names, recorded = {}, {}
    for marked, cell in cells():
        with redirect_stdout(io.StringIO()) as printed:
            exec(cell, names)
        if marked:
            recorded[cell_key(cell)] = printed.getvalue()
    RECORDED.write_text(json.dumps(recorded, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
