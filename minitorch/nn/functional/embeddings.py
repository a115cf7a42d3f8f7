"""From integers to vectors. Upstream: ``native/Embedding.cpp`` and ``Onehot.cpp``."""

import minitorch
from minitorch import Tensor
from minitorch.library import composite, derivative
from minitorch.nn.functional.arguments import takes_tensors


@takes_tensors
def embedding(
    input: Tensor,
    weight: Tensor,
    padding_idx: int | None = None,
    max_norm: float | None = None,
    norm_type: float = 2.0,
    scale_grad_by_freq: bool = False,
    sparse: bool = False,
) -> Tensor:
    """The rows of ``weight`` that ``input`` names. Row ``padding_idx`` gets no gradient.

    With ``max_norm``, a named row that is longer is first shortened, in ``weight`` itself.
    """
    if weight.dim() != 2:
        raise RuntimeError(f"'weight' must be 2-D, but has shape {list(weight.shape)}")
    if input.dtype is not minitorch.int64 and input.dtype is not minitorch.int32:
        raise RuntimeError(f"embedding needs int64 or int32 rows, not {input.dtype}: call .long()")
    if padding_idx is not None:
        padding_idx = padding_row(padding_idx, len(weight))
    if max_norm is not None:
        _shorten_rows(weight.detach(), input.unique(), max_norm, norm_type)
    return _embedding(weight, input, weight.shape, padding_idx, scale_grad_by_freq, sparse)


def padding_row(index: int, rows: int) -> int:
    if not -rows <= index < rows:
        raise AssertionError(f"padding_idx {index} must be within the table's {rows} rows")
    return index % rows


def _shorten_rows(weight: Tensor, ids: Tensor, max_norm: float, norm_type: float) -> None:
    rows = weight.index_select(0, ids)
    norms = rows.norm(norm_type, 1, True)
    weight[ids] = rows.where(norms <= max_norm, rows * (max_norm / (norms + 1e-7)))


@composite("embedding")
def _embedding(
    weight: Tensor,
    ids: Tensor,
    shape: tuple[int, ...],
    padding: int | None,
    averaged: bool,
    sparse: bool,
) -> Tensor:
    return weight.index_select(0, ids.flatten()).view(*ids.shape, shape[1])


@derivative("embedding", "weight")
def _embedding_weight(
    grad: Tensor,
    ids: Tensor,
    shape: tuple[int, ...],
    padding: int | None,
    averaged: bool,
    sparse: bool,
) -> Tensor:
    ids, rows = ids.flatten().long(), grad.reshape(ids.numel(), shape[1])
    if padding is not None:
        real = ids != padding
        ids, rows = ids[real], rows[real]
    if averaged:
        rows = rows / ids.bincount()[ids].unsqueeze(1)
    if sparse:
        return minitorch.sparse_coo_tensor(ids.unsqueeze(0), rows, shape)
    return rows.new_zeros(shape).index_add_(0, ids, rows)


@takes_tensors
def one_hot(tensor: Tensor, num_classes: int = -1) -> Tensor:
    """A new last dimension, with 1 at each element's value and 0 elsewhere."""
    if tensor.dtype is not minitorch.int64:
        raise RuntimeError(f"one_hot needs int64 classes, not {tensor.dtype}: call .long()")
    if num_classes == -1:
        if not tensor.numel():
            raise RuntimeError("one_hot cannot infer num_classes from an empty tensor: give it")
        num_classes = int(tensor.amax()) + 1
    return tensor.new_zeros(*tensor.shape, num_classes).scatter_(-1, tensor.unsqueeze(-1), 1)
