"""Compiled modules, kept on disk under a hash of their source, compiler and architecture.

Upstream: the kernel cache of the jiterator (aten/src/ATen/native/cuda/jit_utils.cpp).
Simplified: nothing is ever evicted, and the folder may be deleted at any time.
"""

import functools
import hashlib
import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from minitorch.backends.cuda.driver import KERNELS


def folder() -> Path:
    if chosen := os.environ.get("MINITORCH_KERNEL_CACHE"):
        return Path(chosen).absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "minitorch", "kernels")


@functools.cache
def digest(sources: Path) -> str:
    """A hash of every file in a folder of sources, any of which a module may include."""
    contents = [path.read_bytes() for path in sorted(sources.iterdir()) if path.is_file()]
    return hashlib.sha256(b"\0".join(contents)).hexdigest()


def compiled(source: str, compiler: str, compile: Callable[[str], bytes]) -> Path:
    """The file that holds `compile(source)`, which is called only if there is none yet."""
    key = hashlib.sha256("\0".join([source, compiler, digest(KERNELS)]).encode()).hexdigest()
    path = folder() / f"{key[:32]}.module"
    if not path.exists():
        module = compile(source)
        try:
            _write_atomically(path, module)
        except OSError as error:
            raise RuntimeError(
                f"cannot keep compiled kernels in {path.parent} ({error.strerror}): "
                "set MINITORCH_KERNEL_CACHE to a folder that you can write to"
            ) from error
    return path


def _write_atomically(path: Path, contents: bytes) -> None:
    """Another process may look at any moment, and must find the whole file or none."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch, path.name)
        with draft.open("wb") as file:
            file.write(contents)
            file.flush()
            os.fsync(file.fileno())  # or a crash could leave the name on an empty file
        draft.replace(path)
