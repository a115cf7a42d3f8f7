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
from minitorch.autograd.node import Link

if TYPE_CHECKING:
    from minitorch.autograd.variable import Variable


class GradientHook:
    """Calls a user's function with one of a Node's gradients."""

    def __init__(self, hooks: list[Any], input_nr: int, function: Callable[[Tensor], Any]) -> None:
        self._input_nr, self._function = input_nr, function
        # Before any that retains the gradient, which must see what the others made of it.
        insort(hooks, self, key=lambda hook: type(hook) is not GradientHook)

    def __call__(self, grads: list[Tensor | None]) -> None:
        grad = grads[self._input_nr]
        new = None if grad is None else self._function(grad)
        if grad is None or new is None:
            return
        if not isinstance(new, Tensor):
            raise TypeError(f"a hook must return a tensor or None, not a {type(new).__name__}")
        if (new.shape, new.dtype, new.device) != (grad.shape, grad.dtype, grad.device):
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


def register(variable: Variable, function: Callable[[Tensor], Any]) -> RemovableHandle:
    link = variable._link_if_tracked()
    if link is None:
        raise RuntimeError("cannot register a hook on a tensor that doesn't require gradient")
    hooks = _hooks_at(link)
    if variable.is_leaf:  # its accumulator comes and goes, so the leaf keeps the list
        variable._leaf_hooks = hooks
    return RemovableHandle(hooks, GradientHook(hooks, link[1], function))


def retain_grad(variable: Variable, link: Link) -> None:
    """Have the gradient kept in ``grad``, for as long as ``link`` is the Variable's history."""
    # Weak references, since the Node holds this hook and the Variable holds the Node.
    variable_ref, node_ref, input_nr = ref(variable), ref(link[0]), link[1]

    def keep(grads: list[Tensor | None]) -> None:
        owner, grad = variable_ref(), grads[input_nr]
        if owner is not None and grad is not None and owner.grad_fn_unsafe() is node_ref():
            earlier, owner._grad = owner._grad, None  # unlike a leaf's, it is not added to in place
            accumulate(owner, grad if earlier is None else earlier + grad)

    _hooks_at(link).append(keep)


def _hooks_at(link: Link) -> list[Any]:
    node, _ = link
    if node.hooks is None:
        node.hooks = []
    return node.hooks
