"""AccumulateGrad: the Node at a leaf, which adds the gradient to ``leaf.grad``.

Upstream: ``torch/csrc/autograd/functions/accumulate_grad.h``, which skips the first copy when
nothing else holds the gradient.
"""

from __future__ import annotations

from threading import RLock
from typing import TYPE_CHECKING

from minitorch.aten.ops.conversion import CLONE
from minitorch.aten.tensor import Tensor
from minitorch.autograd.node import Gradients, Node, Sends, Wanted
from minitorch.core.grad_mode import grad_mode

if TYPE_CHECKING:
    from minitorch.autograd.variable import Variable

_lock = RLock()  # several threads may run backward passes into one leaf


class AccumulateGrad(Node):
    """It holds its leaf, and the leaf holds it weakly."""

    takes_sparse = True

    def __init__(self, variable: Variable) -> None:
        Node.__init__(self, (), (variable.spec,))
        self.variable = variable
        self.hooks = variable._leaf_hooks

    def apply(self, grads: Gradients, wanted: Wanted) -> Sends:
        if grads[0] is not None and self.variable._requires_grad:
            accumulate(self.variable, grads[0])
        return ()


def accumulate(variable: Variable, grad: Tensor) -> None:
    with _lock:
        total = variable._grad
        if total is None:  # copy it, since the same tensor may be another leaf's gradient too
            same_layout = grad.spec.type is variable.spec.type
            spec = (variable if same_layout else grad).spec.like()
            variable._grad = spec.type.front.copy(CLONE, grad, spec)
        elif grad_mode.enabled or (total.is_sparse and not grad.is_sparse):
            variable._grad = grad + total
        else:
            total.add_(grad)
