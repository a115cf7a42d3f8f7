import minitorch as torch


def wire_format(tensor):
    """Every tensor has a dtype"""
    formats = {torch.ScalarType.Float: "MPI_FLOAT", torch.ScalarType.Int: "MPI_INT"}
    return formats.get(tensor.scalar_type(), "MPI_BYTE")


def scaled_dtype(dtype, number):
    """counts only when it brings a higher category"""
    return torch.promote_types(dtype, torch.tensor(number).dtype)
