"""Attention, as its formula reads. A large job is done for a few queries at a time.

Upstream: the math backend in ``transformers/attention.cpp``, and ``FlashAttentionKernel.cpp``.
"""

import math
from collections.abc import Sequence
from functools import partial
from itertools import compress
from typing import Any

import minitorch
from minitorch import Tensor
from minitorch.autograd import Function, grad
from minitorch.library import WHOLE, Piece, assemble, cached_by_type, part, pieces, widened
from minitorch.nn.functional.activations import dropout
from minitorch.nn.functional.arguments import check_floats, takes_tensors

#: The most causal queries that one piece takes.
CAUSAL_RUN = 128

_broadcast = cached_by_type(minitorch.broadcast_shapes)


@takes_tensors
def scaled_dot_product_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Tensor | None = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    *,
    scale: float | None = None,
    enable_gqa: bool = False,
) -> Tensor:
    """``softmax(query @ key.mT * scale + mask) @ value``.

    A bool mask is True where a query may look, and a floating one is added to the scores.
    With ``enable_gqa``, each head of ``key`` and ``value`` serves several heads of ``query``.
    """
    check_floats("scaled_dot_product_attention", query)
    if min(query.dim(), key.dim(), value.dim()) < 2:
        raise RuntimeError("query, key and value must each end in (length, features)")
    if key.size(-2) != value.size(-2):
        raise RuntimeError(f"there are {key.size(-2)} keys, but {value.size(-2)} values")
    if is_causal and attn_mask is not None:
        raise RuntimeError("give either attn_mask or is_causal=True, not both")
    if enable_gqa:
        query, key, value, attn_mask = _in_groups(query, key, value, attn_mask)
    batch = _broadcast(query.shape[:-2], key.shape[:-2])
    if attn_mask is not None:
        _check_mask(attn_mask, query, (*batch, query.size(-2), key.size(-2)))
    if scale is None:
        scale = 1 / math.sqrt(query.size(-1) or 1)
    attend = partial(_attend, scale=scale, is_causal=is_causal, dropout_p=dropout_p)
    grid = (*_broadcast(batch, value.shape[:-2]), query.size(-2))
    widened_keys = key.shape if key.element_size() == 2 else ()
    # Dropout's gradient needs every weight's draw, so upstream too keeps them all.
    if dropout_p or len(pieces(grid, key.size(-2))) == len(pieces(widened_keys)) == 1:
        result = attend(query, key, value, attn_mask)
    else:
        result = AttentionInPieces.apply(attend, grid, query, key, value, attn_mask)
    return result.flatten(-4, -3) if enable_gqa else result


def _attend(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    mask: Tensor | None,
    first: int = 0,
    *,
    scale: float,
    is_causal: bool,
    dropout_p: float,
) -> Tensor:
    """``first`` is the position of the first of these queries in its sequence."""
    dtype = query.dtype
    if dtype.itemsize == 2:
        query, key, value = widened(query), widened(key), widened(value)
    scores = (query * scale) @ key.mT
    if is_causal:
        scores = scores + scores.new_full(scores.shape[-2:], -math.inf).triu(first + 1)
    weights = scores.softmax(-1) if mask is None else _masked_softmax(scores, mask)
    return (dropout(weights, dropout_p) @ value).to(dtype)


def _masked_softmax(scores: Tensor, mask: Tensor) -> Tensor:
    """A query that may look at nothing gets weights of zero, where softmax would give NaN."""
    if mask.dtype is minitorch.bool:
        mask = scores.new_zeros(()).where(mask, -math.inf)
    blind = (mask == -math.inf).all(-1, True)
    return (scores + mask.masked_fill(blind, 0)).softmax(-1) * ~blind


def _check_mask(mask: Tensor, query: Tensor, scores: tuple[int, ...]) -> None:
    if mask.dtype not in (minitorch.bool, query.dtype, minitorch.float32):
        raise RuntimeError(f"attn_mask must be bool or of the query's dtype, not {mask.dtype}")
    if _broadcast(scores, mask.shape) != scores:
        raise RuntimeError(f"attn_mask {list(mask.shape)} must broadcast to {list(scores)}")


def _in_groups(query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None) -> list[Any]:
    """Split the heads into (groups, heads in a group), so that keys and values only broadcast."""
    heads, groups = query.size(-3), math.lcm(key.size(-3), value.size(-3))
    if not groups or heads % groups:
        raise RuntimeError(f"the heads of key and of value must each divide query's {heads}")
    if mask is not None:
        mask = mask[(None,) * (3 - mask.dim())]
        mask = mask.unflatten(-3, (groups, -1) if mask.size(-3) == heads else (1, 1))
    shared = (
        x if x.size(-3) == groups else x.repeat_interleave(groups // x.size(-3), -3)
        for x in (key, value)
    )
    return [query.unflatten(-3, (groups, -1)), *(x.unsqueeze(-3) for x in shared), mask]


class AttentionInPieces(Function):
    """The scores of a few queries at a time. None is saved: the backward pass makes them again."""

    @staticmethod
    def forward(ctx: Any, attend: partial[Tensor], grid: tuple[int, ...], *operands: Any) -> Tensor:
        ctx.attend, ctx.is_causal = attend, attend.keywords["is_causal"]
        ctx.pieces = _pieces(grid, operands[1], ctx.is_causal)
        ctx.save_for_backward(*operands)
        results = (
            ((*piece, WHOLE), attend(*_parts(ctx, operands, piece), piece[-1].start))
            for piece in ctx.pieces
        )
        return assemble((*grid, operands[2].size(-1)), results)

    @staticmethod
    def backward(ctx: Any, *grad_outputs: Tensor) -> tuple[Tensor | None, ...]:
        operands, needs = ctx.saved_tensors, ctx.needs_input_grad[2:]
        totals: list[Any] = [
            widened(x.new_zeros(x.shape)) if need else None for x, need in zip(operands, needs)
        ]
        recording = minitorch.is_grad_enabled()
        for piece in ctx.pieces:
            with minitorch.enable_grad():
                # Views, so that each has a gradient of its own even if query is key.
                parts: list[Any] = [
                    x if x is None else x[...] for x in _parts(ctx, operands, piece)
                ]
                result = ctx.attend(*parts, piece[-1].start)
            flow = part(grad_outputs[0], (*piece, WHOLE))
            grads = grad(result, list(compress(parts, needs)), flow, create_graph=recording)
            for total, own in zip(compress(_parts(ctx, totals, piece), needs), grads):
                total.add_(own)
        return None, None, *totals


def _pieces(grid: tuple[int, ...], key: Tensor, is_causal: bool) -> list[Piece]:
    """Causal queries go in short runs, since each run can skip the keys that come after it."""
    keys, features = key.shape[-2:]
    runs = [run for (run,) in pieces(grid[-1:], keys)]
    if is_causal and runs[0].stop > CAUSAL_RUN:
        runs = [slice(start, start + CAUSAL_RUN) for start in range(0, grid[-1], CAUSAL_RUN)]
    cost = keys * max(runs[0].stop, features)  # of the scores, or of a widened copy of the keys
    return [(*batch, run) for run in runs for batch in pieces(grid[:-1], cost)]


def _parts(ctx: Any, operands: Sequence[Any], piece: Piece) -> list[Any]:
    """What some queries read of query, key, value and mask. Causal ones read no later key."""
    *batch, queries = piece
    keys = slice(queries.stop) if ctx.is_causal else WHOLE
    cuts = (queries, WHOLE), (keys, WHOLE), (keys, WHOLE), (queries, keys)
    return [x if x is None else part(x, (*batch, *cut)) for x, cut in zip(operands, cuts)]
