from minitorch import device_type_to_backend


def backend_for(device, is_sparse):
    dense = device_type_to_backend(device.type)
    return dense.to_sparse() if is_sparse else dense


def same_place(a, b, current):
    def index(device):
        return device.index if device.has_index() else current

    return a.type == b.type and (a.is_cpu() or index(a) == index(b))
