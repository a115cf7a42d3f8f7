"""What every elementwise operator does before its kernel: checks, broadcasting and promotion.

It is written once here, for every operator and every backend. Each call has three steps: ``plan``
decides the result's Spec, ``convert`` changes any operand that needs it, and the Type computes.

Upstream: ``ATen/TensorIterator.cpp``.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from minitorch.aten.errors import check_dtype
from minitorch.aten.op import INTEGRAL, TO_COPY, Op
from minitorch.aten.python.numbers import wrap_number
from minitorch.aten.spec import Spec, check_same_device, check_same_kind, cpu_spec
from minitorch.aten.tensor_impl import TensorImpl
from minitorch.core.backend import Backend
from minitorch.core.caching import cached
from minitorch.core.geometry import broadcast_sizes
from minitorch.core.promotion import (
    Number,
    Rank,
    accumulation_dtype,
    get_default_dtype,
    number_dtype,
    promote_ranked,
)
from minitorch.core.stride_order import dense_like
from minitorch.core.type_meta import TypeMeta, bool_

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor

    Operand = Tensor | Number

#: What a plan is told of an operand: a tensor's Spec, or a number's class, such as ``float``.
Description = Spec | type
#: The result's Spec, and for each operand the Spec to convert it to, or None to leave it.
Plan = tuple[Spec, list[Spec | None]]

BINARY = ("input", "other")


def unary(op: Op, input: Tensor) -> Tensor:
    """Apply an Op such as ``sin`` to one tensor."""
    spec, (input_as,) = plan(op, input.spec)
    if input_as:
        input = convert(input, input_as)
    return spec.dispatch_type().unary(op, input, spec)


def binary(op: Op, input: Any, other: Any) -> Tensor:
    """Apply an Op such as ``add`` to what the user gave: two tensors, or a tensor and a number."""
    spec, (input_as, other_as) = plan(
        op,
        input.spec if isinstance(input, TensorImpl) else type(input),
        other.spec if isinstance(other, TensorImpl) else type(other),
    )
    if input_as:
        input = convert(input, input_as)
    if other_as:
        other = convert(other, other_as)
    return spec.dispatch_type().binary(op, input, other, spec)


def convert(operand: Operand, spec: Spec) -> Tensor:
    """The operand as a tensor of this Spec. A number becomes a 0-dim tensor on the CPU."""
    if isinstance(operand, TensorImpl):
        return spec.dispatch_type().copy(TO_COPY, operand, spec)
    return wrap_number(operand, spec)


@cached
def plan(op: Op, *operands: Description) -> Plan:
    """Make the checks, and decide the result's Spec and what each operand must be converted to."""
    dtype = common_dtype(*operands)
    if op.to_float and dtype.category in INTEGRAL:
        dtype = get_default_dtype()
    result = result_spec(op.returns(dtype) if op.returns else dtype, *operands)
    if op.name == "sub" and any(common_dtype(operand) is bool_ for operand in operands):
        raise RuntimeError("Subtraction with a bool is not supported. Use `^` or `~` on masks.")
    check_dtype(op.name, dtype, op.accepts)
    # Arithmetic on 16-bit floats keeps a number as float32: in 16 bits, 1e5 would be infinity.
    # A comparison rounds the number to 16 bits, so that `half == 0.1` can be true.
    is_comparison = result.dtype is bool_
    number_as = dtype if is_comparison else accumulation_dtype(dtype)
    return result, [conversion(operand, result, dtype, number_as) for operand in operands]


@cached
def common_dtype(*operands: Description) -> TypeMeta:
    """The dtype that the operands are promoted to."""
    return promote_ranked(
        (Rank.DIMENSIONED if operand.sizes else Rank.ZERO_DIM, operand.dtype)
        if isinstance(operand, Spec)
        else (Rank.NUMBER, number_dtype(operand))
        for operand in operands
    )


def describe(operand: Operand) -> Description:
    return operand.spec if isinstance(operand, TensorImpl) else type(operand)


def result_type(tensor1: Operand, tensor2: Operand) -> TypeMeta:
    """The dtype in which arithmetic on these two tensors or numbers is done."""
    return common_dtype(describe(tensor1), describe(tensor2))


def result_spec(dtype: TypeMeta, *operands: Description) -> Spec:
    """Broadcast the operands, and choose the device and the Type that will do the work."""
    specs = [operand for operand in operands if isinstance(operand, Spec)]
    if not specs:
        raise TypeError("at least one operand must be a tensor")
    check_same_kind(*specs)
    placed = [spec for spec in specs if not _is_cpu_scalar(spec)] or specs
    check_same_device(*placed)
    # Only a sparse Type can read a sparse operand, so if there is one, its Type gets the call.
    leader = next((spec for spec in placed if spec.is_sparse), placed[0])
    sizes = broadcast_sizes(*(spec.sizes for spec in specs))
    return leader.with_geometry(dense_like(sizes, *(spec.geometry for spec in specs)), dtype)


def _is_cpu_scalar(spec: Spec) -> bool:
    """A 0-dim CPU tensor is as good as a number: it may meet tensors on any device."""
    return not spec.sizes and spec.type.backend() is Backend.CPU


def conversion(
    operand: Description, result: Spec, dtype: TypeMeta, number_as: TypeMeta
) -> Spec | None:
    """The Spec to convert one operand to, or None if it needs no conversion.

    A number becomes ``number_as``, and so does a CPU scalar of the wrong dtype. Any other tensor
    becomes ``dtype``.
    """
    if not isinstance(operand, Spec):
        return cpu_spec(result.type, number_as, ())
    if operand.dtype is dtype:
        return None
    wanted = number_as if _is_cpu_scalar(operand) else dtype
    return None if operand.dtype is wanted else operand.like(wanted)
