from contextlib import suppress

import minitorch as torch
from minitorch.aten.dispatch import active_layers


def check_buckets(buckets):
    """One of a tensor's two "types" is exactly a backend and a dtype, and can be a key."""
    ones = [torch.ones(size) for size in range(1, 6)]
    tensors = [ones[0], ones[1].double(), ones[2], ones[3].to_sparse(), ones[4].double()]
    got = [[len(tensor) for tensor in bucket] for bucket in buckets(tensors)]
    assert got != [[1, 2, 3, 5], [4]], "float32 is mixed with float64: a Type knows no dtype"
    assert got != [[1, 3, 4], [2, 5]], "sparse is mixed with dense: the backend matters too"
    assert got == [[1, 3], [2, 5], [4]], f"expected lengths [[1, 3], [2, 5], [4]], but got {got}"


def check_count_matmuls(count_matmuls):
    """Start from the tutorial's Announcer. Keep the count outside the layer."""
    x = torch.ones(2, 2, requires_grad=True)
    own, blocks = x.dispatch_type(), dict(active_layers.blocks)
    try:
        got = count_matmuls(lambda: (x @ x + x).sum().backward())
        assert got == 3, f"one product and its two gradients make 3 matmuls, but you counted {got}"
        assert x.dispatch_type() is own, "your layer is still in place: end its block"
        with suppress(ZeroDivisionError):
            count_matmuls(lambda: 1 / 0)
        assert x.dispatch_type() is own, "your layer stays if the function raises: use `with`"
    finally:
        active_layers.blocks = blocks
