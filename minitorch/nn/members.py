"""What a Module notes about its attributes: which are parameters, buffers and children.

The values are ordinary attributes, which are quick to read. Upstream keeps them in three
dictionaries instead, and so reads each one through ``__getattr__``.

Upstream: ``Module.__init__`` in ``torch/nn/modules/module.py``.
"""

from collections.abc import Callable, Iterator, MutableMapping
from copy import copy, deepcopy
from typing import Any, Self, TypeVar

from minitorch import Tensor
from minitorch.nn.parameter import Parameter

T = TypeVar("T")


class Registry:
    """All of a Module's own bookkeeping. Stored pickles name this class and its attributes."""

    def __init__(self) -> None:
        #: The names of the members of each kind, in order. A dictionary serves as an ordered set.
        self.names: dict[str, dict[str, None]] = {"parameter": {}, "buffer": {}, "module": {}}
        #: The buffers that stay out of ``state_dict``.
        self.non_persistent: set[str] = set()
        self.pre_hooks: list[Callable[..., Any]] = []
        self.hooks: list[Callable[..., Any]] = []

    @classmethod
    def taken_from(cls, attributes: dict[str, Any]) -> Self:
        """A new one. In a module that 0.1.0 pickled, it replaces four attributes."""
        self = cls()
        if attributes.keys() >= {"_kinds", "_persistent", "_pre_hooks", "_hooks"}:
            for name, kind in attributes.pop("_kinds").items():
                key = {Parameter: "parameter", Tensor: "buffer"}.get(kind, "module")
                self.names[key][name] = None
            kept = attributes.pop("_persistent")
            self.non_persistent = {name for name in kept if not kept[name]}
            self.pre_hooks, self.hooks = attributes.pop("_pre_hooks"), attributes.pop("_hooks")
        return self

    def copy(self) -> Self:
        """It shares the lists of hooks, which their handles hold."""
        twin = copy(self)
        twin.names, twin.non_persistent = deepcopy((self.names, self.non_persistent))
        return twin

    def kind_of(self, name: str) -> str | None:
        for kind, names in self.names.items():
            if name in names:
                return kind
        return None

    def forget(self, name: str) -> None:
        self.non_persistent.discard(name)
        for names in self.names.values():
            names.pop(name, None)


class Members(MutableMapping[str, T]):
    """A module's members of one kind, as the dictionary that upstream has. Any may be None."""

    def __init__(self, module: object, names: dict[str, None]) -> None:
        self.attributes, self.names = vars(module), names

    def __getitem__(self, name: str) -> T:
        if name not in self.names:
            raise KeyError(name)
        member: T = self.attributes.get(name)  # type: ignore[assignment]
        return member

    def __setitem__(self, name: str, member: T) -> None:
        self.attributes[name], self.names[name] = member, None

    def __delitem__(self, name: str) -> None:
        del self.names[name]
        self.attributes.pop(name, None)

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __len__(self) -> int:
        return len(self.names)

    def __repr__(self) -> str:
        return repr(dict(self))

    def in_order(self) -> list[Any]:
        """``values()``, many times as quickly. A Sequential asks at every call."""
        return list(map(self.attributes.get, self.names))

    def present(self) -> list[tuple[str, Any]]:
        """``items()``, less those that are None."""
        return [pair for pair in zip(self.names, self.in_order()) if pair[1] is not None]
