"""`lookup` on recorded messages, on other compilers' wordings, and on logs as people save them."""

# ruff: noqa: RUF001  (compilers print curly quotes)
import os
import subprocess
import sys

import pytest
from minitorch_conformance.lookup.messages import recorded_messages
from minitorch_conformance.lookup.search import decode, lookup, search

MACRO = "dispatch.macro-deprecates-type"
MACRO_ERROR = "cannot convert ‘const at::DeprecatedTypeProperties’ to ‘c10::ScalarType’"
NOISE = "[1/3] c++ -MMD -c ops.cpp -o ops.o\nops.cpp:3:5: warning: unused variable ‘n’\n"
BREAK_MESSAGES = [message for message in recorded_messages() if message.clause.kind == "break"]


def found(log):
    return [match.message.clause.id for match in search(log)]


def name(message):
    return f"{message.clause.id}-{message.releases[0]}"


@pytest.mark.parametrize("message", BREAK_MESSAGES, ids=name)
def test_a_break_message_with_its_source_line_finds_its_clause(message):
    assert found(f"a.cpp:1:1: error: {message.text}\n{message.source}\n  ^")[0] == message.clause.id


@pytest.mark.parametrize("message", recorded_messages(), ids=name)
def test_a_message_alone_finds_the_clauses_that_drew_those_very_words(message):
    owners = {other.clause for other in recorded_messages() if other.text == message.text}
    first = search(message.text)[0].message.clause
    assert first in owners
    assert first.kind == "break" or all(owner.kind != "break" for owner in owners)
    assert message.clause.id in found(message.text)


@pytest.mark.parametrize(
    ("clause", "line"),
    [
        # clang 23
        (MACRO, "no viable conversion from 'const DeprecatedTypeProperties' to 'at::ScalarType'"),
        ("dtype.cannot-be-switched-on", "statement requires expression of integer type"),
        ("dispatch.type-has-no-scalar-type", "member access into incomplete type 'const at::Type'"),
        ("backend.sparse-has-no-short-name", "no member named 'kSparseCPU' in namespace 'at'"),
        (
            "backend.does-not-make-a-device",
            "no matching conversion for functional-style cast from 'c10::Backend' to 'at::Device'",
        ),
        # nvcc 13
        (
            "backend.kcpu-is-not-a-backend",
            'a value of type "c10::DeviceType" cannot be used to initialize an entity of type '
            '"c10::Backend"\n  at::Backend backend = at::kCPU;\n     ^',
        ),
        ("view.base-is-the-root", 'class "at::Tensor" has no member "base"'),
        # In MSVC's style
        (
            MACRO,
            "C2664: 'c10::ScalarType detail::scalar_type(c10::ScalarType)': cannot convert "
            "argument 1 from 'const at::DeprecatedTypeProperties' to 'c10::ScalarType'",
        ),
        (
            "dispatch.no-factories-through-type",
            "C2039: 'tensorFromBlob': is not a member of 'at::DeprecatedTypeProperties'",
        ),
        (
            "dtype.cannot-be-switched-on",
            "C2450: switch expression of type 'caffe2::TypeMeta' is illegal",
        ),
        (
            "dtype.is-not-a-scalar-type",
            "C2440: 'initializing': cannot convert from 'caffe2::TypeMeta' to 'c10::ScalarType'",
        ),
        # Other values and other members than the witnesses'
        ("dispatch.dot-checks-its-output", "result dtype Long does not match self dtype Half"),
        (
            "tensor.overflow-is-refused",
            "value cannot be converted to type int16_t without overflow",
        ),
        ("dispatch.macro-names-what-it-lacks", "\"roi_align\" not implemented for 'Half'"),
        (
            "dispatch.no-operators-through-type",
            "‘class at::DeprecatedTypeProperties’ has no member named ‘zeros’",
        ),
    ],
)
def test_other_wordings(clause, line):
    assert found(f"ops.cpp(12): error: {line}")[0] == clause


