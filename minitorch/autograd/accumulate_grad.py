"""AccumulateGrad: the Node at a leaf, where a gradient ends its journey in ``leaf.grad``.

Upstream: ``torch/csrc/autograd/functions/accumulate_grad.h``, which skips the first copy when
nothing else holds the gradient.
"""

from __future__ import annotations

from collections.abc import Container
from threading import RLock
from typing import TYPE_CHECKING

from minitorch.aten.op import CLONE
from minitorch.aten.tensor import Tensor
from minitorch.autograd.node import Gradients, Node
from minitorch.core.grad_mode import grad_mode

if TYPE_CHECKING:
    from minitorch.autograd.autograd_meta import AutogradMeta
    from minitorch.autograd.variable import Variable

_lock = RLock()  # several threads may run backward passes into one leaf


class AccumulateGrad(Node):
    """It has no next Edges. It holds its leaf, and the leaf holds it weakly."""

    takes_sparse = True

    def __init__(self, variable: Variable, meta: AutogradMeta) -> None:
        super().__init__([], [variable.spec])
        self.variable, self.meta = variable, meta
        self.hooks = meta.leaf_hooks

    def apply(self, grads: Gradients, unwanted: Container[int]) -> Gradients:
        (grad,) = grads
        if grad is not None and self.meta.wants_grad:  # the user may have frozen the leaf since
            accumulate(self.variable, grad)
        return []


def accumulate(variable: Variable, grad: Tensor) -> None:
    """``variable.grad += grad``."""
    with _lock:
        if grad.spec.sizes != variable.spec.sizes:
            raise RuntimeError(f"a leaf's data has changed from {grad.spec} since the forward pass")
        total = variable.grad
        if total is None:
            # Copy it, since it may be another leaf's gradient too. Lay the copy out as the leaf is,
            # unless only one of the two is sparse.
            pattern = variable if grad.spec.is_sparse == variable.spec.is_sparse else grad
            spec = pattern.spec.like()
            variable.grad = spec.dispatch_type().copy(CLONE, grad, spec)
        elif grad_mode.enabled or (total.is_sparse and not grad.is_sparse):
            # Not in place: `create_graph` is recording this sum, or a sparse total cannot hold it.
            variable.grad = grad + total
        else:
            total.add_(grad)
