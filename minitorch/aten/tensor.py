"""Tensor: a TensorImpl with its operators.

Each operator is a function in ``aten/ops``, bound to the class by name. Five are bound here,
and the base class ``Methods`` lists some two hundred more in the same way.

A plain Tensor records no history. It declares a few of autograd's methods, so that code can be
written for both kinds of tensor, and its subclass Variable answers them.

Upstream: ``ATen/core/Tensor.h`` of 1.1.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Self, overload

from minitorch.aten.ops import arithmetic, reductions
from minitorch.aten.ops.methods import Methods
from minitorch.aten.python.arguments import needs_variable, variable_class
from minitorch.aten.python.operators import operator
from minitorch.aten.spec import make_spec
from minitorch.aten.tensor_impl import make_tensor
from minitorch.aten.type import Type, get_type
from minitorch.core.backend import Backend
from minitorch.core.deprecated_type_properties import (
    DeprecatedTypeProperties,
    get_deprecated_type_properties,
)
from minitorch.core.device import CPU
from minitorch.core.geometry import contiguous
from minitorch.core.type_meta import DtypeLike, as_type_meta, undefined


class Tensor(Methods):
    """Elements of one dtype on one device, found in a Storage by sizes, strides and an offset."""

    def __new__(cls, *args: object, **kwargs: object) -> Tensor:
        """With no arguments, the undefined tensor. Every other comes from a factory."""
        if args or kwargs:
            raise TypeError(
                f"{cls.__name__}(...) takes no data. Use tensor(data), with requires_grad=True if "
                "you need it; empty(sizes) for a shape; or make_variable() to wrap a plain tensor."
            )
        spec = make_spec(get_type(Backend.Undefined), undefined, CPU, contiguous((0,)))
        return make_tensor(spec, None, cls)

    @overload
    def type(self) -> DeprecatedTypeProperties: ...
    @overload
    def type(self, dtype: DtypeLike | DeprecatedTypeProperties) -> Tensor: ...
    def type(
        self, dtype: DtypeLike | DeprecatedTypeProperties | None = None
    ) -> DeprecatedTypeProperties | Tensor:
        """The backend and scalar type, to look at. Given a dtype, it converts to that."""
        if isinstance(dtype, DeprecatedTypeProperties):
            return self.to_type(dtype)
        if dtype is not None:
            return self.to(as_type_meta(dtype))
        return get_deprecated_type_properties(self.spec.type.backend(), self.scalar_type())

    # Operators

    add, sub, mul, div = arithmetic.add, arithmetic.sub, arithmetic.mul, arithmetic.div
    sum = reductions.sum
    __add__ = __radd__ = operator(add)
    __mul__ = __rmul__ = operator(mul)
    __sub__, __truediv__ = operator(sub), operator(div)

    # Autograd's methods. They raise for a plain Tensor. A Variable overrides them, so it comes here
    # only through the class, as in `map(Tensor.detach, xs)`, and is sent on to its own method.

    @property
    def requires_grad(self) -> bool:
        raise needs_variable("requires_grad")

    @property
    def grad(self) -> Tensor | None:
        raise needs_variable("grad")

    @grad.setter
    def grad(self, value: Tensor | None) -> None:
        raise needs_variable("grad")

    def requires_grad_(self, requires_grad: bool = True) -> Self:
        variable_class(self, "requires_grad_").requires_grad_(self, requires_grad)
        return self

    def backward(
        self,
        gradient: Tensor | None = None,
        retain_graph: bool | None = None,
        create_graph: bool = False,
        inputs: Tensor | Iterable[Tensor] | None = None,
    ) -> None:
        variable_class(self, "backward").backward(
            self, gradient, retain_graph, create_graph, inputs
        )

    def detach(self) -> Tensor:
        """The same memory, with no history."""
        return variable_class(self, "detach").detach(self)

    # Operators call these on any tensor. They do nothing here, and Variable overrides them.

    def mark_as_new(self) -> Self:
        """A Variable counts its writes. This makes it forget those that built it as a result."""
        return self

    def check_may_export(self, how: str) -> None:
        """Raises if another library must not be given this memory."""

    def history_notes(self) -> list[str]:
        """What printing says of the tensor's history."""
        return []


Type.tensor_class = Tensor  # type.py cannot say so, since this module imports that one
