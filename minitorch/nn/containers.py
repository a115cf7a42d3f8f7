"""Modules that only hold others. Upstream: ``torch/nn/modules/container.py``."""

from collections.abc import Iterable, Iterator, Mapping, MutableMapping
from itertools import count, groupby
from typing import Any, Self

from minitorch.nn.module import Module


class _Numbered(Module):
    """A list of children, each named after its position."""

    def __len__(self) -> int:
        return len(self._members(Module))

    def __iter__(self) -> Iterator[Module]:
        return iter(self._members(Module).values())

    def __setitem__(self, index: int, module: Module) -> None:
        self.add_module(list(self._members(Module))[index], module)

    def __delitem__(self, index: int | slice) -> None:
        modules = list(self)
        del modules[index]
        self._renumber(modules)

    def _renumber(self, modules: list[Module]) -> None:
        for name in self._members(Module):
            delattr(self, name)
        self.extend(modules)

    def extend(self, modules: Iterable[Module]) -> Self:
        """Add modules at the end."""
        # A slice of a Sequential keeps its names, so the next number may be taken.
        free = (name for name in map(str, count(len(self))) if name not in vars(self))
        for module in list(modules):
            self.add_module(next(free), module)
        return self

    __iadd__ = extend

    def append(self, module: Module) -> Self:
        """Add a module at the end."""
        return self.extend([module])

    def insert(self, index: int, module: Module) -> None:
        """Add a module before a position."""
        *modules, last = self.append(module)  # which refuses a non-module before anything moves
        modules.insert(index, last)
        self._renumber(modules)

    def pop(self, index: int) -> Module:
        """Take out the module at a position, and return it."""
        module = list(self)[index]
        del self[index]
        return module


class Sequential(_Numbered):
    """Calls its modules in turn. Give them as arguments, or as one dictionary to name them."""

    def __init__(self, *modules: Any) -> None:
        if len(modules) == 1 and isinstance(modules[0], dict):
            for name, module in modules[0].items():
                self.add_module(name, module)
        else:
            self.extend(modules)

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return Sequential(dict(list(self._members(Module).items())[index]))
        return list(self)[index]

    def forward(self, input: Any) -> Any:
        for module in self:
            input = module(input)
        return input


class ModuleList(_Numbered):
    """A list whose modules belong to its owner, as those of a plain list do not."""

    def __init__(self, modules: Iterable[Module] | None = None) -> None:
        self.extend(modules or ())

    def __getitem__(self, index: int | slice) -> Any:
        return ModuleList(list(self)[index]) if isinstance(index, slice) else list(self)[index]

    def _child_lines(self) -> list[str]:
        """Neighbours that print alike share a line."""
        lines, start = [], 0
        for text, run in groupby(map(repr, self)):
            size = len(list(run))
            label = f"({start}-{start + size - 1}): {size} x" if size > 1 else f"({start}):"
            lines.append(f"{label} {text}")
            start += size
        return lines


class ModuleDict(Module, MutableMapping[str, Module]):
    """A dictionary whose modules belong to its owner."""

    def __init__(
        self, modules: Mapping[str, Module] | Iterable[tuple[str, Module]] | None = None
    ) -> None:
        self.update(modules or ())

    def __getitem__(self, key: str) -> Module:
        module: Module = self._members(Module)[key]
        return module

    def __setitem__(self, key: str, module: Module) -> None:
        self.add_module(key, module)

    def __delitem__(self, key: str) -> None:
        if key not in self:
            raise KeyError(key)
        delattr(self, key)

    def __iter__(self) -> Iterator[str]:
        return iter(self._members(Module))

    def __len__(self) -> int:
        return len(self._members(Module))

    __eq__, __hash__ = object.__eq__, object.__hash__  # by identity, as for any Module
