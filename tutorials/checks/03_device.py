from minitorch import Backend, Device


def check_backend_for(backend_for):
    """`minitorch.device_type_to_backend` gives the dense one, and a Backend has `to_sparse()`."""
    for device, is_sparse, wanted in [
        ("cpu", False, Backend.CPU),
        ("cuda:1", False, Backend.CUDA),
        ("cpu", True, Backend.SparseCPU),
        ("cuda", True, Backend.SparseCUDA),
    ]:
        got = backend_for(Device(device), is_sparse)
        assert got is wanted, (
            f"for {device} with is_sparse={is_sparse}, expected {wanted!r} but got {got!r}. "
            "A Backend is a device type and a layout together."
        )


def check_same_place(same_place):
    """Fill in a missing index before you compare. Beware that an index of 0 is false in Python."""
    for a, b, current, wanted, why in [
        ("cuda:1", "cuda:1", 0, True, "They are equal."),
        ("cuda:0", "cuda:1", 0, False, "They are two GPUs."),
        ("cpu:0", "cuda:0", 0, False, "Compare the types too."),
        ("cuda", "cuda:1", 1, True, "With no index, a device means the current GPU."),
        ("cuda:0", "cuda", 1, False, "0 is an index too: ask has_index()."),
        ("cpu", "cpu:0", 1, True, "The current GPU has no bearing on the CPU."),
    ]:
        got = same_place(Device(a), Device(b), current)
        assert got == wanted, f"{a} and {b}, with current={current}, gave {got}. {why}"
