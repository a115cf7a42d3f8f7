"""From a tensor to the format's bytes, and back."""

from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray

import minitorch
from minitorch import Tensor

#: The format's name for each element type, and NumPy's.
DTYPES = {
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


def as_array(tensor: Tensor) -> NDArray[Any]:
    """The library reads memory as it lies, so it must lie in order."""
    dense = tensor.shallow_copy().cpu().contiguous()
    return dense.dispatch_type().to_numpy(dense)


def as_tensor(name: str, entry: dict[str, Any]) -> Tensor:
    if entry["dtype"] not in DTYPES:
        raise RuntimeError(f"cannot load {name!r}: minitorch has no dtype for {entry['dtype']}")
    dtype = dtype_named(DTYPES[entry["dtype"]])
    array = np.frombuffer(entry.pop("data"), dtype.numpy).reshape(entry["shape"])
    return minitorch.tensor(array, dtype=dtype)


def dtype_named(name: str) -> minitorch.TypeMeta:
    import_module("ml_dtypes")  # which is slow to import, and teaches NumPy the narrow floats
    return minitorch.TypeMeta.make(name)
