"""ViewMeta: keeping the histories of a view and its base in step, when either is written to.

A view shares memory with its base, so a write to one changes both. Two rules cover this:

1. A write to the view rebases the *base*, onto a CopySlices Node that joins the base's old history
   to the write's.
2. When its base has a new history, a view needs one too, and gets it by taking the same view
   afresh. A base does not know its views, so each view notices for itself, when it is next used.

The first rule sets off the second, for the written view as for any other. With ``v = b[1:]``:

    before:              v -> SliceBackward0 -> Old            b -> Old
    after v.mul_(w):     b -> CopySlices -> Old
                                         -> MulBackward0 -> SliceBackward0 -> Old
    when v is next used: v -> AsStridedBackward0 -> CopySlices

Upstream: ``DifferentiableViewMeta`` and ``CreationMeta`` in ``torch/csrc/autograd/variable.h``.
"""

from __future__ import annotations

from enum import Enum, auto
from typing import TYPE_CHECKING

from minitorch.autograd.autograd_meta import AutogradMeta
from minitorch.autograd.node import Edge
from minitorch.autograd.view_history import CopySlices, Window
from minitorch.core.grad_mode import AutoGradMode, grad_mode

if TYPE_CHECKING:
    from minitorch.autograd.variable import Variable


class Restriction(Enum):
    """The five kinds of view for which neither rule works.

    The second rule replaces a view's history with one that leads straight into its base's. Each of
    these views has a history that must not be replaced. A recorded write to one is therefore
    refused, and so is its use after a recorded write to its base.
    """

    #: ``with no_grad(): v = x[0]``. The user asked that no gradient pass from ``v`` to ``x``.
    NO_GRAD_MODE = auto()
    #: ``v, w = x.split(1)``. The two share one Node, which cannot be replaced for ``v`` alone.
    MULTI_OUTPUT_NODE = auto()
    #: ``v = MyFunction.apply(x)``. Its gradient must go through the user's own ``backward``.
    IN_CUSTOM_FUNCTION = auto()
    #: ``v = x[0].requires_grad_()``, or a view of that. Its gradient must stop in ``v.grad``.
    MADE_A_LEAF = auto()
    #: ``v = x.conj()``. Its gradient must be conjugated on the way to ``x``.
    CONJUGATE = auto()


_DESCRIPTIONS = {
    Restriction.NO_GRAD_MODE: "a view that was created in no_grad mode",
    Restriction.MULTI_OUTPUT_NODE: "a view that is one of several that a function returned",
    Restriction.IN_CUSTOM_FUNCTION: "a view that was created inside a custom Function",
    Restriction.MADE_A_LEAF: "a view that was made a leaf that requires grad, or a view of one",
    Restriction.CONJUGATE: "a view that conj() made",
}


class ViewMeta:
    """What a view knows beyond what any Variable does."""

    def __init__(self, base: Variable, restriction: Restriction | None) -> None:
        #: The Variable that the memory came from. For ``x[0][1]`` it is ``x``, and not ``x[0]``.
        self.base = base
        #: The base's ``grad_fn`` at the time when this view's history was made.
        self.base_grad_fn = base.grad_fn_unsafe()
        self.restriction = restriction


# The functions that take `self` are methods of Variable.


def become_view_of(
    self: Variable, parent: Variable, restriction: Restriction | None = None
) -> None:
    """Declare that this new Variable is a view of ``parent``, which may be a view too."""
    meta = self.autograd_meta = AutogradMeta()
    meta.version_counter = parent.version_counter()
    if not grad_mode.enabled:
        restriction = Restriction.NO_GRAD_MODE
    if parent.is_view():
        meta.view = ViewMeta(base(parent), _restriction_of(parent) or restriction)
    else:
        meta.view = ViewMeta(parent, restriction)


def is_view(self: Variable) -> bool:
    """Whether a view operator, such as a slice or a transpose, made it from another Variable."""
    return self.autograd_meta is not None and self.autograd_meta.view is not None


def base(self: Variable) -> Variable:
    """The Variable that this view's memory came from. It is never a view itself."""
    if self.autograd_meta is None or self.autograd_meta.view is None:
        raise RuntimeError("Can't get base of non-view Variable: check is_view() first")
    return self.autograd_meta.view.base


def _restriction_of(view: Variable) -> Restriction | None:
    """A view's restriction, which every view of it inherits."""
    meta = view._ensure_meta()
    assert meta.view is not None
    return meta.view.restriction or (Restriction.MADE_A_LEAF if meta.wants_grad else None)


# The first rule


def check_may_write(view_meta: ViewMeta) -> None:
    if view_meta.restriction is not None:
        raise write_error(_DESCRIPTIONS[view_meta.restriction])
    if view_meta.base.requires_grad and view_meta.base.is_leaf:  # a leaf cannot be rebased
        raise write_error("a view of a leaf Variable that requires grad")


def rebase_base(view: Variable, written: Edge) -> None:
    """Give the base a history in which the view's elements come from ``written``."""
    whole = base(view)
    node = CopySlices(whole.spec, Window.between(whole, view), whole.gradient_edge(), written)
    whole.set_gradient_edge(Edge(node, 0))


# The second rule


def follow_base(self: Variable, view_meta: ViewMeta) -> None:
    """If the base has been given a new history since this view's was made, make this one again."""
    base = view_meta.base
    grad_fn = base.grad_fn_unsafe()
    if grad_fn is view_meta.base_grad_fn:
        return
    if restriction := _restriction_of(self):
        raise RuntimeError(
            f"this is {_DESCRIPTIONS[restriction]}, and its base has since been modified inplace, "
            "so its history is lost. Make the view again after the write, or clone() it before."
        )
    view_meta.base_grad_fn = grad_fn
    if grad_fn is None:  # `base.detach_()` dropped the base's history; the view keeps its own
        return
    from minitorch.autograd.variable import as_variable_ref  # here, as that imports this module

    with AutoGradMode(True):  # take the same view afresh, which records the history that it needs
        fresh = Window.between(base, self).replay(base)
    self.set_gradient_edge(as_variable_ref(fresh).gradient_edge())


def write_error(target: str) -> RuntimeError:
    return RuntimeError(
        f"{target} is being used in an in-place operation. Write under no_grad() if the write is "
        "no part of the computation, or else write to a clone()."
    )
