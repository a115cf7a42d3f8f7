"""Variable: a Tensor that knows where its gradient goes.

Its autograd state is hidden behind methods, and it is made by factories. That was #5127, and it is
what let upstream move those fields again and again, until Variable merged into Tensor.

Upstream: ``torch/csrc/autograd/variable.h`` of 1.0.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Self, TypeVar, cast
from weakref import ref

from minitorch.aten.tensor import Tensor
from minitorch.aten.tensor_impl import make_tensor
from minitorch.autograd import anomaly, hooks, passes, pickling
from minitorch.autograd.accumulate_grad import AccumulateGrad
from minitorch.autograd.node import Edge, Link, Node
from minitorch.autograd.saved_variable import VariableVersion
from minitorch.autograd.view_history import CopySlices, Window
from minitorch.core.grad_mode import enable_grad, grad_mode
from minitorch.core.removed import removed

V = TypeVar("V", bound="Variable")

#: A value of ``_frozen``. Like the others, it finishes the sentence "this view ..." in an error.
_OF_A_LEAF = "is, or is of, a leaf Variable that requires grad"


class Variable(Tensor):
    """What ``minitorch``'s factories and operators return."""

    #: False if it surely needs no gradient. This is all that most operators look at.
    _tracked: bool
    #: A result's ``grad_fn`` and ``output_nr``. A leaf has None.
    _link: Link | None
    _counter: VariableVersion | None
    #: For a view: the Variable that owns the memory, and that one's link when this one's was made.
    _base: Variable | None
    _base_link: Link | None
    #: For a view whose history cannot be made again: how it came to be.
    _frozen: str | None

    # Few Variables set these, so each starts as a default that the class holds.
    _requires_grad = False
    _retains_grad = False
    _grad: Tensor | None = None
    _accumulator: ref[AccumulateGrad] | None = None
    _leaf_hooks: list[Any] | None = None

    get = removed("since #5127 its fields are hidden, so use grad_fn, gradient_edge() and the like")

    # Its place in the graph

    @property
    def requires_grad(self) -> bool:
        """Whether operators on it are recorded."""
        if self._requires_grad or self._link is not None:
            return True
        return self._base is not None and self._base.requires_grad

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
        if self.is_leaf:
            self._requires_grad = requires_grad
            self._tracked = requires_grad or self._base is not None
            if self._base is not None and self._frozen in (None, _OF_A_LEAF):
                self._frozen = _OF_A_LEAF if requires_grad else None
        elif not requires_grad:
            self.requires_grad = False  # the setter refuses a result
        return self

    @property
    def grad_fn(self) -> Node | None:
        """The Node of the operator that made it, or None for a leaf."""
        self._follow_base()
        return self.grad_fn_unsafe()

    def grad_fn_unsafe(self) -> Node | None:
        """The stored ``grad_fn``, which for a view may be out of date."""
        return self._link and self._link[0]

    @property
    def output_nr(self) -> int:
        """Which of its operator's outputs it is."""
        return self._link[1] if self._link else 0

    @property
    def is_leaf(self) -> bool:
        """Whether it has no history."""
        return self.grad_fn is None

    def gradient_edge(self) -> Edge:
        """Where its gradient goes: to its ``grad_fn``, to its accumulator, or nowhere."""
        return Edge(*self._link_if_tracked() or ())

    def set_gradient_edge(self, edge: Edge) -> None:
        """Set ``grad_fn`` and ``output_nr``, which make sense only together."""
        self._set_link(None if edge.function is None else (edge.function, edge.input_nr))

    def _link_if_tracked(self) -> Link | None:
        """``gradient_edge`` as a bare pair. A leaf gets its accumulator here, on first need."""
        if self._base is not None and self._base._link is not self._base_link:
            self._follow_base()
        if self._link is not None:
            return self._link
        if not (self._requires_grad or (self._base is not None and self._base.requires_grad)):
            return None
        accumulator = None if self._accumulator is None else self._accumulator()
        if accumulator is None:
            accumulator = AccumulateGrad(self)
            self._accumulator = ref(accumulator)
        return accumulator, 0

    def _set_link(self, link: Link | None) -> None:
        self._link, self._tracked = link, True
        if self._retains_grad and link:
            hooks.retain_grad(self, link)

    def grad_accumulator(self) -> AccumulateGrad | None:
        """The Node that fills this leaf's ``grad``. It lives as long as some graph holds it."""
        if self._link is not None:
            raise RuntimeError("only a leaf has an accumulator: use gradient_edge()")
        return cast("AccumulateGrad | None", self.gradient_edge().function)

    def try_get_grad_accumulator(self) -> AccumulateGrad | None:
        """The accumulator, if one is alive."""
        return None if self._accumulator is None else self._accumulator()

    # Its gradient

    @property
    def grad(self) -> Tensor | None:
        """The sum of the gradients that backward passes have brought to this leaf."""
        return self._grad

    @grad.setter
    def grad(self, value: Tensor | None) -> None:
        if value is not None:
            if not isinstance(value, Variable):
                raise TypeError(
                    f"a gradient must be a Variable or None, not {type(value).__name__}"
                )
            own = (self.shape, self.dtype, self.device)
            if value is self or (value.shape, value.dtype, value.device) != own:
                raise RuntimeError(f"the gradient must be another {self.spec}, not {value.spec}")
        self._grad = value

    @grad.deleter
    def grad(self) -> None:
        self._grad = None

    def backward(
        self,
        gradient: Tensor | None = None,
        retain_graph: bool | None = None,
        create_graph: bool = False,
        inputs: passes.Tensors | None = None,
    ) -> None:
        """Add this tensor's gradient to the ``grad`` of each leaf that it was computed from."""
        passes.backward(self, gradient, retain_graph, create_graph, inputs)

    def register_hook(self, hook: Callable[[Tensor], Tensor | None]) -> hooks.RemovableHandle:
        """Call ``hook`` with this tensor's whole gradient. What it returns replaces that."""
        return hooks.register(self, hook)

    def retain_grad(self) -> None:
        """Fill ``grad`` although this is not a leaf."""
        if not self.requires_grad:
            raise RuntimeError("can't retain_grad on Tensor that has requires_grad=False")
        if not self.is_leaf and not self._retains_grad:
            self._retains_grad = True
            self._set_link(self._link)  # which now adds the hook

    @property
    def retains_grad(self) -> bool:
        """Whether ``retain_grad`` was called on this result."""
        return self._retains_grad

    # Its version

    def version_counter(self) -> VariableVersion:
        """The counter that it shares with its views."""
        if self._counter is None:
            self._counter = VariableVersion()
        return self._counter

    def current_version(self) -> int:
        """How many times its memory has been written to."""
        return self.version_counter().value

    _version = property(current_version)

    def bump_version(self) -> None:
        """Declare a write."""
        counter = self._counter or self.version_counter()
        counter.value += 1
        counter.last_write = anomaly.calling_lines() if anomaly.enabled else None

    # Views and writes

    def is_view(self) -> bool:
        """Whether another Variable owns its memory."""
        return self._base is not None

    def base(self) -> Variable:
        """The Variable that owns this view's memory. It is never a view itself."""
        if self._base is None:
            raise RuntimeError("Can't get base of non-view Variable: check is_view() first")
        return self._base

    def _become_view_of(self, parent: Variable) -> None:
        base = parent if parent._base is None else parent._base
        self._base, self._base_link, self._tracked = base, base._link, True
        self._counter = parent._counter or parent.version_counter()
        if parent._frozen or not grad_mode.enabled:
            self._frozen = parent._frozen or "was created in no_grad mode"

    def _follow_base(self) -> None:
        """A base does not know its views, so each one notices for itself that the base changed."""
        base = self._base
        if base is None or base._link is self._base_link:
            return
        if self._frozen:
            raise RuntimeError(
                f"this view {self._frozen}, and its base has since been modified inplace, so its "
                "history is lost. Make the view again after the write, or clone() it before."
            )
        self._base_link = base._link
        if base._link is not None:
            with enable_grad():
                replayed: Any = Window.between(base, self).replay(base)
            self._set_link(replayed._link)

    def _check_may_rebase(self) -> None:
        """Raises if a recorded write would leave some gradient with no meaning."""
        if self._frozen:
            problem = f"a view that {self._frozen}"
        elif self._requires_grad:
            problem = "a leaf Variable that requires grad"
        elif self._base is not None and self._base._requires_grad:
            problem = "a view of a leaf Variable that requires grad"
        else:
            return
        raise RuntimeError(
            f"{problem} is being used in an in-place operation. Write under no_grad() if the "
            "write is no part of the computation, or else write to a clone()."
        )

    def rebase_history(self, edge: Edge | Link) -> None:
        """After a write, make ``edge`` this Variable's history, and a part of its base's."""
        function, input_nr = edge
        assert function is not None
        base = self._base
        if base is None:
            self._set_link((function, input_nr))
        else:
            window = Window.between(base, self)
            base._set_link((CopySlices(base, base._link, window, (function, input_nr)), 0))

    # Its data, without the history

    def detach(self) -> Variable:
        """The same memory and version counter, with no history."""
        result = cast(Variable, self.data)
        result._counter = self.version_counter()
        return result

    def detach_(self) -> Self:
        """Forget the history, and become a leaf that needs no gradient."""
        if self._base is not None:
            raise RuntimeError("Can't detach views in-place. Use detach() instead.")
        self._link, self._requires_grad, self._tracked = None, False, False
        return self

    def as_subclass(self, cls: type[V]) -> V:
        """The same memory and history, as an instance of a subclass of Variable."""
        result = cast(V, make_tensor(self.spec, None, cls))
        result.take_data(self)
        result._counter = self.version_counter()
        if self.requires_grad and grad_mode.enabled:
            view: Any = self.view_as(self)
            result._become_view_of(self)
            result._set_link(view._link)
        return result

    def tensor_data(self) -> Tensor:
        """The same memory as a plain Tensor."""
        type: Any = self.spec.type
        plain: Tensor = type.alias(self, self.spec.with_type(getattr(type, "base", type)))
        return plain

    @property
    def data(self) -> Tensor:
        """The same memory with a new version counter, so autograd cannot see a write to it."""
        return self.spec.type.alias(self, self.spec)

    @data.setter
    def data(self, value: Tensor) -> None:
        self.set_data(value)

    def set_data(self, data: Tensor) -> None:
        """Take another tensor's memory, shape, dtype and device, and keep the autograd state."""
        if not isinstance(data, Tensor):
            raise TypeError(f"Variable data has to be a tensor, but got {type(data).__name__}")
        if self.requires_grad and not data.dtype.is_inexact:
            raise RuntimeError("data set to a tensor that requires gradients must be floating")
        spec = data.spec.with_type(self.spec.type.to_backend(data.spec.type.backend()))
        if spec.like() is not self.spec.like():
            self._accumulator = None  # it expects gradients like the old data
        if self._base is not None:
            self._follow_base()
            self._base = self._frozen = None
        self.take_data(spec.type.alias(data, spec))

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
        except RuntimeError:
            return ["grad_fn=<Invalid>"]
        return ["requires_grad=True"] if self.requires_grad else []
