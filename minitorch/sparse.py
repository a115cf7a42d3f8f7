"""The functions that are only for sparse tensors. Upstream: ``torch.sparse``."""

from minitorch.aten.ops.sparse import mm, sum

__all__ = ["mm", "sum"]
