"""A Module's members: its parameters, its buffers and its children.

Upstream keeps them only in three dictionaries, and so reads each one through ``__getattr__``. Here
each is also an ordinary attribute, which is many times as quick to read.

Upstream: ``Module.__init__`` in ``torch/nn/modules/module.py``.
"""

from collections.abc import Callable, Iterable, Iterator, MutableMapping
from copy import copy
from typing import Any, Self, TypeVar

from minitorch import Tensor
from minitorch.nn.parameter import Parameter

T = TypeVar("T")
Named = Iterator[tuple[str, T]]


class Registry:
    """All of a Module's own bookkeeping. Stored pickles name this class and its attributes."""

    def __init__(self) -> None:
        #: For each kind, the members by name. Any may be None.
        self.members: dict[str, dict[str, Any]] = {"parameter": {}, "buffer": {}, "module": {}}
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
                self.members[key][name] = attributes.get(name)
            kept = attributes.pop("_persistent")
            self.non_persistent = {name for name in kept if not kept[name]}
            self.pre_hooks, self.hooks = attributes.pop("_pre_hooks"), attributes.pop("_hooks")
        return self

    def kind_of(self, name: str) -> str | None:
        for kind, members in self.members.items():
            if name in members:
                return kind
        return None

    def forget(self, name: str) -> None:
        self.non_persistent.discard(name)
        for members in self.members.values():
            members.pop(name, None)


def unshared(attributes: dict[str, Any]) -> dict[str, Any]:
    """A copy of a module's attributes, to which members can be added without changing the first."""
    copied = dict(attributes)
    for name, value in attributes.items():
        if isinstance(value, Registry):  # its lists of hooks stay shared, as handles hold them
            twin = copied[name] = copy(value)
            twin.members = {kind: dict(members) for kind, members in value.members.items()}
            twin.non_persistent = set(value.non_persistent)
    return copied


def overrides(module: object, method: str) -> bool:
    """Whether this method of the module is the user's own."""
    for owner in (module, *type(module).__mro__):
        if method in vars(owner):
            return owner is module or not owner.__module__.startswith("minitorch.")
    return False


class Members(MutableMapping[str, T]):
    """The members of one kind. A change to this dictionary changes the module's attributes too."""

    def __init__(self, module: object, by_name: dict[str, T]) -> None:
        self.module, self.by_name = module, by_name

    def __getitem__(self, name: str) -> T:
        return self.by_name[name]

    def __setitem__(self, name: str, member: T) -> None:
        self.by_name[name] = vars(self.module)[name] = member
        if overrides(self.module, "__getattr__"):  # which must see every read, as it does upstream
            del vars(self.module)[name]

    def __delitem__(self, name: str) -> None:
        del self.by_name[name]
        vars(self.module).pop(name, None)

    def __iter__(self) -> Iterator[str]:
        return iter(self.by_name)

    def __len__(self) -> int:
        return len(self.by_name)

    def __repr__(self) -> str:
        return repr(self.by_name)

    def present(self) -> list[tuple[str, Any]]:
        """``items()``, less those that are None."""
        return [pair for pair in self.by_name.items() if pair[1] is not None]


#: Attributes that hold a module's state in PyTorch. Here an assignment to one would do nothing.
UPSTREAM_STATE = {
    **dict.fromkeys(
        ("_forward_hooks", "_forward_pre_hooks"), "call remove() on each hook's handle"
    ),
    **dict.fromkeys(("_state_dict_hooks", "_state_dict_pre_hooks"), "override state_dict"),
    "_load_state_dict_pre_hooks": "override _load_from_state_dict",
    "_load_state_dict_post_hooks": "override _load_from_state_dict",
    **dict.fromkeys(
        ("_parameters", "_buffers", "_modules"), "change its items, or use another name"
    ),
}


def check_kind(name: str, value: object, kind: type) -> None:
    if not isinstance(value, kind | None):
        raise TypeError(
            f"cannot assign a {type(value).__name__} to {name!r}, which must be a {kind.__name__} "
            "or None"
        )


def once(members: Iterable[tuple[str, T]]) -> Named[T]:
    seen = set()
    for name, member in members:
        if id(member) not in seen:
            seen.add(id(member))
            yield name, member


def joined(path: str, name: str) -> str:
    return f"{path}.{name}" if path else name
