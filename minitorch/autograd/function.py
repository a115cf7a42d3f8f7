"""Function: an operator whose forward and backward the user writes.

Upstream: ``torch/autograd/function.py`` and ``torch/csrc/autograd/custom_function.cpp``. There the
context is the Node itself. Here they are two objects, so no attribute of the user's can clash.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Sequence
from inspect import signature
from itertools import compress
from typing import Any, ClassVar
from weakref import ref

from minitorch.aten.ops.factories import zeros_for
from minitorch.aten.tensor import Tensor
from minitorch.autograd.node import Edge, Gradients, Node
from minitorch.autograd.python.grad_mode import no_grad
from minitorch.autograd.python.methods import leave_base
from minitorch.autograd.saved_variable import SavedList, SavedVariable
from minitorch.autograd.variable import Variable, as_variable_ref
from minitorch.autograd.view_meta import Restriction
from minitorch.core.grad_mode import grad_mode
from minitorch.core.type_meta import Category


class FunctionCtx:
    """What ``forward`` leaves for ``backward``. Set any other attributes that you need on it."""

    def __init__(self, needs_input_grad: tuple[bool, ...]) -> None:
        #: For each argument of ``forward``, whether it needs a gradient.
        self.needs_input_grad = needs_input_grad
        self._to_save: Sequence[Any] = ()
        self._dirty: Sequence[Tensor] = ()
        self._non_differentiable: Sequence[Tensor] = ()
        self._materialize_grads = True
        self._node: ref[FunctionBackward] | None = None

    def save_for_backward(self, *tensors: Tensor | None) -> None:
        """Keep tensors for ``backward``, which will refuse any that has been written to since."""
        if not all(tensor is None or isinstance(tensor, Variable) for tensor in tensors):
            raise TypeError("save_for_backward can only save tensors. Set others as ctx.name = x.")
        self._to_save = tensors

    @property
    def saved_tensors(self) -> tuple[Any, ...]:
        """What ``save_for_backward`` was given."""
        node = None if self._node is None else self._node()
        if node is None:
            return tuple(self._to_save)
        saved = node.saved.get("saved_tensors")
        if not isinstance(saved, SavedList):
            raise node.freed_error()
        return tuple(saved.unpack(node))

    def mark_dirty(self, *tensors: Tensor) -> None:
        """Declare the inputs that ``forward`` wrote to. It must also return them."""
        self._dirty = tensors

    def mark_non_differentiable(self, *tensors: Tensor) -> None:
        """Declare the outputs that have no gradient."""
        self._non_differentiable = tensors

    def set_materialize_grads(self, value: bool) -> None:
        """Choose whether ``backward`` gets zeros, or None, for an output that was not used."""
        self._materialize_grads = value


class FunctionBackward(Node):
    """The Node of one call of a Function."""

    function: ClassVar[type[Function]]

    def __init__(self, ctx: FunctionCtx, arguments: Sequence[Any], outputs: Sequence[Any]) -> None:
        self.ctx = ctx
        self.is_tensor = [isinstance(argument, Variable) for argument in arguments]
        edges = [x.gradient_edge() for x in arguments if isinstance(x, Variable)]
        specs: Any = [x.spec if isinstance(x, Tensor) else None for x in outputs]
        super().__init__(edges, specs)

    def apply(self, grads: Gradients, unwanted: Container[int]) -> Gradients:
        if self.ctx._materialize_grads:
            grads = [
                zeros_for(s) if s and grad is None else grad for grad, s in zip(grads, self.specs)
            ]
        returned = self.function.backward(self.ctx, *grads)
        results = returned if isinstance(returned, tuple) else (returned,)
        count = len(self.is_tensor)
        if len(results) < count or any(result is not None for result in results[count:]):
            raise RuntimeError(
                f"function {self.name()} returned an incorrect number of gradients (expected "
                f"{count}, got {len(results)}). Return None for an argument that needs none."
            )
        for position, (result, is_tensor) in enumerate(zip(results, self.is_tensor)):
            if result is not None and not is_tensor:
                raise RuntimeError(f"{self.name()} must return None for argument {position}")
            if result is not None and not isinstance(result, Variable):
                raise RuntimeError(f"{self.name()} gave a {type(result).__name__} as a gradient")
        return list(compress(results, self.is_tensor))


class Function:
    """Subclass it with static ``forward(ctx, ...)`` and ``backward(ctx, ...)``; call ``apply``."""

    _node_class: ClassVar[type[FunctionBackward]]

    def __init_subclass__(cls) -> None:
        cls._node_class = type(f"{cls.__name__}Backward", (FunctionBackward,), {"function": cls})

    @staticmethod
    def forward(*args: Any, **kwargs: Any) -> Any:
        """Compute the outputs. Nothing is recorded here."""
        raise NotImplementedError("a Function must define a static forward(ctx, ...)")

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: Any) -> None:
        """Define this to fill the context here. Then ``forward`` is not given one."""

    @staticmethod
    def backward(ctx: Any, *grad_outputs: Any) -> Any:
        """From a gradient for each output, give one for each argument of ``forward``."""
        raise NotImplementedError("a Function needs a static backward(ctx, ...) to have a gradient")

    def __call__(self, *args: Any, **kwargs: Any) -> None:
        raise RuntimeError(f"a Function has no instances: call {type(self).__name__}.apply(...)")

    @classmethod
    def _by_position(cls, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Any, ...]:
        """All of ``forward``'s arguments, in the order in which ``backward`` answers for them."""
        ctx = (None,) if cls.setup_context is Function.setup_context else ()
        bound = signature(cls.forward).bind(*ctx, *args, **kwargs)
        bound.apply_defaults()
        if bound.kwargs:
            raise TypeError(f"forward must take {', '.join(bound.kwargs)} by position too")
        return bound.args[len(ctx) :]

    @classmethod
    def apply(cls, *args: Any, **kwargs: Any) -> Any:
        """Run ``forward``, and record one Node for it."""
        if kwargs or cls.setup_context is not Function.setup_context:
            args = cls._by_position(args, kwargs)
        inputs = [as_variable_ref(x) for x in args if isinstance(x, Tensor)]
        ctx = FunctionCtx(tuple([isinstance(x, Tensor) and x.requires_grad for x in args]))
        with no_grad():
            if cls.setup_context is Function.setup_context:
                returned = cls.forward(ctx, *args)
            else:
                returned = cls.forward(*args)
                cls.setup_context(ctx, args, returned)
        outputs = list(returned) if isinstance(returned, tuple) else [returned]
        for tensor in ctx._dirty:
            if not _among(tensor, inputs) or not _among(tensor, outputs):
                raise RuntimeError("a tensor marked dirty must be an input, and be returned")
            as_variable_ref(tensor).bump_version()
        node = (
            cls._node_class(ctx, args, outputs)
            if grad_mode.enabled and any(ctx.needs_input_grad)
            else None
        )
        for output_nr, output in enumerate(outputs):
            if isinstance(output, Variable):
                outputs[output_nr] = _attach(output, node, output_nr, ctx, inputs)
        if node is not None:
            if ctx._to_save:
                node.saved["saved_tensors"] = SavedList(_save(x, node) for x in ctx._to_save)
                ctx._node = ref(node)
            ctx._to_save = ctx._dirty = ctx._non_differentiable = ()
        return tuple(outputs) if isinstance(returned, tuple) else outputs[0]


