"""Writing into a tensor that exists: the rules, and the in-place form of any operator.

A write may not change the target's shape, lower the result's category, or depend on the order
in which elements are written.

Upstream: ``ATen/MemoryOverlap.cpp``, ``native/Copy.cpp`` and ``native/Fill.cpp``.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec

from minitorch.aten.op import REAL, Op
from minitorch.aten.ops.arithmetic import ADD, MUL, ONE, SUB, division, scaled
from minitorch.aten.ops.conjugate import refresh_mirrors
from minitorch.aten.ops.elementwise import Description, Plan, binary, convert, plan
from minitorch.aten.python.numbers import wrap_number
from minitorch.aten.spec import Spec, check_same_kind, cpu_spec
from minitorch.aten.tensor_impl import TensorImpl
from minitorch.core.caching import cached
from minitorch.core.geometry import broadcasts_to
from minitorch.core.limits import check_fits
from minitorch.core.promotion import Number, can_cast
from minitorch.core.type_meta import Category, TypeMeta
from minitorch.core.warn import warn

if TYPE_CHECKING:
    from minitorch.aten.ops.elementwise import Operand
    from minitorch.aten.tensor import Tensor

P = ParamSpec("P")


def check_writable(target: Tensor, *sources: object, allow_expanded: bool = False) -> None:
    storage = target._lazy_storage
    if storage is None:
        return  # nothing else has ever seen its memory
    if storage.read_only:
        raise RuntimeError("this tensor shares read-only memory. Write to a clone() of it.")
    if target.spec.geometry.is_expanded and not allow_expanded:
        raise RuntimeError(
            "unsupported operation: more than one element of the written-to tensor refers to a "
            "single memory location. Please clone() the tensor before performing the operation."
        )
    for source in sources:
        if isinstance(source, TensorImpl) and source._lazy_storage is storage:
            check_overlap(target, source, allow_same=True)


def written(target: Tensor) -> Tensor:
    """The last step of every write. It gives the target back."""
    storage = target._lazy_storage
    if storage is not None and storage.mirrored:
        refresh_mirrors(storage)
    return target


def check_overlap(a: TensorImpl, b: TensorImpl, allow_same: bool = False) -> None:
    """Of two tensors in one Storage. An elementwise write may read the very elements it writes."""
    first, second = a.spec.geometry, b.spec.geometry
    if not (first.is_dense and second.is_dense and a.spec.dtype is b.spec.dtype):
        return  # too hard to tell. Backends read such a source before they write.
    alike = first.span == second.span and first.strides == second.strides
    same = alike and a._storage_offset == b._storage_offset
    end = min(a._storage_offset + first.span, b._storage_offset + second.span)
    overlap = max(a._storage_offset, b._storage_offset) < end and first.span * second.span > 1
    if overlap and not (same and allow_same):
        raise RuntimeError(
            "unsupported operation: some elements of the input tensor and the written-to tensor "
            "refer to a single memory location. Please clone() the input first."
        )


def check_result_fits(result: Spec, target: Spec) -> None:
    if not can_cast(result.dtype, target.dtype):
        raise RuntimeError(
            f"result type {result.dtype} can't be cast to the desired output type {target.dtype}. "
            "Use the out-of-place operator."
        )
    if result.sizes != target.sizes:
        raise RuntimeError(
            f"output with shape {list(target.sizes)} doesn't match the broadcast shape "
            f"{list(result.sizes)}"
        )
    if result.device != target.device:
        raise RuntimeError(f"cannot write a result on {result.device} to one on {target.device}")


def in_place(
    function: Callable[Concatenate[Tensor, P], Tensor],
) -> Callable[Concatenate[Tensor, P], Tensor]:
    """The in-place form of an operator: compute its result, then write it over the input."""

    def method(target: Tensor, /, *args: P.args, **kwargs: P.kwargs) -> Tensor:
        def compute(current: Tensor) -> Tensor:
            result = function(current, *args, **kwargs)
            check_result_fits(result.spec, target.spec)
            return result

        operands = (*args, *kwargs.values())
        check_writable(target, *operands)
        target.dispatch_type().update_(target, compute, operands)
        return written(target)

    method.__doc__ = f"``{function.__name__}``, in place."
    return method


def binary_(op: Op, target: Tensor, other: Any) -> Tensor:
    """``binary`` with no temporary, where the kernel can write straight into the target."""
    description = other.spec if isinstance(other, TensorImpl) else type(other)
    spec, (target_as, other_as) = _plan_binary_(op, target.spec, description)
    if target._lazy_storage is not None:
        check_writable(target, other)
    if target_as:  # the work must be done in a wider dtype than the target's
        target.dispatch_type().update_(target, lambda old: binary(op, old, other), (other,))
    else:
        spec.dispatch_type().binary_(op, target, convert(other, other_as) if other_as else other)
    return target if target._lazy_storage is None else written(target)


@cached
def _plan_binary_(op: Op, target: Spec, other: Description) -> Plan:
    result, conversions = plan(op, target, other)
    check_result_fits(result, target)
    return result, conversions


def add_(self: Tensor, other: Operand, *, alpha: Number = ONE) -> Tensor:
    """``add``, in place."""
    return binary_(ADD, self, other if alpha is ONE else scaled(ADD, self, other, alpha))


def sub_(self: Tensor, other: Operand, *, alpha: Number = ONE) -> Tensor:
    """``sub``, in place."""
    return binary_(SUB, self, other if alpha is ONE else scaled(SUB, self, other, alpha))


def mul_(self: Tensor, other: Operand) -> Tensor:
    """``mul``, in place."""
    return binary_(MUL, self, other)


def div_(self: Tensor, other: Operand, *, rounding_mode: str | None = None) -> Tensor:
    """``div``, in place."""
    return binary_(division(rounding_mode), self, other)


def copy_(self: Tensor, src: Operand, non_blocking: bool = False) -> Tensor:
    """Write ``src`` into this tensor, broadcasting it and converting its dtype and device."""
    if not isinstance(src, TensorImpl):
        return fill_(self, src)
    leader = copier(self.spec, src.spec)
    check_writable(self, src)
    if src.spec.dtype.is_complex:
        warn_if_imaginary_is_lost(self.spec.dtype)
    leader.dispatch_type().copy_(self, src)
    return written(self)


def warn_if_imaginary_is_lost(target: TypeMeta) -> None:
    if target.category in REAL:
        warn("Casting complex values to real discards the imaginary part. Take .real or abs().")


@cached
def copier(target: Spec, source: Spec) -> Spec:
    """The Spec whose Type makes this copy. The CPU's Type knows no other device, so it yields."""
    check_same_kind(target, source)
    if not broadcasts_to(source.sizes, target.sizes):
        raise RuntimeError(
            f"cannot copy a tensor of shape {list(source.sizes)} into one of shape "
            f"{list(target.sizes)}: the source must broadcast to the target"
        )
    categories = (source.dtype.category, target.dtype.category)
    if source.dtype is not target.dtype and Category.NONE in categories:
        raise RuntimeError(f"there is no conversion from {source.dtype} to {target.dtype}")
    if source.is_sparse:
        return source
    return source if target.device.is_cpu() and not source.device.is_cpu() else target


