from itertools import product

import minitorch as torch


def check_wire_format(wire_format):
    """One of `dtype` and `scalar_type()` can fail. Use the other, with `==` or as a key."""
    formats = {torch.float32: "MPI_FLOAT", torch.int32: "MPI_INT", torch.float64: "MPI_BYTE"}
    for dtype, wanted in {**formats, torch.TypeMeta.make("S4"): "MPI_BYTE"}.items():
        try:
            got = wire_format(torch.empty(2, dtype=dtype))
        except NotImplementedError:
            raise
        except RuntimeError as error:
            raise AssertionError(f"{error}. Every tensor has a dtype, so compare that.") from None
        assert got == wanted, f"for {dtype}, expected {wanted} but got {got}"


def check_scaled_dtype(scaled_dtype):
    """A number has a say only if its category is higher. Dtypes have a `category` to compare."""
    dtypes = [torch.float32, torch.float16, torch.float64, torch.int64, torch.uint8, torch.bool]
    for dtype, number in product(dtypes, [2.5, 2, True]):
        got, wanted = scaled_dtype(dtype, number), (torch.ones(1, dtype=dtype) * number).dtype
        assert got == wanted, (
            f"{dtype} times {number} is {wanted}, not {got}. A number counts only when it brings "
            "a higher category, and then it stands for int64 or the default floating dtype."
        )
