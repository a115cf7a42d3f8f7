"""The errors that operators and backends share. Upstream: ``c10/util/Exception.h``."""

from minitorch.core.type_meta import Category, TypeMeta, type_meta_to_scalar_type


class UnsupportedError(NotImplementedError):
    """There is no kernel for this dtype or backend. Like its parent, it is a RuntimeError."""


class OutOfRangeError(IndexError, RuntimeError):
    """An index tensor points outside its dimension. PyTorch raises either, by operator."""


class OutOfMemoryError(RuntimeError, MemoryError):
    """A tensor is too large for its device."""


#: PyTorch checks these operators' dtypes itself, and raises a plain RuntimeError. It finds that
#: any other has no kernel, which is a NotImplementedError.
_CHECKED_UPSTREAM = {
    *("neg", "positive", "relu", "maximum", "minimum", "addcdiv"),
    *("argmax", "argmin", "sort", "topk", "multinomial", "randint"),
}


def check_dtype(name: str, dtype: TypeMeta, accepts: tuple[Category, ...]) -> None:
    if dtype.category not in accepts:
        wanted = " or ".join(category.name.lower() for category in accepts)
        raise (RuntimeError if name in _CHECKED_UPSTREAM else UnsupportedError)(
            f"\"{name}\" not implemented for '{type_meta_to_scalar_type(dtype)}': "
            f"convert the tensor to a {wanted} dtype with .to()"
        )
