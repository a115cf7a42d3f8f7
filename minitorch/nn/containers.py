"""Modules that only hold others. Upstream: ``torch/nn/modules/container.py``."""

from collections import OrderedDict
from collections.abc import Iterable, Iterator, Mapping, MutableMapping
from itertools import count, groupby, islice
from typing import Any, Self

from minitorch.library import refuse_overrides
from minitorch.nn.module import Module, outline


class _Numbered(Module):
    """A list of children, each named after its position."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        instead = "override __getitem__"
        refuse_overrides(cls, _get_item_by_idx=instead, _get_abs_string_index=instead)

    def __len__(self) -> int:
        return len(self._modules)

    def __iter__(self) -> Iterator[Module]:
        return iter(self._modules.by_name.values())

    def __setitem__(self, index: int, module: Module) -> None:
        setattr(self, _name_at(self, index), module)

    def __delitem__(self, index: int | slice) -> None:
        modules = list(self._modules.values())
        del modules[index]
        self.__renumber(modules)

    def __renumber(self, modules: list[Module]) -> None:
        for name in list(self._modules):
            del self._modules[name]
        self._modules.update((str(number), module) for number, module in enumerate(modules))

    def append(self, module: Module) -> Self:
        """Add a module at the end."""
        # A slice of a Sequential keeps its names, so the next number may be taken.
        free = (name for name in map(str, count(len(self._modules))) if name not in self._modules)
        self.add_module(next(free), module)
        return self

    def extend(self, modules: Iterable[Module]) -> Self:
        """Add modules at the end."""
        for module in list(modules):
            _Numbered.append(self, module)
        return self

    def __iadd__(self, modules: Iterable[Module]) -> Self:
        return self.extend(modules)

    def insert(self, index: int, module: Module) -> Self:
        """Add a module before a position."""
        _Numbered.append(self, module)  # which refuses a non-module before anything moves
        if index < len(self._modules) - 1:
            *modules, last = self._modules.values()
            modules.insert(index, last)
            self.__renumber(modules)
        return self

    def pop(self, index: int) -> Module:
        """Take out the module at a position, and return it."""
        module = list(self)[index]
        del self[index]
        return module


def _name_at(container: _Numbered, index: int) -> str:
    names = container._modules.by_name
    if not -len(names) <= index < len(names):
        raise IndexError(f"index {index} is out of range for {len(names)} modules")
    position = range(len(names))[index]
    if isinstance(container, ModuleList) and str(position) in names:
        return str(position)
    return next(islice(names, position, None))


class Sequential(_Numbered):
    """Calls its modules in turn. Give them as arguments, or as one dictionary to name them."""

    def __init__(self, *modules: Any) -> None:
        if len(modules) == 1 and isinstance(modules[0], dict):
            for name, module in modules[0].items():
                self.add_module(name, module)
        else:
            _Numbered.extend(self, modules)

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return type(self)(OrderedDict(list(self._modules.items())[index]))
        return self._modules[_name_at(self, index)]

    def extend(self, modules: Iterable[Module]) -> Self:
        """``append`` each one."""
        for module in list(modules):
            self.append(module)
        return self

    def forward(self, input: Any) -> Any:
        for module in self:
            input = module(input)
        return input


class ModuleList(_Numbered):
    """A list whose modules belong to its owner, as those of a plain list do not."""

    def __init__(self, modules: Iterable[Module] | None = None) -> None:
        if modules is not None:
            self += modules

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return type(self)(list(self._modules.values())[index])
        return self._modules[_name_at(self, index)]

    def __repr__(self) -> str:
        """Neighbours that print alike share a line."""
        lines, start = [], 0
        for text, run in groupby(map(repr, self)):
            size = len(list(run))
            label = f"({start}-{start + size - 1}): {size} x" if size > 1 else f"({start}):"
            lines.append(f"{label} {text}")
            start += size
        return outline(self, lines)


class ModuleDict(Module, MutableMapping[str, Module]):
    """A dictionary whose modules belong to its owner."""

    def __init__(
        self, modules: Mapping[str, Module] | Iterable[tuple[str, Module]] | None = None
    ) -> None:
        self.update(modules or ())

    def __getitem__(self, key: str) -> Module:
        return self._modules[key]

    def __setitem__(self, key: str, module: Module) -> None:
        self.add_module(key, module)

    def __delitem__(self, key: str) -> None:
        if key not in self:
            raise KeyError(key)
        delattr(self, key)

    def __iter__(self) -> Iterator[str]:
        return iter(self._modules)

    def __len__(self) -> int:
        return len(self._modules)

    def __contains__(self, key: object) -> bool:
        return key in self._modules

    __eq__, __hash__ = object.__eq__, object.__hash__  # by identity, as for any Module
