"""TypeMeta: a description of an element type, from an open set.

It is what ``tensor.dtype`` gives. Anyone can add one with ``TypeMeta.make``, so no switch over
TypeMetas can be complete, and that is why #12766 broke code that switched on ``dtype()``. A
TypeMeta equals the matching ScalarType, but is not one.

Upstream: ``c10/util/typeid.h``. A NumPy dtype stands in for the C++ type that it describes.
"""

from __future__ import annotations

from enum import IntEnum
from functools import cached_property
from typing import NoReturn

import numpy as np
from numpy.typing import DTypeLike

from minitorch.core.scalar_type import ScalarType, check_scalar_type


class Category(IntEnum):
    """Kinds of number, in the order of promotion. An open type belongs to none of them."""

    NONE = 0
    BOOL = 1
    INTEGER = 2
    FLOATING = 3
    COMPLEX = 4


class TypeMeta:
    """An element type. There is one object for each, so ``is`` compares them."""

    def __init__(
        self, numpy: DTypeLike, scalar_type: ScalarType | None, category: Category, name: str = ""
    ) -> None:
        self._numpy = np.dtype(numpy)
        self.name = name or str(self._numpy)
        self.itemsize = self._numpy.itemsize
        self.category = category
        self.is_floating_point = category is Category.FLOATING
        self.is_complex = category is Category.COMPLEX
        self.is_inexact = category >= Category.FLOATING  # and so it can have a gradient
        self._scalar_type = scalar_type

    @staticmethod
    def make(numpy_dtype: DTypeLike) -> TypeMeta:
        """The TypeMeta of a NumPy dtype, added to the set if it is new.

        A tensor of a new type can be made, viewed, copied and read back. It has no arithmetic.
        """
        if isinstance(numpy_dtype, ScalarType):
            raise TypeError("to convert a ScalarType, call scalar_type_to_type_meta()")
        numpy = np.dtype(numpy_dtype)
        if numpy.hasobject or numpy.subdtype or not numpy.itemsize or not numpy.isnative:
            raise TypeError(f"an element must be plain, native bytes of fixed size, not {numpy!r}")
        return _known(numpy) or _BY_NUMPY.setdefault(numpy, TypeMeta(numpy, None, Category.NONE))

    @cached_property
    def numpy(self) -> np.dtype:
        """The matching NumPy dtype."""
        if self is not bfloat16:
            return self._numpy
        import ml_dtypes  # NumPy has no bfloat16 of its own, and this package is slow to import

        numpy: np.dtype = np.dtype(ml_dtypes.bfloat16)
        return numpy

    @property
    def is_signed(self) -> bool:
        return self.numpy.kind not in "bu"

    def to_real(self) -> TypeMeta:
        return {complex64: float32, complex128: float64}.get(self, self)

    def to_complex(self) -> TypeMeta:
        return complex128 if self.to_real() is float64 else complex64

    def __eq__(self, other: object) -> bool:
        return other is self or (other is not None and other is self._scalar_type)

    def __hash__(self) -> int:
        """The same as its ScalarType's, since equal objects must hash alike."""
        return id(self) if self._scalar_type is None else self._scalar_type

    def __int__(self) -> NoReturn:
        raise TypeError(f"{self} is a TypeMeta, which has no number: switch on scalar_type()")

    def __repr__(self) -> str:
        return f"minitorch.{self.name}"

    def __reduce__(self) -> tuple[object, ...]:
        return TypeMeta.make, (self.numpy,)


uint8 = TypeMeta(np.uint8, ScalarType.Byte, Category.INTEGER)
int8 = TypeMeta(np.int8, ScalarType.Char, Category.INTEGER)
int16 = TypeMeta(np.int16, ScalarType.Short, Category.INTEGER)
int32 = TypeMeta(np.int32, ScalarType.Int, Category.INTEGER)
int64 = TypeMeta(np.int64, ScalarType.Long, Category.INTEGER)
float16 = TypeMeta(np.float16, ScalarType.Half, Category.FLOATING)
float32 = TypeMeta(np.float32, ScalarType.Float, Category.FLOATING)
float64 = TypeMeta(np.float64, ScalarType.Double, Category.FLOATING)
complex64 = TypeMeta(np.complex64, ScalarType.ComplexFloat, Category.COMPLEX)
complex128 = TypeMeta(np.complex128, ScalarType.ComplexDouble, Category.COMPLEX)
bool_ = TypeMeta(np.bool_, ScalarType.Bool, Category.BOOL)
# To NumPy, "V2" is two raw bytes, and "V0" none.
bfloat16 = TypeMeta("V2", ScalarType.BFloat16, Category.FLOATING, "bfloat16")
undefined = TypeMeta("V0", ScalarType.Undefined, Category.NONE, "undefined")

#: Every TypeMeta above, found among this module's variables.
_BY_SCALAR_TYPE = {
    meta._scalar_type: meta for meta in vars().values() if isinstance(meta, TypeMeta)
}
_BY_NUMPY = {meta.numpy: meta for meta in _BY_SCALAR_TYPE.values() if meta is not bfloat16}
#: What ``dtype=float`` and its kin mean. A float *value* has the default dtype instead.
_BY_PYTHON_TYPE: dict[object, TypeMeta] = {
    bool: bool_,
    int: int64,
    float: float64,
    complex: complex128,
}

DtypeLike = TypeMeta | ScalarType | type


def type_meta_to_scalar_type(meta: TypeMeta) -> ScalarType:
    """Narrow from the open set to the closed one, which fails for a type that was added."""
    if not isinstance(meta, TypeMeta):
        raise TypeError(f"expected a TypeMeta, got {meta!r}")
    if meta._scalar_type is None:
        raise RuntimeError(f"Unsupported TypeMeta: {meta.name} has no ScalarType, so no kernels")
    return meta._scalar_type


def scalar_type_to_type_meta(scalar_type: ScalarType) -> TypeMeta:
    """Widen from the closed set to the open one, which always works."""
    return _BY_SCALAR_TYPE[check_scalar_type(scalar_type)]


def _known(numpy: np.dtype) -> TypeMeta | None:
    return _BY_NUMPY.get(numpy) or (bfloat16 if numpy.name == "bfloat16" else None)


def numpy_to_type_meta(numpy: np.dtype) -> TypeMeta:
    """The known TypeMeta of an array's dtype. Unlike ``TypeMeta.make`` it adds nothing."""
    meta = _known(numpy)
    if meta is None:
        raise TypeError(
            f"can't convert NumPy data of type {numpy}. Cast it with astype(), "
            "or add the type with TypeMeta.make()."
        )
    return meta


def as_type_meta(dtype: DtypeLike) -> TypeMeta:
    """Read a ``dtype`` argument: a TypeMeta, a ScalarType, or a Python type such as ``float``."""
    if isinstance(dtype, TypeMeta):
        return dtype
    if isinstance(dtype, ScalarType):
        return _BY_SCALAR_TYPE[dtype]
    if isinstance(dtype, type) and dtype in _BY_PYTHON_TYPE:
        return _BY_PYTHON_TYPE[dtype]
    raise TypeError(f"expected a dtype such as minitorch.float32, got {dtype!r}")
