"""What every elementwise operator does before its kernel: checks, broadcasting and promotion.

It is done once here, for every operator and every backend. A plan decides the result's Spec, and
what each operand must first be converted to.

Upstream: ``ATen/TensorIterator.cpp``. Since #17601 it keeps a Backend and a ScalarType for each
operand rather than a Type, and a Spec likewise keeps the dtype apart.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from minitorch.aten.arguments import check_dtype
from minitorch.aten.op import Op
from minitorch.aten.spec import Spec, check_same_device, check_same_kind, host_spec
from minitorch.aten.tensor_impl import TensorImpl
from minitorch.core.backend import Backend
from minitorch.core.caching import cached
from minitorch.core.geometry import broadcast_sizes, dense_like
from minitorch.core.layout import Layout
from minitorch.core.limits import as_element
from minitorch.core.promotion import (
    Number,
    Rank,
    accumulation_dtype,
    get_default_dtype,
    number_dtype,
    promote_ranked,
)
from minitorch.core.type_meta import Category, TypeMeta, bool_

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor

    Operand = Tensor | Number

#: What a plan knows of an operand: a tensor's Spec, or a number's class.
Kind = Spec | type

BINARY = ("input", "other")
TO_COPY = Op("copy", node_name="ToCopyBackward0")


def unary(op: Op, input: Tensor) -> Tensor:
    """Apply a pointwise primitive to one tensor."""
    spec, input_as = plan(op, input.spec)
    if input_as:
        input = convert(input, input_as)
    return spec.type.front.unary(op, input, spec)


def binary(op: Op, input: Any, other: Any) -> Tensor:
    """Apply a pointwise primitive to two tensors, or to a tensor and a number."""
    spec, input_as, other_as = plan(
        op,
        input.spec if isinstance(input, TensorImpl) else type(input),
        other.spec if isinstance(other, TensorImpl) else type(other),
    )
    if input_as:
        input = convert(input, input_as)
    if other_as:
        other = convert(other, other_as)
    return spec.type.front.binary(op, input, other, spec)


@cached
def plan(op: Op, *operands: Kind) -> tuple[Spec, ...]:
    """The result's Spec, then for each operand the Spec to convert it to, if it needs one."""
    dtype = common_dtype(*operands)
    if op.to_float and Category.NONE < dtype.category < Category.FLOATING:
        dtype = get_default_dtype()
    result = result_spec(op.returns(dtype) if op.returns else dtype, *operands)
    if op.name == "sub" and bool_ in map(common_dtype, operands):
        raise RuntimeError("Subtraction with a bool is not supported. Use `^` or `~` on masks.")
    check_dtype(op.name, dtype, op.accepts)
    # `half * 1e5` must not round the number to infinity first. A comparison does round it.
    number_as = dtype if op.returns else accumulation_dtype(dtype)
    conversions: Any = (conversion(operand, result, dtype, number_as) for operand in operands)
    return result, *conversions


def kind_of(operand: Operand) -> Kind:
    return operand.spec if isinstance(operand, TensorImpl) else type(operand)


@cached
def common_dtype(*operands: Kind) -> TypeMeta:
    return promote_ranked(
        (Rank.DIMENSIONED if operand.sizes else Rank.ZERO_DIM, operand.dtype)
        if isinstance(operand, Spec)
        else (Rank.NUMBER, number_dtype(operand))
        for operand in operands
    )


def result_type(tensor1: Operand, tensor2: Operand) -> TypeMeta:
    """The dtype in which arithmetic on these two tensors or numbers is done."""
    return common_dtype(kind_of(tensor1), kind_of(tensor2))


def result_spec(dtype: TypeMeta, *operands: Kind) -> Spec:
    """Broadcast the operands, and choose the device and the Type that will do the work."""
    specs = [operand for operand in operands if isinstance(operand, Spec)]
    if not specs:
        raise TypeError("at least one operand must be a tensor")
    check_same_kind(*specs)
    placed = [spec for spec in specs if not _is_host_scalar(spec)] or specs
    check_same_device(*placed)
    leader = max(placed, key=lambda spec: spec.type.layout() is Layout.Sparse)
    sizes = broadcast_sizes(*(spec.sizes for spec in specs))
    return leader.with_geometry(dense_like(sizes, *(spec.geometry for spec in specs)), dtype)


def _is_host_scalar(spec: Spec) -> bool:
    return not spec.sizes and spec.type.backend() is Backend.CPU


def conversion(operand: Kind, result: Spec, dtype: TypeMeta, number_as: TypeMeta) -> Spec | None:
    """The Spec that an operand must be converted to, or None if a kernel can take it as it is."""
    if not isinstance(operand, Spec):
        return host_spec(result.type, number_as, ())
    if operand.dtype is dtype or (operand.dtype is number_as and _is_host_scalar(operand)):
        return None
    return operand.like(dtype)


def convert(operand: Operand, spec: Spec) -> Tensor:
    if isinstance(operand, TensorImpl):
        return spec.type.front.copy(TO_COPY, operand, spec)
    return _wrap_number(operand, spec, operand or repr(operand))


@cached
def _wrap_number(value: Number, spec: Spec, key: object) -> Tensor:
    """A number as a 0-dim CPU tensor, so that nothing further down needs a case for numbers.

    ``key`` is only for the cache, which would otherwise take -0.0 for 0.0.
    """
    return spec.type.full(spec, as_element(value, spec.dtype))
