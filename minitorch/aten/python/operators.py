"""From ``x + y`` to ``x.add(y)``.

The two differ only if ``y`` is neither a tensor nor a number, in which case ``add`` raises. ``+``
then reads an array as a tensor, and for anything else gives NotImplemented, so Python asks ``y``.

Upstream: the generated ``python_variable_methods.cpp``.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from minitorch.aten.tensor_new import TensorFactory
from minitorch.core.promotion import NotANumberError

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor

    Method = Callable[[Tensor, Any], Tensor]  # the other operand is whatever the user wrote


def operator(method: Method) -> Method:
    """The method as one of Python's operators."""

    def call(self: Tensor, other: Any) -> Tensor:
        try:
            return method(self, other)
        except NotANumberError:
            if not isinstance(other, np.ndarray):
                return NotImplemented  # type: ignore[no-any-return]
        return method(self, TensorFactory(self.spec.type).tensor(other))

    return call
