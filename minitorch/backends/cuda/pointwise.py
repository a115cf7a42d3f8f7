"""Launches the kernels that are built on kernels/pointwise.cuh.

Upstream: ``gpu_kernel`` in ``aten/src/ATen/native/cuda/CUDALoops.cuh``. Which kernel to launch, and
how, depends only on the operands' Specs and alignment, so it is worked out once and cached.
"""

from __future__ import annotations

import struct
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from minitorch.aten.spec import Spec
from minitorch.backends.cuda import runtime
from minitorch.backends.cuda.driver import Dim3
from minitorch.backends.cuda.indexer import Dim, Indexer, words
from minitorch.backends.cuda.runtime import BLOCK, PACK_BYTES, Kernel, grid_for
from minitorch.core.caching import cached
from minitorch.core.geometry import broadcast_strides
from minitorch.core.type_meta import TypeMeta, bfloat16, float16

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor

# Below this many elements the launch takes longer than the work, however that is done.
WORTH_VECTORIZING = 8192

Launches = list[tuple[Kernel, Dim3, bytes]]  # the bytes are the parameters after the operands
# Given the kernel's name, whether every operand is aligned, and the Specs, the result's first.
Plan = Callable[..., Launches]

_pointer = struct.Struct("Q").pack
_tensor_input = struct.Struct("Q16x").pack  # Input<T>, in pointwise.cuh
_number_input = struct.Struct("8x16s").pack


def launch(plan: Plan, name: str, out: Tensor, *inputs: Tensor) -> None:
    """Write a function of the inputs to ``out``. An input may be a 0-dim CPU tensor."""
    addresses = out.data_handle
    operands, specs = _pointer(addresses), [out.spec]
    for input in inputs:
        handle = input.data_handle
        specs.append(input.spec)
        if type(handle) is int:
            addresses |= handle
            operands += _tensor_input(handle)
        else:
            operands += _number_input(_number_bytes(handle, input.spec.dtype))
    for kernel, grid, work in plan(name, addresses % PACK_BYTES == 0, *specs):
        kernel.launch(grid, BLOCK, operands + work)


def _number_bytes(number: NDArray[Any], dtype: TypeMeta) -> bytes:
    is_16_bit = dtype is float16 or dtype is bfloat16  # kernels take those as a float
    return (number.astype(np.float32) if is_16_bit else number).tobytes()


@cached
def unary(name: str, aligned: bool, out: Spec, input: Spec) -> Launches:
    return plan_loop("unary", f"unary_{name}", input.dtype, input.dtype, aligned, out, input)


@cached
def binary(name: str, aligned: bool, out: Spec, left: Spec, right: Spec) -> Launches:
    dtype = (left if left.device.is_cuda() else right).dtype  # a number may be of a wider one
    return plan_loop("binary", f"binary_{name}", dtype, dtype, aligned, out, left, right)


@cached
def where(name: str, aligned: bool, out: Spec, *inputs: Spec) -> Launches:
    return plan_loop("binary", name, out.dtype, out.dtype, aligned, out, *inputs)


def plan_loop(
    file: str, name: str, dtype: TypeMeta, reads: TypeMeta, aligned: bool, out: Spec, *inputs: Spec
) -> Launches:
    """Cover ``out`` with the vectorized kernel as far as possible, and the rest with the plain."""
    strides = [broadcast_strides(spec.geometry, out.sizes) for spec in (out, *inputs)]
    walk = Indexer.any_order(out.sizes, *strides)
    width = PACK_BYTES // max(reads.itemsize, out.dtype.itemsize)

    def cover(indexer: Indexer, first: int, vectorized: bool) -> tuple[Kernel, Dim3, bytes]:
        macros = {"VECTORIZED": int(vectorized), "MAX_DIMS": indexer.max_dims}
        kernel = runtime.gpu(out.device).kernel(file, name, dtype, **macros)
        return kernel, grid_for(indexer.count - first), words(first) + indexer.pack()

    launches, done = [], 0
    if aligned and width > 1 and walk.count >= WORTH_VECTORIZING and walk.dims[0].strides[0] == 1:
        body = walk
        if len(walk.dims) == 1:
            body = Indexer([Dim(walk.count // width * width, walk.dims[0].strides)], len(strides))
        if packs := body.in_packs(width):
            launches.append(cover(packs, 0, vectorized=True))
            done = body.count
    if done < walk.count:
        launches.append(cover(walk, done, vectorized=False))
    return launches
