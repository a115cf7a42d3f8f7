"""``save`` and ``load``, in the safetensors format: a JSON header, then the tensors' bytes.

Loading runs no code. The format has only names and tensors, so a nested dictionary is stored under
dotted names, and its outline, with any numbers and strings, goes in the header's metadata.

Upstream: ``torch/serialization.py``, which uses pickle.
"""

import json
import os
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import safetensors
from numpy.typing import NDArray
from safetensors.numpy import save_file

import minitorch
from minitorch import Tensor

_OUTLINE = "minitorch.outline"

#: The format's name for each element type, and NumPy's.
_DTYPES = {
    **{f"I{bits}": f"int{bits}" for bits in (8, 16, 32, 64)},
    **{f"U{bits}": f"uint{bits}" for bits in (8, 16, 32, 64)},
    **{f"F{bits}": f"float{bits}" for bits in (16, 32, 64)},
    "BOOL": "bool",
    "BF16": "bfloat16",
    "C64": "complex64",
    "F8_E4M3": "float8_e4m3fn",
    "F8_E4M3FNUZ": "float8_e4m3fnuz",
    "F8_E5M2": "float8_e5m2",
    "F8_E5M2FNUZ": "float8_e5m2fnuz",
    "F8_E8M0": "float8_e8m0fnu",
}


def save(obj: Mapping[Any, Any], f: str | os.PathLike[str]) -> None:
    """Write a dictionary of tensors, numbers, strings, and lists and dictionaries of those.

    The file is written beside its place and then moved there, so a failure keeps the earlier one.
    """
    if not isinstance(obj, Mapping):
        raise TypeError(
            f"save takes a dictionary, not a {type(obj).__name__}. Pass a module's state_dict(), "
            "or {'name': tensor}."
        )
    arrays: dict[str, NDArray[Any]] = {}
    metadata = {"format": "pt", _OUTLINE: json.dumps(_take_apart(obj, (), arrays))}
    path = Path(f).resolve()
    if not path.parent.is_dir():
        raise FileNotFoundError(f"cannot save {f}: there is no directory {path.parent}")
    if path.exists() and not path.is_file():
        raise OSError(f"cannot save {f}: it is a directory or a device. Name a file.")
    with TemporaryDirectory(dir=path.parent, prefix=".saving-") as scratch:
        draft = Path(scratch, "draft")
        draft.touch()
        mode = (path if path.exists() else draft).stat().st_mode
        try:
            save_file(arrays, draft, metadata)
        except safetensors.SafetensorError as error:
            raise OSError(f"cannot save {f}: {error}") from None
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        draft.chmod(mode)
        draft.replace(path)


def _take_apart(value: Any, keys: tuple[Any, ...], arrays: dict[str, NDArray[Any]]) -> Any:
    """The value's outline as JSON. Its tensors go into ``arrays``."""
    name = ".".join(map(str, keys))
    if isinstance(value, Tensor):
        if name in arrays or name == "__metadata__":
            raise ValueError(f"the name {name!r} is already taken in this file: rename the key")
        arrays[name] = _as_array(name, value)
        return {"tensor": name}
    if isinstance(value, Mapping) and all(isinstance(key, str | int) for key in value):
        return {"dict": [[key, _take_apart(x, (*keys, key), arrays)] for key, x in value.items()]}
    if isinstance(value, list | tuple):
        kind = "list" if isinstance(value, list) else "tuple"
        return {kind: [_take_apart(x, (*keys, i), arrays) for i, x in enumerate(value)]}
    if isinstance(value, str | int | float | None):
        return value
    raise TypeError(
        f"cannot save {name!r}, a {type(value).__name__}. A file holds tensors, Python's numbers "
        "and strings, lists, and dictionaries whose keys are strings or integers."
    )


def _as_array(name: str, tensor: Tensor) -> NDArray[Any]:
    if tensor.is_sparse:
        raise TypeError(f"cannot save {name!r}, which is sparse: call to_dense() first")
    if tensor.dtype.name not in _DTYPES.values():
        raise TypeError(f"cannot save {name!r}: the format has no {tensor.dtype}. Convert it.")
    # The library reads memory as it lies, so it must lie in order.
    dense = tensor.detach().cpu().contiguous()
    if dense.dtype is minitorch.bfloat16:
        return dense.view(minitorch.int16).numpy().view(dense.dtype.numpy)
    return dense.numpy()


def load(
    f: str | os.PathLike[str], map_location: Any = "cpu", *, weights_only: bool = True
) -> dict[Any, Any]:
    """Read what ``save`` wrote, or any safetensors file, onto the device ``map_location``."""
    if not weights_only:
        raise NotImplementedError("load never runs a file's code: leave out weights_only=False")
    with open(f, "rb") as file:
        try:
            with safetensors.safe_open(f, "numpy") as header:
                outline = (header.metadata() or {}).get(_OUTLINE)
            entries = safetensors.deserialize(file.read())  # type: ignore[no-untyped-call]
        except safetensors.SafetensorError as error:
            raise RuntimeError(f"cannot load {f}: {_diagnosis(f)} ({error})") from None
    device = minitorch.device(map_location or "cpu")
    tensors = {name: _as_tensor(name, entry).to(device) for name, entry in sorted(entries)}
    if outline is None:
        return tensors
    try:
        return dict(_put_together(json.loads(outline), tensors))
    except (ValueError, TypeError, LookupError) as error:
        raise RuntimeError(f"cannot load {f}: its outline is damaged ({error!r})") from None


def _diagnosis(path: str | os.PathLike[str]) -> str:
    with open(path, "rb") as file:
        start = file.read(9)
    if start[8:] == b"{" or len(start) < 9:
        return "it is truncated or damaged. Save or copy it again"
    if start.startswith((b"PK\x03\x04", b"\x80")):
        return (
            "it is a zip archive or a pickle, such as torch.save writes. In PyTorch, load it and "
            "write it again with safetensors.torch.save_file"
        )
    return "it is not a safetensors file"


def _as_tensor(name: str, entry: dict[str, Any]) -> Tensor:
    if entry["dtype"] not in _DTYPES:
        raise RuntimeError(f"cannot load {name!r}: minitorch has no dtype for {entry['dtype']}")
    import_module("ml_dtypes")  # which is slow to import, and teaches NumPy the narrow floats
    array = np.frombuffer(entry["data"], _DTYPES[entry["dtype"]]).reshape(entry["shape"])
    return minitorch.tensor(array, dtype=minitorch.dtype.make(array.dtype))


def _put_together(outline: Any, tensors: dict[str, Tensor]) -> Any:
    if not isinstance(outline, dict):
        return outline
    ((kind, content),) = outline.items()
    if kind == "tensor":
        return tensors[content]
    if kind == "dict":
        return {key: _put_together(item, tensors) for key, item in content}
    return {"list": list, "tuple": tuple}[kind](_put_together(item, tensors) for item in content)
