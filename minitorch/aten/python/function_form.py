"""What ``minitorch.add(x, y)`` has that the method ``x.add(y)`` does not: it takes ``out=``.

Upstream: the generated ``python_torch_functions.cpp``.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar

from minitorch.aten.ops.in_place import check_result_fits, check_writable
from minitorch.aten.python.arguments import check_tensor, check_tensors
from minitorch.aten.tensor_impl import TensorImpl
from minitorch.core.geometry import Ints, contiguous
from minitorch.core.grad_mode import is_grad_enabled
from minitorch.core.warn import warn

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor

R = TypeVar("R")


def function(
    method: Callable[..., R], *, casts: bool = True, takes_dtype: bool = False
) -> Callable[..., R]:
    """The function form of an operator.

    ``casts`` says whether ``out`` may be of another dtype, and ``takes_dtype`` whether that is
    also the dtype to calculate in, as it is for a sum.
    """

    @wraps(method)
    def call(*args: Any, out: Any = None, **kwargs: Any) -> Any:
        if takes_dtype and isinstance(out, TensorImpl) and kwargs.get("dtype") is None:
            kwargs["dtype"] = out.dtype
        try:
            result: Any = method(*args, **kwargs)
        except Exception:  # so the check costs nothing until something has gone wrong
            check_tensors(method, args, kwargs)
            raise
        if out is None:
            return result
        if isinstance(result, tuple):
            pairs = zip(result, out, strict=True)
            return type(result)(*(write_out(part, target, False) for part, target in pairs))
        if isinstance(out, TensorImpl):  # the elements that an elementwise kernel would be reading
            check_writable(out, *(x for x in args if getattr(x, "shape", None) == out.shape))  # type: ignore[arg-type]
        return write_out(result, out, casts)

    return call


def write_out(result: Tensor, out: Tensor, casts: bool = True) -> Tensor:
    """Copy a result into ``out``, which takes the result's shape if it has another."""
    check_tensor(out, "out")
    if not isinstance(result, TensorImpl):
        raise TypeError("this function does not give a tensor, so it takes no out=")
    if not casts and out.dtype is not result.dtype:
        raise RuntimeError(
            f"out has dtype {out.scalar_type()}, but the result is {result.scalar_type()}. "
            "Leave out `out`, and copy_() the result to convert it."
        )
    check_result_fits(result.spec, out.spec.with_sizes(result.spec.sizes))
    if out.is_variable() and (result.requires_grad or (out.requires_grad and is_grad_enabled())):
        raise RuntimeError("out= does not support automatic differentiation. Use the result.")
    if out.shape != result.shape:
        resized = _resized(out, result.spec.sizes)
        if out.numel():
            warn(
                f"out= was resized from {list(out.shape)} to {list(result.shape)}. "
                "Give it the result's shape, or no elements."
            )
        out.take_data(resized)
    return out.copy_(result)


def _resized(out: Tensor, sizes: Ints) -> Tensor:
    """Stay in the same storage if it has room, so that a slice of a buffer still fills it."""
    geometry = contiguous(sizes)
    needed = (out.storage_offset() + geometry.numel) * out.element_size()
    held = 0 if out.is_sparse else out.untyped_storage().nbytes()
    if not out.is_sparse and needed <= held:
        check_writable(out, allow_expanded=True)
        return out.as_strided(sizes, geometry.strides)
    if held and _shares_storage(out):
        raise RuntimeError(
            f"out= is too small for a result of shape {list(sizes)}, and cannot grow because a "
            "view or an array shares its memory. Give an out of that shape, or leave it out."
        )
    return out.new_empty(sizes)


def _shares_storage(tensor: Tensor) -> bool:
    # Two references are the tensor's own, and the argument of `getrefcount`.
    return tensor.untyped_storage().exported or sys.getrefcount(tensor.untyped_storage()) > 2
