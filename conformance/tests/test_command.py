"""The command, on small targets from outside. Each run is a real second process."""

import json
import subprocess
import sys
import textwrap

import pytest
from minitorch_conformance.clauses import CHAPTERS
from minitorch_conformance.cli import main

FIRST = "device.made-from-a-short-name"
PARSES = "device.parses-its-own-name"
WITHOUT_CUDA = " ".join(str(n) for n, chapter in enumerate(CHAPTERS, 1) if not chapter.cuda)


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs in an empty folder. Gives the exit status, the output and each clause's outcome."""
    monkeypatch.chdir(tmp_path)

    def call(line):
        results = tmp_path / "results.json"
        results.unlink(missing_ok=True)
        words = line.split()
        status = main([*words, "--json", str(results)] if line.startswith("-") else words)
        clauses = json.loads(results.read_text())["clauses"] if results.exists() else []
        return status, "".join(capsys.readouterr()), {c["id"]: c["outcome"] for c in clauses}

    return call


@pytest.fixture
def student(command, tmp_path):
    """A starter named as the reference is. Call it to append code to the package."""
    assert command("starter minitorch")[0] == 0

    def add(code, file="__init__.py"):
        with (tmp_path / "minitorch" / file).open("a", encoding="utf-8") as package:
            package.write(textwrap.dedent(code))

    return add


def test_the_starter_passes_its_first_clause_and_is_told_what_comes_next(command, student):
    _, output, outcomes = command("--target minitorch")
    assert outcomes[FIRST] == "pass"
    assert outcomes[PARSES] == "unsupported"
    assert "fail" not in [outcome for id, outcome in outcomes.items() if "device." not in id]
    assert "Next: --milestone 1 (Devices)" in output


def test_the_starter_lists_its_milestones_and_overwrites_nothing(command, student, tmp_path):
    plan = (tmp_path / "minitorch" / "MILESTONES.md").read_text()
    assert plan.index("## 1. Devices") < plan.index("`at.ScalarType`") < plan.index("## 3.")
    assert "kSparseCPU`," not in plan.replace("no `kSparseCPU`", "")
    status, output, _ = command("starter minitorch")
    assert status == 2
    assert "already exists" in output


def test_a_failure_shows_sentence_expectation_outcome_and_migration(command, tmp_path):
    (tmp_path / "flat.py").write_text(
        "import numpy as np\nclass torch:\n    tensor = staticmethod(np.ravel)\n"
    )
    status, output, _ = command("--target flat.py --id tensor.column-keeps-its-shape")
    assert status == 1
    assert "keeps its inner dimension" in output
    assert "expected   [2, 1]" in output
    assert "happened   [2] (as before #28523)" in output
    assert "drop the inner braces" in output


@pytest.mark.parametrize(
    ("trouble", "report"),
    [("while True: pass", "timed out after 0.5 s"), ("os._exit(3)", "ended the Python process")],
)
def test_a_clause_that_hangs_or_dies_fails_alone(command, student, trouble, report):
    student(f"""
        import os
        def troubled(type, index=None):
            if not isinstance(type, DeviceType):
                {trouble}
            return Device(type, index)
        torch.Device = troubled
    """)
    negative = "device.refuses-a-negative-index"
    line = f"--target minitorch --id {FIRST} {PARSES} {negative} --timeout 0.5"
    status, output, outcomes = command(line)
    assert (status, list(outcomes.values())) == (1, ["pass", "fail", "fail"])
    assert output.count(report) == 1


def test_a_known_divergence_is_excused_but_not_under_strict(command, student):
    negative = "device.refuses-a-negative-index"
    student(f'\ufeff"{negative}" = "Indices count from the end."\r\n', "divergences.toml")
    line = f"--target minitorch --id {FIRST} {negative}"
    status, output, outcomes = command(line)
    assert (status, outcomes[negative]) == (0, "diverges")
    assert "Indices count from the end." in output
    status, _, outcomes = command(f"{line} --strict")
    assert (status, outcomes[negative]) == (1, "fail")


@pytest.mark.parametrize(
    ("entry", "expected_status", "report"),
    [
        (f'{FIRST} = "Stale."', 1, "take it out of the divergence file"),
        ('"device.made-from-a-name" = "Misspelt."', 1, f"did you mean {FIRST}"),
        (f'"{FIRST}" = ""', 2, "a reason"),
        ("not toml", 2, "cannot read"),
    ],
)
def test_a_bad_divergence_file_fails_the_run(command, student, entry, expected_status, report):
    student(entry, "divergences.toml")
    status, output, _ = command(f"--target minitorch --id {FIRST}")
    assert status == expected_status
    assert report in output


def test_strict_takes_a_students_own_minitorch_and_only_passes(command, student):
    assert command(f"--target ./minitorch --strict --id {FIRST}")[0] == 0
    status, output, _ = command(f"--target ./minitorch --strict --id {FIRST} {PARSES}")
    assert status == 1
    assert "1 of 2 selected clauses did not pass" in output


