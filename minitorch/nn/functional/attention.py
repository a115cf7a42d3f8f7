"""Attention, as its formula reads. Upstream: the math backend in ``transformers/attention.cpp``."""

import math

import minitorch
from minitorch import Tensor
from minitorch.nn.functional.activations import dropout
from minitorch.nn.functional.arguments import floating


@floating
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
    if min(query.dim(), key.dim(), value.dim()) < 2:
        raise RuntimeError("query, key and value must each end in (length, features)")
    if is_causal and attn_mask is not None:
        raise RuntimeError("give either attn_mask or is_causal=True, not both")
    if enable_gqa:
        key, value = (x.repeat_interleave(query.size(-3) // x.size(-3), -3) for x in (key, value))
    if scale is None:
        scale = 1 / math.sqrt(query.size(-1) or 1)
    scores = (query * scale) @ key.mT
    if is_causal:
        scores = scores + scores.new_full(scores.shape[-2:], -math.inf).triu(1)
    weights = scores.softmax(-1) if attn_mask is None else _masked_softmax(scores, attn_mask)
    return dropout(weights, dropout_p) @ value


def _masked_softmax(scores: Tensor, mask: Tensor) -> Tensor:
    """A query that may look at nothing gets weights of zero, where softmax would give NaN."""
    if mask.dtype is minitorch.bool:
        mask = scores.new_zeros(()).where(mask, -math.inf)
    elif mask.dtype not in (scores.dtype, minitorch.float32):
        raise RuntimeError(f"attn_mask must be bool or of the query's dtype, not {mask.dtype}")
    if minitorch.broadcast_shapes(scores.shape, mask.shape) != scores.shape:
        raise RuntimeError(f"attn_mask {list(mask.shape)} must broadcast to {list(scores.shape)}")
    blind = (mask == -math.inf).all(-1, True)
    return (scores + mask.masked_fill(blind, 0)).softmax(-1) * ~blind
