"""Keeping the histories of a view and its base in step, when either is written to.

After a write to the base, a view's history is made again by ``replay``. After a write to a view,
the base's history is a CopySlices.

Upstream: ``DifferentiableViewMeta`` in ``variable.cpp``, and ``functions/tensor.cpp``.
"""

from __future__ import annotations

from typing import NamedTuple

from minitorch.aten.factories import empty
from minitorch.aten.ops.view_rules import as_real
from minitorch.aten.spec import Spec
from minitorch.aten.tensor import Tensor
from minitorch.autograd.node import Gradients, Link, Node, Sends, Wanted


class Window(NamedTuple):
    """Where a view lies in its base, however many operators it took to get there."""

    spec: Spec
    #: The bytes from the base's first element to the view's.
    distance: int

    @staticmethod
    def between(base: Tensor, view: Tensor) -> Window:
        start, view_start = (x._offset * x.spec.dtype.itemsize for x in (base, view))
        return Window(view.spec, view_start - start)

    def replay(self, base: Tensor) -> Tensor:
        """The same view of a tensor that has the base's strides."""
        spec = self.spec
        if spec.dtype is not base.dtype:
            if base.is_complex():
                return self.replay(base.view_as_real())
            return Window(as_real(spec), self.distance).replay(base).view_as_complex()
        offset = base._offset + self.distance // spec.dtype.itemsize
        return base.as_strided(spec.sizes, spec.geometry.strides, offset)


class CopySlices(Node):
    """The gradient inside the window goes to what was written, and the rest to the old base."""

    def __init__(self, base: Tensor, old: Link | None, window: Window, written: Link) -> None:
        super().__init__((old, written), (base.spec,))
        self.window = window

    def apply(self, grads: Gradients, wanted: Wanted) -> Sends:
        outside = empty(self.specs[0])
        window = self.window.replay(outside)
        assert grads[0] is not None
        outside.copy_(grads[0])  # which refuses a base whose elements share memory
        inside = window.clone()
        window.zero_()
        return zip(self.links, (outside, inside))
