"""Launches kernels/reduce.cu. Upstream: ``setReduceConfig`` in ``ATen/native/cuda/Reduce.cuh``."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from minitorch.aten.spec import Spec
from minitorch.backends.cuda import memory, runtime
from minitorch.backends.cuda.driver import Dim3
from minitorch.backends.cuda.indexer import Indexer, words
from minitorch.backends.cuda.pointwise import WORTH_VECTORIZING
from minitorch.backends.cuda.runtime import ENOUGH_BLOCKS, PACK_BYTES, THREADS, Kernel, ceil_div
from minitorch.core.caching import cached
from minitorch.core.geometry import Ints

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor

WARP = 32
LOADS_PER_THREAD = 16  # with fewer, more time goes on combining threads than on reading
STATE_BYTES = 16  # the largest State: a value and its index, or a complex128


class Plan(NamedTuple):
    reduce: Kernel
    finish: Kernel
    grid: Dim3  # its y is the number of blocks that share an output
    block: Dim3
    walks: bytes


def reduce(name: str, input: Tensor, dims: Ints, spec: Spec) -> Tensor:
    result, outputs = memory.empty(spec), spec.geometry.numel
    if not outputs:
        return result
    plan = _plan(name, input.spec, dims, input.data_handle % PACK_BYTES == 0)
    parts = plan.grid[1]
    if parts == 1:
        addresses = words(result.data_handle, 0, input.data_handle)
        plan.reduce.launch(plan.grid, plan.block, addresses + plan.walks)
        return result
    partials = runtime.gpu(spec.device).allocator.allocate(outputs * parts * STATE_BYTES)
    addresses = words(result.data_handle, partials.address)
    plan.reduce.launch(plan.grid, plan.block, addresses + words(input.data_handle) + plan.walks)
    lanes = _power_of_two(parts, THREADS)
    grid, block = (ceil_div(outputs, THREADS // lanes), 1, 1), (lanes, THREADS // lanes, 1)
    plan.finish.launch(grid, block, addresses + words(outputs, parts))
    return result


@cached
def _plan(name: str, input: Spec, dims: Ints, aligned: bool) -> Plan:
    def part(chosen: bool) -> tuple[Ints, Ints]:
        own = [dim for dim in range(len(input.sizes)) if (dim in dims) == chosen]
        return tuple(input.sizes[d] for d in own), tuple(input.geometry.strides[d] for d in own)

    kept, reduced = Indexer.row_major(*part(False)), Indexer.any_order(*part(True))
    inner = kept.count == 1 or (reduced.count > 1 and _step(reduced) < _step(kept))

    # Load packs along whichever of the two follows the memory, if the other keeps them aligned.
    width = min(4, PACK_BYTES // input.dtype.itemsize)
    along, across = (reduced, kept) if inner else (kept, reduced)
    packs = None
    if aligned and width > 1 and input.geometry.numel >= WORTH_VECTORIZING and _step(along) == 1:
        packs = (
            along.in_packs(width) if all(d.strides[0] % width == 0 for d in across.dims) else None
        )
    if packs:
        kept, reduced = (kept, packs) if inner else (packs, reduced)

    lanes = _count_lanes(inner, kept.count, reduced.count)
    side_by_side = THREADS // lanes  # outputs in a block
    blocks = ceil_div(kept.count, side_by_side)
    parts = max(1, min(ENOUGH_BLOCKS // blocks, reduced.count // (lanes * LOADS_PER_THREAD)))

    max_dims = max(kept.max_dims, reduced.max_dims)
    macros = {"VECTORIZED": int(packs is not None), "MAX_DIMS": max_dims}
    gpu = runtime.gpu(input.device)
    return Plan(
        gpu.kernel("reduce", f"reduce_{name}", input.dtype, **macros),
        gpu.kernel("reduce", f"finish_{name}", input.dtype, **macros),
        grid=(blocks, parts, 1),
        block=(lanes, side_by_side, 1) if inner else (side_by_side, lanes, 1),
        walks=words(inner) + kept.pack(max_dims) + reduced.pack(max_dims),
    )


def _count_lanes(inner: bool, outputs: int, loads: int) -> int:
    """How many threads of a block share an output. The block's x should span a warp if it can."""
    wanted = _power_of_two(loads // LOADS_PER_THREAD, THREADS)
    if inner:
        return max(wanted, _power_of_two(loads, WARP))
    return min(wanted, THREADS // _power_of_two(outputs, WARP))


def _step(walk: Indexer) -> int:
    return walk.dims[0].strides[0]


def _power_of_two(at_least: int, at_most: int) -> int:
    return min(1 << max(at_least - 1, 0).bit_length(), at_most)
