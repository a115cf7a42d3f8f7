"""Factories that take their dtype and device from a tensor: ``zeros_like`` and ``new_zeros``.

Upstream: ``native/TensorFactories.cpp``.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Unpack

from minitorch.aten.generator import Generator
from minitorch.aten.ops import factories, random
from minitorch.aten.ops.factories import Factories, Fill, Options
from minitorch.aten.python.numbers import as_number
from minitorch.aten.spec import Spec, check_same_kind
from minitorch.core.caching import cached

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor


@cached
def _factories(like: Spec) -> Factories:
    check_same_kind(like)
    return Factories(like.type, like.dtype, like.device)


def new_empty(self: Tensor, *sizes: Any, **options: Any) -> Tensor:
    """``empty``, with this tensor's dtype and device."""
    return _factories(self.spec).empty(*sizes, **options)


def new_zeros(self: Tensor, *sizes: Any, **options: Any) -> Tensor:
    """``zeros``, with this tensor's dtype and device."""
    return _factories(self.spec).zeros(*sizes, **options)


def new_ones(self: Tensor, *sizes: Any, **options: Any) -> Tensor:
    """``ones``, with this tensor's dtype and device."""
    return _factories(self.spec).ones(*sizes, **options)


def new_full(self: Tensor, size: Sequence[int], fill_value: Any, **options: Any) -> Tensor:
    """``full``, with this tensor's dtype and device."""
    return _factories(self.spec).full(size, fill_value, **options)


def new_tensor(self: Tensor, data: Any, **options: Any) -> Tensor:
    """``tensor``, with this tensor's dtype and device."""
    for name, own in (("dtype", self.dtype), ("device", self.device)):
        options[name] = own if options.get(name) is None else options[name]
    return _factories(self.spec).tensor(data, **options)


def _like(fill: Fill, input: Tensor, options: Options) -> Tensor:
    """The result also keeps the order of the input's dimensions in memory."""
    like = input.spec.like()
    if not options:
        return fill(like)
    options["layout"] = options.get("layout") or input.layout
    return _factories(like).make(
        lambda spec: fill(spec.with_geometry(like.geometry)), (like.sizes,), options
    )


def empty_like(input: Tensor, **options: Unpack[Options]) -> Tensor:
    """``empty``, with the input's shape, dtype and device."""
    return _like(factories.empty, input, options)


def zeros_like(input: Tensor, **options: Unpack[Options]) -> Tensor:
    """``zeros``, with the input's shape, dtype and device."""
    return _like(factories.zeros, input, options)


def ones_like(input: Tensor, **options: Unpack[Options]) -> Tensor:
    """``ones``, with the input's shape, dtype and device."""
    return _like(factories.ones, input, options)


def full_like(input: Tensor, fill_value: Any, **options: Unpack[Options]) -> Tensor:
    """``full``, with the input's shape, dtype and device."""
    return _like(lambda spec: factories.full(spec, as_number(fill_value)), input, options)


def rand_like(
    input: Tensor, *, generator: Generator | None = None, **options: Unpack[Options]
) -> Tensor:
    """``rand``, with the input's shape, dtype and device."""
    return _like(lambda spec: _arranged(random.uniform(spec, generator), spec), input, options)


def randn_like(
    input: Tensor, *, generator: Generator | None = None, **options: Unpack[Options]
) -> Tensor:
    """``randn``, with the input's shape, dtype and device."""
    return _like(lambda spec: _arranged(random.normal(spec, generator), spec), input, options)


def _arranged(drawn: Tensor, spec: Spec) -> Tensor:
    return drawn if spec.geometry.is_contiguous else factories.empty(spec).copy_(drawn)
