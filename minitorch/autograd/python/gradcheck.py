"""Checking a gradient against finite differences.

Upstream: ``torch/autograd/gradcheck.py``, less its fast, forward and batched modes.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minitorch.aten.generator import Generator
from minitorch.aten.ops.like import randn_like, zeros_like
from minitorch.aten.tensor import Tensor
from minitorch.autograd.python.grad import grad
from minitorch.autograd.python.grad_mode import enable_grad
from minitorch.autograd.variable import Variable
from minitorch.core.type_meta import Category, float64


class GradcheckError(RuntimeError):
    """The two ways to find a gradient disagree."""


@enable_grad()
def gradcheck(
    func: Callable[..., Any],
    inputs: Tensor | Sequence[Any],
    *,
    eps: float = 1e-6,
    atol: float = 1e-5,
    rtol: float = 1e-3,
    raise_exception: bool = True,
) -> bool:
    """Whether ``backward`` agrees with nudging each input. Use float64 inputs."""
    arguments = _as_tuple(inputs)
    varied = _needing_grad(arguments)
    if not varied:
        raise ValueError("gradcheck expects at least one input tensor to require gradient")
    if any(input.is_sparse or input.spec.geometry.is_expanded for input in varied):
        raise RuntimeError("gradcheck nudges one element at a time: give it dense, whole tensors")
    by_backward = _analytical(_outputs(func, arguments), varied)
    for position, (input, analytical) in enumerate(zip(varied, by_backward)):
        numerical = _numerical(lambda: _flat(_outputs(func, arguments)), input, eps)
        if np.allclose(analytical, numerical.reshape(analytical.shape), rtol, atol):
            continue
        if not raise_exception:
            return False
        advice = "" if input.dtype.to_real() is float64 else " It is too coarse: make it float64."
        raise GradcheckError(
            f"Jacobian mismatch for input {position}, {input.spec}.{advice}\n"
            f"numerical:\n{numerical}\nanalytical:\n{analytical}"
        )
    return True


@enable_grad()
def gradgradcheck(
    func: Callable[..., Any],
    inputs: Tensor | Sequence[Any],
    grad_outputs: Tensor | Sequence[Tensor] | None = None,
    **options: Any,
) -> bool:
    """``gradcheck`` of the function's gradient, which checks its second derivatives."""
    arguments, generator = _as_tuple(inputs), Generator().manual_seed(0)
    if grad_outputs is None:
        outputs = _needing_grad(_outputs(func, arguments))
        grad_outputs = [randn_like(y, generator=generator, requires_grad=True) for y in outputs]

    def gradient(*values: Any) -> Any:
        own, seeds = values[: len(arguments)], values[len(arguments) :]
        outputs, varied = _needing_grad(_outputs(func, own)), _needing_grad(own)
        return grad(outputs, varied, seeds, create_graph=True, materialize_grads=True)

    return gradcheck(gradient, (*arguments, *_as_tuple(grad_outputs)), **options)


def _as_tuple(values: Any) -> tuple[Any, ...]:
    return tuple(values) if isinstance(values, (tuple, list)) else (values,)


def _needing_grad(values: Sequence[Any]) -> list[Variable]:
    return [value for value in values if isinstance(value, Variable) and value.requires_grad]


def _outputs(func: Callable[..., Any], arguments: Sequence[Any]) -> list[Tensor]:
    tensors = [y for y in _as_tuple(func(*arguments)) if isinstance(y, Tensor)]
    if not tensors:
        raise TypeError("the function to check must return a tensor, or a tuple that has one")
    return [y.to_dense() for y in tensors if y.dtype.category >= Category.FLOATING]


def _as_real(tensor: Tensor) -> Tensor:
    """A complex number is two real ones, to be varied and compared separately."""
    return tensor.view_as_real() if tensor.is_complex() else tensor


def _flat(tensors: Sequence[Tensor]) -> NDArray[Any]:
    arrays = (_as_real(x.detach().to_dense()).double().numpy(force=True) for x in tensors)
    return np.concatenate([np.empty(0), *(array.ravel() for array in arrays)])


def _cells(tensor: Tensor) -> Iterator[Tensor]:
    """A 0-dim view of each real number in the tensor, through which autograd sees no write."""
    cells = _as_real(tensor.shallow_copy())
    return (cells[index] for index in product(*map(range, cells.shape)))


def _numerical(evaluate: Callable[[], NDArray[Any]], input: Tensor, eps: float) -> NDArray[Any]:
    columns = []
    for cell in _cells(input):
        original = cell.item()
        try:
            cell.fill_(original + eps)
            above = evaluate()
            cell.fill_(original - eps)
            below = evaluate()
        finally:
            cell.fill_(original)
        with np.errstate(all="ignore"):
            columns.append((above - below) / (2 * eps))
    return np.array(columns).T


def _analytical(outputs: Sequence[Tensor], inputs: Sequence[Tensor]) -> list[NDArray[Any]]:
    """For each input, a row for each number in the outputs."""
    rows: list[list[NDArray[Any]]] = [[] for _ in inputs]
    for output in outputs:
        seed = zeros_like(output)
        for cell in _cells(seed):
            cell.fill_(1)
            if output.requires_grad:
                found = grad(output, inputs, seed, retain_graph=True, materialize_grads=True)
            else:
                found = tuple(map(zeros_like, inputs))
            for input_rows, gradient in zip(rows, found):
                input_rows.append(_flat([gradient]))
            cell.fill_(0)
    return [np.array(input_rows) for input_rows in rows]
