"""Gradient clipping. Upstream: ``torch/nn/utils/clip_grad.py``."""

from collections.abc import Iterable

import minitorch
from minitorch import Tensor


@minitorch.no_grad()
def clip_grad_norm_(
    parameters: Tensor | Iterable[Tensor],
    max_norm: float,
    norm_type: float | str = 2.0,
    error_if_nonfinite: bool = False,
) -> Tensor:
    """Scale the gradients down, as one vector, to at most ``max_norm``. Returns their old norm."""
    parameters = [parameters] if isinstance(parameters, Tensor) else parameters
    grads = [parameter.grad for parameter in parameters if parameter.grad is not None]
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