def test_strict_flags_a_target_that_borrows_the_reference_late(command, tmp_path):
    (tmp_path / "borrower.py").write_text(
        "def __getattr__(name):\n"
        "    if name != 'torch':\n"
        "        raise AttributeError(name)\n"
        "    from minitorch.cpp import torch\n"
        "    return torch\n"
    )
    assert command(f"--target borrower --id {FIRST}")[0] == 0
    status, output, _ = command(f"--target borrower --strict --id {FIRST}")
    assert status == 1
    assert "borrows the reference" in output


def test_a_run_with_no_pass_fails(command, tmp_path):
    (tmp_path / "empty.py").touch()
    status, output, outcomes = command("--target empty.py")
    assert (status, set(outcomes.values())) == (1, {"unsupported", "not-run"})
    assert "no clause passed" in output


@pytest.mark.parametrize(
    ("line", "report"),
    [
        ("--target no_such_module", "No module named 'no_such_module'"),
        ("--target before:1", "before:5127"),
        ("--target broken.py", "ZeroDivisionError"),
        ("--id tensor.colum", "did you mean tensor.column-keeps-its-shape"),
        ("--change 5127 --kind regression", "no clause meets"),
        ("explain nothing", "there is no clause"),
        ("starter my-torch", "cannot be imported"),
    ],
)
def test_misuse_is_explained(command, tmp_path, line, report):
    (tmp_path / "broken.py").write_text("1 / 0")
    status, output, _ = command(line)
    assert status == 2
    assert report in output


def test_a_model_fails_the_breaks_of_its_change(command):
    status, output, outcomes = command("--target before:12766 --change 12766 --kind break")
    assert (status, set(outcomes.values())) == (1, {"fail"})
    assert f"{len(outcomes)} break clauses pass their test of the old behaviour" in output


def test_explain_runs_both_sides(command):
    status, output, _ = command("explain tensor.column-keeps-its-shape")
    assert status == 0
    for part in ("before     [2]\n", "after      [2, 1]\n", "why ", "1.3.1      [2]\n", "Fix: "):
        assert part in output


OUTSIDE_BACKEND = """
from minitorch import Backend, register_type
from minitorch.backends.cpu.type import CPUType
from minitorch.cpp import at, std, torch

class MyType(CPUType):
    def binary(self, op, input, other, spec):
        result = super().binary(op, input, other, spec)
        result.data_handle += {error}
        return result

register_type(MyType(Backend.PrivateUse1))
DEVICE = "privateuseone"
"""


def test_a_backend_from_outside_the_package_passes(command, tmp_path):
    (tmp_path / "mine.py").write_text(OUTSIDE_BACKEND.format(error=False))
    status, output, outcomes = command("--target mine.py --milestone " + WITHOUT_CUDA)
    assert (status, set(outcomes.values())) == (0, {"pass"})
    assert "clauses made their tensors on privateuseone" in output


def test_the_clauses_reach_an_outside_backends_kernels(command, tmp_path):
    (tmp_path / "mine.py").write_text(OUTSIDE_BACKEND.format(error=True))
    _, _, outcomes = command("--target mine.py --id grad.*")
    assert outcomes["grad.sums-over-every-path"] == "fail"


@pytest.mark.parametrize("file", ["hw1.v2.py", "hw1.v2/__init__.py", "hw1.v2/part.py"])
def test_a_targets_name_may_have_a_dot(command, tmp_path, file):
    (tmp_path / "hw1.v2").mkdir()
    (tmp_path / "hw1.v2/__init__.py").touch()
    (tmp_path / file).write_text("from minitorch.cpp import at, std, torch")
    assert command(f"--target {file.removesuffix('/__init__.py')} --id {FIRST}")[2][FIRST] == "pass"


@pytest.mark.skipif(sys.platform != "linux", reason="a loop in C is stopped only there")
@pytest.mark.parametrize("hang", ["time.sleep(600)", "sum(range(10**14))"])
def test_a_hung_target_ends_with_the_command(tmp_path, hang):
    (tmp_path / "hangs.py").write_text(f"import time\nprint('started', flush=True)\n{hang}")
    words = [sys.executable, "-m", "minitorch_conformance", "--target", "hangs.py"]
    with subprocess.Popen(words, cwd=tmp_path, stdout=subprocess.PIPE) as parent:
        assert parent.stdout.readline() == b"started\n"
        parent.kill()
        assert parent.communicate(timeout=60)[0] == b""  # the pipe closes when the worker ends


@pytest.mark.parametrize(
    ("words", "status"),
    [
        (["clean.log", "broken.log"], 0),
        (["broken.log", "absent.log"], 2),
        (["my build.log"], 2),
        (["./my logs/build"], 2),
        (["my build output"], 2),
        (["empty.log"], 2),
        (["error:", "nothing", "of", "ours"], 1),
        (["error: 'kSparseCPU' is not a member of 'at', see make.log"], 0),
        (["./a.cpp:1:5: error: 'kSparseCPU' is not a member of 'at'"], 0),
    ],
)
def test_lookup_tells_logs_from_text(tmp_path, monkeypatch, words, status):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty.log").touch()
    (tmp_path / "clean.log").write_text("all is well")
    (tmp_path / "broken.log").write_text("error: 'kSparseCPU' is not a member of 'at'", "utf-16")
    assert main(["lookup", *words]) == status
