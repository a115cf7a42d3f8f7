"""Function: an operator whose forward and backward the user writes.

Upstream: ``torch/autograd/function.py``. There the context is the Node itself. Here they are two
objects, and private names are mangled, so no attribute of the user's can clash.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Sequence
from inspect import signature
from itertools import compress
from typing import Any, ClassVar
from weakref import ref

from minitorch.aten.ops.factories import zeros_for
from minitorch.aten.tensor import Tensor
from minitorch.autograd.function_outputs import attach_outputs
from minitorch.autograd.node import Gradients, Node
from minitorch.autograd.python.grad_mode import enable_grad, no_grad
from minitorch.autograd.saved_variable import SavedList, SavedVariable
from minitorch.autograd.variable import Variable, as_variable_ref
from minitorch.core.grad_mode import grad_mode


class Marks:
    """What ``forward`` has declared through its context's methods."""

    to_save: Sequence[Any] = ()
    dirty: Sequence[Tensor] = ()
    non_differentiable: Sequence[Tensor] = ()
    materialize_grads = True
    #: The Node that took over ``to_save``. It holds the context, so this is weak.
    node: ref[FunctionBackward] | None = None


class FunctionCtx:
    """What ``forward`` leaves for ``backward``. Set any other attributes that you need on it."""

    def __init__(self, needs_input_grad: tuple[bool, ...], marks: Marks) -> None:
        #: For each argument of ``forward``, whether it needs a gradient.
        self.needs_input_grad = needs_input_grad
        self.__marks = marks

    def save_for_backward(self, *tensors: Tensor | None) -> None:
        """Keep tensors for ``backward``, which will refuse any that has been written to since."""
        if not all(tensor is None or isinstance(tensor, Variable) for tensor in tensors):
            raise TypeError("save_for_backward can only save tensors. Set others as ctx.name = x.")
        self.__marks.to_save = tensors

    @property
    def saved_tensors(self) -> tuple[Any, ...]:
        """What ``save_for_backward`` was given."""
        node = None if self.__marks.node is None else self.__marks.node()
        if node is None:
            return tuple(self.__marks.to_save)
        saved = node.saved.get("saved_tensors")
        if not isinstance(saved, SavedList):
            raise node.freed_error()
        with enable_grad():  # so that a saved output has its history, which `backward` may use
            return tuple(saved.unpack(node))

    def mark_dirty(self, *tensors: Tensor) -> None:
        """Declare the inputs that ``forward`` wrote to. It must also return them."""
        self.__marks.dirty = tensors

    def mark_non_differentiable(self, *tensors: Tensor) -> None:
        """Declare the outputs that have no gradient."""
        self.__marks.non_differentiable = tensors

    def set_materialize_grads(self, value: bool) -> None:
        """Choose whether ``backward`` gets zeros, or None, for an output that was not used."""
        self.__marks.materialize_grads = value

    materialize_grads = property(fset=set_materialize_grads)


class FunctionBackward(Node):
    """The Node of one call of a Function."""

    function: ClassVar[type[Function]]

    def __init__(
        self, ctx: FunctionCtx, marks: Marks, arguments: Sequence[Any], outputs: Sequence[Any]
    ) -> None:
        self.ctx, self.marks = ctx, marks
        self.is_tensor = [isinstance(argument, Variable) for argument in arguments]
        edges = [x.gradient_edge() for x in arguments if isinstance(x, Variable)]
        specs: Any = [x.spec if isinstance(x, Tensor) else None for x in outputs]
        super().__init__(edges, specs)

    def apply(self, grads: Gradients, unwanted: Container[int]) -> Gradients:
        if self.marks.materialize_grads:
            grads = [
                zeros_for(s) if s and grad is None else grad for grad, s in zip(grads, self.specs)
            ]
        function = self.function
        backward = function.backward if function.vjp is Function.vjp else function.vjp
        returned = backward(self.ctx, *grads)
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

    __node_class: ClassVar[type[FunctionBackward]]

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if cls.backward is not Function.backward and cls.vjp is not Function.vjp:
            raise TypeError(f"backward and vjp are one method: give {cls.__name__} only one")
        cls.__node_class = type(f"{cls.__name__}Backward", (FunctionBackward,), {"function": cls})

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

    #: Another name under which to define ``backward``.
    vjp = backward

    def __call__(self, *args: Any, **kwargs: Any) -> None:
        raise RuntimeError(f"a Function has no instances: call {type(self).__name__}.apply(...)")

    @classmethod
    def apply(cls, *args: Any, **kwargs: Any) -> Any:
        """Run ``forward``, and record one Node for it."""
        takes_ctx, marks = cls.setup_context is Function.setup_context, Marks()
        if kwargs or not takes_ctx:
            args = _by_position(cls.forward, takes_ctx, args, kwargs)
        inputs = [as_variable_ref(x) for x in args if isinstance(x, Tensor)]
        ctx = FunctionCtx(tuple([isinstance(x, Tensor) and x.requires_grad for x in args]), marks)
        with no_grad():
            returned = cls.forward(ctx, *args) if takes_ctx else cls.forward(*args)
            cls.setup_context(ctx, args, returned)
        results = returned if isinstance(returned, tuple) else (returned,)
        recording = grad_mode.enabled and any(ctx.needs_input_grad)
        node = cls.__node_class(ctx, marks, args, results) if recording else None
        outputs = attach_outputs(results, inputs, node, marks.dirty, marks.non_differentiable)
        if node is not None:
            if marks.to_save:
                node.saved["saved_tensors"] = SavedList(_save(x, node) for x in marks.to_save)
                marks.node = ref(node)
            marks.to_save = marks.dirty = marks.non_differentiable = ()
        return tuple(outputs) if isinstance(returned, tuple) else outputs[0]


def _by_position(
    forward: Callable[..., Any], takes_ctx: bool, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> tuple[Any, ...]:
    """All of ``forward``'s arguments, in the order in which ``backward`` answers for them."""
    ctx = (None,) if takes_ctx else ()
    bound = signature(forward).bind(*ctx, *args, **kwargs)
    bound.apply_defaults()
    if bound.kwargs:
        raise TypeError(f"forward must take {', '.join(bound.kwargs)} by position too")
    return bound.args[len(ctx) :]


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


def _save(tensor: Variable | None, node: Node) -> SavedVariable | None:
    return None if tensor is None else SavedVariable(tensor, tensor.grad_fn_unsafe() is node)
