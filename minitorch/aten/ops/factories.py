"""Factories: the functions that make a tensor from no other.

They are the methods of one class, because there are two sets of them. Those of ``at`` start from
a backend's Type and make plain Tensors. Those of ``minitorch`` start from a VariableType.

Upstream: ``native/TensorFactories.cpp`` and the generated ``variable_factories.h``.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from numbers import Integral
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

import numpy as np
from numpy.typing import NDArray

from minitorch.aten.generator import Generator
from minitorch.aten.ops import random, ranges, sparse
from minitorch.aten.python import interop
from minitorch.aten.python.arguments import int_tuple
from minitorch.aten.python.function_form import write_out
from minitorch.aten.python.numbers import as_number
from minitorch.aten.spec import Spec, cpu_spec
from minitorch.aten.tensor_impl import TensorImpl
from minitorch.aten.tensor_new import TensorFactory
from minitorch.aten.type import Type
from minitorch.core.caching import cached_by_type
from minitorch.core.device import CPU, Device, DeviceLike
from minitorch.core.geometry import Ints, broadcast_sizes
from minitorch.core.layout import Layout
from minitorch.core.limits import as_element, check_fits, finfo
from minitorch.core.promotion import Number, get_default_dtype, number_dtype
from minitorch.core.type_meta import DtypeLike, TypeMeta, as_type_meta, int64

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor


Fill = Callable[[Spec], "Tensor"]
_ONLY_DTYPE = {"dtype"}


class Options(TypedDict, total=False):
    """The keyword arguments that every factory takes: Python's form of TensorOptions."""

    dtype: DtypeLike | None
    device: DeviceLike | None
    layout: Layout | None
    requires_grad: bool
    pin_memory: bool
    out: Tensor | None


