"""Hooks: functions that see a Variable's gradient on its way through the engine.

Upstream: ``torch/csrc/autograd/cpp_hook.cpp`` and ``torch/utils/hooks.py``.
"""

from __future__ import annotations

from bisect import insort
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Self
from weakref import ref

from minitorch.aten.tensor import Tensor
from minitorch.autograd.accumulate_grad import accumulate
from minitorch.autograd.node import Edge, Hook, Node

if TYPE_CHECKING:
    from minitorch.autograd.variable import Variable


class GradientHook:
    """Calls a user's function with one of a Node's gradients."""

    def __init__(self, input_nr: int, function: Callable[[Tensor], Any]) -> None:
        self._input_nr, self._function = input_nr, function

    def __call__(self, grads: list[Tensor | None]) -> None:
        grad = grads[self._input_nr]
        new = None if grad is None else self._function(grad)
        if grad is None or new is None:
            return
        if not isinstance(new, Tensor):
            raise TypeError(f"a hook must return a tensor or None, not a {type(new).__name__}")
        if not new.spec.agrees_with(grad.spec):
            raise RuntimeError(f"a hook has changed a gradient from {grad.spec} to {new.spec}")
        grads[self._input_nr] = new


class RemovableHandle:
    """What registering a hook returns. As a ``with`` block, it removes the hook at the end."""

    def __init__(self, hooks: list[Any], hook: object) -> None:
        self._hooks, self._hook = hooks, hook

    def remove(self) -> None:
        with suppress(ValueError):
            self._hooks.remove(self._hook)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.remove()


def register(node: Node, input_nr: int, function: Callable[[Tensor], Any]) -> RemovableHandle:
    """Have a user's function called with one of the Node's gradients."""
    hook: Hook = GradientHook(input_nr, function)
    # Before any that retains the gradient, which must see what the others made of it.
    hooks = _hooks_of(node)
    insort(hooks, hook, key=lambda each: type(each) is not GradientHook)
    return RemovableHandle(hooks, hook)


def retain_grad(variable: Variable, edge: Edge) -> None:
    """Have the gradient kept in ``grad``, for as long as ``edge`` is the Variable's history."""
    node, input_nr = edge
    if node is None:
        return
    # Weak references, since the Node holds this hook and the Variable holds the Node.
    variable_ref, node_ref = ref(variable), ref(node)

    def keep(grads: list[Tensor | None]) -> None:
        owner, grad = variable_ref(), grads[input_nr]
        if owner is not None and grad is not None and owner.grad_fn_unsafe() is node_ref():
            earlier, owner.grad = owner.grad, None  # unlike a leaf's, it is not added to in place
            accumulate(owner, grad if earlier is None else earlier + grad)

    _hooks_of(node).append(keep)


def _hooks_of(node: Node) -> list[Hook]:
    if node.hooks is None:
        node.hooks = []
    return node.hooks
