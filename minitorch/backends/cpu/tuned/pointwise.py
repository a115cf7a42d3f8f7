"""Tuned pointwise kernels. The plain ones are in ``cpu/pointwise.py``."""

from __future__ import annotations

from typing import Any

import numpy as np

from minitorch.backends.cpu import pointwise
from minitorch.backends.cpu.memory import Array
from minitorch.backends.cpu.pointwise import Kernel, Out
from minitorch.core.caching import cached

#: From about so many elements, a kernel that is slow to start but quick to run is the better one.
_LARGE = 2048


@cached
def _constant(value: float, dtype: np.dtype[Any]) -> Array:
    """NumPy takes longer to convert a Python number than to add two small arrays."""
    return np.array(value, dtype)


def sigmoid(x: Array, out: Out = None) -> Any:
    """In one array, with no temporary."""
    out, one = np.negative(x, out), _constant(1, x.dtype)
    return np.divide(one, np.add(np.exp(out, out), one, out), out)


#: erf(x) = tanh(x * P(x * x)) within 3e-7 of its value. This is P, fitted by least squares.
_ERF = (
    *(5.4214477e-09, 2.7579807e-08, -4.7946373e-06, 8.459671e-05),
    *(-6.148385e-04, -1.9528797e-04, 0.10276987, 1.1283792),
)


def erf(x: Array, out: Out = None) -> Any:
    if x.dtype != np.float32 or x.size < _LARGE:
        return pointwise.erf(x, out)
    x = x.clip(-4, 4)  # SciPy works in doubles, one at a time, and takes six times as long
    square = x * x
    series = square * _ERF[0]
    for coefficient in _ERF[1:-1]:
        series += coefficient
        series *= square
    series += _ERF[-1]
    return np.tanh(np.multiply(series, x, series), x if out is None else out)


def maximum(a: Array, b: Array, out: Out = None) -> Any:
    if a.size >= _LARGE and _is_float_bound(b):
        return a.clip(b, _constant(np.inf, b.dtype), out)
    return np.maximum(a, b, out=out)


def minimum(a: Array, b: Array, out: Out = None) -> Any:
    if a.size >= _LARGE and _is_float_bound(b):
        return a.clip(_constant(-np.inf, b.dtype), b, out)
    return np.minimum(a, b, out=out)


def _is_float_bound(b: Array) -> bool:
    """Against one number, ``clip`` is slower to start than ``maximum``, but twice as quick."""
    return not b.ndim and b.dtype.kind == "f" and bool(b == b)


def relu(x: Array, out: Out = None) -> Any:
    return maximum(x, _constant(0, x.dtype), out)


_BITS = {size: np.dtype(f"i{size}") for size in (1, 2, 4, 8)}


def where(condition: Array, a: Array, b: Array) -> Any:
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


def threshold_backward(grad: Array, result: Array, out: Out = None) -> Any:
    bits = _BITS[grad.itemsize]  # as in `where`: to multiply the floats would make inf * 0 a NaN
    passes = np.not_equal(result, _constant(0, result.dtype)).astype(bits)
    return np.multiply(grad.view(bits), passes, out if out is None else out.view(bits)).view(
        grad.dtype
    )


def tanh_backward(grad: Array, result: Array, out: Out = None) -> Any:
    return np.multiply(grad, _constant(1, result.dtype) - result * result, out)


def sigmoid_backward(grad: Array, result: Array, out: Out = None) -> Any:
    return np.multiply(grad, (_constant(1, result.dtype) - result) * result, out)


#: For a plain kernel, the tuned one that may stand in for it.
POINTWISE: dict[Kernel, Kernel] = {
    pointwise.sigmoid: sigmoid,
    pointwise.erf: erf,
    pointwise.maximum: maximum,
    pointwise.minimum: minimum,
    pointwise.relu: relu,
    pointwise.threshold_backward: threshold_backward,
    pointwise.tanh_backward: tanh_backward,
    pointwise.sigmoid_backward: sigmoid_backward,
}
