"""Connectionist temporal classification: the loss for a transcript that has no timing.

A path gives a label or a blank for each frame. It spells the target once repeats are merged and
blanks dropped. So it walks through the states ``blank, first, blank, second, ..., blank``, and one
pass over the frames adds up the chances of all such walks.

Upstream: ``native/LossCTC.cpp``, which has a second pass for the gradient. Here autograd finds it.
"""

import math
from collections.abc import Sequence

import minitorch
from minitorch import Tensor
from minitorch.nn.functional.arguments import floating
from minitorch.nn.functional.losses import reduced
from minitorch.nn.functional.windows import pad

#: The log of a chance of zero. A true -inf would make the gradient NaN.
NEVER = -1e30


@floating
def ctc_loss(
    log_probs: Tensor,
    targets: Tensor,
    input_lengths: Tensor | Sequence[int],
    target_lengths: Tensor | Sequence[int],
    blank: int = 0,
    reduction: str = "mean",
    zero_infinity: bool = False,
) -> Tensor:
    """Minus the log of the chance that ``log_probs``, ``(frames, batch, classes)``, spell a target.

    ``targets`` is ``(batch, longest)`` or all of them end to end, and may be on another device.
    """
    if log_probs.dim() not in (2, 3):
        raise RuntimeError(f"log_probs must be (frames, [batch,] classes), not {log_probs.shape}")
    batched = log_probs if log_probs.dim() == 3 else log_probs.unsqueeze(1)
    frames = _lengths("input_lengths", input_lengths, batched.size(1), len(batched))
    lengths = _lengths("target_lengths", target_lengths, batched.size(1), targets.size(-1))
    # #17991 made targets on another device an error, and #27039 allowed them again.
    labels = _labels(targets, lengths).to(log_probs.device)
    if not 0 <= blank < log_probs.size(-1):
        raise RuntimeError(f"blank must be one of the {log_probs.size(-1)} classes, not {blank}")
    counts = labels.new_tensor(lengths)
    losses = -_log_likelihoods(batched, labels, labels.new_tensor(frames), counts, blank)
    possible = losses < -NEVER / 2
    if zero_infinity:
        losses = losses.where(possible | losses.isnan(), 0)
    else:  # a product, so that an impossible target's gradient is not finite either
        losses = losses * minitorch.ones_like(losses).where(possible, math.inf)
    if reduction == "mean":
        losses = losses / counts.clamp(min=1)
    return reduced(losses.view(log_probs.shape[1:-1]), reduction)


def _lengths(name: str, given: Tensor | Sequence[int], batch: int, limit: int) -> list[int]:
    lengths: list[int] = minitorch.as_tensor(given).flatten().tolist()
    if len(lengths) != batch or not all(type(n) is int and 0 <= n <= limit for n in lengths):
        raise RuntimeError(f"{name} must be {batch} integers from 0 to {limit}, not {lengths}")
    return lengths


def _labels(targets: Tensor, lengths: list[int]) -> Tensor:
    """The targets as rows of one length, padded with zeros."""
    if targets.dim() == 1:
        rows = targets.split(lengths)
    elif targets.dim() == 2 and len(targets) == len(lengths):
        rows = targets.unbind()
    else:
        raise RuntimeError(f"targets must be a vector or {len(lengths)} rows, not {targets.shape}")
    longest = max(lengths, default=0)
    return minitorch.stack([pad(row[:n], (0, longest - n)) for row, n in zip(rows, lengths)]).long()


def _log_likelihoods(
    log_probs: Tensor, labels: Tensor, frames: Tensor, lengths: Tensor, blank: int
) -> Tensor:
    states = labels.new_full((len(labels), 2 * labels.size(1) + 1), blank)
    states[:, 1::2] = labels
    emissions = log_probs.gather(2, states.expand(len(log_probs), -1, -1)).clamp(min=NEVER)
    # A walk may jump over a blank, unless that blank keeps two equal labels apart.
    may_jump = states != pad(states, (2, 0))[:, :-2]
    # `reached` is the log of the chance of being in each state, after the frames so far.
    reached = log_probs.new_full(states.shape, NEVER)
    reached[:, 0] = 0
    for frame, emission in enumerate(emissions):
        behind = pad(reached, (2, 0), value=NEVER)
        moves = [reached, behind[:, 1:-1], behind[:, :-2].where(may_jump, NEVER)]
        arrived = minitorch.stack(moves).logsumexp(0) + emission
        reached = arrived.where(frames[:, None] > frame, reached)
    # A walk ends on the last label or on the blank after it.
    ends = minitorch.stack([2 * lengths, 2 * lengths + 1], 1)
    return pad(reached, (1, 0), value=NEVER).gather(1, ends).logsumexp(1)
