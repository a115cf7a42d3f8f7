"""The specification on real PyTorch: its Python API, and its C++ through the witnesses."""

import json
import os
import shutil

import pytest
from minitorch_conformance.changes import TODAY
from minitorch_conformance.clauses import CLAUSES
from minitorch_conformance.cli import main

torch = pytest.importorskip("torch")


def test_every_clause_that_python_can_see_passes(tmp_path):
    assert main(["--target", "torch", "--json", str(tmp_path / "results.json")]) == 0
    for result in json.loads((tmp_path / "results.json").read_text())["clauses"]:
        clause = CLAUSES[result["id"]]
        runs = torch.cuda.is_available() or not clause.cuda
        expected = ("pass" if runs else "not-run") if clause.python else "unsupported"
        assert result["outcome"] == expected, clause.id


@pytest.mark.skipif(not shutil.which(os.environ.get("CXX", "g++")), reason="needs a C++ compiler")
@pytest.mark.skipif(not torch.__version__.startswith(TODAY), reason=f"the record is of {TODAY}")
def test_the_witnesses_and_fixes_do_what_the_record_says(capsys):
    assert main(["witness"]) == 0
    assert "snippets agree with the record" in capsys.readouterr().out
