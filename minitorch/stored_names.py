"""Where pickles look for names that have moved.

A pickle stores a function as its module and its name, and a user's Module may hold one, as after
``self.pool = Tensor.mean``. Each name that moved is a public one, so it is found among those.
"""

import sys
from types import ModuleType
from typing import Any

import minitorch
from minitorch import autograd
from minitorch.aten.ops import factories
from minitorch.aten.tensor import Tensor
from minitorch.aten.type import get_type
from minitorch.autograd.variable_type import variable_type
from minitorch.core.backend import Backend


class Factories(factories.Factories):
    """The object whose methods ``zeros`` and its kin are. A pickle of one holds a stale Type."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        cpu = get_type(Backend.CPU)
        vars(self).update(state, type=variable_type(cpu) if state["type"].is_variable() else cpu)


#: Each module that pickles of 0.1.0 name, and what now has the names that left it.
_HOMES = {
    "aten.factories": sys.modules[__name__],
    "aten.interop": Tensor,
    "aten.like": Tensor,
    "aten.op": minitorch,
    "aten.ops.arithmetic": Tensor,
    "aten.ops.pointwise": Tensor,
    "aten.ops.reductions": Tensor,
    "aten.printing": minitorch,
    "autograd.anomaly": autograd.python.anomaly,
    "autograd.gradcheck": autograd,
    "autograd.passes": autograd,
    "autograd.variable_type": autograd,
    "core.grad_mode": autograd.python.grad_mode,
}


def _forward(old: str, home: object) -> None:
    def find(name: str) -> object:
        if name.startswith("_") or not hasattr(home, name):
            raise AttributeError(f"module {old!r} has no attribute {name!r}")
        return getattr(home, name)

    vars(sys.modules.setdefault(old, ModuleType(old)))["__getattr__"] = find


for _old, _home in _HOMES.items():
    _forward(f"minitorch.{_old}", _home)
