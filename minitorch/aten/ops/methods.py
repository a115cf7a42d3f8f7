"""The index of Tensor's methods. Each is a function of this package, bound here by name.

Upstream: the generated ``ATen/core/TensorMethods.h`` of 1.1.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from minitorch.aten import pickling
from minitorch.aten.ops import (
    choosing,
    comparison,
    conjugate,
    conversion,
    gathering,
    indexing,
    like,
    more_arithmetic,
    more_reductions,
    pointwise,
    products,
    random,
    rearranging,
    reductions,
    reflections,
    shorthands,
    slicing,
    sorting,
    sparse,
    statistics,
    views,
)
from minitorch.aten.ops.in_place import (
    add_,
    copy_,
    div_,
    fill_,
    in_place,
    mul_,
    reshaping,
    sub_,
    zero_,
)
from minitorch.aten.python import interop, printing, ufuncs
from minitorch.aten.python.arguments import variable_class
from minitorch.aten.python.operators import operator
from minitorch.aten.tensor_impl import TensorImpl
from minitorch.core import type_meta
from minitorch.core.overrides import refuse_overrides

if TYPE_CHECKING:
    from minitorch.aten.python.operators import Method


def _reflected(method: Method) -> Method:
    """``2 % x``, which Python calls as ``x.__rmod__(2)``."""
    return operator(lambda self, other: method(other, self))


def _of_variable(name: str) -> Callable[..., Any]:
    """A method that only a Variable has, for a call such as ``Tensor.retain_grad(x)``."""
    return lambda self, *args: getattr(variable_class(self, name), name)(self, *args)


def _part(view: Callable[[Any], Any]) -> property:
    """``z.real``, to which an assignment is a write."""
    return property(view, lambda self, value: view(self).copy_(value))


def _operators(method: Method, in_place: Method) -> tuple[Method, Method, Method]:
    """``x % y``, ``2 % x`` and ``x %= y``."""
    return operator(method), _reflected(method), operator(in_place)


class Methods(TensorImpl):
    """The part of Tensor that is only a list."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        instead = "to see or change operators, use a library.Fallback layer"
        refuse_overrides(cls, __torch_function__=instead, __torch_dispatch__=instead)

    detach_, as_subclass = _of_variable("detach_"), _of_variable("as_subclass")
    retain_grad, register_hook = _of_variable("retain_grad"), _of_variable("register_hook")

    # Living in Python

    __iter__, __reversed__, __contains__ = interop.iterate, interop.reverse, interop.contains
    __hash__ = object.__hash__  # by identity, since == compares elements
    __repr__, __format__ = printing.to_text, printing.to_format
    __reduce__, __deepcopy__ = pickling.reduce, pickling.deep_copy
    __bool__, __index__, __complex__ = interop.to_bool, interop.to_index, interop.to_complex
    __int__, __float__ = interop.to_int, interop.to_float
    __array__, __array_wrap__ = interop.to_array, ufuncs.wrap_array
    __array_ufunc__ = ufuncs.array_ufunc
    __dlpack__, __dlpack_device__ = property(interop.dlpack), property(interop.dlpack_device)
    __cuda_array_interface__ = property(interop.cuda_array_interface)
    item, tolist, numpy = interop.item, interop.tolist, interop.numpy

    # Conversion and filling

    to = conversion.to
    cpu = conversion.cpu
    cuda = conversion.cuda
    type_as = conversion.type_as
    to_type = conversion.to_type
    to_backend = conversion.to_backend
    clone = conversion.clone
    contiguous = conversion.contiguous
    pin_memory = interop.pin_memory
    bool = conversion.caster(type_meta.bool_)
    byte = conversion.caster(type_meta.uint8)
    char = conversion.caster(type_meta.int8)
    short = conversion.caster(type_meta.int16)
    int = conversion.caster(type_meta.int32)
    long = conversion.caster(type_meta.int64)
    half = conversion.caster(type_meta.float16)
    bfloat16 = conversion.caster(type_meta.bfloat16)
    float = conversion.caster(type_meta.float32)
    double = conversion.caster(type_meta.float64)
    cfloat = conversion.caster(type_meta.complex64)
    cdouble = conversion.caster(type_meta.complex128)
    new_empty = like.new_empty
    new_zeros = like.new_zeros
    new_ones = like.new_ones
    new_full = like.new_full
    new_tensor = like.new_tensor
    copy_ = copy_
    fill_ = fill_
    zero_ = zero_
    uniform_ = random.uniform_
    normal_ = random.normal_
    multinomial = random.multinomial
    bernoulli, bernoulli_ = random.bernoulli, random.bernoulli_

    # Pointwise. Tensor itself has `add`, `sub`, `mul`, `div` and `sum`.

    add_, sub_, mul_, div_ = add_, sub_, mul_, div_
    floor_divide, floor_divide_ = (
        more_arithmetic.floor_divide,
        in_place(more_arithmetic.floor_divide),
    )
    remainder, remainder_ = more_arithmetic.remainder, in_place(more_arithmetic.remainder)
    fmod, fmod_ = more_arithmetic.fmod, in_place(more_arithmetic.fmod)
    pow, pow_ = more_arithmetic.pow, in_place(more_arithmetic.pow)
    square, square_ = more_arithmetic.square, in_place(more_arithmetic.square)
    atan2, atan2_ = more_arithmetic.atan2, in_place(more_arithmetic.atan2)
    lerp, lerp_ = more_arithmetic.lerp, in_place(more_arithmetic.lerp)
    addcmul, addcmul_ = more_arithmetic.addcmul, in_place(more_arithmetic.addcmul)
    addcdiv, addcdiv_ = more_arithmetic.addcdiv, in_place(more_arithmetic.addcdiv)
    maximum, minimum = more_arithmetic.maximum, more_arithmetic.minimum
    neg, neg_ = pointwise.neg, in_place(pointwise.neg)
    abs, abs_ = pointwise.abs, in_place(pointwise.abs)
    sign, sign_ = pointwise.sign, in_place(pointwise.sign)
    reciprocal, reciprocal_ = pointwise.reciprocal, in_place(pointwise.reciprocal)
    sqrt, sqrt_ = pointwise.sqrt, in_place(pointwise.sqrt)
    rsqrt, rsqrt_ = pointwise.rsqrt, in_place(pointwise.rsqrt)
    exp, exp_ = pointwise.exp, in_place(pointwise.exp)
    expm1, expm1_ = pointwise.expm1, in_place(pointwise.expm1)
    log, log_ = pointwise.log, in_place(pointwise.log)
    log1p, log1p_ = pointwise.log1p, in_place(pointwise.log1p)
    log2, log2_ = pointwise.log2, in_place(pointwise.log2)
    log10, log10_ = pointwise.log10, in_place(pointwise.log10)
    sin, sin_ = pointwise.sin, in_place(pointwise.sin)
    cos, cos_ = pointwise.cos, in_place(pointwise.cos)
    tan, tan_ = pointwise.tan, in_place(pointwise.tan)
    atan, atan_ = pointwise.atan, in_place(pointwise.atan)
    tanh, tanh_ = pointwise.tanh, in_place(pointwise.tanh)
    sigmoid, sigmoid_ = pointwise.sigmoid, in_place(pointwise.sigmoid)
    erf, erf_ = pointwise.erf, in_place(pointwise.erf)
    relu, relu_ = pointwise.relu, in_place(pointwise.relu)
    floor, floor_ = pointwise.floor, in_place(pointwise.floor)
    ceil, ceil_ = pointwise.ceil, in_place(pointwise.ceil)
    round, round_ = pointwise.round, in_place(pointwise.round)
    trunc, trunc_ = pointwise.trunc, in_place(pointwise.trunc)
    conj = conjugate.conj
    angle = pointwise.angle
    clamp, clamp_ = choosing.clamp, in_place(choosing.clamp)
    clamp_min, clamp_min_ = choosing.clamp_min, in_place(choosing.clamp_min)
    clamp_max, clamp_max_ = choosing.clamp_max, in_place(choosing.clamp_max)
    masked_fill, masked_fill_ = choosing.masked_fill, choosing.masked_fill_
    nan_to_num, nan_to_num_ = choosing.nan_to_num, in_place(choosing.nan_to_num)
    where = choosing.keep_where

    # Comparison

    eq, eq_ = comparison.eq, in_place(comparison.eq)
    ne, ne_ = comparison.ne, in_place(comparison.ne)
    lt, lt_ = comparison.lt, in_place(comparison.lt)
    le, le_ = comparison.le, in_place(comparison.le)
    gt, gt_ = comparison.gt, in_place(comparison.gt)
    ge, ge_ = comparison.ge, in_place(comparison.ge)
    logical_and, logical_and_ = comparison.logical_and, in_place(comparison.logical_and)
    logical_or, logical_or_ = comparison.logical_or, in_place(comparison.logical_or)
    logical_xor, logical_xor_ = comparison.logical_xor, in_place(comparison.logical_xor)
    logical_not, logical_not_ = comparison.logical_not, in_place(comparison.logical_not)
    bitwise_and, bitwise_and_ = comparison.bitwise_and, in_place(comparison.bitwise_and)
    bitwise_or, bitwise_or_ = comparison.bitwise_or, in_place(comparison.bitwise_or)
    bitwise_xor, bitwise_xor_ = comparison.bitwise_xor, in_place(comparison.bitwise_xor)
    bitwise_not, bitwise_not_ = comparison.bitwise_not, in_place(comparison.bitwise_not)
    bitwise_left_shift = comparison.bitwise_left_shift
    bitwise_left_shift_ = in_place(bitwise_left_shift)
    bitwise_right_shift = comparison.bitwise_right_shift
    bitwise_right_shift_ = in_place(bitwise_right_shift)
    isnan = comparison.isnan
    isinf = comparison.isinf
    isfinite = comparison.isfinite
    isclose = comparison.isclose
    allclose = comparison.allclose
    equal = comparison.equal

    # Reductions

    prod = more_reductions.prod
    mean = more_reductions.mean
    amax, amin = more_reductions.amax, more_reductions.amin
    argmax, argmin = more_reductions.argmax, more_reductions.argmin
    any = more_reductions.any
    all = more_reductions.all
    count_nonzero = more_reductions.count_nonzero
    sum_to_size = reductions.sum_to_size
    cumsum, cumsum_ = more_reductions.cumsum, in_place(more_reductions.cumsum)
    var = statistics.var
    std = statistics.std
    norm = statistics.norm
    logsumexp = statistics.logsumexp
    softmax = statistics.softmax
    log_softmax = statistics.log_softmax
    max, min = sorting.max, sorting.min
    sort = sorting.sort
    argsort = sorting.argsort
    topk = sorting.topk
    median = sorting.median
    unique = sorting.unique
    bincount = sorting.bincount

    # Views

    as_strided, as_strided_ = views.as_strided, reshaping(views.as_strided)
    view = views.view
    view_as = views.view_as
    reshape = views.reshape
    reshape_as = views.reshape_as
    flatten = views.flatten
    unflatten = views.unflatten
    permute = views.permute
    movedim = views.movedim
    expand = views.expand
    expand_as = views.expand_as
    broadcast_to = views.broadcast_to
    diagonal = views.diagonal
    unfold = views.unfold
    view_as_real = views.view_as_real
    view_as_complex = views.view_as_complex
    squeeze, squeeze_ = views.squeeze, reshaping(views.squeeze)
    unsqueeze, unsqueeze_ = views.unsqueeze, reshaping(views.unsqueeze)
    transpose, transpose_ = views.transpose, reshaping(views.transpose)
    t, t_ = views.t, reshaping(views.t)
    T, mT = property(views.reverse_dims), property(views.matrix_transpose)
    real, imag = _part(views.real), _part(views.imag)
    narrow = slicing.narrow
    select = slicing.select
    split = slicing.split
    chunk = slicing.chunk
    unbind = slicing.unbind

    # Rearranging and indexing

    repeat = rearranging.repeat
    repeat_interleave = rearranging.repeat_interleave
    flip = rearranging.flip
    roll = rearranging.roll
    diag = rearranging.diag
    trace = rearranging.trace
    tril, tril_ = rearranging.tril, in_place(rearranging.tril)
    triu, triu_ = rearranging.triu, in_place(rearranging.triu)
    index_put, index_put_ = indexing.index_put, indexing.index_put_
    index_add, index_add_ = gathering.index_add, gathering.index_add_
    scatter, scatter_ = gathering.scatter, gathering.scatter_
    scatter_add, scatter_add_ = gathering.scatter_add, gathering.scatter_add_
    index_select = gathering.index_select
    gather = gathering.gather
    masked_select = gathering.masked_select
    nonzero = gathering.nonzero

    # Products

    matmul = products.matmul
    mm = products.mm
    bmm = products.bmm
    mv = products.mv
    dot = products.dot
    outer = products.outer
    addmm, addmm_ = products.addmm, in_place(products.addmm)

    # Sparse

    to_sparse = sparse.to_sparse
    to_dense = sparse.to_dense
    coalesce = sparse.coalesce
    is_coalesced = sparse.is_coalesced
    sparse_dim = sparse.sparse_dim
    dense_dim = sparse.dense_dim
    indices, _indices = sparse.indices, sparse.raw_indices
    values, _values, _nnz = sparse.values, sparse.raw_values, sparse.nnz

    # Other spellings

    clip, clip_ = clamp, clamp_
    swapaxes = transpose
    ravel = shorthands.ravel
    diff, tile = shorthands.diff, shorthands.tile
    get_device, itemsize = shorthands.get_device, property(TensorImpl.element_size)
    nelement, ndimension = TensorImpl.numel, TensorImpl.dim
    nbytes = property(lambda self: self.numel() * self.element_size())

    # Python's operators

    __getitem__, __setitem__, __delitem__ = indexing.getitem, indexing.setitem, indexing.delitem
    __neg__, __pos__, __abs__, __invert__ = neg, pointwise.positive, abs, comparison.invert
    __rsub__, __rtruediv__ = operator(reflections.rsub), operator(reflections.rdiv)
    __iadd__ = operator(add_)
    __isub__ = operator(sub_)
    __imul__ = operator(mul_)
    __itruediv__ = operator(div_)
    __floordiv__, __rfloordiv__, __ifloordiv__ = _operators(floor_divide, floor_divide_)
    __mod__, __rmod__, __imod__ = _operators(remainder, remainder_)
    __pow__, __rpow__, __ipow__ = _operators(pow, pow_)
    __and__, __rand__, __iand__ = _operators(bitwise_and, bitwise_and_)
    __or__, __ror__, __ior__ = _operators(bitwise_or, bitwise_or_)
    __xor__, __rxor__, __ixor__ = _operators(bitwise_xor, bitwise_xor_)
    __lshift__, __rlshift__, __ilshift__ = _operators(bitwise_left_shift, bitwise_left_shift_)
    __rshift__, __rrshift__, __irshift__ = _operators(bitwise_right_shift, bitwise_right_shift_)
    __matmul__, __rmatmul__ = operator(matmul), _reflected(matmul)
    __lt__, __le__, __gt__, __ge__ = operator(lt), operator(le), operator(gt), operator(ge)
    __eq__, __ne__ = operator(eq), operator(ne)  # type: ignore[assignment]