class Factories(TensorFactory):
    """Makes tensors of the same kind as ``type``'s, with a dtype and device to fall back on."""

    def __init__(self, type: Type, dtype: TypeMeta | None = None, device: Device = CPU) -> None:
        super().__init__(type)
        self.dtype, self.device = dtype, device

    def make(self, fill: Fill, shape: tuple[Any, ...], options: Options) -> Tensor:
        """Turn the shape and the options into a Spec, and have ``fill`` make a tensor of it."""
        if shape and self.device is CPU and options.keys() <= _ONLY_DTYPE:
            return fill(_plan(self.type, options.get("dtype"), self.dtype, int_tuple(shape)))
        return self._make_with(fill, shape, **options)

    def _make_with(
        self,
        fill: Fill,
        shape: tuple[Any, ...],
        dtype: DtypeLike | None = None,
        device: DeviceLike | None = None,
        layout: Layout | None = None,
        requires_grad: bool = False,
        pin_memory: bool = False,
        out: Tensor | None = None,
        size: Sequence[int] | None = None,
    ) -> Tensor:
        if not shape if size is None else shape:
            raise TypeError("give the shape once, as in zeros(2, 3), zeros((2, 3)) or zeros(())")
        sizes = int_tuple(shape or (size,))
        if out is not None:
            dtype, device = out.dtype if dtype is None else dtype, device or out.device
        spec = _plan(self.type, dtype, self.dtype, sizes)
        device = self.device if device is None else device
        if device is not CPU or layout is not None:
            spec = spec.moved(device, layout)
        result = fill(spec)
        if out is not None:
            result = write_out(result, out)
        return _finish(result, requires_grad, pin_memory) if requires_grad or pin_memory else result

    # From data

    def as_tensor(
        self, data: Any, dtype: DtypeLike | None = None, device: DeviceLike | None = None
    ) -> Tensor:
        """``tensor``, but it shares an array's memory and a tensor's history where it can."""
        if isinstance(data, np.ndarray):
            data = self.from_numpy(data)
        if not isinstance(data, TensorImpl):
            return self.tensor(data, dtype=dtype, device=device)
        existing: Any = data
        result: Tensor = existing.to(device, dtype)
        return result

    def from_numpy(self, array: NDArray[Any]) -> Tensor:
        """A tensor that shares the array's memory."""
        return interop.share_array(self.type, array)

    def from_dlpack(self, source: Any) -> Tensor:
        """A tensor that shares the CPU memory of another library's array."""
        if not hasattr(source, "__dlpack__"):
            raise TypeError(f"a {type(source).__name__} has no __dlpack__: pass the array itself")
        return self.from_numpy(np.from_dlpack(source))

    def sparse_coo_tensor(
        self,
        indices: Any,
        values: Any,
        size: Sequence[int] | None = None,
        *,
        dtype: DtypeLike | None = None,
        device: DeviceLike | None = None,
        requires_grad: bool = False,
        check_invariants: bool | None = None,  # they are checked whatever this says
        is_coalesced: bool | None = None,
    ) -> Tensor:
        """A sparse tensor in which column ``i`` of ``indices`` says where ``values[i]`` is."""
        held = self.as_tensor(values, dtype, device)
        placed = self.as_tensor(indices, int64, held.device)
        sizes = None if size is None else int_tuple((size,))
        result = sparse.from_parts(placed, held if held.dim() else held.view(1), sizes)
        return _finish(result.coalesce() if is_coalesced else result, requires_grad, False)

    # Constants

    def empty(self, *sizes: Any, **options: Unpack[Options]) -> Tensor:
        """A tensor whose elements are whatever the memory held."""
        return self.make(empty, sizes, options)

    def zeros(self, *sizes: Any, **options: Unpack[Options]) -> Tensor:
        """A tensor of zeros."""
        return self.make(zeros, sizes, options)

    def ones(self, *sizes: Any, **options: Unpack[Options]) -> Tensor:
        """A tensor of ones."""
        return self.make(ones, sizes, options)

    def full(self, size: Sequence[int], fill_value: Any, **options: Unpack[Options]) -> Tensor:
        """A tensor of one value, which decides the dtype unless that is given."""
        if isinstance(size, int):
            raise TypeError(f"full takes a shape, as in full(({size},), value), and not an int")
        value = as_number(fill_value)
        options = self._with_dtype(options, number_dtype(type(value)))
        return self.make(lambda spec: full(spec, value), (size,), options)

    def eye(self, n: int, m: int | None = None, **options: Unpack[Options]) -> Tensor:
        """A matrix with ones on its diagonal, and zeros elsewhere."""
        return self.make(_eye, (n, n if m is None else m), options)

    # Ranges

    def arange(
        self, start: Any = 0, end: Any = None, step: Any = 1, **options: Unpack[Options]
    ) -> Tensor:
        """From ``start`` in steps, up to but not including ``end``. Alone, a number is the end."""
        start, end = (0, start) if end is None else (start, end)
        if not type(start) is type(end) is type(step) is int:
            start, end, step = as_number(start), as_number(end), as_number(step)
        options = self._with_dtype(options, number_dtype(type(start + end + step)))
        if options.get("dtype") is int64:
            start, end, step = int(start), int(end), int(step.real) or step
        steps = ranges.count_steps(start, end, step)
        return self.make(lambda spec: ranges.arange(spec, start, step), (steps,), options)

    def linspace(
        self, start: Number, end: Number, steps: int, **options: Unpack[Options]
    ) -> Tensor:
        """``steps`` evenly spaced numbers, with both ends among them."""
        if isinstance(start, TensorImpl) or isinstance(end, TensorImpl):
            raise TypeError("linspace takes numbers as its ends, not tensors: call .item() on them")
        start, end = as_number(start), as_number(end)
        options = self._with_dtype(options, number_dtype(type(start + end + 0.0)))
        return self.make(lambda spec: ranges.linspace(spec, start, end), (steps,), options)

    # Random numbers

    def rand(
        self,
        *sizes: Any,
        generator: Generator | None = None,
        **options: Unpack[Options],
    ) -> Tensor:
        """Numbers drawn evenly from ``[0, 1)``."""
        return self.make(lambda s: random.uniform(s, generator), sizes, options)

    def randn(
        self,
        *sizes: Any,
        generator: Generator | None = None,
        **options: Unpack[Options],
    ) -> Tensor:
        """Numbers drawn from the standard normal distribution."""
        return self.make(lambda s: random.normal(s, generator), sizes, options)

    def normal(
        self,
        mean: Any = 0.0,
        std: Any = 1.0,
        size: Any = None,
        *,
        generator: Generator | None = None,
        **options: Unpack[Options],
    ) -> Tensor:
        """Normally distributed numbers. A tensor as ``mean`` or ``std`` stands in for ``size``."""
        tensors: list[Any] = [each for each in (mean, std) if isinstance(each, TensorImpl)]
        if tensors:
            mean, std = (x.detach() if hasattr(x, "grad_fn") else x for x in (mean, std))
            size = broadcast_sizes(*(tensor.shape for tensor in tensors))
            options = {"dtype": tensors[0].dtype, "device": tensors[0].device, **options}
        if self.as_tensor(std).is_complex() or not self.as_tensor(std >= 0).all():
            raise RuntimeError(f"normal expects std >= 0, but got {std}")
        return self.make(lambda s: random.normal(s, generator) * std + mean, (size,), options)

    def randint(
        self,
        low: Any = None,
        high: Any = None,
        size: Any = None,
        *,
        generator: Generator | None = None,
        **options: Unpack[Options],
    ) -> Tensor:
        """Integers drawn evenly from ``[low, high)``. Also ``randint(high, size)``."""
        *bounds, size = (argument for argument in (low, high, size) if argument is not None)
        if not bounds or isinstance(size, Integral):
            raise TypeError("randint takes a bound or two and then a shape: randint(10, (3,))")
        low, high = int_tuple((0, *bounds)[-2:])
        options = self._with_dtype(options, int64)
        return self.make(lambda s: random.integers(s, low, high, generator), (size,), options)

    def randperm(
        self, n: int, *, generator: Generator | None = None, **options: Unpack[Options]
    ) -> Tensor:
        """The integers below ``n`` in a random order."""

        def shuffled(spec: Spec) -> Tensor:
            check_fits(max(n - 1, 0), spec.dtype)
            if spec.dtype.is_inexact and n - 1 > 2 / finfo(spec.dtype).eps:
                raise RuntimeError(
                    f"{spec.dtype} cannot tell {n} integers apart: use a wider dtype"
                )
            keys = random.integers(spec.like(int64), 0, 2 ** (62 - n.bit_length()), generator)
            return keys.argsort().to(spec.dtype)

        (n,) = int_tuple((n,))
        return self.make(shuffled, (n,), self._with_dtype(options, int64))

    def _with_dtype(self, options: Options, inferred: TypeMeta) -> Options:
        if options.get("dtype") is None and options.get("out") is None:
            options["dtype"] = self.dtype or inferred
        return options


