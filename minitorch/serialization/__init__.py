"""``save`` and ``load``, in the safetensors format: a JSON header, then the tensors' bytes.

Loading runs no code. The format has only names and tensors, so a nested dictionary is stored under
dotted names, and its outline, with any numbers and strings, goes in the header's metadata.

Upstream: ``torch/serialization.py``, which uses pickle.
"""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import safetensors
from safetensors.numpy import save_file

import minitorch
from minitorch.serialization.arrays import as_tensor
from minitorch.serialization.drafts import replacing
from minitorch.serialization.outline import Reader, Writer
from minitorch.serialization.sharing import note_shared_memory

_OUTLINE = "minitorch.outline"


def save(obj: Mapping[Any, Any], f: str | os.PathLike[str]) -> None:
    """Write a dictionary of tensors, arrays and Python's plain data, nested to any depth.

    The file is written beside its place and then moved there, so a failure keeps the earlier one.
    """
    if not isinstance(obj, Mapping):
        raise TypeError(
            f"save takes a dictionary, not a {type(obj).__name__}. Pass a module's state_dict(), "
            "or {'name': tensor}."
        )
    writer = Writer()
    outline = writer.describe(obj)
    note_shared_memory(writer.dense)
    with replacing(f) as draft:
        try:
            with _ordinary_errors():
                save_file(writer.arrays, draft, {"format": "pt", _OUTLINE: json.dumps(outline)})
        except safetensors.SafetensorError as error:
            raise OSError(f"cannot save {f}: {error}") from None


def load(
    f: str | os.PathLike[str], map_location: Any = "cpu", *, weights_only: bool = True
) -> dict[Any, Any]:
    """Read what ``save`` wrote, or any safetensors file, onto the device ``map_location``."""
    if not weights_only:
        raise NotImplementedError("load never runs a file's code: leave out weights_only=False")
    device = minitorch.device(map_location or "cpu")
    entries, outline = _read(f)
    tensors = {name: as_tensor(name, entry).to(device) for name, entry in sorted(entries)}
    if outline is None:
        return tensors
    reader = Reader(tensors)
    try:
        contents: dict[Any, Any] = reader.rebuild(json.loads(outline))
        clashes = contents.keys() & reader.unused.keys()
    except (ValueError, TypeError, LookupError, AttributeError, RuntimeError) as error:
        raise RuntimeError(f"cannot load {f}: its outline is damaged ({error!r})") from None
    if clashes:
        raise RuntimeError(f"cannot load {f}: it has both a tensor and a value named {clashes}")
    for name, tensor in reader.unused.items():  # which another program has added
        contents[name] = tensor
    return contents


def _read(f: str | os.PathLike[str]) -> tuple[list[tuple[str, Any]], str | None]:
    """Both come from one reading, in case another process saves to this path meanwhile."""
    data = Path(f).read_bytes()
    try:
        with _ordinary_errors():
            entries = safetensors.deserialize(data)  # type: ignore[no-untyped-call]
    except safetensors.SafetensorError as error:
        raise RuntimeError(f"cannot load {f}: {_diagnosis(data[:9])} ({error})") from None
    header = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])
    return entries, (header.get("__metadata__") or {}).get(_OUTLINE)


@contextmanager
def _ordinary_errors() -> Iterator[None]:
    """The library is in Rust, whose panics arrive as something that ``except Exception`` misses."""
    try:
        yield
    except BaseException as error:
        if type(error).__name__ != "PanicException":
            raise
        raise RuntimeError(f"safetensors failed, perhaps for lack of memory: {error}") from None


def _diagnosis(start: bytes) -> str:
    if start[8:] == b"{" or len(start) < 9:
        return "it is truncated or damaged. Save or copy it again"
    if start.startswith((b"PK\x03\x04", b"\x80")):
        return (
            "it is a zip archive or a pickle, such as torch.save writes. In PyTorch, load it and "
            "write it again with safetensors.torch.save_file"
        )
    return "it is not a safetensors file"
