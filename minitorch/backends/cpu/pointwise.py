"""The plain pointwise kernels: one for each Op's name, called as a NumPy ufunc is.

A kernel takes its operands' arrays, then perhaps an array to write to, and returns the result.

Upstream: ``native/cpu/UnaryOpsKernel.cpp`` and ``BinaryOpsKernel.cpp``.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from minitorch.backends.cpu.memory import Array
from minitorch.core.caching import Table

Kernel = Callable[..., Any]
Out = Array | None

# Most kernels are NumPy's own. The functions below add the rest.
KERNELS: Table[str, Kernel] = Table({
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": np.divide,
    "neg": np.negative,
    "abs": np.absolute,
    "reciprocal": np.reciprocal,
    "sqrt": np.sqrt,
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
    "floor": np.floor,
    "ceil": np.ceil,
    "trunc": np.trunc,
    "round": np.rint,
    "conj": np.conjugate,
    "bitwise_not": np.invert,
    "floor_divide": np.floor_divide,
    "remainder": np.remainder,
    "fmod": np.fmod,
    "pow": np.power,
    "atan2": np.arctan2,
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
})  # fmt: skip

#: The kernels that differ for integers and bools. They run on one thread, so that a division by
#: zero is refused before anything is written.
INTEGRAL_KERNELS: dict[str, Kernel] = dict.fromkeys(
    ("floor", "ceil", "trunc", "round"), np.positive
)


def kernel(function: Kernel) -> Kernel:
    """Add a function to ``KERNELS``, under its own name."""
    KERNELS[function.__name__] = function
    return function


@kernel
def rsqrt(x: Array, out: Out = None) -> Any:
    return np.reciprocal(np.sqrt(x, out), out)


@kernel
def sigmoid(x: Array, out: Out = None) -> Any:
    return np.divide(1, 1 + np.exp(-x), out)


@kernel
def erf(x: Array, out: Out = None) -> Any:
    import scipy.special  # here, as it takes longer to import than all the rest of minitorch

    return scipy.special.erf(x, out)


@kernel
def maximum(a: Array, b: Array, out: Out = None) -> Any:
    return np.maximum(a, b, out=out)  # NumPy wants this `out` by name


@kernel
def minimum(a: Array, b: Array, out: Out = None) -> Any:
    return np.minimum(a, b, out=out)


@kernel
def relu(x: Array, out: Out = None) -> Any:
    return np.maximum(x, 0, out=out)


@kernel
def sign(x: Array, out: Out = None) -> Any:
    return np.subtract(x > 0, x < 0, out, dtype=x.dtype)  # NumPy's own gives NaN for NaN


@kernel
def angle(x: Array, out: Out = None) -> Any:
    return np.arctan2(x.imag, x.real if x.dtype.kind == "c" else x + 0, out)  # -0.0 + 0 is 0.0


@kernel
def trunc_divide(a: Array, b: Array, out: Out = None) -> Any:
    return np.trunc(np.divide(a, b, out), out)


# The gradients of relu, tanh and sigmoid, each from the result's gradient and the result.


@kernel
def threshold_backward(grad: Array, result: Array, out: Out = None) -> Any:
    return np.positive(np.where(result != 0, grad, 0), out)


@kernel
def tanh_backward(grad: Array, result: Array, out: Out = None) -> Any:
    return np.multiply(grad, 1 - result * result, out)


@kernel
def sigmoid_backward(grad: Array, result: Array, out: Out = None) -> Any:
    return np.multiply(grad, (1 - result) * result, out)


# Integers and bools


def _sign_of_integers(x: Array, out: Out = None) -> Any:
    return np.absolute(x, out) if x.dtype == bool else np.sign(x, out)


def _trunc_divide_integers(a: Array, b: Array, out: Out = None) -> Any:
    return np.floor_divide(a - np.fmod(a, b), b, out)


def _pow_integers(a: Array, b: Array, out: Out = None) -> Any:
    """NumPy refuses a negative power. It is a fraction, and so 0, unless the base is 1 or -1."""
    whole = (b >= 0) | (a == 1) | (a == -1)
    return np.multiply(np.power(a, np.where(b < 0, b & 1, b)), whole, out)


def _dividing(kernel: Kernel) -> Kernel:
    def checked(a: Array, b: Array, out: Out = None) -> Any:
        if a.size and not b.all():
            raise RuntimeError("ZeroDivisionError: an integer has no infinity. Divide with `/`.")
        return kernel(a, b, out)

    return checked


INTEGRAL_KERNELS |= {
    "sign": _sign_of_integers,
    "floor_divide": _dividing(np.floor_divide),
    "trunc_divide": _dividing(_trunc_divide_integers),
    "remainder": _dividing(np.remainder),
    "fmod": _dividing(np.fmod),
    "pow": _pow_integers,
}
