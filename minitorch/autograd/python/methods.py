"""The methods of Variable that serve only Python: subclasses, printing, and sharing memory.

Upstream: ``torch/_tensor.py`` and ``torch/_tensor_str.py``.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeVar

from minitorch.aten.tensor_impl import make_tensor
from minitorch.core.grad_mode import grad_mode

if TYPE_CHECKING:
    from minitorch.autograd.variable import Variable

V = TypeVar("V", bound="Variable")


def as_subclass(self: Variable, cls: type[V]) -> V:
    """The same memory and history, as an instance of a subclass of Variable."""
    from minitorch.autograd.variable import Variable, as_variable_ref  # which imports this module

    if not issubclass(cls, Variable):
        raise TypeError(f"{cls.__name__} cannot hold a history: derive it from Variable")
    twin = self.view_as(self) if self.requires_grad and grad_mode.enabled else self.detach()
    result = make_tensor(twin.spec, None, cls)
    assert isinstance(result, cls)
    result.take_data(twin)
    result.autograd_meta = as_variable_ref(twin).autograd_meta
    return result


def check_may_export(self: Variable, how: str) -> None:
    """Raises if another library must not be given this memory."""
    if self.requires_grad and grad_mode.enabled:
        raise RuntimeError(f"Can't use {how} on a Tensor that requires grad. Call detach() first.")


def history_notes(self: Variable) -> list[str]:
    """What printing says of the tensor's history."""
    try:
        if self.grad_fn is not None:
            return [f"grad_fn=<{self.grad_fn.name()}>"]
    except RuntimeError:  # a view whose history is lost can still be printed
        return ["grad_fn=<Invalid>"]
    return ["requires_grad=True"] if self.requires_grad else []
