"""Random tensors, composed from three distributions that each backend draws.

Upstream: ``native/Distributions.cpp``. The streams differ from PyTorch's.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

from minitorch.aten.errors import check_dtype
from minitorch.aten.generator import Generator, default_generator
from minitorch.aten.op import FLOATING, INEXACT, ORDERED
from minitorch.aten.ops.in_place import check_writable
from minitorch.aten.ops.pieces import part, pieces
from minitorch.aten.spec import Spec
from minitorch.aten.tensor_impl import TensorImpl
from minitorch.aten.type import Distribution
from minitorch.core.limits import bounds, check_fits, finfo
from minitorch.core.promotion import accumulation_dtype
from minitorch.core.type_meta import bool_, float32, float64, int64

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor


def _draw(kind: Distribution, spec: Spec, generator: Generator | None) -> Tensor:
    """Real numbers of at least 32 bits, in pairs if the Spec is complex."""
    check_dtype(kind, spec.dtype, INEXACT)
    sizes = (*spec.sizes, 2) if spec.dtype.is_complex else spec.sizes
    wide = spec.with_sizes(sizes, accumulation_dtype(spec.dtype.to_real()))
    return wide.dispatch_type().random(kind, wide, _chosen(generator), 0)


def _chosen(generator: Generator | None) -> Generator:
    if generator is not None and not isinstance(generator, Generator):
        raise TypeError(f"expected a Generator, as in Generator().manual_seed(0), not {generator}")
    return generator or default_generator


def uniform(spec: Spec, generator: Generator | None) -> Tensor:
    drawn = _draw("uniform", spec, generator)
    if spec.dtype.is_complex:
        return drawn.view_as_complex().clone()
    if drawn.spec.dtype is spec.dtype:
        return drawn
    step = finfo(spec.dtype).eps / 2  # round down, or some would round up to 1
    return ((drawn / step).floor() * step).to(spec.dtype)


def normal(spec: Spec, generator: Generator | None) -> Tensor:
    drawn = _draw("normal", spec, generator)
    if spec.dtype.is_complex:
        return drawn.view_as_complex() * math.sqrt(0.5)
    return drawn.to(spec.dtype)


def integers(spec: Spec, low: int, high: int, generator: Generator | None) -> Tensor:
    check_dtype("randint", spec.dtype, ORDERED)
    if not 0 < high - low < 2**63:
        raise RuntimeError(f"random integers need low < high within 63 bits, got {low} and {high}")
    if (low < 0 and not spec.dtype.is_signed) or (spec.dtype is bool_ and high > 2):
        raise RuntimeError(f"the range [{low}, {high}) is out of bounds for {spec.dtype}")
    check_fits(low, spec.dtype)
    check_fits(high - 1, spec.dtype)
    wide = spec.with_sizes(spec.sizes, int64)
    drawn = wide.dispatch_type().random("integers", wide, _chosen(generator), high - low)
    return (drawn + low if low else drawn).to(spec.dtype)


def uniform_(
    self: Tensor, from_: float = 0, to: float = 1, *, generator: Generator | None = None
) -> Tensor:
    """Fill with numbers drawn evenly from ``[from_, to)``."""
    if self.dtype.is_complex:
        uniform_(self.view_as_real(), from_, to, generator=generator)
        return self
    check_dtype("uniform", self.dtype, INEXACT)
    if not 0 <= to - from_ <= bounds(self.dtype)[1]:
        raise RuntimeError(f"uniform_ needs from <= to within {self.dtype}, got {from_} and {to}")

    def draw(spec: Spec) -> Tensor:
        drawn = uniform(spec, generator) * (to - from_) + from_
        return drawn.where(drawn < to, from_)  # a few are rounded up to the bound

    return _fill_with(draw, self)


def _fill_with(draw: Callable[[Spec], Tensor], target: Tensor) -> Tensor:
    check_writable(target)
    for piece in pieces(target.spec.sizes):
        place = part(target, piece)
        place.copy_(draw(place.spec))
    return target


def normal_(
    self: Tensor, mean: float = 0, std: float = 1, *, generator: Generator | None = None
) -> Tensor:
    """Fill with normally distributed numbers."""
    if not std >= 0:
        raise RuntimeError(f"normal_ expects std >= 0, but got {std}")
    return _fill_with(lambda spec: normal(spec, generator) * std + mean, self)


def bernoulli(
    input: Tensor, p: Tensor | float | None = None, *, generator: Generator | None = None
) -> Tensor:
    """Ones and zeros, with the input, or else ``p``, as the chance of each one."""
    given = input if p is None else p
    chance = given if isinstance(given, TensorImpl) else input.new_full((), given, dtype=float64)
    check_dtype("bernoulli", chance.dtype, FLOATING)
    if not ((chance >= 0) & (chance <= 1)).all():
        raise RuntimeError("bernoulli expects every probability to be between 0 and 1")
    spec = input.spec.like(float64 if input.dtype is float64 else float32)
    return (uniform(spec, generator) < chance).to(input.dtype)


def bernoulli_(
    self: Tensor, p: Tensor | float = 0.5, *, generator: Generator | None = None
) -> Tensor:
    """Fill with ones and zeros, with ``p`` as the chance of each one."""
    return self.copy_(bernoulli(self, p, generator=generator))


def multinomial(
    input: Tensor,
    num_samples: int,
    replacement: bool = False,
    *,
    generator: Generator | None = None,
) -> Tensor:
    """Draw positions from each row, with chances in proportion to its weights."""
    check_dtype("multinomial", input.dtype, FLOATING)
    if input.dim() not in (1, 2):
        raise RuntimeError(f"multinomial takes a vector or a matrix, got {input.dim()} dimensions")
    if num_samples <= 0 or (not replacement and num_samples > input.size(-1)):
        raise RuntimeError(f"cannot draw {num_samples} samples from {input.size(-1)} categories")
    totals = input.sum(-1, dtype=float64)
    if not ((input >= 0).all() and ((totals > 0) & (totals < math.inf)).all()):
        raise RuntimeError("weights must be finite and not negative, and have a positive sum")
    if not replacement or num_samples == 1:
        # A race: each category arrives after an exponential wait, sooner the heavier it is.
        rates = input.shallow_copy() + 0  # -0.0 + 0 is 0.0
        early = uniform(input.spec.like(float64), generator).log().div_(rates)
        return early.argmax(-1, True) if num_samples == 1 else early.topk(num_samples).indices
    ends = input.cumsum(-1, dtype=float64)
    spec = ends.spec.with_sizes((*input.shape[:-1], num_samples))
    return _search(ends, uniform(spec, generator) * ends[..., -1:])


def _search(ends: Tensor, darts: Tensor) -> Tensor:
    """For each dart, how many of its row's ``ends`` it has reached, by bisection."""
    size = ends.size(-1)
    reached = darts.new_zeros(darts.shape, dtype=int64)
    for bit in reversed(range(size.bit_length())):
        trial = (reached + 2**bit).clamp(max=size)
        reached = trial.where(ends.gather(-1, trial - 1) <= darts, reached)
    return reached
