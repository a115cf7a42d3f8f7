"""Adding an operator from outside the package. Upstream: ``torch.library``.

Write the operator as a composition, mark it with ``composite``, and give a ``derivative`` for each
input. It then has every backend, and one node in the graph.

``linear`` is the operator behind ``nn.functional.linear``. It is here so that ``nn`` needs only
public names.
"""

from minitorch.aten.op import composite
from minitorch.aten.ops.products import linear
from minitorch.autograd.formula import derivative

__all__ = ["composite", "derivative", "linear"]
