"""The pointwise kernels: one row for each operator, called as ``kernel(*operands, out)``.

Upstream: ``native/cpu/UnaryOpsKernel.cpp`` and ``BinaryOpsKernel.cpp``.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from minitorch.aten.op import Op, UnsupportedError
from minitorch.aten.spec import Spec
from minitorch.backends.cpu.memory import Array
from minitorch.backends.cpu.parallel import GRAIN, parallel_for
from minitorch.core.caching import cached
from minitorch.core.promotion import accumulation_dtype
from minitorch.core.type_meta import Category

Kernel = Callable[..., Any]


def _rsqrt(x: Array, out: Array) -> None:
    np.reciprocal(np.sqrt(x, out), out)


def _sigmoid(x: Array, out: Array) -> None:
    np.exp(np.negative(x, out), out)
    np.reciprocal(np.add(out, 1, out), out)


def _erf(x: Array, out: Array) -> None:
    from scipy.special import erf  # importing it takes longer than all the rest of minitorch

    erf(x, out)


def _relu(x: Array, out: Array) -> None:
    np.maximum(x, 0, out=out)


def _sign(x: Array, out: Array) -> None:
    np.subtract(x > 0, x < 0, out, dtype=out.dtype)  # NumPy's own gives NaN for NaN


def _angle(x: Array, out: Array) -> None:
    out[...] = np.angle(x if x.dtype.kind == "c" else x + 0)  # adding 0 makes -0.0 positive


def _copy(x: Array, out: Array) -> None:
    out[...] = x


def _trunc_divide(a: Array, b: Array, out: Array) -> None:
    np.trunc(np.divide(a, b, out), out)


def _trunc_divide_integers(a: Array, b: Array, out: Array) -> None:
    np.floor_divide(a - np.fmod(a, b), b, out)


def _pow_integers(a: Array, b: Array, out: Array) -> None:
    """NumPy refuses a negative power. It is a fraction, and so 0, unless the base is 1 or -1."""
    whole = (b >= 0) | (a == 1) | (a == -1)
    np.multiply(np.power(a, np.where(b < 0, b & 1, b)), whole, out)


def _threshold_backward(grad: Array, result: Array, out: Array) -> None:
    out[...] = np.where(result <= 0, 0, grad)


def _tanh_backward(grad: Array, result: Array, out: Array) -> None:
    np.multiply(grad, 1 - result * result, out)


def _sigmoid_backward(grad: Array, result: Array, out: Array) -> None:
    np.multiply(grad, (1 - result) * result, out)


def _dividing(kernel: Kernel) -> Kernel:
    def checked(a: Array, b: Array, out: Array) -> None:
        if out.size and not b.all():
            raise RuntimeError("ZeroDivisionError: an integer has no infinity. Divide with `/`.")
        kernel(a, b, out)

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
    "maximum": lambda a, b, out: np.maximum(a, b, out=out),
    "minimum": lambda a, b, out: np.minimum(a, b, out=out),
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
    **dict.fromkeys(("floor", "ceil", "trunc", "round"), _copy),
    "sign": lambda x, out: _copy(x if x.dtype == bool else np.sign(x), out),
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
    kernel = KERNELS[op.name]
    if result.dtype.category <= Category.INTEGER:
        kernel = _INTEGRAL.get(op.name, kernel)
    if accumulation_dtype(result.dtype) is not result.dtype:
        kernel = in_float32(kernel)
    return _threaded(kernel) if result.geometry.numel >= 2 * GRAIN else kernel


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
        if any(x is not out and np.may_share_memory(x, out) for x in arrays):
            kernel(*arrays)  # one thread might write what another has yet to read
            return
        outermost = max(range(out.ndim), key=lambda dim: (out.shape[dim] > 1, out.strides[dim]))
        rows = [
            (x if x is out else np.broadcast_to(x, out.shape)).swapaxes(0, outermost)
            for x in arrays
        ]
        parallel_for(len(rows[0]), out.size, lambda part: kernel(*[x[part] for x in rows]))

    return threaded