@cached_by_type
def _plan(type: Type, dtype: DtypeLike | None, fallback: TypeMeta | None, sizes: Ints) -> Spec:
    chosen = (fallback or get_default_dtype()) if dtype is None else as_type_meta(dtype)
    return cpu_spec(type, chosen, sizes)


def empty(spec: Spec) -> Tensor:
    return spec.dispatch_type().empty(spec)


def zeros(spec: Spec) -> Tensor:
    return spec.dispatch_type().full(spec, False)


def zeros_for(like: Spec) -> Tensor:
    """A contiguous tensor of zeros, with this Spec's sizes, dtype and device."""
    return zeros(like.with_sizes(like.sizes))


def ones(spec: Spec) -> Tensor:
    return spec.dispatch_type().full(spec, True)


def full(spec: Spec, value: Number) -> Tensor:
    check_fits(value, spec.dtype)
    return spec.dispatch_type().full(spec, as_element(value, spec.dtype))


def _eye(spec: Spec) -> Tensor:
    result = zeros(spec)
    result.diagonal().fill_(1)
    return result.mark_as_new()


def _finish(result: Tensor, requires_grad: bool, pin_memory: bool) -> Tensor:
    result = result.pin_memory() if pin_memory else result
    return result.requires_grad_(requires_grad) if requires_grad else result
