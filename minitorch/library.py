"""Adding an operator or a layer from outside the package. Upstream: ``torch.library``.

Write the operator as a composition, mark it with ``composite``, and give a ``derivative`` for each
input. It then has every backend, and one node in the graph.

To see or change calls, subclass ``Layer`` or ``Fallback``, and put it in place with ``use_layer``.

``linear`` is the operator behind ``nn.functional.linear``, and ``cached_by_type`` remembers a pure
function's results. They are here so that ``nn`` needs only public names.
"""

from minitorch.aten.dispatch import use_layer
from minitorch.aten.layer import Layer
from minitorch.aten.ops.composite import composite
from minitorch.aten.ops.products import linear
from minitorch.aten.python.fallback import Fallback
from minitorch.autograd.formula import derivative
from minitorch.core.caching import cached_by_type

__all__ = ["composite", "derivative", "Layer", "Fallback", "use_layer", "linear", "cached_by_type"]
