"""Variable: a Tensor that knows where its gradient goes.

Its autograd state is hidden behind methods, and it is made by factories. That was #5127, and it is
what let upstream move those fields again and again, until Variable merged into Tensor.

On a first reading, skip every line about views. ``view_meta.py`` explains them.

Upstream: ``torch/csrc/autograd/variable.h`` of 1.0.
"""

from __future__ import annotations

from collections.abc import Callable
from threading import RLock
from typing import Self, TypeVar
from weakref import ref

from minitorch.aten.layer import Layer
from minitorch.aten.tensor import Tensor
from minitorch.aten.tensor_impl import TensorImpl, make_tensor
from minitorch.autograd import hooks, pickling
from minitorch.autograd.accumulate_grad import AccumulateGrad
from minitorch.autograd.autograd_meta import AutogradMeta
from minitorch.autograd.node import NO_EDGE, Edge, Node
from minitorch.autograd.passes import Tensors, run_backward, seed_of
from minitorch.autograd.python import anomaly
from minitorch.autograd.saved_variable import VariableVersion
from minitorch.autograd.view_meta import Restriction, ViewMeta, write_error
from minitorch.core.grad_mode import grad_mode
from minitorch.core.removed import removed

V = TypeVar("V", bound="Variable")

_lock = RLock()  # so that two threads cannot each give one Variable a version counter


