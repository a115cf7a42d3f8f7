"""NumPy's functions and operators, when one of their operands is a tensor.

Upstream: ``__array_wrap__`` in ``torch/_tensor.py``. It refuses an array on an operator's left.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from minitorch.aten.python.interop import numpy, share_array
from minitorch.aten.tensor_impl import TensorImpl

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor

#: NumPy's function for each of Python's operators, and the method for a tensor on its right.
_REFLECTED: dict[np.ufunc, str] = {
    np.add: "radd", np.subtract: "rsub", np.multiply: "rmul", np.divide: "rtruediv",
    np.floor_divide: "rfloordiv", np.remainder: "rmod", np.power: "rpow", np.matmul: "rmatmul",
    np.bitwise_and: "rand", np.bitwise_or: "ror", np.bitwise_xor: "rxor",
    np.left_shift: "rlshift", np.right_shift: "rrshift", np.equal: "eq", np.not_equal: "ne",
    np.less: "gt", np.less_equal: "ge", np.greater: "lt", np.greater_equal: "le",
}  # fmt: skip


def array_ufunc(self: Tensor, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
    """``array * tensor`` is ours. ``array *= tensor`` and ``np.sin(tensor)`` are NumPy's."""
    is_operator = ufunc in _REFLECTED and method == "__call__" and not options
    if is_operator and isinstance(inputs[0], (np.ndarray, np.generic)):
        return getattr(self, f"__{_REFLECTED[ufunc]}__")(inputs[0])
    if any(isinstance(x, TensorImpl) for x in options.get("out", ())):
        raise TypeError("NumPy's out= must be an array: pass the tensor's numpy()")

    def unwrapped(x: Any) -> Any:
        return numpy(x) if isinstance(x, TensorImpl) else x  # type: ignore[arg-type]

    options = {name: unwrapped(x) for name, x in options.items()}
    result = getattr(ufunc, method)(*map(unwrapped, inputs), **options)
    if "out" in options or result is None:
        return result
    if isinstance(result, tuple):
        return tuple(wrap_array(self, np.asarray(x)) for x in result)
    return wrap_array(self, np.asarray(result))


def wrap_array(self: Tensor, array: NDArray[Any], context: Any = None, scalar: bool = False) -> Any:
    """What makes NumPy's result a tensor."""
    return share_array(self.spec.type, array)
