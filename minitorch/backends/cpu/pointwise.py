"""The pointwise kernels: one row for each operator, called as a NumPy ufunc is.

A kernel takes its operands, then perhaps an array to write to, and returns the result.

Upstream: ``native/cpu/UnaryOpsKernel.cpp`` and ``BinaryOpsKernel.cpp``.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from minitorch.aten.op import Op, UnsupportedError
from minitorch.aten.spec import Spec
from minitorch.backends.cpu.memory import Array, allocate
from minitorch.backends.cpu.parallel import GRAIN, get_num_threads, parallel_for
from minitorch.core.caching import cached
from minitorch.core.promotion import accumulation_dtype
from minitorch.core.type_meta import Category

Kernel = Callable[..., Any]
Out = Array | None

#: From about so many elements, a kernel that is slow to start but quick to run is the better one.
_LARGE = 2048


@cached
def _constant(value: float, dtype: np.dtype[Any]) -> Array:
    """NumPy takes longer to convert a Python number than to add two small arrays."""
    return np.array(value, dtype)


def _rsqrt(x: Array, out: Out = None) -> Any:
    return np.reciprocal(np.sqrt(x, out), out)


def _sigmoid(x: Array, out: Out = None) -> Any:
    out, one = np.negative(x, out), _constant(1, x.dtype)
    return np.divide(one, np.add(np.exp(out, out), one, out), out)


#: erf(x) = tanh(x * P(x * x)) within 3e-7 of its value. This is P, fitted by least squares.
_ERF = (
    *(5.4214477e-09, 2.7579807e-08, -4.7946373e-06, 8.459671e-05),
    *(-6.148385e-04, -1.9528797e-04, 0.10276987, 1.1283792),
)


def _erf(x: Array, out: Out = None) -> Any:
    if x.dtype != np.float32 or x.size < _LARGE:
        from scipy.special import erf  # importing it takes longer than all the rest of minitorch

        return erf(x, out)
    x = x.clip(-4, 4)  # SciPy works in doubles, one at a time, and takes six times as long
    square = x * x
    series = square * _ERF[0]
    for coefficient in _ERF[1:-1]:
        series += coefficient
        series *= square
    series += _ERF[-1]
    return np.tanh(np.multiply(series, x, series), x if out is None else out)


def _maximum(a: Array, b: Array, out: Out = None) -> Any:
    if a.size >= _LARGE and _is_float_bound(b):
        return a.clip(b, _constant(np.inf, b.dtype), out)
    return np.maximum(a, b, out=out)


def _minimum(a: Array, b: Array, out: Out = None) -> Any:
    if a.size >= _LARGE and _is_float_bound(b):
        return a.clip(_constant(-np.inf, b.dtype), b, out)
    return np.minimum(a, b, out=out)


def _is_float_bound(b: Array) -> bool:
    """Against one number, ``clip`` is slower to start than ``maximum``, but twice as quick."""
    return not b.ndim and b.dtype.kind == "f" and bool(b == b)


def _relu(x: Array, out: Out = None) -> Any:
    return _maximum(x, _constant(0, x.dtype), out)


def _sign(x: Array, out: Out = None) -> Any:
    return np.subtract(x > 0, x < 0, out, dtype=x.dtype)  # NumPy's own gives NaN for NaN


def _angle(x: Array, out: Out = None) -> Any:
    return np.arctan2(x.imag, x.real if x.dtype.kind == "c" else x + 0, out)  # -0.0 + 0 is 0.0


def _trunc_divide(a: Array, b: Array, out: Out = None) -> Any:
    return np.trunc(np.divide(a, b, out), out)


def _trunc_divide_integers(a: Array, b: Array, out: Out = None) -> Any:
    return np.floor_divide(a - np.fmod(a, b), b, out)


def _pow_integers(a: Array, b: Array, out: Out = None) -> Any:
    """NumPy refuses a negative power. It is a fraction, and so 0, unless the base is 1 or -1."""
    whole = (b >= 0) | (a == 1) | (a == -1)
    return np.multiply(np.power(a, np.where(b < 0, b & 1, b)), whole, out)


_BITS = {size: np.dtype(f"i{size}") for size in (1, 2, 4, 8)}


def select(condition: Array, a: Array, b: Array) -> Any:
    """``np.where`` branches at each element, so arithmetic on the bits is ten times as quick."""
    if (
        max(condition.size, a.size, b.size) < _LARGE
        or a.itemsize not in _BITS
        or not condition.ndim
    ):
        return np.where(condition, a, b)
    a_bits, b_bits = a.view(_BITS[a.itemsize]), b.view(_BITS[a.itemsize])
    difference = (a_bits ^ b_bits) * condition
    return np.bitwise_xor(difference, b_bits, difference).view(a.dtype)


def _threshold_backward(grad: Array, result: Array, out: Out = None) -> Any:
    bits = _BITS[grad.itemsize]  # as in `select`: to multiply the floats would make inf * 0 a NaN
    passes = np.not_equal(result, _constant(0, result.dtype)).astype(bits)
    return np.multiply(grad.view(bits), passes, out if out is None else out.view(bits)).view(
        grad.dtype
    )


def _tanh_backward(grad: Array, result: Array, out: Out = None) -> Any:
    return np.multiply(grad, _constant(1, result.dtype) - result * result, out)


def _sigmoid_backward(grad: Array, result: Array, out: Out = None) -> Any:
    return np.multiply(grad, (_constant(1, result.dtype) - result) * result, out)


def _dividing(kernel: Kernel) -> Kernel:
    def checked(a: Array, b: Array, out: Out = None) -> Any:
        if a.size and not b.all():
            raise RuntimeError("ZeroDivisionError: an integer has no infinity. Divide with `/`.")
        return kernel(a, b, out)

    return checked


KERNELS: dict[str, Kernel] = {
    "neg": np.negative,
    "abs": np.absolute,
    "sign": _sign,
    "reciprocal": np.reciprocal,
    "sqrt": np.sqrt,
    "rsqrt": _rsqrt,
    "exp": np.exp,
    "expm1": np.expm1,
    "log": np.log,
    "log1p": np.log1p,
    "log2": np.log2,
    "log10": np.log10,
    "sin": np.sin,
    "cos": np.cos,
    "tan": np.tan,
    "atan": np.arctan,
    "tanh": np.tanh,
    "sigmoid": _sigmoid,
    "erf": _erf,
    "relu": _relu,
    "floor": np.floor,
    "ceil": np.ceil,
    "trunc": np.trunc,
    "round": np.rint,
    "angle": _angle,
    "conj": np.conjugate,
    "bitwise_not": np.invert,
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": np.divide,
    "floor_divide": np.floor_divide,
    "trunc_divide": _trunc_divide,
    "remainder": np.remainder,
    "fmod": np.fmod,
    "pow": np.power,
    "atan2": np.arctan2,
    "maximum": _maximum,
    "minimum": _minimum,
    "eq": np.equal,
    "ne": np.not_equal,
    "lt": np.less,
    "le": np.less_equal,
    "gt": np.greater,
    "ge": np.greater_equal,
    "bitwise_and": np.bitwise_and,
    "bitwise_or": np.bitwise_or,
    "bitwise_xor": np.bitwise_xor,
    "bitwise_left_shift": np.left_shift,
    "bitwise_right_shift": np.right_shift,
    "threshold_backward": _threshold_backward,
    "tanh_backward": _tanh_backward,
    "sigmoid_backward": _sigmoid_backward,
}

#: The rows that differ for integers and bools.
_INTEGRAL: dict[str, Kernel] = {
    **dict.fromkeys(("floor", "ceil", "trunc", "round"), np.positive),
    "sign": lambda x, out=None: np.absolute(x, out) if x.dtype == bool else np.sign(x, out),
    "floor_divide": _dividing(np.floor_divide),
    "trunc_divide": _dividing(_trunc_divide_integers),
    "remainder": _dividing(np.remainder),
    "fmod": _dividing(np.fmod),
    "pow": _pow_integers,
}


@cached
def kernel_for(op: Op, result: Spec) -> Kernel:
    """Choose by the scalar type, as ``AT_DISPATCH`` does, and by the size."""
    if op.name not in KERNELS:
        raise UnsupportedError(f"the CPU has no kernel for {op.name}: add a row to KERNELS")
    if result.dtype.category <= Category.INTEGER and op.name in _INTEGRAL:
        return _INTEGRAL[op.name]  # on one thread, so that a refusal comes before any write
    kernel = KERNELS[op.name]
    if accumulation_dtype(result.dtype) is not result.dtype:
        kernel = in_float32(kernel)
    return _threaded(kernel) if result.geometry.numel >= 2 * GRAIN else kernel


@cached
def maker_for(op: Op, result: Spec, *operands: Spec) -> Kernel:
    """The kernel, as a function from the operands to a new array of the result's Spec."""
    kernel = kernel_for(op, result)
    plain = result.sizes and all(operand.geometry.is_contiguous for operand in operands)
    # NumPy is quicker at making the result itself, where it would make the right one.
    return kernel if plain and kernel is KERNELS[op.name] else allocating(kernel, result)


def allocating(kernel: Kernel, result: Spec) -> Kernel:
    def make(*operands: Array) -> Array:
        out = allocate(result)
        kernel(*operands, out)
        return out

    return make


def in_float32(kernel: Kernel) -> Kernel:
    """Sixteen-bit floats are for storage. Calculate in 32 bits, and round once."""

    def widened(*arrays: Array) -> None:
        *operands, out = arrays
        wide = np.empty_like(out, np.float32)
        kernel(*[operand.astype(np.float32) for operand in operands], wide)
        out[...] = wide

    return widened


def _threaded(kernel: Kernel) -> Kernel:
    def threaded(*arrays: Array) -> None:
        out = arrays[-1]
        # Where they overlap, one thread might write what another has yet to read.
        if get_num_threads() == 1 or any(
            x is not out and np.may_share_memory(x, out) for x in arrays
        ):
            kernel(*arrays)
            return
        outermost = max(range(out.ndim), key=lambda dim: (out.shape[dim] > 1, out.strides[dim]))
        rows = [
            (x if x is out else np.broadcast_to(x, out.shape)).swapaxes(0, outermost)
            for x in arrays
        ]
        parallel_for(len(rows[0]), out.size, lambda part: kernel(*[x[part] for x in rows]))

    return threaded
