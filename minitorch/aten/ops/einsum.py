"""``einsum``: any sum of products, reduced to views, sums and batched matrix products.

Operands are contracted from left to right; no better order is searched for.

Upstream: ``einsum`` and ``sumproduct_pair`` in ``native/Linear.cpp``.
"""

from __future__ import annotations

import re
from collections import Counter
from math import prod
from typing import TYPE_CHECKING, Any

from minitorch.aten.ops.rearranging import specs_of
from minitorch.core.caching import cached
from minitorch.core.geometry import Ints

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor

_TERM = re.compile(r"([a-zA-Z]*)(\.\.\.)?([a-zA-Z]*)")

#: A letter, or a negative number for a dimension under the ellipsis, counted from its end.
Label = str | int
Labels = tuple[Label, ...]


def einsum(equation: str, *operands: Any) -> Tensor:
    """Multiply the operands and sum over the letters that the output lacks: ``"ij,jk->ik"``."""
    tensors: list[Tensor] = [*operands]
    if len(operands) == 1 and isinstance(operands[0], (list, tuple)):
        tensors = [*operands[0]]
    if not isinstance(equation, str):
        raise TypeError("einsum takes an equation string, such as 'ij,jk->ik', then the operands")
    inputs, output = _parse(equation, *[spec.sizes for spec in specs_of(tensors)])
    result, labels = _take_diagonals(tensors[0], inputs[0])
    for done, (tensor, own) in enumerate(zip(tensors[1:], inputs[1:]), start=2):
        needed = set(output).union(*inputs[done:])
        result, labels = _contract(result, labels, *_take_diagonals(tensor, own), needed)
    result, labels = _sum_out(result, labels, set(output))
    if labels == output and result is not tensors[0]:
        return result
    return result.permute([labels.index(label) for label in output])


@cached
def _parse(equation: str, *shapes: Ints) -> tuple[list[Labels], Labels]:
    left, arrow, right = equation.replace(" ", "").partition("->")
    terms = left.split(",")
    if len(terms) != len(shapes):
        raise RuntimeError(f"einsum: {equation!r} has {len(terms)} operands, got {len(shapes)}")
    inputs = [_labels(term, len(shape)) for term, shape in zip(terms, shapes)]
    sizes: dict[Label, int] = {}
    for labels, shape in zip(inputs, shapes):
        for label, size in zip(labels, shape):
            if 1 not in (size, sizes.get(label, 1)) and size != sizes[label]:
                raise RuntimeError(f"einsum: {label!r} has the sizes {sizes[label]} and {size}")
            sizes[label] = sizes.get(label, 1) if size == 1 else size
    uses = Counter(letter for letter in left if letter.isalpha())
    if not arrow:
        right = "..." + "".join(sorted(letter for letter in uses if uses[letter] == 1))
    hidden = len(sizes) - len(uses) if "..." in right else 0
    output = _labels(right, len(right.replace("...", "")) + hidden)
    if len(set(output)) < len(output) or not sizes.keys() >= set(output):
        raise RuntimeError(
            f"einsum: each output letter of {equation!r} must be used once, and in an input"
        )
    return inputs, output


def _labels(term: str, ndim: int) -> Labels:
    match = _TERM.fullmatch(term)
    if match is None:
        raise RuntimeError(f"einsum: {term!r} must be letters, with at most one '...'")
    before, ellipsis, after = match.groups()
    hidden = ndim - len(before) - len(after)
    if hidden < 0 or (hidden and not ellipsis):
        raise RuntimeError(f"einsum: {term!r} does not fit a tensor of {ndim} dimensions")
    return (*before, *range(-hidden, 0), *after)


def _take_diagonals(tensor: Tensor, labels: Labels) -> tuple[Tensor, Labels]:
    """A letter that is repeated within one operand means its diagonal."""
    while len(set(labels)) < len(labels):
        label = next(label for label in labels if labels.count(label) > 1)
        first, second, *_ = (dim for dim, other in enumerate(labels) if other == label)
        if tensor.size(first) != tensor.size(second):
            raise RuntimeError(f"einsum: {label!r} is repeated over dimensions of unequal size")
        tensor = tensor.diagonal(0, first, second)
        labels = (*labels[:first], *labels[first + 1 : second], *labels[second + 1 :], label)
    return tensor, labels


def _sum_out(tensor: Tensor, labels: Labels, keep: set[Label]) -> tuple[Tensor, Labels]:
    dims = tuple([dim for dim, label in enumerate(labels) if label not in keep])
    if not dims:
        return tensor, labels
    return tensor.sum(dims), tuple([label for label in labels if label in keep])


def _contract(
    left: Tensor, left_labels: Labels, right: Tensor, right_labels: Labels, needed: set[Label]
) -> tuple[Tensor, Labels]:
    """Sort the letters into batch, rows, inner and columns, and multiply as matrices."""
    left_sizes, right_sizes = (
        dict(zip(left_labels, left.shape)),
        dict(zip(right_labels, right.shape)),
    )
    shared = [label for label in left_labels if label in right_sizes]
    batch = [label for label in shared if label in needed]
    inner = [x for x in shared if x not in needed and left_sizes[x] == right_sizes[x]]
    rows = [label for label in left_labels if label in needed and label not in right_sizes]
    columns = [label for label in right_labels if label in needed and label not in left_sizes]

    def matrices(tensor: Tensor, labels: Labels, first: list[Label], second: list[Label]) -> Tensor:
        tensor, labels = _sum_out(tensor, labels, {*batch, *first, *second})
        tensor = tensor.permute([labels.index(label) for label in (*batch, *first, *second)])
        sizes, cut = tensor.spec.sizes, len(batch) + len(first)
        return tensor.reshape(
            *sizes[: len(batch)], prod(sizes[len(batch) : cut]), prod(sizes[cut:])
        )

    left, right = (
        matrices(left, left_labels, rows, inner),
        matrices(right, right_labels, inner, columns),
    )
    product = left @ right if inner else left * right
    sizes = [left_sizes[label] for label in rows] + [right_sizes[label] for label in columns]
    shape = (*product.shape[:-2], *sizes)
    return product if product.shape == shape else product.reshape(shape), (*batch, *rows, *columns)
