"""The methods of Variable that the graph does not need: its data apart from its history, subclasses
and printing.

``detach``, ``data`` and ``tensor_data`` each give a tensor of the same memory, with no history.
``detach_`` and ``set_data`` change the Variable itself: one drops its history, the other its data.

Upstream: ``torch/csrc/autograd/variable.cpp`` of 1.0, and ``torch/_tensor.py``.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeVar
from weakref import WeakKeyDictionary, ref

from minitorch.aten.layer import Layer
from minitorch.aten.tensor import Tensor
from minitorch.aten.tensor_impl import TensorImpl, make_tensor
from minitorch.autograd import view_meta
from minitorch.autograd.node import NO_EDGE
from minitorch.core.grad_mode import grad_mode
from minitorch.core.warn import warn

if TYPE_CHECKING:
    from minitorch.autograd.accumulate_grad import AccumulateGrad
    from minitorch.autograd.autograd_meta import AutogradMeta
    from minitorch.autograd.variable import Variable

V = TypeVar("V", bound="Variable")

_set_aside: WeakKeyDictionary[AutogradMeta, dict[object, ref[AccumulateGrad] | None]]
_set_aside = WeakKeyDictionary()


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
    if (view := self._ensure_meta().view) is not None:
        self._follow_base(view)
        self._ensure_meta().view = None  # it is a view no longer, and keeps its history
    variable_type = self.spec.type.to_backend(data.spec.type.backend())
    self.take_data(data.shallow_copy(variable_type))


def leave_unused_base(view: Variable) -> bool:
    """If nothing else holds the base, stop being its view. Returns whether that was so."""
    meta = view._ensure_meta()
    assert meta.view is not None
    base = ref(meta.view.base)
    del meta.view.base  # Python now frees the base, unless something else holds it
    if (survivor := base()) is None:
        meta.view = None
    else:
        meta.view.base = survivor
    return survivor is None


def take_data(self: Variable, other: TensorImpl) -> None:
    """The last step of ``set_data``, which ``unsqueeze_`` and ``out=`` take too."""
    if not other.spec.agrees_with(self.spec) or other.is_sparse != self.is_sparse:
        # An accumulator expects gradients that are like its data. Set it aside, in case such data
        # comes back while a graph still leads to it.
        meta = self._ensure_meta()
        aside = _set_aside.setdefault(meta, {})
        aside[_kind_of(self)], meta.accumulator = meta.accumulator, aside.pop(_kind_of(other), None)
        _set_aside[meta] = {kind: weak for kind, weak in aside.items() if weak and weak()}
    TensorImpl.take_data(self, other)


def _kind_of(data: TensorImpl) -> object:
    return data.spec.sizes, data.dtype, data.spec.device, data.is_sparse


def mark_as_new(self: V) -> V:
    """Set the version back to 0, as for any new result, although writes built this one."""
    if self.autograd_meta is not None:
        self.autograd_meta.version_counter = None
    return self


def base_or_none(self: Variable) -> Variable | None:
    return view_meta.base(self) if self.is_view() else None


def as_subclass(self: Variable, cls: type[V]) -> V:
    """A view of the whole tensor, which is an instance of a subclass of Variable."""
    cls = self.spec.tensor_class if cls is Tensor else cls  # type: ignore[assignment]
    has_no_view = self.is_sparse and not (self.requires_grad and grad_mode.enabled)
    return recast(self.detach() if has_no_view else self.view_as(self), cls)


def recast(new: Tensor, cls: type[V]) -> V:
    """Move all of a Variable that nothing else holds into an instance of ``cls``."""
    from minitorch.autograd.variable import Variable, as_variable_ref  # which imports this module

    if not issubclass(cls, Variable):
        raise TypeError(f"{cls.__name__} cannot hold a history: derive it from Variable")
    result = make_tensor(new.spec, None, cls)
    assert isinstance(result, cls)
    result.take_data(new)
    result.autograd_meta = as_variable_ref(new).autograd_meta
    return result


def warn_that_grad_is_not_kept() -> None:
    warn(
        "The .grad attribute of a Tensor that is not a leaf Tensor is being accessed. backward() "
        "fills only a leaf's. Read the leaf's, or call retain_grad() on this result beforehand."
    )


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
