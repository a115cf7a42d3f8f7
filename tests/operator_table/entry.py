"""Entry, one row of the table, and Sample, one call of its operator."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType

from tests.operator_table.inputs import DTYPES, Inputs


def call(*args, **kwargs):
    return args, kwargs


@dataclass(frozen=True)
class Entry:
    name: str
    #: Given an Inputs, it lists the arguments of each sample.
    calls: Callable
    #: The kinds of dtype that it accepts: bool, integer, floating and complex.
    kinds: str = "bifc"
    #: How to call it, given the module first, where neither a function nor a method has the name.
    how: Callable | None = None
    differentiable: bool = True
    repeatable: bool = True
    has_in_place: bool = False
    has_out: bool = False
    #: The dtypes of those kinds that it refuses after all.
    refuses: tuple[str, ...] = ()

    @property
    def dtypes(self):
        return [n for n, kind in DTYPES.items() if kind in self.kinds and n not in self.refuses]

    def samples(self, torch, dtype, device="cpu", seed=0, special=False, requires_grad=False):
        seeds = [seed, zlib.crc32(f"{self.name} {dtype}".encode())]
        inputs = Inputs(torch, dtype, device, seeds, special, requires_grad)
        return [Sample(self, torch, *arguments) for arguments in self.calls(inputs)]

    def __str__(self):
        return self.name


@dataclass(frozen=True)
class Sample:
    entry: Entry
    torch: ModuleType
    args: tuple
    kwargs: dict

    @property
    def tensors(self):
        return tensors_in([self.args, self.kwargs])

    @property
    def leaves(self):
        return [tensor for tensor in self.tensors if tensor.requires_grad]

    def run(self, *leaves, **extra):
        args, kwargs = self._with(leaves)
        name = self.entry.name
        if self.entry.how:
            return self.entry.how(self.torch, *args, **kwargs, **extra)
        if name.endswith("_") or not hasattr(self.torch, name):
            return method(name)(self.torch, *args, **kwargs, **extra)
        return getattr(self.torch, name)(*args, **kwargs, **extra)

    def run_in_place(self, *leaves):
        """It writes to a copy of the first argument, so that the sample can run again."""
        (first, *args), kwargs = self._with(leaves)
        return getattr(first.clone(), f"{self.entry.name}_")(*args, **kwargs)

    def _with(self, leaves):
        others = dict(zip(map(id, self.leaves), leaves))
        return map_tensors(lambda tensor: others.get(id(tensor), tensor), (self.args, self.kwargs))

    def __repr__(self):
        args, kwargs = map_tensors(_describe, (self.args, self.kwargs))
        return f"{self.entry.name}{args} {kwargs or ''}"


def method(name):
    """A ``how`` for a method. One that writes is given a copy."""
    writes = name.endswith("_") and not name.endswith("__")
    return lambda _, x, *args, **kwargs: getattr(x.clone() if writes else x, name)(*args, **kwargs)


def _describe(tensor):
    return f"{tensor.dtype}{list(tensor.shape)}{'' if tensor.is_sparse else tensor.stride()}"


def map_tensors(function, value):
    if hasattr(value, "requires_grad"):
        return function(value)
    if isinstance(value, dict):
        return {name: map_tensors(function, item) for name, item in value.items()}
    if isinstance(value, (list, tuple)):
        items = [map_tensors(function, item) for item in value]
        return items if isinstance(value, list) else tuple(items)
    return value


def tensors_in(value):
    """The tensors in a result or in some arguments, in order."""
    found = []
    map_tensors(found.append, value)
    return found


def as_array(tensor):
    """The values of any module's tensor, whatever its device, layout and dtype."""
    tensor = tensor.detach().cpu().to_dense()
    return (tensor.float() if "bfloat16" in str(tensor.dtype) else tensor).numpy(force=True)
