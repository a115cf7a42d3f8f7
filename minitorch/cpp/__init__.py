"""The C++ spellings, so that the examples in upstream's threads read as they were written.

    from minitorch.cpp import at, torch, std
    torch.tensor([6], torch.dtype(torch.kFloat).requires_grad(True))

``at`` makes plain Tensors and ``torch`` makes Variables. A Python list is a braced list. What would
not compile raises TypeError or AttributeError.

Upstream: the namespaces of ``ATen/ATen.h`` and ``torch/torch.h``.
"""

from minitorch.cpp import at, std, torch

__all__ = ["at", "std", "torch"]
