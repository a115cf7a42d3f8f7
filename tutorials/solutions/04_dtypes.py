import minitorch as torch


def wire_format(tensor):
    return {torch.float32: "MPI_FLOAT", torch.int32: "MPI_INT"}.get(tensor.dtype, "MPI_BYTE")


def scaled_dtype(dtype, number):
    own = {bool: torch.bool, int: torch.int64, float: torch.get_default_dtype()}[type(number)]
    return own if own.category > dtype.category else dtype
