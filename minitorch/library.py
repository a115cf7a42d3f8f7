"""Adding an operator or a layer from outside the package. Upstream: ``torch.library``.

Write the operator as a composition, mark it with ``composite``, and give a ``derivative`` for each
input. It then has every backend, and one node in the graph.

To see or change calls, subclass ``Layer`` or ``Fallback``, and put it in place with ``use_layer``.

The other names, such as ``linear``, ``pieces`` and ``warn``, are here for ``nn`` and ``optim``.
"""

from minitorch.aten.dispatch import use_layer
from minitorch.aten.layer import Layer
from minitorch.aten.ops.composite import composite
from minitorch.aten.ops.conversion import widened
from minitorch.aten.ops.pieces import WHOLE, Piece, assemble, part, pieces
from minitorch.aten.ops.products import linear
from minitorch.aten.python.fallback import Fallback
from minitorch.autograd.formula import derivative
from minitorch.core.caching import cached_by_type
from minitorch.core.overrides import refuse_overrides
from minitorch.core.warn import warn

__all__ = [
    "composite",
    "derivative",
    "Layer",
    "Fallback",
    "use_layer",
    "linear",
    "cached_by_type",
    "refuse_overrides",
    "warn",
    "widened",
    "pieces",
    "part",
    "assemble",
    "Piece",
    "WHOLE",
]
