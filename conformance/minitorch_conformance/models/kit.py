"""What the models are built from. None of it changes the library, so all can be loaded at once."""

import functools
import sys
from collections.abc import Callable, Iterable
from types import SimpleNamespace
from typing import Any

from minitorch.aten.tensor import Tensor
from minitorch.aten.type import Type
from minitorch.autograd import Variable, VariableType
from minitorch.backends.cpu.type import CPUType
from minitorch.backends.cuda.type import CUDAType
from minitorch.backends.sparse import SparseType
from minitorch.core.backend import Backend
from minitorch.cpp import at, torch
from minitorch.cpp.factories import Factories


class _ForClients:
    def __init__(self, old: Callable[[Any], object] | None) -> None:
        self.old = old

    def __set_name__(self, owner: Any, name: str) -> None:
        self.owner, self.name = owner, name

    def __get__(self, instance: object, owner: type) -> object:
        if sys._getframe(1).f_globals.get("__name__", "").startswith("minitorch."):
            return getattr(super(self.owner, instance), self.name)
        if self.old is None:
            raise AttributeError(f"{owner.__name__} has no {self.name} yet", name=self.name)
        return self.old(instance)


def for_clients(old: Callable[[Any], object] | None) -> Any:
    """A property that has its old meaning for everyone but the library itself.

    Each change also rewrote upstream's own call sites. A model does not undo those.
    """
    return _ForClients(old)


def absent() -> Any:
    """A member that did not exist yet."""
    return for_clients(None)


class _ModelType(Type):
    """A Type whose results are of the model's class, on whichever backend they land."""

    family: "Family"

    def to_backend(self, backend: Backend) -> Type:
        return self.family(backend, self.is_variable())


class _CPU(_ModelType, CPUType): ...


class _CUDA(_ModelType, CUDAType): ...


class _Sparse(_ModelType, SparseType): ...


class _Variables(_ModelType, VariableType): ...


Family = Callable[[Backend, bool], Type]


def _family(tensor: type[Tensor], variable: type[Variable]) -> Family:
    @functools.cache
    def family(backend: Backend, is_variable: bool) -> Type:
        made: Any
        if is_variable:
            made = _Variables(family(backend, False))
        elif backend in (Backend.CPU, Backend.CUDA):
            made = _CPU() if backend is Backend.CPU else _CUDA()
        else:
            made = _Sparse(backend)
        made.family, made.tensor_class = family, variable if is_variable else tensor
        return made  # type: ignore[no-any-return]

    return family


def namespaces(
    tensor: type[Tensor] = Tensor,
    variable: type[Variable] = Variable,
    factories: type[Factories] = Factories,
    without: Iterable[str] = (),
    **changed: object,
) -> tuple[Any, Any]:
    """A model's `at` and `torch`: minitorch's, but for these classes and names."""
    family = _family(tensor, variable)

    def copy(original: object, is_variable: bool) -> SimpleNamespace:
        own = factories(family(Backend.CPU, is_variable))
        names = {name: value for name, value in vars(original).items() if name not in without}
        for name, value in names.items():
            if isinstance(getattr(value, "__self__", None), Factories):
                names[name] = getattr(own, value.__name__)
        return SimpleNamespace(**names | {"Tensor": tensor, "Variable": variable} | changed)

    return copy(at, False), copy(torch, True)
