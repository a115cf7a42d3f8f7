"""The operators as functions: ``minitorch.add(x, y)``. Upstream: ``torch._C._VariableFunctions``.

Every name here that has no leading underscore is also a name of ``minitorch``.
"""

from collections.abc import Callable as _Callable
from typing import Any as _Any

from minitorch.aten import ops as _ops
from minitorch.aten import return_types as return_types
from minitorch.aten.ops.einsum import einsum as _einsum
from minitorch.aten.python.arguments import check_tensor as _check_tensor
from minitorch.aten.python.function_form import function as _function
from minitorch.aten.tensor import Tensor as _Tensor


def is_tensor(value: object) -> bool:
    """Whether the value is a Tensor or a Variable."""
    return isinstance(value, _Tensor)


def _method(name: str) -> _Callable[..., _Any]:
    """The function that calls a tensor's own method, which a subclass may override."""

    def call(input: _Tensor) -> _Any:
        _check_tensor(input, f"{name}(): argument 'input'")
        return getattr(input, name)()

    call.__name__, call.__doc__ = name, getattr(_Tensor, name).__doc__
    return call


# Facts

numel = _method("numel")
is_floating_point = _method("is_floating_point")
is_complex = _method("is_complex")
result_type = _function(_ops.elementwise.result_type)
broadcast_shapes = _function(_ops.views.broadcast_shapes)

# New tensors

empty_like = _function(_ops.like.empty_like)
zeros_like = _function(_ops.like.zeros_like)
ones_like = _function(_ops.like.ones_like)
full_like = _function(_ops.like.full_like)
rand_like = _function(_ops.like.rand_like)
randn_like = _function(_ops.like.randn_like)
bernoulli = _function(_ops.random.bernoulli)
multinomial = _function(_ops.random.multinomial, casts=False)
clone = _function(_ops.conversion.clone)
detach = _method("detach")

# Pointwise

add = _function(_ops.arithmetic.add)
sub = _function(_ops.arithmetic.sub)
mul = _function(_ops.arithmetic.mul)
div = _function(_ops.arithmetic.div)
floor_divide = _function(_ops.more_arithmetic.floor_divide)
remainder = _function(_ops.more_arithmetic.remainder)
fmod = _function(_ops.more_arithmetic.fmod)
pow = _function(_ops.more_arithmetic.pow)
square = _function(_ops.more_arithmetic.square)
atan2 = _function(_ops.more_arithmetic.atan2)
maximum = _function(_ops.more_arithmetic.maximum)
minimum = _function(_ops.more_arithmetic.minimum)
lerp = _function(_ops.more_arithmetic.lerp)
addcmul = _function(_ops.more_arithmetic.addcmul)
addcdiv = _function(_ops.more_arithmetic.addcdiv)
neg = _function(_ops.pointwise.neg)
positive = _function(_ops.pointwise.positive)
abs = _function(_ops.pointwise.abs)
sign = _function(_ops.pointwise.sign)
reciprocal = _function(_ops.pointwise.reciprocal)
sqrt = _function(_ops.pointwise.sqrt)
rsqrt = _function(_ops.pointwise.rsqrt)
exp = _function(_ops.pointwise.exp)
expm1 = _function(_ops.pointwise.expm1)
log = _function(_ops.pointwise.log)
log1p = _function(_ops.pointwise.log1p)
log2 = _function(_ops.pointwise.log2)
log10 = _function(_ops.pointwise.log10)
sin = _function(_ops.pointwise.sin)
cos = _function(_ops.pointwise.cos)
tan = _function(_ops.pointwise.tan)
atan = _function(_ops.pointwise.atan)
tanh = _function(_ops.pointwise.tanh)
sigmoid = _function(_ops.pointwise.sigmoid)
erf = _function(_ops.pointwise.erf)
relu = _function(_ops.pointwise.relu)
floor = _function(_ops.pointwise.floor)
ceil = _function(_ops.pointwise.ceil)
round = _function(_ops.pointwise.round)
trunc = _function(_ops.pointwise.trunc)
conj = _function(_ops.conjugate.conj)
angle = _function(_ops.pointwise.angle)
where = _function(_ops.choosing.where)
masked_fill = _function(_ops.choosing.masked_fill)
clamp = _function(_ops.choosing.clamp)
clamp_min = _function(_ops.choosing.clamp_min)
clamp_max = _function(_ops.choosing.clamp_max)
nan_to_num = _function(_ops.choosing.nan_to_num)

# Comparison

eq = _function(_ops.comparison.eq)
ne = _function(_ops.comparison.ne)
lt = _function(_ops.comparison.lt)
le = _function(_ops.comparison.le)
gt = _function(_ops.comparison.gt)
ge = _function(_ops.comparison.ge)
isnan = _function(_ops.comparison.isnan)
isinf = _function(_ops.comparison.isinf)
isfinite = _function(_ops.comparison.isfinite)
isclose = _function(_ops.comparison.isclose)
allclose = _function(_ops.comparison.allclose)
equal = _function(_ops.comparison.equal)
logical_and = _function(_ops.comparison.logical_and)
logical_or = _function(_ops.comparison.logical_or)
logical_xor = _function(_ops.comparison.logical_xor)
logical_not = _function(_ops.comparison.logical_not)
bitwise_and = _function(_ops.comparison.bitwise_and)
bitwise_or = _function(_ops.comparison.bitwise_or)
bitwise_xor = _function(_ops.comparison.bitwise_xor)
bitwise_not = _function(_ops.comparison.bitwise_not)
bitwise_left_shift = _function(_ops.comparison.bitwise_left_shift)
bitwise_right_shift = _function(_ops.comparison.bitwise_right_shift)

# Reductions

