"""The plain kernels of the primitives that are not pointwise. Each takes and gives arrays.

Upstream: ``native/cpu/``'s ``CopyKernel.cpp``, ``ReduceOpsKernel.cpp``, ``SortingKernel.cpp`` and
``IndexKernel.cpp``.
"""

from __future__ import annotations

from math import prod
from typing import Any

import numpy as np

from minitorch.aten.generator import Generator
from minitorch.aten.type import Distribution
from minitorch.backends.cpu.memory import Array
from minitorch.core.geometry import Ints
from minitorch.core.promotion import accumulation_dtype
from minitorch.core.type_meta import Category, TypeMeta, bfloat16, float64

REDUCTIONS: dict[str, np.ufunc] = {
    "sum": np.add,
    "prod": np.multiply,
    "amax": np.maximum,
    "amin": np.minimum,
}
SEARCHES = {"argmax": np.ndarray.argmax, "argmin": np.ndarray.argmin}

#: Adding numbers one by one loses accuracy in proportion to their count. Past this, it shows.
LONG_SUM = 256


def reduce(name: str, x: Array, dims: Ints, dtype: TypeMeta) -> Array:
    if name in SEARCHES:
        return np.asarray(SEARCHES[name](widened(x, dtype), dims[0] if dims else None), order="C")
    is_long = name == "sum" and prod([x.shape[dim] for dim in dims]) > LONG_SUM
    running = _exact(dtype) if is_long else accumulation_dtype(dtype)
    return np.asarray(REDUCTIONS[name].reduce(x, dims, running.numpy), dtype.numpy, order="C")


def cumsum(x: Array, dim: int, dtype: TypeMeta) -> Any:
    return np.cumsum(x, dim, _exact(dtype).numpy).astype(dtype.numpy, copy=False)


def argsort(x: Array, dim: int, descending: bool) -> Any:
    if not descending:
        return x.argsort(dim, stable=True)
    # Sort the reversed row and read it backwards, which leaves equal elements in their order.
    backwards = (slice(None),) * dim + (slice(None, None, -1),)
    return x.shape[dim] - 1 - x[backwards].argsort(dim, stable=True)[backwards]


def gather(x: Array, dim: int, indices: list[Array]) -> Any:
    return x[_key(dim, indices)]


def scatter(x: Array, dim: int, indices: list[Array], values: Array) -> None:
    x[_key(dim, indices)] = values


def scatter_add(x: Array, dim: int, indices: list[Array], values: Array) -> None:
    if not has_16_bit_floats(x):
        np.add.at(x, _key(dim, indices), values)
        return
    wide = x.astype(np.float32)  # in bfloat16, a running sum of ones stops at 256
    scatter_add(wide, dim, indices, values.astype(np.float32))
    x[...] = wide


def has_16_bit_floats(x: Array) -> bool:
    return x.itemsize == 2 and x.dtype.kind not in "iu"


def convert(target: Array, to: TypeMeta, source: Array, origin: TypeMeta) -> None:
    """Write an array to one of another dtype, as a C cast would."""
    if origin.is_complex and Category.BOOL < to.category < Category.COMPLEX:
        source = source.real
    if origin is bfloat16:  # its own conversions to integers do not wrap around
        source = source.astype(np.float32)
    target[...] = source


def draw(kind: Distribution, generator: Generator, high: int, sizes: Ints, dtype: Any) -> Any:
    stream = generator.numpy
    if kind == "integers":
        return stream.integers(0, high, sizes, dtype)
    return (
        stream.random(sizes, dtype) if kind == "uniform" else stream.standard_normal(sizes, dtype)
    )


def widened(x: Array, dtype: TypeMeta) -> Array:
    """Sixteen-bit floats as float32, which NumPy can compare."""
    return x.astype(np.float32) if dtype.is_floating_point and dtype.itemsize == 2 else x


def _exact(dtype: TypeMeta) -> TypeMeta:
    """A dtype in which a long running sum of ``dtype`` stays accurate."""
    if dtype.category < Category.FLOATING:
        return dtype
    return float64.to_complex() if dtype.is_complex else float64


def _key(dim: int, indices: list[Array]) -> tuple[Any, ...]:
    return (slice(None),) * dim + tuple(indices)
