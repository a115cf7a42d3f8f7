"""ViewMeta: keeping the histories of a view and its base in step, when either is written to.

A view shares memory with its base, so a write to one changes both. There are two directions:

- After a write to the view, the base's history is a CopySlices Node, which joins the base's old
  history to the write's.
- After a write to the base, the view's history is made again, by taking the same view afresh. A
  base does not know its views, so each view notices for itself, the next time that it is used.

Upstream: ``DifferentiableViewMeta`` and ``CreationMeta`` in ``torch/csrc/autograd/variable.h``.
"""

from __future__ import annotations

from enum import Enum, auto
from typing import TYPE_CHECKING

from minitorch.aten.tensor import Tensor
from minitorch.autograd.node import Edge
from minitorch.autograd.view_history import CopySlices, Window
from minitorch.core.grad_mode import AutoGradMode, grad_mode

if TYPE_CHECKING:
    from minitorch.autograd.autograd_meta import AutogradMeta
    from minitorch.autograd.variable import Variable


class Restriction(Enum):
    """Marks a view whose history is more than "a part of my base".

    Both directions above replace a view's history with just that. For these views it would give
    wrong gradients, so a recorded write to one is refused, and so is its use after a recorded write
    to its base.
    """

    #: ``with no_grad(): v = x[0]``. The user asked that no gradient pass from ``v`` to ``x``.
    NO_GRAD_MODE = auto()
    #: ``v, w = x.split(1)``. The two share one Node, which cannot be replaced for ``v`` alone.
    MULTI_OUTPUT_NODE = auto()
    #: ``v = MyFunction.apply(x)``. Its gradient must go through the user's own ``backward``.
    IN_CUSTOM_FUNCTION = auto()
    #: ``v = x[0].requires_grad_()``, or a view of that. Its gradient must stop in ``v.grad``.
    OF_A_LEAF = auto()


_DESCRIPTIONS = {
    Restriction.NO_GRAD_MODE: "a view that was created in no_grad mode",
    Restriction.MULTI_OUTPUT_NODE: "a view that is one of several that a function returned",
    Restriction.IN_CUSTOM_FUNCTION: "a view that was created inside a custom Function",
    Restriction.OF_A_LEAF: "a view that is, or is of, a leaf Variable that requires grad",
}


class ViewMeta:
    """What a view knows beyond what any Variable does."""

    def __init__(self, parent: Variable, restriction: Restriction | None) -> None:
        #: The Variable that owns the memory. For a view of a view, it is the first one's base.
        self.base: Variable = parent
        #: Why writes are refused, if they are.
        self.restriction = restriction if grad_mode.enabled else Restriction.NO_GRAD_MODE
        parent_meta = parent.autograd_meta
        if parent_meta is not None and parent_meta.view is not None:  # the parent is a view too
            self.base = parent_meta.view.base
            self.restriction = _restriction_of(parent_meta) or self.restriction
        #: The base's ``grad_fn`` at the time when this view's history was made.
        self.base_grad_fn = self.base.grad_fn_unsafe()

    # A write to the view

    def check_may_rebase(self) -> None:
        if self.restriction is not None:
            raise write_error(_DESCRIPTIONS[self.restriction])
        if self.base.requires_grad and self.base.is_leaf:  # the write would rebase the base
            raise write_error("a view of a leaf Variable that requires grad")

    def rebase_base(self, view: Variable, written: Edge) -> None:
        """Give the base a history in which the view's elements come from ``written``."""
        base = self.base
        node = CopySlices(base.spec, Window.between(base, view), base.gradient_edge(), written)
        base.set_gradient_edge(Edge(node, 0))

    # A write to the base

    def is_stale(self) -> bool:
        """Whether the base has been given a new history since this view's was made."""
        grad_fn = self.base.grad_fn_unsafe()
        return grad_fn is not self.base_grad_fn and grad_fn is not None

    def make_again(self, view: Variable) -> Tensor:
        """The same view, taken afresh, and so with a history that leads to the base's new one."""
        if restriction := _restriction_of(view.autograd_meta):
            raise RuntimeError(
                f"this is {_DESCRIPTIONS[restriction]}, and its base has since been modified "
                "inplace, so its history is lost. Make the view again after the write, or clone() "
                "it before."
            )
        self.base_grad_fn = self.base.grad_fn_unsafe()
        with AutoGradMode(True):
            return Window.between(self.base, view).replay(self.base)


def _restriction_of(meta: AutogradMeta | None) -> Restriction | None:
    """A view's restriction, which every view of it inherits. Any other Variable has none."""
    if meta is None or meta.view is None:
        return None
    return meta.view.restriction or (Restriction.OF_A_LEAF if meta.wants_grad else None)


def write_error(target: str) -> RuntimeError:
    return RuntimeError(
        f"{target} is being used in an in-place operation. Write under no_grad() if the write is "
        "no part of the computation, or else write to a clone()."
    )