sum = _function(_ops.reductions.sum, takes_dtype=True)
prod = _function(_ops.more_reductions.prod, takes_dtype=True)
mean = _function(_ops.more_reductions.mean, takes_dtype=True)
amax = _function(_ops.more_reductions.amax)
amin = _function(_ops.more_reductions.amin)
argmax = _function(_ops.more_reductions.argmax)
argmin = _function(_ops.more_reductions.argmin)
any = _function(_ops.more_reductions.any)
all = _function(_ops.more_reductions.all)
count_nonzero = _function(_ops.more_reductions.count_nonzero)
cumsum = _function(_ops.more_reductions.cumsum, takes_dtype=True)
var = _function(_ops.statistics.var)
std = _function(_ops.statistics.std)
norm = _function(_ops.statistics.norm)
logsumexp = _function(_ops.statistics.logsumexp)
softmax = _function(_ops.statistics.softmax)
log_softmax = _function(_ops.statistics.log_softmax)
max = _function(_ops.sorting.max)
min = _function(_ops.sorting.min)
sort = _function(_ops.sorting.sort)
argsort = _function(_ops.sorting.argsort)
topk = _function(_ops.sorting.topk)
median = _function(_ops.sorting.median)
unique = _function(_ops.sorting.unique)
bincount = _function(_ops.sorting.bincount)

# Views

as_strided = _function(_ops.views.as_strided)
reshape = _function(_ops.views.reshape)
flatten = _function(_ops.views.flatten)
unflatten = _function(_ops.views.unflatten)
squeeze = _function(_ops.views.squeeze)
unsqueeze = _function(_ops.views.unsqueeze)
transpose = _function(_ops.views.transpose)
t = _function(_ops.views.t)
permute = _function(_ops.views.permute)
movedim = _function(_ops.views.movedim)
broadcast_to = _function(_ops.views.broadcast_to)
diagonal = _function(_ops.views.diagonal)
real = _function(_ops.views.real)
imag = _function(_ops.views.imag)
view_as_real = _function(_ops.views.view_as_real)
view_as_complex = _function(_ops.views.view_as_complex)
narrow = _function(_ops.slicing.narrow)
select = _function(_ops.slicing.select)
split = _function(_ops.slicing.split)
chunk = _function(_ops.slicing.chunk)
unbind = _function(_ops.slicing.unbind)

# Rearranging and indexing

cat = _function(_ops.rearranging.cat)
stack = _function(_ops.rearranging.stack)
complex = _function(_ops.rearranging.complex, casts=False)
repeat_interleave = _function(_ops.rearranging.repeat_interleave)
flip = _function(_ops.rearranging.flip)
roll = _function(_ops.rearranging.roll)
tril = _function(_ops.rearranging.tril)
triu = _function(_ops.rearranging.triu)
diag = _function(_ops.rearranging.diag)
trace = _function(_ops.rearranging.trace)
index_put = _function(_ops.indexing.index_put)
index_select = _function(_ops.gathering.index_select, casts=False)
index_add = _function(_ops.gathering.index_add)
gather = _function(_ops.gathering.gather, casts=False)
scatter = _function(_ops.gathering.scatter)
scatter_add = _function(_ops.gathering.scatter_add)
masked_select = _function(_ops.gathering.masked_select, casts=False)
nonzero = _function(_ops.gathering.nonzero)

# Products, which convert no dtype

matmul = _function(_ops.products.matmul, casts=False)
mm = _function(_ops.products.mm, casts=False)
bmm = _function(_ops.products.bmm, casts=False)
mv = _function(_ops.products.mv, casts=False)
dot = _function(_ops.products.dot, casts=False)
addmm = _function(_ops.products.addmm, casts=False)
outer = _function(_ops.products.outer)
einsum = _function(_einsum)

# In place: the few that PyTorch also has as functions

abs_ = _function(_Tensor.abs_)
atan_ = _function(_Tensor.atan_)
ceil_ = _function(_Tensor.ceil_)
clamp_ = _function(_Tensor.clamp_)
cos_ = _function(_Tensor.cos_)
erf_ = _function(_Tensor.erf_)
exp_ = _function(_Tensor.exp_)
expm1_ = _function(_Tensor.expm1_)
fill_ = _function(_Tensor.fill_)
floor_ = _function(_Tensor.floor_)
index_put_ = _function(_Tensor.index_put_)
log_ = _function(_Tensor.log_)
log10_ = _function(_Tensor.log10_)
log1p_ = _function(_Tensor.log1p_)
log2_ = _function(_Tensor.log2_)
nan_to_num_ = _function(_Tensor.nan_to_num_)
neg_ = _function(_Tensor.neg_)
reciprocal_ = _function(_Tensor.reciprocal_)
relu_ = _function(_Tensor.relu_)
round_ = _function(_Tensor.round_)
rsqrt_ = _function(_Tensor.rsqrt_)
sigmoid_ = _function(_Tensor.sigmoid_)
sin_ = _function(_Tensor.sin_)
sqrt_ = _function(_Tensor.sqrt_)
square_ = _function(_Tensor.square_)
tan_ = _function(_Tensor.tan_)
tanh_ = _function(_Tensor.tanh_)
trunc_ = _function(_Tensor.trunc_)
zero_ = _function(_Tensor.zero_)

# Other spellings

clip, concat, concatenate, swapaxes = clamp, cat, cat, transpose
vstack = _function(_ops.shorthands.vstack)
hstack = _function(_ops.shorthands.hstack)
broadcast_tensors = _function(_ops.shorthands.broadcast_tensors)
meshgrid = _function(_ops.shorthands.meshgrid)
ravel = _function(_ops.shorthands.ravel)
tile = _function(_ops.shorthands.tile)
diff = _function(_ops.shorthands.diff)
