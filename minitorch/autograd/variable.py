"""Variable: a Tensor that knows where its gradient goes.

Its autograd state is hidden behind methods, and it is made by factories. That was #5127, and it is
what let upstream move those fields again and again, until Variable merged into Tensor.

The method that matters most is ``gradient_edge``. The whole graph is built from what it gives.

A *view*, such as ``x[0]``, shares the memory of its *base*, so a write to either one changes the
history of both. Wherever ``meta.view`` is tested below, assume for now that it is None.

Upstream: ``torch/csrc/autograd/variable.h`` of 1.0.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from threading import RLock
from typing import Self
from weakref import ref

from minitorch.aten.tensor import Tensor
from minitorch.autograd import hooks, pickling, view_meta
from minitorch.autograd.accumulate_grad import AccumulateGrad
from minitorch.autograd.autograd_meta import AutogradMeta
from minitorch.autograd.node import NO_EDGE, Edge, Node
from minitorch.autograd.passes import Tensors, run_backward, seed_of
from minitorch.autograd.python import anomaly, methods
from minitorch.autograd.saved_variable import VariableVersion
from minitorch.core.removed import removed

_lock = RLock()  # so that two threads cannot each give one Variable a counter or an accumulator


class Variable(Tensor):
    """What ``minitorch``'s factories and operators return."""

    # None means a leaf that needs no gradient, is no view, and has never been written to.
    autograd_meta: AutogradMeta | None = None

    get = removed("since #5127 its fields are hidden, so use grad_fn, gradient_edge() and the like")

    def _ensure_meta(self) -> AutogradMeta:
        """``autograd_meta``, which is made now if there is none."""
        if self.autograd_meta is None:
            fresh = AutogradMeta()
            self.autograd_meta = self.autograd_meta or fresh  # another thread may have been first
        return self.autograd_meta

    # Its place in the graph

    @property
    def requires_grad(self) -> bool:
        """Whether operators on it are recorded, when grad mode is on."""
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
                self._ensure_meta().wants_grad = requires_grad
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
        # A leaf that requires grad. All its uses in a graph must lead to one AccumulateGrad.
        with _lock:
            accumulator = None if meta.accumulator is None else meta.accumulator()
            if accumulator is None:
                accumulator = AccumulateGrad(self, meta)
                meta.accumulator = ref(accumulator)
        return Edge(accumulator, 0)

    def set_gradient_edge(self, edge: Edge) -> None:
        """Set ``grad_fn`` and ``output_nr``, which make sense only together."""
        meta = self._ensure_meta()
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
        meta = self.autograd_meta
        if meta is None:
            return None
        if meta.grad is None and meta.edge.function is not None and not meta.retains_grad:
            methods.warn_that_grad_is_not_kept()
        return meta.grad

    @grad.setter
    def grad(self, value: Tensor | None) -> None:
        if value is not None and not isinstance(value, Variable):
            raise TypeError(f"a gradient must be a Variable or None, not {type(value).__name__}")
        if value is not None and (value is self or not value.spec.agrees_with(self.spec)):
            raise RuntimeError(f"the gradient must be another {self.spec}, not {value.spec}")
        self._ensure_meta().grad = value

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
        """Add to each leaf's ``grad`` the derivative of this tensor with respect to that leaf."""
        run_backward([seed_of(self, gradient)], retain_graph, create_graph, inputs)

    def register_hook(self, hook: Callable[[Tensor], Tensor | None]) -> hooks.RemovableHandle:
        """Call ``hook`` with this tensor's whole gradient. What it returns replaces that."""
        node, input_nr = self.gradient_edge()
        if node is None:
            raise RuntimeError("cannot register a hook on a tensor that doesn't require gradient")
        handle = hooks.register(node, input_nr, hook)
        if self.is_leaf:
            self._ensure_meta().leaf_hooks = node.hooks
        return handle

    def retain_grad(self) -> None:
        """Fill ``grad`` although this is not a leaf."""
        if not self.requires_grad:
            raise RuntimeError("can't retain_grad on Tensor that has requires_grad=False")
        if not self.is_leaf and not self.retains_grad:
            self._ensure_meta().retains_grad = True
            hooks.retain_grad(self, self.gradient_edge())

    @property
    def retains_grad(self) -> bool:
        """Whether ``retain_grad`` was called on this result."""
        return self.autograd_meta is not None and self.autograd_meta.retains_grad

    # Its version: the count of writes to its memory, by which a backward pass notices a change

    def version_counter(self) -> VariableVersion:
        """The counter that it shares with its views."""
        meta = self.autograd_meta
        if meta is None or meta.version_counter is None:
            with _lock:
                meta = self._ensure_meta()
                meta.version_counter = meta.version_counter or VariableVersion()
        return meta.version_counter

    def current_version(self) -> int:
        """How many times its memory has been written to."""
        meta = self.autograd_meta
        return 0 if meta is None or meta.version_counter is None else meta.version_counter.value

    _version = property(current_version)  # PyTorch's name for it

    def bump_version(self) -> None:
        """Count one more write."""
        counter = self.version_counter()
        counter.value += 1
        counter.last_write = anomaly.calling_lines() if anomaly.enabled else None

    def detach(self) -> Variable:
        """A new leaf that needs no gradient. It shares this one's memory, and so its version."""
        result = as_variable_ref(self.shallow_copy())
        result._ensure_meta().version_counter = self.version_counter()
        return result

    # A write that is recorded *rebases* its target, which is to give it a new history: the write's
    # Node, which leads on to the old history. `writes.py` calls these two.

    def check_may_rebase(self) -> None:
        """Raises if it cannot be given a new history.

        A leaf that requires grad cannot: its gradient is for the value that the user gave it.
        """
        meta = self._ensure_meta()
        if meta.view is not None:
            view_meta.check_may_write(meta.view)
        if meta.wants_grad:
            raise view_meta.write_error("a leaf Variable that requires grad")

    def rebase_history(self, edge: Edge) -> None:
        """After a write, make ``edge`` this Variable's history. A view hands it to its base."""
        if self.is_view():
            view_meta.rebase_base(self, edge)
        else:
            self.set_gradient_edge(edge)

    # The methods for views are written in `view_meta.py`, the last file of the reading path.

    is_view, base, become_view_of = view_meta.is_view, view_meta.base, view_meta.become_view_of
    _follow_base = view_meta.follow_base

    # The lesser methods swap a Variable's data, drop its history, or print or copy it.

    data, _base = property(methods.data, methods.set_data), property(methods.base_or_none)
    _grad, grad_dtype = grad, property(lambda self: self.dtype)
    tensor_data, set_data, take_data = methods.tensor_data, methods.set_data, methods.take_data
    detach_, mark_as_new, as_subclass = methods.detach_, methods.mark_as_new, methods.as_subclass
    check_may_export, history_notes = methods.check_may_export, methods.history_notes
    __reduce__, __deepcopy__ = pickling.reduce, pickling.deep_copy


def any_requires_grad(arguments: Iterable[object]) -> bool:
    """Whether a tensor among these arguments does. Some of them may be numbers, or None."""
    for argument in arguments:  # noqa: SIM110
        if isinstance(argument, Variable) and argument.requires_grad:
            return True
    return False


def as_variable_ref(tensor: Tensor) -> Variable:
    """The same object, known to be a Variable. Raises for a plain Tensor."""
    if not isinstance(tensor, Variable):
        raise RuntimeError(
            "Attempted to cast a Tensor to a Variable, but it is a plain one. Use make_variable()."
        )
    return tensor
