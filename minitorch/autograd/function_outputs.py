"""Giving a Function's outputs their history.

``forward`` ran with nothing recorded. So an output may be an input, a view of one, or a view of
another output, and no write to that shared memory may go unnoticed afterwards.

Upstream: ``torch/csrc/autograd/custom_function.cpp``.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from minitorch.aten.tensor import Tensor
from minitorch.autograd.node import NO_EDGE, Edge, Node
from minitorch.autograd.python.methods import leave_unused_base
from minitorch.autograd.variable import Variable, as_variable_ref
from minitorch.autograd.view_meta import Restriction


def attach_outputs(
    results: Sequence[Any],
    inputs: list[Variable],
    node: Node | None,
    dirty: Sequence[Tensor],
    non_differentiable: Sequence[Tensor],
) -> list[Any]:
    """What the user gets for ``forward``'s results. There is no Node if nothing is recorded."""
    outputs = list(results)
    for tensor in dirty:
        if not _among(tensor, inputs) or not _among(tensor, outputs):
            raise RuntimeError("a tensor marked dirty must be an input, and be returned")
        as_variable_ref(tensor).bump_version()
    tensors = [(nr, output) for nr, output in enumerate(outputs) if isinstance(output, Variable)]
    if len(tensors) > 1:  # a view notes its base's history, so the bases must get theirs first
        tensors.sort(key=lambda pair: (not _among(pair[1], dirty), pair[1].is_view()))
    for output_nr, output in tensors:
        differentiable = output.dtype.is_inexact and not _among(output, non_differentiable)
        edge = Edge(node, output_nr) if node and differentiable else NO_EDGE
        if not _among(output, dirty):
            outputs[output_nr] = _attach_new(output, edge, inputs)
        elif edge.is_valid():
            _attach_dirty(output, edge, len(outputs))
        elif node is not None and output.requires_grad:
            outputs[output_nr] = output.detach()
    return outputs


def _among(tensor: object, others: Sequence[object]) -> bool:
    return any(tensor is other for other in others)  # `in` would compare elements


def _attach_dirty(output: Variable, edge: Edge, output_count: int) -> None:
    if output.is_view() and output_count > 1:
        raise RuntimeError(
            "a Function that writes to a view cannot return more than one result. Pass it a "
            "clone() of the view, or split it into two Functions."
        )
    output.check_may_rebase()
    output.rebase_history(edge)


def _attach_new(output: Variable, edge: Edge, inputs: list[Variable]) -> Variable:
    """An output that ``forward`` did not write over an input."""
    if _among(output, inputs) or _has_history(output):  # which it must keep, so return an alias
        original, output = output, output.detach()
        if edge.is_valid() or not original.requires_grad:
            output.become_view_of(original, Restriction.IN_CUSTOM_FUNCTION)
    elif output.is_view() and not leave_unused_base(output):
        output.become_view_of(output.base(), Restriction.IN_CUSTOM_FUNCTION)
    if edge.is_valid():
        output.set_gradient_edge(edge)
    return output


def _has_history(variable: Variable) -> bool:
    """Whether it requires grad in its own right, and not only as a view of what does."""
    meta = variable.autograd_meta
    return meta is not None and (meta.wants_grad or meta.edge.is_valid())
