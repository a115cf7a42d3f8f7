"""The named results of the operators that give both values and positions.

Upstream: ``torch.return_types``.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor


class ValuesAndIndices(NamedTuple):
    """Some values, and where along the dimension each came from."""

    values: Tensor
    indices: Tensor

    def __repr__(self) -> str:
        name = f"minitorch.return_types.{type(self).__name__}"
        return f"{name}(\nvalues={self.values!r},\nindices={self.indices!r})"


class max(ValuesAndIndices): ...


class min(ValuesAndIndices): ...


class sort(ValuesAndIndices): ...


class topk(ValuesAndIndices): ...


class median(ValuesAndIndices): ...