@pytest.mark.parametrize(
    "log",
    [
        "",
        NOISE,
        "a.cpp:1:1: error: cannot convert ‘c10::ScalarType’ to ‘at::DeprecatedTypeProperties’",
        "a.cpp:1:1: error: ‘class Widget’ has no member named ‘base’",
        "a.cpp:1:1: error: ‘class at::Tensor’ has no member named ‘frobnicate’",
        "a.cpp:1:1: error: no matching function for call to ‘c10::Device::Device(double)’",
        "a.cpp:1:1: error: switch quantity not an integer\n  1 | switch (name) {\n    |    ^~~~",
        "a.cu(1): error: expression must be a modifiable lvalue\n  f() = 1;\n  ^",
        "fatal error: THC/THC.h: No such file or directory",
        "<" * 5000 + "conversion from " * 500,
    ],
)
def test_other_errors_match_nothing(log, capsys):
    assert lookup(log) == 1
    assert "Nothing here matches" in capsys.readouterr().out


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_saved_log_in_any_encoding(encoding, newline):
    log = f"{NOISE}ops.cpp:9:1: error: {MACRO_ERROR}\n".replace("\n", newline)
    (first, *_) = search(decode(log.encode(encoding)))
    assert (first.message.clause.id, first.line_number) == (MACRO, 3)


@pytest.mark.parametrize(
    "mangled",
    [
        MACRO_ERROR.replace("‘", "‘\x1b[01m\x1b[K").replace("’", "\x1b[m\x1b[K’"),
        MACRO_ERROR.replace("‘", "‘^[[01m^[[K").replace("’", "^[[m^[[K’"),
        MACRO_ERROR.encode().decode("cp1252", "replace"),
        MACRO_ERROR.replace("‘", "").replace("’", ""),
        f"{MACRO_ERROR[:33]}\n{MACRO_ERROR[33:]}",
    ],
    ids=["colour", "copied colour", "wrong encoding", "no quotes", "wrapped in a word"],
)
def test_a_mangled_message(mangled):
    assert found(f"{NOISE}ops.cpp:9:1: error: {mangled}")[0] == MACRO


def test_an_error_comes_before_the_warnings_above_it():
    warning = "a.cpp:1:1: warning: 'type' is deprecated: Tensor.type() is deprecated.\n"
    clauses = found(f"{warning * 500}a.cpp:9:1: error: {MACRO_ERROR}")
    assert clauses[0] == MACRO
    assert "type.tells-backend-and-scalar-type" in clauses


@pytest.mark.parametrize("message", recorded_messages(), ids=name)
def test_the_answer_fits_one_screen(message, capsys):
    assert lookup(message.text) == 0
    assert len(capsys.readouterr().out.splitlines()) <= 24


def test_the_command_reads_standard_input_and_imports_no_library():
    program = (
        "import sys; from minitorch_conformance.cli import main; status = main(['lookup']);"
        "assert not {'torch', 'minitorch'} & set(sys.modules); sys.exit(status)"
    )
    log = f"{NOISE}a.cpp:9:1: error: {MACRO_ERROR} \x1b]0;title\x07".encode("utf-16")
    done = subprocess.run([sys.executable, "-c", program], input=log, capture_output=True)
    assert done.returncode == 0
    assert done.stdout.startswith(b"Fix: ")
    assert b"t.scalar_type()" in done.stdout
    assert b"\x1b" not in done.stdout


def test_the_command_reads_a_named_file_and_prints_to_an_ascii_terminal(tmp_path):
    (tmp_path / "build.log").write_text(f"{NOISE}a.cpp:9:1: error: {MACRO_ERROR}", "utf-8")
    command = [sys.executable, "-m", "minitorch_conformance", "lookup", tmp_path / "build.log"]
    ascii_only = dict(os.environ, PYTHONIOENCODING="ascii")
    output = subprocess.run(command, env=ascii_only, capture_output=True, check=True).stdout
    assert b"line 3 " in output


@pytest.mark.parametrize(("words", "advice"), [(["no-such.log"], b"no file"), ([], b"2>&1")])
def test_a_missing_log_gets_no_verdict(words, advice):
    command = [sys.executable, "-m", "minitorch_conformance", "lookup", *words]
    done = subprocess.run(command, input=b"\n", capture_output=True)
    assert (done.returncode, done.stdout) == (2, b"")
    assert advice in done.stderr