class Variable(Tensor):
    """What ``minitorch``'s factories and operators return."""

    # None means a leaf that needs no gradient, is no view, and has never been written to.
    autograd_meta: AutogradMeta | None = None

    get = removed("since #5127 its fields are hidden, so use grad_fn, gradient_edge() and the like")

    def _meta(self) -> AutogradMeta:
        """``autograd_meta``, which is made now if there is none."""
        if self.autograd_meta is None:
            self.autograd_meta = AutogradMeta()
        return self.autograd_meta

    # Its place in the graph

    @property
    def requires_grad(self) -> bool:
        """Whether operators on it are recorded."""
        meta = self.autograd_meta
        if meta is None:
            return False
        if meta.wants_grad or meta.edge.function is not None:
            return True
        return meta.view is not None and meta.view.base.requires_grad

    @requires_grad.setter
    def requires_grad(self, value: bool) -> None:
        if not self.is_leaf or not isinstance(value, bool):
            raise RuntimeError("requires_grad can be set only on a leaf, to a bool. See detach().")
        self.requires_grad_(value)

    def requires_grad_(self, requires_grad: bool = True) -> Self:
        """Ask for this leaf's gradient, or stop asking."""
        if not isinstance(requires_grad, bool):
            raise TypeError(f"requires_grad must be a bool, not {type(requires_grad).__name__}")
        if requires_grad and not self.spec.dtype.is_inexact:
            raise RuntimeError(
                "Only Tensors of floating point and complex dtype can require gradients, not "
                f"{self.dtype}. Write 1.0 for 1, or call .float()."
            )
        if self.grad_fn is None:
            if requires_grad or self.autograd_meta is not None:
                self._meta().wants_grad = requires_grad
        elif not requires_grad:
            raise RuntimeError("only a leaf can stop requiring grad. For a result, use detach().")
        return self

    def gradient_edge(self) -> Edge:
        """Where its gradient goes: to its ``grad_fn``, to its accumulator, or nowhere."""
        meta = self.autograd_meta
        if meta is None:
            return NO_EDGE
        if meta.view is not None:
            self._follow_base(meta.view)
        if meta.edge.function is not None or not self.requires_grad:
            return meta.edge
        accumulator = None if meta.accumulator is None else meta.accumulator()
        if accumulator is None:
            accumulator = AccumulateGrad(self, meta)
            meta.accumulator = ref(accumulator)
        return Edge(accumulator, 0)

    def set_gradient_edge(self, edge: Edge) -> None:
        """Set ``grad_fn`` and ``output_nr``, which make sense only together."""
        meta = self._meta()
        meta.edge = edge
        if meta.retains_grad:
            hooks.retain_grad(self, edge)

    @property
    def grad_fn(self) -> Node | None:
        """The Node of the operator that made it, or None for a leaf."""
        if self.autograd_meta is not None and self.autograd_meta.view is not None:
            self._follow_base(self.autograd_meta.view)
        return self.grad_fn_unsafe()

    def grad_fn_unsafe(self) -> Node | None:
        """The stored ``grad_fn``, which for a view may be out of date."""
        return None if self.autograd_meta is None else self.autograd_meta.edge.function

    @property
    def output_nr(self) -> int:
        """Which of its operator's outputs it is."""
        return 0 if self.autograd_meta is None else self.autograd_meta.edge.input_nr

    @property
    def is_leaf(self) -> bool:
        """Whether it has no history."""
        return self.grad_fn is None

    def grad_accumulator(self) -> Node | None:
        """The Node that fills this leaf's ``grad``. It lives as long as some graph holds it."""
        if self.grad_fn_unsafe() is not None:
            raise RuntimeError("only a leaf has an accumulator: use gradient_edge()")
        return self.gradient_edge().function

    def try_get_grad_accumulator(self) -> AccumulateGrad | None:
        """The accumulator, if one is alive."""
        meta = self.autograd_meta
        return None if meta is None or meta.accumulator is None else meta.accumulator()

    # Its gradient

    @property
    def grad(self) -> Tensor | None:
        """The sum of the gradients that backward passes have brought to this leaf."""
        return None if self.autograd_meta is None else self.autograd_meta.grad

    @grad.setter
    def grad(self, value: Tensor | None) -> None:
        if not isinstance(value, (Variable, type(None))):
            raise TypeError(f"a gradient must be a Variable or None, not {type(value).__name__}")
        if value is not None and (value is self or not _alike(value, self)):
            raise RuntimeError(f"the gradient must be another {self.spec}, not {value.spec}")
        self._meta().grad = value

    @grad.deleter
    def grad(self) -> None:
        self.grad = None

    def backward(
        self,
        gradient: Tensor | None = None,
        retain_graph: bool | None = None,
        create_graph: bool = False,
        inputs: Tensors | None = None,
    ) -> None:
        """Add this tensor's gradient to the ``grad`` of each leaf that it was computed from."""
        run_backward([seed_of(self, gradient)], retain_graph, create_graph, inputs)

    def register_hook(self, hook: Callable[[Tensor], Tensor | None]) -> hooks.RemovableHandle:
        """Call ``hook`` with this tensor's whole gradient. What it returns replaces that."""
        node, input_nr = self.gradient_edge()
        if node is None:
            raise RuntimeError("cannot register a hook on a tensor that doesn't require gradient")
        handle = hooks.register(node, input_nr, hook)
        if self.is_leaf:
            self._meta().leaf_hooks = node.hooks
        return handle

    def retain_grad(self) -> None:
        """Fill ``grad`` although this is not a leaf."""
        if not self.requires_grad:
            raise RuntimeError("can't retain_grad on Tensor that has requires_grad=False")
        if not self.is_leaf and not self.retains_grad:
            self._meta().retains_grad = True
            hooks.retain_grad(self, self.gradient_edge())

    @property
    def retains_grad(self) -> bool:
        """Whether ``retain_grad`` was called on this result."""
        return self.autograd_meta is not None and self.autograd_meta.retains_grad

    # Writes

    def version_counter(self) -> VariableVersion:
        """The counter that it shares with its views."""
        meta = self.autograd_meta
        if meta is None or meta.version_counter is None:
            with _lock:
                meta = self._meta()
                meta.version_counter = meta.version_counter or VariableVersion()
        return meta.version_counter

    def current_version(self) -> int:
        """How many times its memory has been written to."""
        meta = self.autograd_meta
        return 0 if meta is None or meta.version_counter is None else meta.version_counter.value

    _version = property(current_version)  # PyTorch's name for it

    def bump_version(self) -> None:
        """Declare a write."""
        counter = self.version_counter()
        counter.value += 1
        counter.last_write = anomaly.calling_lines() if anomaly.enabled else None

    def mark_as_new(self) -> Self:
        if self.autograd_meta is not None:
            self.autograd_meta.version_counter = None
        return self

    def check_may_rebase(self) -> None:
        """Raises if a write to it must not be recorded, because a gradient would lose its meaning.

        A leaf's gradient is for the value that the user gave it, so a leaf cannot become a result.
        """
        meta = self._meta()
        if meta.view is not None:
            meta.view.check_may_rebase()
        if meta.wants_grad:
            raise write_error("a leaf Variable that requires grad")

    def rebase_history(self, edge: Edge) -> None:
        """After a write, make ``edge`` this Variable's history. A view hands it to its base."""
        view = self._meta().view
        if view is None:
            self.set_gradient_edge(edge)
        else:
            view.rebase_base(self, edge)

    # Views

    def is_view(self) -> bool:
        """Whether another Variable owns its memory."""
        return self.autograd_meta is not None and self.autograd_meta.view is not None

    def base(self) -> Variable:
        """The Variable that owns this view's memory. It is never a view itself."""
        if self._base is None:
            raise RuntimeError("Can't get base of non-view Variable: check is_view() first")
        return self._base

    @property
    def _base(self) -> Variable | None:  # PyTorch's name for it
        meta = self.autograd_meta
        return None if meta is None or meta.view is None else meta.view.base

    def become_view_of(self, parent: Variable, restriction: Restriction | None = None) -> None:
        """Declare that this new Variable is a view of ``parent``, which may be a view too."""
        meta = self.autograd_meta = AutogradMeta()
        meta.version_counter = parent.version_counter()
        meta.view = ViewMeta(parent, restriction)

    def leave_base(self) -> None:
        """Declare that it is a view no longer. It keeps its history."""
        self._meta().view = None

    def _follow_base(self, view: ViewMeta) -> None:
        """If the base has been given a new history, make this view's history again."""
        if view.is_stale():
            again = view.make_again(self)
            self.set_gradient_edge(as_variable_ref(again).gradient_edge())

    # Its data, without the history

    @property
    def data(self) -> Tensor:
        """The same memory with a new version counter, so autograd cannot see a write to it."""
        return self.shallow_copy()

    @data.setter
    def data(self, value: Tensor) -> None:
        self.set_data(value)

    def detach(self) -> Variable:
        """The same memory and version counter, with no history."""
        result = as_variable_ref(self.shallow_copy())
        result._meta().version_counter = self.version_counter()
        return result

    def detach_(self) -> Self:
        """Forget the history, and become a leaf that needs no gradient."""
        if self.is_view():
            raise RuntimeError("Can't detach views in-place. Use detach() instead.")
        self.set_gradient_edge(NO_EDGE)
        return self.requires_grad_(False)

    def tensor_data(self) -> Tensor:
        """The same memory as a plain Tensor."""
        own = self.spec.type
        return self.shallow_copy(own.inner if isinstance(own, Layer) else own)

    def set_data(self, data: Tensor) -> None:
        """Take another tensor's memory, shape, dtype and device, and keep the autograd state."""
        if not isinstance(data, Tensor):
            raise TypeError(f"Variable data has to be a tensor, but got {type(data).__name__}")
        if self.requires_grad and not data.dtype.is_inexact:
            raise RuntimeError("data set to a tensor that requires gradients must be floating")
        if (view := self._meta().view) is not None:
            self._follow_base(view)
            self.leave_base()
        self.take_data(data.shallow_copy(self.spec.type.to_backend(data.spec.type.backend())))

    def take_data(self, other: TensorImpl) -> None:
        if not _alike(other, self) or other.is_sparse != self.is_sparse:
            self._meta().accumulator = None  # it expects gradients that are like the old data
        super().take_data(other)

    def as_subclass(self, cls: type[V]) -> V:
        """The same memory and history, as an instance of a subclass of Variable."""
        if not issubclass(cls, Variable):
            raise TypeError(f"{cls.__name__} cannot hold a history: derive it from Variable")
        twin = self.view_as(self) if self.requires_grad and grad_mode.enabled else self.detach()
        result = make_tensor(twin.spec, None, cls)
        assert isinstance(result, cls)
        result.take_data(twin)
        result.autograd_meta = as_variable_ref(twin).autograd_meta
        return result

    # Living in Python

    __reduce__, __deepcopy__ = pickling.reduce, pickling.deep_copy

    def check_may_export(self, how: str) -> None:
        if self.requires_grad and grad_mode.enabled:
            raise RuntimeError(
                f"Can't use {how} on a Tensor that requires grad. Call detach() first."
            )

    def history_notes(self) -> list[str]:
        try:
            if self.grad_fn is not None:
                return [f"grad_fn=<{self.grad_fn.name()}>"]
        except RuntimeError:  # a view whose history is lost can still be printed
            return ["grad_fn=<Invalid>"]
        return ["requires_grad=True"] if self.requires_grad else []


def as_variable_ref(tensor: Tensor) -> Variable:
    """The same object, known to be a Variable. Raises for a plain Tensor."""
    if not isinstance(tensor, Variable):
        raise RuntimeError(
            "Attempted to cast a Tensor to a Variable, but it is a plain one. Use make_variable()."
        )
    return tensor


def _alike(a: TensorImpl, b: TensorImpl) -> bool:
    """Whether they have the same sizes, dtype and device, as a tensor and its gradient must."""
    return (a.spec.sizes, a.spec.dtype, a.spec.device) == (
        b.spec.sizes,
        b.spec.dtype,
        b.spec.device,
    )
