"""What ``minitorch.add(x, y)`` has that the method ``x.add(y)`` does not: it takes ``out=``.

Upstream: the generated ``python_torch_functions.cpp``.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar

from minitorch.aten.ops.in_place import check_result_fits, check_writable
from minitorch.aten.python.arguments import check_tensor, check_tensors
from minitorch.aten.tensor_impl import TensorImpl
from minitorch.core.geometry import Ints, contiguous
from minitorch.core.grad_mode import is_grad_enabled

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor

R = TypeVar("R")


def function(method: Callable[..., R], *, casts: bool = True) -> Callable[..., R]:
    """The function form of an operator. ``casts`` says whether ``out`` may be of another dtype."""

    @wraps(method)
    def call(*args: Any, out: Any = None, **kwargs: Any) -> Any:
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
        out.take_data(_resized(out, result.spec.sizes))
    return out.copy_(result)


def _resized(out: Tensor, sizes: Ints) -> Tensor:
    """Stay in the same storage if it has room, so that a slice of a buffer still fills it."""
    geometry = contiguous(sizes)
    needed = (out.storage_offset() + geometry.numel) * out.element_size()
    if not out.is_sparse and needed <= out.untyped_storage().nbytes():
        return out.as_strided(sizes, geometry.strides)
    return out.new_empty(sizes)
