"""The methods of Variable that the graph does not need: its data apart from its history, subclasses
and printing.

``detach``, ``data`` and ``tensor_data`` each give a tensor of the same memory, with no history.
``detach_`` and ``set_data`` change the Variable itself: one drops its history, the other its data.

Upstream: ``torch/csrc/autograd/variable.cpp`` of 1.0, and ``torch/_tensor.py``.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeVar

from minitorch.aten.layer import Layer
from minitorch.aten.tensor import Tensor
from minitorch.aten.tensor_impl import TensorImpl, make_tensor
from minitorch.autograd.node import NO_EDGE
from minitorch.core.grad_mode import grad_mode

if TYPE_CHECKING:
    from minitorch.autograd.variable import Variable

V = TypeVar("V", bound="Variable")


def data(self: Variable) -> Tensor:
    """The same memory with a version counter of its own, so autograd cannot see a write to it."""
    return self.shallow_copy()


def tensor_data(self: Variable) -> Tensor:
    """The same memory as a plain Tensor."""
    own = self.spec.type
    return self.shallow_copy(own.inner if isinstance(own, Layer) else own)


def detach_(self: V) -> V:
    """Forget the history, and become a leaf that needs no gradient."""
    if self.is_view():
        raise RuntimeError("Can't detach views in-place. Use detach() instead.")
    self.set_gradient_edge(NO_EDGE)
    return self.requires_grad_(False)


def set_data(self: Variable, data: Tensor) -> None:
    """Take another tensor's memory, shape, dtype and device, and keep the autograd state."""
    if not isinstance(data, Tensor):
        raise TypeError(f"Variable data has to be a tensor, but got {type(data).__name__}")
    if self.requires_grad and not data.dtype.is_inexact:
        raise RuntimeError("data set to a tensor that requires gradients must be floating")
    if (view := self._meta().view) is not None:
        self._follow_base(view)
        leave_base(self)
    variable_type = self.spec.type.to_backend(data.spec.type.backend())
    self.take_data(data.shallow_copy(variable_type))


def leave_base(variable: Variable) -> None:
    """Declare that it is a view no longer. It keeps its history."""
    variable._meta().view = None


def take_data(self: Variable, other: TensorImpl) -> None:
    """The last step of ``set_data``, which ``unsqueeze_`` and ``out=`` take too."""
    if not other.spec.agrees_with(self.spec) or other.is_sparse != self.is_sparse:
        self._meta().accumulator = None  # it expects gradients that are like the old data
    TensorImpl.take_data(self, other)


def mark_as_new(self: V) -> V:
    """Set the version back to 0, as for any new result, although writes built this one."""
    if self.autograd_meta is not None:
        self.autograd_meta.version_counter = None
    return self


def base_or_none(self: Variable) -> Variable | None:
    return self.base() if self.is_view() else None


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
