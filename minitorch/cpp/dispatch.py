"""The AT_DISPATCH macros: a ``switch`` over ScalarTypes, whose body gets the element type.

Since Type knows no dtype, this is where a kernel learns it. ``scalar_t`` is a NumPy scalar type.

Upstream: ``ATen/Dispatch.h`` of 1.1. By 2.13 a ``type()`` is no longer a warning but an error.
"""

import warnings
from collections.abc import Callable
from typing import Any, TypeVar

from minitorch.aten.errors import UnsupportedError
from minitorch.core.deprecated_type_properties import DeprecatedTypeProperties
from minitorch.core.scalar_type import ScalarType
from minitorch.core.type_meta import scalar_type_to_type_meta

R = TypeVar("R")

_INTEGRAL = (ScalarType.Byte, ScalarType.Char, ScalarType.Short, ScalarType.Int, ScalarType.Long)
_FLOATING = (ScalarType.Float, ScalarType.Double)
_COMPLEX = (ScalarType.ComplexFloat, ScalarType.ComplexDouble)


class Macro:
    """``macro(tensor.scalar_type(), "kernel", fn)`` returns ``fn(scalar_t)``."""

    def __init__(self, *cases: ScalarType) -> None:
        self.cases = cases

    def __call__(
        self, type: ScalarType | DeprecatedTypeProperties, name: str, fn: Callable[[Any], R]
    ) -> R:
        if isinstance(type, DeprecatedTypeProperties):
            warnings.warn(
                "passing at::DeprecatedTypeProperties to an AT_DISPATCH macro is deprecated, "
                "pass an at::ScalarType instead: write scalar_type() for type()",
                DeprecationWarning,
                stacklevel=2,
            )
            type = type.scalar_type()
        element = scalar_type_to_type_meta(type)
        if type not in self.cases:
            cases = ", ".join(map(str, self.cases))
            raise UnsupportedError(f"\"{name}\" not implemented for '{type}', only for {cases}")
        return fn(element.numpy.type)


dispatch_floating_types = Macro(*_FLOATING)
dispatch_floating_types_and_half = Macro(*_FLOATING, ScalarType.Half)
dispatch_floating_and_complex_types = Macro(*_FLOATING, *_COMPLEX)
dispatch_complex_types = Macro(*_COMPLEX)
dispatch_integral_types = Macro(*_INTEGRAL)
dispatch_all_types = Macro(*_INTEGRAL, *_FLOATING)
dispatch_all_types_and_half = Macro(*_INTEGRAL, *_FLOATING, ScalarType.Half)
dispatch_all_types_and_complex = Macro(*_INTEGRAL, *_FLOATING, *_COMPLEX)
