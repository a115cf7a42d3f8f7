"""A checkpoint's outline: JSON that says how its values are nested, and which array each tensor is.

A number, a string or None stands for itself. Anything else is ``{kind: content}``, and may have
further keys for what ``save`` keeps beside its content.
"""

from collections import Counter, OrderedDict
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

import minitorch
from minitorch import Tensor
from minitorch.autograd.pickling import user_attributes
from minitorch.nn import Parameter
from minitorch.serialization import sharing
from minitorch.serialization.arrays import DTYPES, as_array, dtype_named

Keys = tuple[Any, ...]


_COLLECTIONS: dict[str, type[Any]] = {
    "size": minitorch.Size,
    **{cls.__name__: cls for cls in (list, tuple, set, frozenset)},
}
#: For each other kind of plain value: its class, how to write it, and how to read it.
_VALUES: dict[str, tuple[type, Callable[[Any], Any], Callable[[Any], Any]]] = {
    "complex": (complex, repr, complex),
    "bytes": (bytes, bytes.hex, bytes.fromhex),
    "device": (minitorch.Device, str, minitorch.Device),
    "dtype": (minitorch.TypeMeta, lambda dtype: dtype.name, dtype_named),
}


class Writer:
    """``describe`` gives a value's outline, and collects its tensors in ``arrays``."""

    def __init__(self) -> None:
        self.arrays: dict[str, NDArray[Any]] = {}
        #: Each dense tensor, with its part of the outline.
        self.dense: list[sharing.Described] = []
        self.seen: dict[int, sharing.Described] = {}

    def describe(self, value: Any, keys: Keys = ()) -> Any:
        if isinstance(value, Tensor):
            return self._tensor(value, keys)
        if isinstance(value, str | int | float | None):
            return value
        if isinstance(value, np.ndarray | np.generic):
            return self._numpy(value, keys)
        if isinstance(value, Mapping):
            return self._mapping(value, keys)
        for kind, cls in _COLLECTIONS.items():
            if isinstance(value, cls):
                return {kind: [self.describe(x, (*keys, i)) for i, x in enumerate(value)]}
        for kind, (cls, write, _) in _VALUES.items():
            if isinstance(value, cls):
                return {kind: write(value)}
        raise TypeError(
            f"cannot save {_name(keys)!r}, a {type(value).__name__}. A file holds tensors, arrays "
            "and Python's plain data. For a module or an optimizer, save its state_dict()."
        )

    def _mapping(self, mapping: Mapping[Any, Any], keys: Keys) -> dict[str, Any]:
        if any(isinstance(key, Tensor) for key in mapping):
            raise TypeError(f"cannot save {_name(keys)!r}, whose keys are tensors: use names")
        items = [[self.describe(k, keys), self.describe(x, (*keys, k))] for k, x in mapping.items()]
        outline = {"counter" if isinstance(mapping, Counter) else "dict": items}
        if hasattr(mapping, "_metadata"):  # the versions of a state_dict's modules
            outline["metadata"] = self.describe(mapping._metadata, (*keys, "_metadata"))
        return outline

    def _tensor(self, tensor: Tensor, keys: Keys) -> dict[str, Any]:
        outline: dict[str, Any]
        if tensor.is_sparse:
            parts = {"indices": tensor._indices(), "values": tensor._values()}
            facts = {"size": tuple(tensor.shape), "is_coalesced": tensor.is_coalesced()}
            outline = {"sparse": self.describe(parts | facts, keys)}
        elif tensor.dtype is minitorch.complex128:  # which the format lacks
            pairs = tensor.shallow_copy().view_as_real()
            outline = {"pairs": self._store(as_array(pairs), keys)}
        elif tensor.dtype.name in DTYPES.values():
            outline = {"tensor": self._store(as_array(tensor), keys)}
        else:
            raise TypeError(f"cannot save {_name(keys)!r}: the format has no {tensor.dtype}")
        if not tensor.is_sparse:
            self.dense.append((tensor, outline))
        if isinstance(tensor, Parameter):
            outline["parameter"] = True
        if tensor.is_variable() and tensor.requires_grad:
            outline["requires_grad"] = True
        if attributes := user_attributes(vars(tensor)):
            outline["attributes"] = self.describe(attributes, keys)
        _, first = self.seen.setdefault(id(tensor), (tensor, outline))
        if first is not outline:  # one object under two names, as a tied Parameter is
            first["object"] = outline["object"] = first.get("object", _name(keys))
        return outline

    def _numpy(self, value: NDArray[Any] | np.generic, keys: Keys) -> dict[str, Any]:
        name = value.dtype.name
        if name not in (*DTYPES.values(), "complex128") or hasattr(value, "mask"):
            kind = f"{type(value).__name__} of {name}"
            raise TypeError(f"cannot save {_name(keys)!r}, a {kind}: use tolist()")
        if isinstance(value, np.generic):
            return {"scalar": [name, self.describe(value.item())]}
        dtype = dtype_named(name)
        return {
            "array": self._tensor(
                minitorch.tensor(value.astype(dtype.numpy, copy=False), dtype=dtype), keys
            )
        }

    def _store(self, array: NDArray[Any], keys: Keys) -> str:
        name = _name(keys)
        if name in self.arrays or name == "__metadata__":
            raise ValueError(f"the name {name!r} is already taken in this file: rename the key")
        self.arrays[name] = array
        return name


def _name(keys: Keys) -> str:
    return ".".join(map(str, keys))


class Reader:
    """``rebuild`` gives the value of an outline, and takes its tensors out of ``unused``."""

    def __init__(self, tensors: dict[str, Tensor]) -> None:
        self.tensors, self.unused = tensors, dict(tensors)
        self.blocks = sharing.Blocks()
        self.objects: dict[str, Tensor] = {}

    def rebuild(self, outline: Any) -> Any:
        if not isinstance(outline, dict):
            return outline
        (kind, content), *_ = outline.items()
        if kind in ("tensor", "pairs", "sparse"):
            return self._tensor(kind, content, outline)
        if kind == "array":
            return as_array(self.rebuild(content))
        if kind == "scalar":
            return dtype_named(content[0]).numpy.type(self.rebuild(content[1]))
        if kind in ("dict", "counter"):
            items = {self.rebuild(key): self.rebuild(item) for key, item in content}
            if "metadata" not in outline:
                return items if kind == "dict" else Counter(items)
            state = OrderedDict(items)
            vars(state)["_metadata"] = self.rebuild(outline["metadata"])
            return state
        if kind in _COLLECTIONS:
            return _COLLECTIONS[kind](map(self.rebuild, content))
        return _VALUES[kind][2](content)

    def _tensor(self, kind: str, content: Any, outline: dict[str, Any]) -> Tensor:
        if kind == "sparse":
            tensor = minitorch.sparse_coo_tensor(**self.rebuild(content))
        else:
            self.unused.pop(content, None)
            tensor = self.tensors[content]
            tensor = tensor.view_as_complex().detach() if kind == "pairs" else tensor
        if "shares" in outline:
            tensor = self.blocks.place(tensor, *outline["shares"])
        tensor = Parameter(tensor, False) if outline.get("parameter") else tensor
        vars(tensor).update(user_attributes(self.rebuild(outline.get("attributes")) or {}))
        first = (
            self.objects.setdefault(outline["object"], tensor) if "object" in outline else tensor
        )
        if tensor.is_sparse or first.data_ptr() == tensor.data_ptr():
            tensor = first
        return tensor.requires_grad_(outline.get("requires_grad", False))
