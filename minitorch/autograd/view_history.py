"""Window and CopySlices: the gradient of a write to a part of a tensor.

After ``base[1:].mul_(w)``, the base's new values come from two places: inside the window from the
multiplication, and outside it from the old base. So its gradient is cut in two in the same way.

Upstream: ``CopySlices`` in ``torch/csrc/autograd/functions/tensor.cpp``.
"""

from __future__ import annotations

from collections.abc import Container, Sequence
from typing import NamedTuple

from minitorch.aten.spec import Spec
from minitorch.aten.tensor import Tensor
from minitorch.autograd.node import Edge, Gradients, Node


class Window(NamedTuple):
    """Where a view lies in its base, however many operators it took to get there."""

    spec: Spec
    #: The bytes from the base's first element to the view's.
    distance: int

    @staticmethod
    def between(base: Tensor, view: Tensor) -> Window:
        base_start, view_start = (x.storage_offset() * x.element_size() for x in (base, view))
        return Window(view.spec, view_start - base_start)

    def replay(self, base: Tensor) -> Tensor:
        """The same view of any tensor that has the base's strides."""
        sizes, strides, dtype = self.spec.sizes, self.spec.geometry.strides, self.spec.dtype
        if base.dtype is dtype:
            return self._cut(base, sizes, strides)
        # A view has another dtype only after `view_as_real` or `view_as_complex`. Both cut
        # the window from reals, where a complex number is a last dimension of size 2.
        if base.is_complex():  # and the view is real
            return self._cut(base.view_as_real(), sizes, strides)
        # The base is real, and the view is complex.
        pairs = self._cut(base, (*sizes, 2), (*(2 * stride for stride in strides), 1))
        return pairs.view_as_complex()

    def _cut(self, base: Tensor, sizes: Sequence[int], strides: Sequence[int]) -> Tensor:
        offset = base.storage_offset() + self.distance // base.element_size()
        return base.as_strided(sizes, strides, offset)


class CopySlices(Node):
    """The gradient inside the window goes to what was written, and the rest to the old base."""

    def __init__(self, base: Spec, window: Window, old: Edge, written: Edge) -> None:
        super().__init__([old, written], [base])
        self.window = window

    def apply(self, grads: Gradients, unwanted: Container[int]) -> Gradients:
        (grad,), (base,) = grads, self.specs
        assert grad is not None  # a Node runs only once it has been sent something
        # The window is in terms of the base's strides, so give the gradient those strides.
        whole = base.dispatch_type().empty(base)
        part = self.window.replay(whole)  # a view, so it will show what is written next
        whole.copy_(grad)
        inside = part.clone()
        part.zero_()  # which leaves in `whole` only what is outside
        return [whole, inside]
