"""``2 - x``, ``2 / x`` and ``2 ** x``. Each has a node of its own, whose only Edge is ``x``'s.

Upstream: ``__rsub__`` and its kin in ``torch/_tensor.py``.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from minitorch.aten.op import Op
from minitorch.aten.ops.arithmetic import DIV, SUB
from minitorch.aten.ops.composite import composite
from minitorch.aten.ops.elementwise import binary
from minitorch.aten.tensor_impl import TensorImpl

if TYPE_CHECKING:
    from minitorch.aten.ops.elementwise import Operand
    from minitorch.aten.tensor import Tensor


def reflection(op: Op, node_name: str) -> Callable[[Tensor, Operand], Tensor]:
    """The operator with its operands swapped. Its derivative is filed under ``"r" + op.name``."""

    def swapped(input: Tensor, other: Operand) -> Tensor:
        return binary(op, other, input)

    of_number = composite(f"r{op.name}", node_name)(swapped)
    return lambda input, other: (swapped if isinstance(other, TensorImpl) else of_number)(
        input, other
    )


rsub, rdiv = reflection(SUB, "RsubBackward1"), reflection(DIV, "RdivBackward0")
