"""Module: a function with state, in a tree of others like it.

Parameters, buffers and children are ordinary attributes, and a Module notes the kind of each.
Upstream keeps them in three dictionaries instead, and so reads each one through ``__getattr__``.

Upstream: ``torch/nn/modules/module.py``.
"""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple, Self, TypeVar

import minitorch
from minitorch import Tensor
from minitorch.autograd import RemovableHandle
from minitorch.nn.parameter import Parameter

T = TypeVar("T")
Named = Iterator[tuple[str, T]]


class IncompatibleKeys(NamedTuple):
    """What ``load_state_dict`` did not find, and what it found no place for."""

    missing_keys: list[str]
    unexpected_keys: list[str]

    def __repr__(self) -> str:
        keys = f"missing_keys={self.missing_keys}, unexpected_keys={self.unexpected_keys}"
        return f"IncompatibleKeys({keys})" if any(self) else "<All keys matched successfully>"


class Module:
    """Subclass it, assign Parameters and Modules to its attributes, and define ``forward``."""

    training: bool
    #: Each member's name and kind: Parameter, Module, or Tensor for a buffer. Any may be None.
    _kinds: dict[str, type]
    #: For each buffer, whether it belongs in ``state_dict``.
    _persistent: dict[str, bool]
    _pre_hooks: list[Callable[..., Any]]
    _hooks: list[Callable[..., Any]]

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        """The state is made here, so that a subclass can be a dataclass."""
        self = super().__new__(cls)
        vars(self).update(training=True, _kinds={}, _persistent={}, _pre_hooks=[], _hooks=[])
        return self

    def __init__(self) -> None:
        """A Module takes no arguments, unless its subclass does."""

    # Calling it

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        """What the module computes. Call the module itself, which also runs the hooks."""
        raise NotImplementedError(f"{type(self).__name__} must define forward()")

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        if not self._pre_hooks and not self._hooks:
            return self.forward(*args, **kwargs)
        for hook in tuple(self._pre_hooks):
            if (changed := hook(self, args)) is not None:
                args = changed if isinstance(changed, tuple) else (changed,)
        output = self.forward(*args, **kwargs)
        for hook in tuple(self._hooks):
            if (changed := hook(self, args, output)) is not None:
                output = changed
        return output

    def register_forward_pre_hook(self, hook: Callable[..., Any]) -> RemovableHandle:
        """Call ``hook(module, args)`` before ``forward``. What it returns replaces ``args``."""
        self._pre_hooks.append(hook)
        return RemovableHandle(self._pre_hooks, hook)

    def register_forward_hook(self, hook: Callable[..., Any]) -> RemovableHandle:
        """Call ``hook(module, args, output)`` afterwards. What it returns replaces ``output``."""
        self._hooks.append(hook)
        return RemovableHandle(self._hooks, hook)

    # Giving it members

    def __setattr__(self, name: str, value: Any) -> None:
        """Refuses what would quietly take a member out of training or out of a checkpoint."""
        if isinstance(value, (Parameter, Module)):
            self._kinds[name] = Parameter if isinstance(value, Parameter) else Module
        elif name in self._kinds:
            _check_kind(name, value, self._kinds[name])
        super().__setattr__(name, value)

    def __delattr__(self, name: str) -> None:
        super().__delattr__(name)
        self._kinds.pop(name, None)

    def register_parameter(self, name: str, param: Parameter | None) -> None:
        """Assign a Parameter to the attribute of this name."""
        self._register(name, param, Parameter)

    def add_module(self, name: str, module: Module | None) -> None:
        """Assign a child to the attribute of this name."""
        self._register(name, module, Module)

    def register_buffer(self, name: str, tensor: Tensor | None, persistent: bool = True) -> None:
        """Keep a tensor that moves with the module, and is saved with it, but is not trained."""
        self._register(name, tensor, Tensor)
        self._persistent[name] = persistent

    def _register(self, name: str, value: object, kind: type) -> None:
        if not name or "." in name:
            raise KeyError(f"a name must not be empty or contain '.', but got {name!r}")
        if hasattr(self, name) and not isinstance(getattr(self, name), kind | None):
            raise KeyError(f"attribute {name!r} already exists: choose another name")
        _check_kind(name, value, kind)
        setattr(self, name, value)
        self._kinds[name] = kind

    # Finding them

    def _members(self, kind: type) -> dict[str, Any]:
        """This module's members of one kind, by name."""
        return {name: vars(self).get(name) for name, its in self._kinds.items() if its is kind}

    def _own(self, kind: type[T]) -> dict[str, T]:
        """``_members``, less those that are None."""
        return {name: x for name, x in self._members(kind).items() if x is not None}

    def named_children(self) -> Named[Module]:
        """The modules that this one holds directly, each once."""
        return _once(self._own(Module).items())

    def named_modules(self, *, prefix: str = "", remove_duplicate: bool = True) -> Named[Module]:
        """This module and all below it, parents first, by dotted names."""
        seen = set()

        def walk(path: str, module: Module) -> Named[Module]:
            if not remove_duplicate or id(module) not in seen:
                seen.add(id(module))
                yield path, module
                for name, child in module._own(Module).items():
                    yield from walk(_joined(path, name), child)

        return walk(prefix, self)

    def _named(self, kind: type[T], prefix: str, recurse: bool) -> Named[T]:
        modules = self.named_modules(prefix=prefix) if recurse else [(prefix, self)]
        return _once(
            (_joined(at, name), x) for at, m in modules for name, x in m._own(kind).items()
        )

    def named_parameters(self, prefix: str = "", recurse: bool = True) -> Named[Parameter]:
        """Every Parameter by its dotted name. A shared one comes once, by its first name."""
        return self._named(Parameter, prefix, recurse)

    def named_buffers(self, prefix: str = "", recurse: bool = True) -> Named[Tensor]:
        """Every buffer by its dotted name."""
        return self._named(Tensor, prefix, recurse)

    def children(self) -> Iterator[Module]:
        """``named_children`` without the names."""
        return (child for _, child in self.named_children())

    def modules(self) -> Iterator[Module]:
        """``named_modules`` without the names."""
        return (module for _, module in self.named_modules())

    def parameters(self, recurse: bool = True) -> Iterator[Parameter]:
        """``named_parameters`` without the names: what an optimizer takes."""
        return (parameter for _, parameter in self.named_parameters(recurse=recurse))

    def buffers(self, recurse: bool = True) -> Iterator[Tensor]:
        """``named_buffers`` without the names."""
        return (buffer for _, buffer in self.named_buffers(recurse=recurse))

    # Its state

    def state_dict(self) -> dict[str, Tensor]:
        """The parameters and buffers under all their names. They share the module's memory."""
        return OrderedDict(
            (_joined(path, name), tensor.detach())
            for path, module in self.named_modules(remove_duplicate=False)
            for kind in (Parameter, Tensor)
            for name, tensor in module._own(kind).items()
            if kind is Parameter or module._persistent[name]
        )

    def load_state_dict(
        self, state_dict: Mapping[str, Tensor], strict: bool = True
    ) -> IncompatibleKeys:
        """Copy values in. If anything does not fit, it says what, and changes nothing."""
        if not isinstance(state_dict, Mapping):
            raise TypeError(f"expected a dictionary of tensors, not a {type(state_dict).__name__}")
        own = self.state_dict()
        missing = [name for name in own if name not in state_dict]
        unexpected = [name for name in state_dict if name not in own]
        pairs = {name: (own[name], state_dict[name]) for name in own if name in state_dict}
        problems = [f"Missing key(s): {missing}"] if strict and missing else []
        problems += [f"Unexpected key(s): {unexpected}"] if strict and unexpected else []
        for name, (target, source) in pairs.items():
            if not isinstance(source, minitorch.Variable):
                problems.append(f"{name} must be a minitorch tensor, not {type(source)}")
            elif source.shape != target.shape:
                shapes = f"given {list(source.shape)}, but the module has {list(target.shape)}"
                problems.append(f"size mismatch for {name}: {shapes}")
        if problems:
            title = f"Error(s) in loading state_dict for {type(self).__name__}:"
            raise RuntimeError("\n\t".join([title, *problems]))
        for target, source in pairs.values():
            target.copy_(source.detach())
        return IncompatibleKeys(missing, unexpected)

    # Changing the whole tree

    def apply(self, fn: Callable[[Module], object]) -> Self:
        """Call ``fn`` on every module, children first."""
        for child in self.children():
            child.apply(fn)
        fn(self)
        return self

    def train(self, mode: bool = True) -> Self:
        """Choose how layers such as Dropout and BatchNorm behave."""
        if not isinstance(mode, bool):
            raise ValueError(f"the training mode must be a bool, not {mode!r}")
        self.training = mode
        for child in self.children():
            child.train(mode)
        return self

    def eval(self) -> Self:
        """``train(False)``."""
        return self.train(False)

    def requires_grad_(self, requires_grad: bool = True) -> Self:
        """Freeze or unfreeze every parameter."""
        for parameter in self.parameters():
            parameter.requires_grad_(requires_grad)
        return self

    def zero_grad(self, set_to_none: bool = True) -> None:
        """Forget the parameters' gradients."""
        for parameter in self.parameters():
            if parameter.grad is not None:
                parameter.grad = None if set_to_none else parameter.grad.detach().zero_()

    def to(self, *args: Any, **kwargs: Any) -> Self:
        """Move or convert in place, with the arguments of ``Tensor.to``. Integers only move."""
        # Converting an empty tensor is the way to learn what the arguments ask for.
        if not minitorch.empty(0).to(*args, **kwargs).is_floating_point():
            raise TypeError("Module.to only accepts floating point dtypes")

        def converted(tensor: Tensor) -> Tensor:
            if tensor.is_floating_point():
                return tensor.detach().to(*args, **kwargs)
            return tensor.detach().to(tensor.new_empty(0).to(*args, **kwargs).device)

        for parameter in self.parameters():
            parameter.data = converted(parameter)
            if parameter.grad is not None:
                parameter.grad = converted(parameter.grad)
        for module in self.modules():
            for name, buffer in module._own(Tensor).items():
                setattr(module, name, converted(buffer))
        return self

    def cpu(self) -> Self:
        """``to("cpu")``."""
        return self.to("cpu")

    def cuda(self, device: int | None = None) -> Self:
        """``to("cuda")``, or to the GPU of this number."""
        return self.to("cuda" if device is None else device)

    def half(self) -> Self:
        """``to(float16)``."""
        return self.to(minitorch.float16)

    def bfloat16(self) -> Self:
        """``to(bfloat16)``."""
        return self.to(minitorch.bfloat16)

    def float(self) -> Self:
        """``to(float32)``."""
        return self.to(minitorch.float32)

    def double(self) -> Self:
        """``to(float64)``."""
        return self.to(minitorch.float64)

    # Printing it

    def extra_repr(self) -> str:
        """The options to print between the brackets."""
        return ""

    def _child_lines(self) -> list[str]:
        return [f"({name}): {child!r}" for name, child in self._members(Module).items()]

    def __repr__(self) -> str:
        options, children = self.extra_repr().splitlines(), self._child_lines()
        if len(options) <= 1 and not children:
            return f"{type(self).__name__}({''.join(options)})"
        body = "\n".join([*options, *children]).replace("\n", "\n  ")
        return f"{type(self).__name__}(\n  {body}\n)"


def _check_kind(name: str, value: object, kind: type) -> None:
    if not isinstance(value, kind | None):
        raise TypeError(
            f"cannot assign a {type(value).__name__} to {name!r}, which must be a {kind.__name__} "
            "or None"
        )


def _joined(path: str, name: str) -> str:
    return f"{path}.{name}" if path else name


def _once(members: Iterable[tuple[str, T]]) -> Named[T]:
    seen = set()
    for name, member in members:
        if id(member) not in seen:
            seen.add(id(member))
            yield name, member
