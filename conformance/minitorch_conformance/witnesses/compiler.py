"""Compiling and running C++ snippets against one PyTorch.

Parsing PyTorch's headers takes far longer than any snippet, so all go into one source file. Those
that the compiler blames are recorded and dropped, until the rest build.
"""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from minitorch_conformance.errors import UsageError
from minitorch_conformance.outcomes import Outcome
from minitorch_conformance.witnesses.wheels import Installation

PRELUDE = Path(__file__).with_name("prelude.h")
# The oldest release that takes each language standard.
STANDARDS = {(2, 10): "c++20", (2, 1): "c++17", (1, 4): "c++14", (0, 0): "c++11"}
LIBRARIES = ("torch", "torch_cpu", "caffe2", "c10")


def compiler() -> list[str]:
    command = shlex.split(os.environ.get("CXX") or "g++")
    if not shutil.which(command[0]):
        raise UsageError(f"the witnesses need a C++ compiler: install {command[0]}, or set CXX")
    return command


def compiler_version() -> str:
    return _call([*compiler(), "--version"]).stdout.partition("\n")[0]


def run_snippets(snippets: Mapping[str, str], pytorch: Installation) -> dict[str, Outcome]:
    """The outcome of each named function body."""
    names = list(snippets)
    remaining = dict(enumerate(snippets.values()))
    outcomes: dict[int, Outcome] = {}
    with tempfile.TemporaryDirectory() as folder:
        source, program = Path(folder, "witnesses.cpp"), Path(folder, "witnesses")
        while True:
            source.write_text(_source(remaining), encoding="utf-8")
            build = _call([*compiler(), str(source), "-o", str(program), *_flags(pytorch)])
            if build.returncode == 0:
                break
            errors = _blame(build.stderr, "error")
            if not errors:
                log = build.stderr[-2000:]
                raise UsageError(f"cannot build against PyTorch {pytorch.release}:\n{log}")
            for number, message in errors.items():
                outcomes[number] = Outcome("compile error", message)
                del remaining[number]
        ran = _call([str(program)])
    if ran.returncode:
        raise UsageError(f"cannot run against PyTorch {pytorch.release}:\n{ran.stderr[-2000:]}")
    warnings = _blame(build.stderr, "warning")
    for chunk in ran.stdout.replace(str(pytorch.root), "torch").split("\n@witness ")[1:]:
        heading, _, output = chunk.partition("\n")
        outcomes[int(heading)] = replace(_read(output), warning=warnings.get(int(heading), ""))
    return {name: outcomes[number] for number, name in enumerate(names)}


def _call(command: list[str]) -> subprocess.CompletedProcess[str]:
    # The C locale gives English messages and straight quotes. One thread makes fork() safe.
    env = dict(os.environ, LC_ALL="C", OMP_NUM_THREADS="1")
    return subprocess.run(command, env=env, capture_output=True, text=True, errors="replace")


def _source(snippets: Mapping[int, str]) -> str:
    """Each snippet is a function, under a file name of its own so that errors point to it."""
    functions = [
        f'#line 1 "witness-{number}"\nvoid witness_{number}() {{\n{snippet}\n}}'
        for number, snippet in snippets.items()
    ]
    calls = [f"run_witness({number}, witness_{number});" for number in snippets]
    main = ['#line 1 "main"', "int main() {", *calls, "}"]
    return "\n".join([f'#include "{PRELUDE}"', *functions, *main])


def _flags(pytorch: Installation) -> list[str]:
    version = tuple(int(part) for part in re.findall(r"\d+", pytorch.release)[:2])
    lib = pytorch.root / "lib"
    include = lib / "include" if version < (1, 1) else pytorch.root / "include"
    # Which std::string the library was built with shows in the symbols of c10::Error.
    new_string_abi = bool(re.search(rb"_ZN3c105Error\w*__cxx11", (lib / "libc10.so").read_bytes()))
    return [
        f"-std={next(std for since, std in STANDARDS.items() if version >= since)}",
        f"-D_GLIBCXX_USE_CXX11_ABI={int(new_string_abi)}",
        f"-I{include}",
        f"-I{include}/torch/csrc/api/include",
        f"-L{lib}",
        f"-Wl,-rpath,{lib}",
        "-Wl,--allow-shlib-undefined",  # 1.0.1 refers to CUDA symbols that it does not link
        *(f"-l{name}" for name in LIBRARIES if (lib / f"lib{name}.so").exists()),
        # Blame a macro's user, not its definition; and do not stop at the twentieth error.
        "-ferror-limit=0" if "clang" in compiler_version() else "-ftrack-macro-expansion=0",
    ]


def _blame(log: str, severity: str) -> dict[int, str]:
    """The first diagnostic of this severity that each snippet caused."""
    blamed: dict[int, str] = {}
    current = None
    for line in log.splitlines():
        if place := re.match(r"witness-(\d+):", line):
            current = int(place[1])
        if (message := re.search(rf": {severity}: (.*)", line)) and current is not None:
            blamed.setdefault(current, message[1])
            current = None
    return blamed


def _read(output: str) -> Outcome:
    """Make an Outcome of what `run_witness` printed."""
    if crash := re.search(r"@crash (.*)", output):
        return Outcome("crash", crash[1])
    if thrown := re.search(r"@throws (.*)", output):
        # c10::Error appends the function and file that threw.
        return Outcome("throws", re.sub(r" \(\S+ at \S+:\d+\)$", "", thrown[1]).strip())
    return Outcome("value", output.removesuffix(", "))
