def cell_of(tensor, index):
    return tensor.storage_offset() + sum(i * stride for i, stride in zip(index, tensor.stride()))


def windows(signal, width):
    step = signal.stride(0)
    return signal.as_strided((len(signal) - width + 1, width), (step, step))
