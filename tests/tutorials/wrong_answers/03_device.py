from minitorch import device_type_to_backend


def backend_for(device, is_sparse):
    """a device type and a layout together"""
    backend = device_type_to_backend(device.type)
    if is_sparse:
        backend.to_sparse()
    return backend


def same_place(a, b, current):
    """0 is an index too"""
    return a.type == b.type and (a.index or current) == (b.index or current)
