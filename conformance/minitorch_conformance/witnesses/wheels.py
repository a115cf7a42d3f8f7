"""Fetching the recorded releases. A wheel ships PyTorch's C++ headers and libraries, so it is
only unpacked, never installed, and the Python that it was built for does not matter."""

import hashlib
import importlib.metadata
import importlib.util
import os
import subprocess
import sys
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

from minitorch_conformance.errors import UsageError

OLD_WHEELS = {
    "1.0.1": "1330e1c47302113f05e65b17e518e9ebcf41b53982e38ee4e662fbc5390bb46c",
    "1.1.0": "40c644abef1767dcac58f3285021ea963123b392e5628d402e985123ea8701ca",
    "1.3.1": "0cec2e13a2e95c24c34f17d437f354ee2a40902e8d515a524556b350e12555dd",
    "1.4.0": "8856f334aa9ecb742c1504bd2563d0ffb8dceb97149c8d72a04afa357f667dbc",
}
WHEEL_TAGS = "--python-version=3.6 --implementation=cp --abi=cp36m --platform=manylinux1_x86_64"


@dataclass(frozen=True)
class Installation:
    """An unpacked PyTorch: its release, and the `torch` folder that holds `lib`."""

    release: str
    root: Path


def default_cache() -> Path:
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return home / "minitorch" / "releases"


def installed() -> Installation:
    """The PyTorch that `import torch` would find."""
    spec = importlib.util.find_spec("torch")
    if spec is None or spec.origin is None:
        raise UsageError("PyTorch is not installed here; install the version that you want to ask")
    release = importlib.metadata.version("torch").partition("+")[0]
    return Installation(release, Path(spec.origin).parent)


def fetch(release: str, cache: Path) -> Installation:
    """Download, check and unpack an old release, unless the cache has it."""
    root = cache / release
    if not root.exists():
        cache.mkdir(parents=True, exist_ok=True)
        # The folder gets its name last, so an interrupted fetch leaves nothing that looks whole.
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            wheel = _download(release, Path(scratch))
            unpack(wheel, OLD_WHEELS[release], Path(scratch)).rename(root)
    return Installation(release, root)


def _download(release: str, folder: Path) -> Path:
    """pip shows the progress, and honours the user's index and proxy settings."""
    print(f"Fetching PyTorch {release} (about 700 MB)", flush=True)
    pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
    command = [*pip, *WHEEL_TAGS.split(), f"--dest={folder}", f"torch=={release}"]
    if subprocess.run(command).returncode:
        raise UsageError(f"pip could not download torch {release}; its message is above")
    return next(folder.glob("*.whl"))


def unpack(wheel: Path, sha256: str, folder: Path) -> Path:
    with wheel.open("rb") as file:
        found = hashlib.file_digest(file, "sha256").hexdigest()
    if found != sha256:
        raise UsageError(f"{wheel.name} has SHA-256 {found}, not {sha256}; it was not unpacked")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder)
    return folder / "torch"
