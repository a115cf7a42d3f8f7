"""``layout``: the cells of a Storage, and which of them each view reaches.

Upstream has no counterpart.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import cycle, product
from operator import mul

from minitorch.aten.storage import Storage
from minitorch.aten.tensor import Tensor
from minitorch.core.type_meta import TypeMeta
from minitorch.explain import tables
from minitorch.explain.tables import Cell, Row

MAX_CELLS = 1024
CELLS_IN_A_ROW = 12


class StorageLayout:
    """A table for each Storage. Under a cell is the index by which each tensor reaches it."""

    def __init__(self, named: list[tuple[str, Tensor]]) -> None:
        groups: dict[tuple[Storage, TypeMeta], list[tuple[str, Tensor]]] = defaultdict(list)
        for name, tensor in named:
            groups[tensor.untyped_storage(), tensor.dtype].append((name, tensor))
        storages = list(dict.fromkeys(storage for storage, _ in groups))
        tints = cycle([tables.BLUE, tables.ORANGE, tables.GREEN, tables.PURPLE])
        #: The heading, the tensors' geometries and the cells, for each Storage.
        self._parts: list[tuple[str, list[Row], list[Row]]] = []
        for (storage, dtype), views in groups.items():
            count = storage.nbytes() // dtype.itemsize
            largest = max(count, *(view.numel() for _, view in views))
            if largest > MAX_CELLS:
                raise ValueError(
                    f"layout() draws at most {MAX_CELLS} cells or elements, but {views[0][0]} "
                    f"and its storage have {largest}. Try the same views on a smaller tensor."
                )
            number = storages.index(storage) + 1
            heading = f"storage {number}: {count} cells of {dtype.name} on {storage.device}"
            tinted = [(Cell(name, next(tints)), view) for name, view in views]
            geometries = [_geometry(name, view) for name, view in tinted]
            self._parts.append((heading, geometries, list(_cells(count, tinted))))

    def __repr__(self) -> str:
        parts = ([h, tables.as_text(g), tables.as_text(cells)] for h, g, cells in self._parts)
        return "\n\n".join("\n".join(filter(None, part)) for part in parts)

    def _repr_html_(self) -> str:
        return "<br>".join(
            tables.as_html(geometries, heading) + tables.as_html(cells, align="center")
            for heading, geometries, cells in self._parts
        )


def layout(*tensors: Tensor, **named: Tensor) -> StorageLayout:
    """Draw dense tensors over their storage. A keyword names one: ``layout(x=x, row=x[1])``.

    A storage or a tensor may have up to 1,024 elements.
    """
    every = [(f"tensor {n}", tensor) for n, tensor in enumerate(tensors, 1)] + [*named.items()]
    if not every or not all(isinstance(tensor, Tensor) for _, tensor in every):
        raise TypeError("layout() takes one or more tensors, as in layout(x) or layout(row=x[0])")
    return StorageLayout(every)


def _geometry(name: Cell, view: Tensor) -> Row:
    facts = {"sizes": tuple(view.shape), "strides": view.stride(), "offset": view.storage_offset()}
    return [name, *(Cell(f"{fact} {value}") for fact, value in facts.items())]


def _cells(count: int, views: list[tuple[Cell, Tensor]]) -> Iterator[Row]:
    any_view = views[0][1]
    plain = any_view.detach() if any_view.is_variable() else any_view
    values = plain.as_strided((count,), (1,), 0).tolist()
    rows = [
        (Cell("cell"), [Cell(str(cell)) for cell in range(count)]),
        (Cell("value"), [Cell(tables.brief(value), tables.GREY) for value in values]),
        *((name, _reached(view, count, name.tint)) for name, view in views),
    ]
    for start in range(0, count, CELLS_IN_A_ROW):
        for name, cells in rows:
            yield [name, *cells[start : start + CELLS_IN_A_ROW]]


def _reached(view: Tensor, count: int, tint: str) -> list[Cell]:
    indices: list[list[str]] = [[] for _ in range(count)]
    for index in product(*map(range, view.shape)) if view.numel() else ():
        cell = view.storage_offset() + sum(map(mul, index, view.stride()))
        indices[cell].append(f"[{','.join(map(str, index))}]")
    return [Cell(_first_few(found), tint) if found else Cell(".") for found in indices]


def _first_few(indices: list[str]) -> str:
    return "".join(indices) if len(indices) <= 3 else f"{indices[0]}+{len(indices) - 1} more"
