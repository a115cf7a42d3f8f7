def cell_of(tensor, index):
    """Add its offset"""
    return sum(i * stride for i, stride in zip(index, tensor.stride()))


def windows(signal, width):
    """its own stride is not 1"""
    return signal.as_strided((len(signal) - width + 1, width), (1, 1))
