"""VariableType: the layer that records history.

It wraps a backend's Type. Each primitive passes the call down, and then, if an operand needs a
gradient, gives the result a Node. A write also raises the target's version. This is the only
place where an operator meets autograd.

Upstream: the generated ``VariableType.cpp`` of 1.1, and ``VariableTypeUtils.h``.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from numpy.typing import NDArray

from minitorch.aten.generator import Generator
from minitorch.aten.op import Op
from minitorch.aten.ops.conversion import clone
from minitorch.aten.ops.views import UNSAFE_VIEW
from minitorch.aten.spec import Spec
from minitorch.aten.storage import Storage
from minitorch.aten.tensor import Tensor
from minitorch.aten.tensor_impl import TensorImpl
from minitorch.aten.type import Distribution, Type
from minitorch.autograd.derivatives.moving import CatBackward0
from minitorch.autograd.formula import DERIVATIVES, MultiOutputBackward, node_class
from minitorch.autograd.node import Edge
from minitorch.autograd.saved_variable import SavedVariable
from minitorch.autograd.variable import Variable
from minitorch.core.backend import Backend
from minitorch.core.device import Device
from minitorch.core.geometry import Ints
from minitorch.core.grad_mode import grad_mode, no_grad
from minitorch.core.promotion import Number

# Every tensor that reaches this layer is a Variable, since a plan refuses a mixture.
# A type checker cannot know that, and a cast would cost a call.
AnyVariable = Any

WHERE = Op("where", ("input", "other", "condition"))
CUMSUM = Op("cumsum", ("input", "dim"))
COPY_ = Op("copy_", ("input", "source"), node_name="CopyBackwards")
SCATTER_ = Op(
    "scatter_", ("input", "values", "dim", "indices", "accumulate"), node_name="IndexPutBackward0"
)


def needs_history(*operands: object) -> bool:
    return grad_mode.enabled and any(x.requires_grad for x in operands if isinstance(x, Variable))


def record(op: Op, result: AnyVariable, arguments: tuple[Any, ...]) -> None:
    """Give the result a Node, if it can have a gradient and an argument needs one."""
    if result.spec.dtype.is_inexact and grad_mode.enabled:
        node = node_class(op)(arguments, result)
        if node.calls:  # or no argument needs a gradient after all, and the Node is dropped
            result._link, result._tracked = (node, 0), True


def _record_views(op: Op, views: tuple[AnyVariable, ...], arguments: tuple[Any, ...]) -> None:
    """Give several views of the first argument one Node between them."""
    recording = views and needs_history(*arguments)
    node = node_class(op, MultiOutputBackward)(arguments, views) if recording else None
    frozen = arguments[0]._frozen or "is one of several that a function returned"
    if grad_mode.enabled:  # which it was not while they were made
        for output_nr, view in enumerate(views):
            view._link, view._frozen = (node, output_nr) if node else None, frozen


class VariableType(Type):
    """Serves the Variables of one Backend, by way of ``base``, which serves its plain tensors."""

    tensor_class = Variable

    def __init__(self, base: Type) -> None:
        super().__init__(base.backend())
        self.base = base

    def is_variable(self) -> bool:
        return True

    def to_backend(self, backend: Backend) -> Type:
        return self if backend is self._backend else variable_type(self.base.to_backend(backend))

    def __repr__(self) -> str:
        return f"VariableType({self.base})"

    # Primitives that give a new tensor

    def unary(self, op: Op, input: AnyVariable, spec: Spec) -> Tensor:
        result = self.base.front.unary(op, input, spec)
        if input._tracked and grad_mode.enabled:
            record(op, result, (input,))
        return result

    def binary(self, op: Op, input: AnyVariable, other: AnyVariable, spec: Spec) -> Tensor:
        result = self.base.front.binary(op, input, other, spec)
        if (input._tracked or other._tracked) and grad_mode.enabled:
            record(op, result, (input, other))
        return result

    def where(self, condition: Tensor, input: Tensor, other: Tensor, spec: Spec) -> Tensor:
        result = self.base.front.where(condition, input, other, spec)
        record(WHERE, result, (input, other, condition))
        return result

    def reduce(self, op: Op, input: AnyVariable, dims: Ints, spec: Spec) -> Tensor:
        result = self.base.front.reduce(op, input, dims, spec)
        if input._tracked and grad_mode.enabled:
            record(op, result, (input, dims))
        return result

    def matmul(self, op: Op, input: AnyVariable, other: AnyVariable, spec: Spec) -> Tensor:
        result = self.base.front.matmul(op, input, other, spec)
        if (input._tracked or other._tracked) and grad_mode.enabled:
            record(op, result, (input, other))
        return result

    def cumsum(self, input: Tensor, dim: int, spec: Spec) -> Tensor:
        result = self.base.front.cumsum(input, dim, spec)
        record(CUMSUM, result, (input, dim))
        return result

    def gather(self, op: Op, input: Tensor, dim: int, indices: list[Tensor], spec: Spec) -> Tensor:
        result = self.base.front.gather(op, input, dim, indices, spec)
        record(op, result, (input, dim, indices))
        return result

    def copy(self, op: Op, input: AnyVariable, spec: Spec) -> Tensor:
        result = self.base.front.copy(op, input, spec)
        if input._tracked and grad_mode.enabled:
            record(op, result, (input,))
        return result

    def cat(self, tensors: Sequence[AnyVariable], dim: int, spec: Spec) -> Tensor:
        result: AnyVariable = self.base.front.cat(tensors, dim, spec)
        result._counter = None  # a backend may have built it by writing
        if needs_history(*tensors):
            result._set_link((CatBackward0(tensors, dim, spec), 0))
        return result  # type: ignore[no-any-return]

    def as_strided(self, op: Op, input: AnyVariable, spec: Spec, offset: int, how: Any) -> Tensor:
        result: AnyVariable = self.base.front.as_strided(op, input, spec, offset, how)
        if op is not UNSAFE_VIEW and result._storage is not None:  # a sparse tensor has none
            result._become_view_of(input)
        if input._tracked and grad_mode.enabled:
            record(op, result, (input, how))
        return result  # type: ignore[no-any-return]

    def composite(self, op: Op, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        """One Node for the whole composition, if the table has its derivative."""
        if op.name not in DERIVATIVES:
            return function(*arguments)
        outer, grad_mode.enabled = grad_mode.enabled, False
        try:
            result = self.base.front.composite(op, function, arguments)
        finally:
            grad_mode.enabled = outer
        if type(result) is tuple:
            _record_views(op, result, arguments)
            return result
        # Whatever it was inside, to the caller it is a new tensor.
        if result._tracked or id(result) in map(id, arguments):
            result = result.detach()
        else:
            result._counter = None  # so that the writes which built it leave it at version 0
        record(op, result, arguments)
        return result

    # Primitives that write

    def binary_(self, op: Op, target: AnyVariable, other: AnyVariable) -> None:
        if (
            (target._tracked or other._tracked)
            and grad_mode.enabled
            and needs_history(target, other)
        ):
            spec = target.spec.like()
            self.update_(target, lambda old: self.binary(op, old, other, spec), (other,))
        else:
            self.base.front.binary_(op, target, other)
            target.bump_version()

    def copy_(self, target: AnyVariable, source: AnyVariable) -> None:
        self._write(COPY_, (target, source), self.base.front.copy_, target, source)

    def scatter_(
        self, target: Tensor, dim: int, indices: list[Tensor], values: Tensor, accumulate: bool
    ) -> None:
        arguments, write = (target, values, dim, indices, accumulate), self.base.front.scatter_
        self._write(SCATTER_, arguments, write, target, dim, indices, values, accumulate)

    def _write(
        self, op: Op, arguments: tuple[Any, ...], write: Callable[..., None], *operands: Any
    ) -> None:
        """A write whose derivative needs neither the old values nor the new."""
        target, node = arguments[0], None
        if target.spec.dtype.is_inexact and needs_history(*arguments):
            target._check_may_rebase()
            node = node_class(op)(arguments, target)
        write(*operands)
        target.bump_version()
        if node is not None:
            target.rebase_history((node, 0))

    def update_(
        self, target: AnyVariable, function: Callable[[Tensor], Tensor], operands: Sequence[object]
    ) -> None:
        """Record the out-of-place operator on a copy of the old values, then take its history."""
        if not needs_history(target, *operands):
            self.copy_(target, function(target))
            return
        target._check_may_rebase()
        with no_grad():
            old: AnyVariable = clone(target)
        old._set_link(target._link_if_tracked())
        result: AnyVariable = function(old)
        if result._link is None or not target.spec.dtype.is_inexact:
            self.copy_(target, result)
            return
        self.base.front.copy_(target, result)
        target.bump_version()
        target.rebase_history(result._link)
        # The result now lives in the target. If its Node saved it, save the target in its place.
        for saved in result._link[0].saved_variables().values():
            if saved.output_nr is not None and result.spec.dtype is target.spec.dtype:
                SavedVariable.__init__(saved, target, True)
            elif saved.variable is target:  # as in y.mul_(y), which would be a cycle
                saved.variable = target.detach()

    def restride_(self, target: AnyVariable, view: Callable[[Tensor], Tensor]) -> None:
        if needs_history(target):
            target._check_may_rebase()
        result: AnyVariable = view(target)
        target.take_data(result)
        target.bump_version()
        target._accumulator = None
        if result._link is not None:
            target._set_link(result._link)

    # Primitives that have no gradient pass straight down.

    def resolve_device(self, device: Device) -> Device:
        return self.base.resolve_device(device)

    def storage(self, input: TensorImpl) -> Storage | None:
        return self.base.storage(input)

    def alias(self, input: Tensor, spec: Spec) -> Tensor:
        return self.base.alias(input, spec)

    def empty(self, spec: Spec) -> Tensor:
        return self.base.front.empty(spec)

    def full(self, spec: Spec, value: Number) -> Tensor:
        return self.base.front.full(spec, value)

    def arange(self, spec: Spec) -> Tensor:
        return self.base.front.arange(spec)

    def random(self, kind: Distribution, spec: Spec, generator: Generator, high: int) -> Tensor:
        return self.base.front.random(kind, spec, generator, high)

    def from_numpy(self, array: NDArray[Any], spec: Spec) -> Tensor:
        return self.base.front.from_numpy(array, spec)

    def to_numpy(self, input: Tensor) -> NDArray[Any]:
        return self.base.front.to_numpy(input)

    def argsort(self, input: Tensor, dim: int, descending: bool, spec: Spec) -> Tensor:
        return self.base.front.argsort(input, dim, descending, spec)

    def nonzero(self, mask: Tensor) -> Tensor:
        return self.base.front.nonzero(mask)


@cache
def variable_type(base: Type) -> VariableType:
    """The one VariableType that wraps this Type."""
    return VariableType(base)


def make_variable(data: Tensor, history: bool | Edge = False) -> Variable:
    """A Variable of a plain tensor's memory: a leaf that may require grad, or an Edge's result."""
    if not isinstance(data, Tensor) or not isinstance(history, (bool, Edge)):
        raise TypeError("make_variable takes a plain Tensor, and then requires_grad or an Edge")
    if data.is_variable():
        raise RuntimeError("Must not create a new variable from a variable: use its tensor_data()")
    if not data.defined():
        return Variable()
    type = variable_type(data.spec.type)
    variable = as_variable_ref(type.alias(data, data.spec.with_type(type)))
    if isinstance(history, Edge):
        variable.set_gradient_edge(history)
        return variable
    return variable.requires_grad_(history)


def make_variable_view(base: Variable, data: Tensor, edge: Edge | None = None) -> Variable:
    """A Variable of ``data``, a plain view of ``base``'s memory, that autograd knows for a view."""
    variable = make_variable(data, edge or False)
    if data.defined():
        variable._become_view_of(as_variable_ref(base))
    return variable


def as_variable_ref(tensor: Tensor) -> Variable:
    """The same object, known to be a Variable. Raises for a plain Tensor."""
    if not isinstance(tensor, Variable):
        raise RuntimeError(
            "Attempted to cast a Tensor to a Variable, but it is a plain one. Use make_variable()."
        )
    return tensor