def once_differentiable(backward: Callable[..., Any]) -> Callable[..., Any]:
    """Mark a ``backward`` that is not made of operators. A second derivative is then an error."""

    class Once(Function):
        @staticmethod
        def forward(own_ctx: Any, ctx: Any, *grads: Any) -> Any:
            return backward(ctx, *grads)

        @staticmethod
        def backward(ctx: Any, *grad_outputs: Any) -> Any:
            raise RuntimeError("trying to differentiate twice what is marked @once_differentiable")

    return Once.apply


def _among(tensor: object, others: Sequence[object]) -> bool:
    return any(tensor is other for other in others)  # `in` would compare elements


def _attach(
    output: Variable, node: Node | None, output_nr: int, ctx: FunctionCtx, inputs: list[Variable]
) -> Variable:
    """The output with its history."""
    if output.dtype.category < Category.FLOATING or _among(output, ctx._non_differentiable):
        node = None
    if _among(output, ctx._dirty):
        if node is not None:
            output.check_may_rebase()
            output.rebase_history(Edge(node, output_nr))
        return output
    owner = output if output._base is None else output._base
    if _among(owner, [*inputs, *(x._base for x in inputs)]) or owner.requires_grad:
        output = output.detach()  # the memory is another's, which must keep its own history
        if node is not None:
            output.become_view_of(owner, Restriction.IN_CUSTOM_FUNCTION)
    else:
        leave_base(output)
    if node is not None:
        output.set_gradient_edge(Edge(node, output_nr))
    return output


def _save(tensor: Variable | None, node: Node) -> SavedVariable | None:
    return None if tensor is None else SavedVariable(tensor, tensor.grad_fn_unsafe() is node)
