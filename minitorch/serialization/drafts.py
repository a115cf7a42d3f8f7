"""Replacing a file so that a failure, or a process that is killed, keeps the earlier one whole.

The new file is written in a hidden folder beside its place, and then moved there. A process holds a
lock in its folder while it writes. The system releases that however the process ends, so the next
save can tell an abandoned folder from one in use.
"""

import os
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

_PREFIX = ".saving-"

#: The directory that was swept last, and the time at which it may be swept again.
_last_sweep: dict[Path, float] = {}


@contextmanager
def replacing(name: str | os.PathLike[str]) -> Iterator[Path]:
    """Gives the path to write to."""
    path = Path(name).resolve()
    if not path.parent.is_dir():
        raise FileNotFoundError(f"cannot save {name}: there is no directory {path.parent}")
    if path.exists():
        if not path.is_file():
            raise OSError(f"cannot save {name}: it is a directory or a device. Name a file.")
        try:
            path.open("ab").close()  # a move would ask only for the directory's permission
        except PermissionError:
            raise PermissionError(
                f"cannot save {name}: it is read-only. Name another file."
            ) from None
    _sweep(path.parent)
    with (
        TemporaryDirectory(dir=path.parent, prefix=_PREFIX, ignore_cleanup_errors=True) as scratch,
        Path(scratch, "lock").open("ab") as lock,
    ):
        with suppress(OSError):  # where there are no locks, no sweep gets one either
            _take(lock)
        draft = Path(scratch, "draft")
        draft.touch()
        Path(scratch, "started").touch()  # unlike the draft, this stays until the folder goes
        earlier = (path if path.exists() else draft).stat()
        yield draft
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        if sys.platform != "win32":
            with suppress(OSError):  # only root may give a file to another user
                os.chown(draft, earlier.st_uid, earlier.st_gid)
        draft.chmod(earlier.st_mode)
        draft.replace(path)


def _sweep(directory: Path) -> None:
    """Delete the folders of saves that were killed."""
    start = time.monotonic()
    if start < _last_sweep.get(directory, start):
        return
    for folder in directory.glob(f"{_PREFIX}????????"):
        with suppress(OSError):
            # Before a save has made either of these, it may not have taken its lock.
            if {"draft", "started"} & set(os.listdir(folder)):
                with (folder / "lock").open("ab") as lock:
                    _take(lock)
                shutil.rmtree(folder)
    # Listing a large directory is slow. Wait ten times as long, or filling one would be quadratic.
    _last_sweep.clear()
    _last_sweep[directory] = start + 10 * (time.monotonic() - start)


def _take(lock: IO[bytes]) -> None:
    """Raises OSError if another save holds it."""
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(lock.fileno(), msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
