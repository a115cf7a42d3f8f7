"""AutogradMeta: all that autograd knows about one Variable.

Most tensors never need a gradient, so a Variable gets one of these only when it has something to
put in it. The fields are for the code behind Variable's methods, and for the Node that fills a
leaf's ``grad``. The layer that records calls only those methods.

Upstream: ``AutogradMeta`` in ``torch/csrc/autograd/variable.h``.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from minitorch.autograd.node import NO_EDGE, Edge, Hook

if TYPE_CHECKING:
    from weakref import ref

    from minitorch.aten.tensor import Tensor
    from minitorch.autograd.accumulate_grad import AccumulateGrad
    from minitorch.autograd.saved_variable import VariableVersion
    from minitorch.autograd.view_meta import ViewMeta


class AutogradMeta:
    """A *result* was computed by a recorded operator. Every other Variable is a *leaf*."""

    #: A result's history: its operator's Node, and which of that operator's outputs it is.
    edge: Edge = NO_EDGE
    #: Whether the user has asked for a result's gradient to be kept, by ``retain_grad``.
    retains_grad = False

    #: Whether the user has asked for a leaf's gradient, by ``requires_grad_``.
    wants_grad = False
    #: A leaf's *accumulator*: the Node that fills its ``grad``. It holds the leaf, so this is weak.
    accumulator: ref[AccumulateGrad] | None = None
    #: A leaf's hooks. Accumulators come and go, and each is given this list.
    leaf_hooks: list[Hook] | None = None

    #: The sum of the gradients that have arrived.
    grad: Tensor | None = None
    #: The count of writes to its memory. Until it is written to or shared, None stands for 0.
    version_counter: VariableVersion | None = None
    #: What only a view needs, above all which Variable it is a view of.
    view: ViewMeta | None = None
