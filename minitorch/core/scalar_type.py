"""ScalarType: the closed list of element types that kernels are written for.

Code may switch on a ScalarType, because the list is known to be complete. What a tensor stores is
a TypeMeta, which is an open set.

Upstream: ``c10/core/ScalarType.h``, less ComplexHalf and the quantized and 8-bit float types.
"""

from enum import IntEnum
from typing import NoReturn


class ScalarType(IntEnum):
    """An element type that has kernels. The numbers are those of PyTorch 2.13."""

    Byte = 0
    Char = 1
    Short = 2
    Int = 3
    Long = 4
    Half = 5
    Float = 6
    Double = 7
    ComplexFloat = 9
    ComplexDouble = 10
    Bool = 11
    BFloat16 = 15
    Undefined = 46

    def __str__(self) -> str:
        return "UNKNOWN_SCALAR" if self is ScalarType.Undefined else self.name

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    @classmethod
    def _missing_(cls, value: object) -> NoReturn:
        raise TypeError(f"{value!r} is not a ScalarType. For a tensor's, call scalar_type().")


def check_scalar_type(value: object) -> ScalarType:
    """Refuse what C++ would not pass as a ScalarType: above all, a ``dtype`` or a ``type()``."""
    if not isinstance(value, ScalarType):
        raise TypeError(
            f"cannot convert {type(value).__name__} to ScalarType: pass tensor.scalar_type()"
        )
    return value
