"""Gradient clipping. Upstream: ``torch/nn/utils/clip_grad.py``."""

from collections.abc import Iterable, Iterator

import minitorch
from minitorch import Tensor
from minitorch.library import warn


@minitorch.no_grad()
def clip_grad_norm_(
    parameters: Tensor | Iterable[Tensor],
    max_norm: float,
    norm_type: float | str = 2.0,
    error_if_nonfinite: bool = False,
) -> Tensor:
    """Scale the gradients down, as one vector, to at most ``max_norm``. Returns their old norm."""
    listed = [parameters] if isinstance(parameters, Tensor) else list(parameters)
    if not listed and isinstance(parameters, Iterator):
        warn("`parameters` is an empty generator, so nothing is clipped. Call parameters() afresh.")
    grads = [parameter.grad for parameter in listed if parameter.grad is not None]
    if not grads:
        return minitorch.tensor(0.0)
    elements = (grad.coalesce().values() if grad.is_sparse else grad for grad in grads)
    norms = [each.norm(float(norm_type)).to(grads[0].device) for each in elements]
    total = minitorch.stack(norms).norm(float(norm_type))
    if error_if_nonfinite and not total.isfinite():
        raise RuntimeError(f"the gradients' norm is {total.item()}, so they cannot be clipped")
    scale = (max_norm / (total + 1e-6)).clamp(max=1)
    for grad in grads:
        grad.mul_(scale.to(grad.device))
    return total