def fill_(self: Tensor, value: Operand) -> Tensor:
    """Set every element to a number, or to the value of a 0-dim tensor."""
    source = as_scalar(value, self.spec)
    check_writable(self, allow_expanded=source is not value)
    if source.spec.dtype.is_complex:
        warn_if_imaginary_is_lost(self.spec.dtype)
    copier(self.spec, source.spec).dispatch_type().copy_(self, source)
    return written(self)


def zero_(self: Tensor) -> Tensor:
    """Set every element to zero."""
    return fill_(self, 0)


def as_scalar(value: Operand, like: Spec) -> Tensor:
    """A value to store in tensors of ``like``'s dtype, as a 0-dim tensor."""
    if isinstance(value, TensorImpl):
        if value.spec.sizes:
            raise RuntimeError(f"expected a 0-dim value tensor, got shape {list(value.shape)}")
        return value
    check_fits(value, like.dtype)
    return wrap_number(value, _scalar_spec(like))


@cached
def _scalar_spec(like: Spec) -> Spec:
    return cpu_spec(like.type, like.dtype, ())


def reshaping(
    view: Callable[Concatenate[Tensor, P], Tensor],
) -> Callable[Concatenate[Tensor, P], Tensor]:
    """The in-place form of a view, such as ``unsqueeze_``. It changes no element."""

    def method(target: Tensor, /, *args: P.args, **kwargs: P.kwargs) -> Tensor:
        target.dispatch_type().restride_(target, lambda old: view(old, *args, **kwargs))
        return target

    method.__doc__ = f"``{view.__name__}``, in place."
    return method
