"""Running clauses on a backend of the target's own, by making their tensors on its device."""

import re
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from minitorch_conformance.clause import Clause, Namespace, body

FACTORIES = ("tensor", "zeros", "ones", "python_tensor")


def can_move(clause: Clause) -> bool:
    """Whether a clause makes tensors, and says nothing of where they are."""
    promised = clause.migration and clause.migration.gives
    text = " ".join([str(clause.after), str(promised), *map(body, clause.tests)])
    makes_tensors = any(f".{factory}(" in text for factory in FACTORIES)
    return makes_tensors and not re.search("cpu|cuda|sparse|blob", text, re.IGNORECASE)


def on_device(module: Any, device: object) -> SimpleNamespace:
    """The same target, but that its factories put their results on `device`."""

    def move_variable(variable: Any) -> Any:
        return variable.detach().to(device).requires_grad_(variable.requires_grad)  # still a leaf

    at = _Moving(getattr(module, "at", None), lambda tensor: tensor.to(device))
    torch = _Moving(getattr(module, "torch", None), move_variable)
    return SimpleNamespace(at=at, torch=torch, std=getattr(module, "std", None))


class _Moving:
    def __init__(self, namespace: Namespace, move: Callable[[Any], Any]) -> None:
        self._namespace, self._move = namespace, move

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._namespace, name)
        return (lambda *arguments: self._move(found(*arguments))) if name in FACTORIES else found
