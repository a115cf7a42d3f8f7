"""Module: a function with state, in a tree of others like it.

A subclass may override the private methods too, since each is one that PyTorch calls.

Upstream: ``torch/nn/modules/module.py``.
"""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import cached_property, partial
from typing import Any, Self, TypeVar

import minitorch
from minitorch import Tensor
from minitorch.autograd import RemovableHandle
from minitorch.library import refuse_overrides
from minitorch.nn import state
from minitorch.nn.members import (
    UPSTREAM_STATE,
    Members,
    Named,
    Registry,
    check_kind,
    joined,
    once,
    overrides,
    unshared,
)
from minitorch.nn.parameter import Parameter
from minitorch.nn.state import IncompatibleKeys

T = TypeVar("T")


class Module:
    """Subclass it, assign Parameters and Modules to its attributes, and define ``forward``."""

    training = True
    #: It is saved with the state, so that ``_load_from_state_dict`` can tell an older one.
    _version = 1
    #: Whether ``__init__`` goes on to the classes that come after Module in a subclass's bases.
    call_super_init = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        """A Module takes no arguments, unless its subclass does."""
        if self.call_super_init:
            super().__init__(*args, **kwargs)
        elif args or kwargs:
            name = type(self).__name__
            raise TypeError(
                f"{name}() takes no arguments. Make the module, and then call it: {name}()(x)."
            )

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        instead = "override __call__"
        refuse_overrides(cls, _call_impl=instead, _wrapped_call_impl=instead)

    @cached_property
    def __registry(self) -> Registry:
        """It is made on first use, so a subclass need not call ``__init__``."""
        return Registry.taken_from(vars(self))

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(unshared(state))  # or `copy.copy` would leave two with one Registry

    # Calling it

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        """What the module computes. Call the module itself, which also runs the hooks."""
        raise NotImplementedError(f"{type(self).__name__} must define forward()")

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        registry = self.__registry
        if not registry.pre_hooks and not registry.hooks:
            return self.forward(*args, **kwargs)
        for hook in tuple(registry.pre_hooks):
            if (changed := hook(self, args)) is not None:
                args = changed if isinstance(changed, tuple) else (changed,)
        output = self.forward(*args, **kwargs)
        for hook in tuple(registry.hooks):
            if (changed := hook(self, args, output)) is not None:
                output = changed
        return output

    def register_forward_pre_hook(self, hook: Callable[..., Any]) -> RemovableHandle:
        """Call ``hook(module, args)`` before ``forward``. What it returns replaces ``args``."""
        return _add_hook(self.__registry.pre_hooks, hook)

    def register_forward_hook(self, hook: Callable[..., Any]) -> RemovableHandle:
        """Call ``hook(module, args, output)`` afterwards. What it returns replaces ``output``."""
        return _add_hook(self.__registry.hooks, hook)

    # Giving it members

    def __setattr__(self, name: str, value: Any) -> None:
        """Refuses what would quietly take a member out of training or out of a checkpoint."""
        registry = self.__registry
        kind = was = registry.kind_of(name)
        if name in UPSTREAM_STATE:
            raise AttributeError(f"{name} cannot be assigned: {UPSTREAM_STATE[name]}")
        if isinstance(value, Parameter):
            kind = "parameter"
        elif isinstance(value, Module) and was != "parameter":
            kind = "module"
        if kind != was:
            registry.forget(name)
            vars(self).pop(name, None)
        if kind == "parameter":
            self.register_parameter(name, value)
        elif kind == "buffer":
            options = {"persistent": False} if name in registry.non_persistent else {}
            self.register_buffer(name, value, **options)
        elif kind == "module":
            check_kind(name, value, Module)
            self._modules[name] = value
        else:
            super().__setattr__(name, value)

    def __getattr__(self, name: str) -> Any:
        """A member is normally found before this is asked. It is here for a subclass's to call."""
        if kind := self.__registry.kind_of(name):
            return self.__registry.members[kind][name]
        return object.__getattribute__(self, name)  # to raise the usual error

    def __delattr__(self, name: str) -> None:
        if self.__registry.kind_of(name):
            self.__registry.forget(name)
            vars(self).pop(name, None)
        else:
            super().__delattr__(name)

    def register_parameter(self, name: str, param: Parameter | None) -> None:
        """Assign a Parameter to the attribute of this name."""
        self.__register("parameter", name, param, Parameter)

    def add_module(self, name: str, module: Module | None) -> None:
        """Assign a child to the attribute of this name."""
        self.__register("module", name, module, Module)

    def register_buffer(self, name: str, tensor: Tensor | None, persistent: bool = True) -> None:
        """Keep a tensor that moves with the module, and is saved with it, but is not trained."""
        self.__register("buffer", name, tensor, Tensor)
        left_out = self.__registry.non_persistent
        (left_out.discard if persistent else left_out.add)(name)

    def __register(self, kind: str, name: str, value: object, cls: type) -> None:
        if not name or "." in name:
            raise KeyError(f"a name must not be empty or contain '.', but got {name!r}")
        was = self.__registry.kind_of(name)
        if was != kind and (was or not isinstance(getattr(self, name, None), cls | None)):
            raise KeyError(f"attribute {name!r} already exists: choose another name")
        check_kind(name, value, cls)
        Members[object](self, self.__registry.members[kind])[name] = value

    # Finding them

    @property
    def _parameters(self) -> Members[Parameter | None]:
        return Members(self, self.__registry.members["parameter"])

    @property
    def _buffers(self) -> Members[Tensor | None]:
        return Members(self, self.__registry.members["buffer"])

    @property
    def _modules(self) -> Members[Module]:
        return Members(self, self.__registry.members["module"])

    @property
    def _non_persistent_buffers_set(self) -> set[str]:
        return self.__registry.non_persistent

    def named_children(self) -> Named[Module]:
        """The modules that this one holds directly, each once."""
        return once(self._modules.present())

    def named_modules(
        self, memo: set[object] | None = None, prefix: str = "", remove_duplicate: bool = True
    ) -> Named[Module]:
        """This module and all below it, parents first, by dotted names."""
        memo = set() if memo is None else memo
        key = self if isinstance(self, Hashable) else id(self)  # a dataclass may have no hash
        if key not in memo:
            if remove_duplicate:
                memo.add(key)
            yield prefix, self
            for name, child in self._modules.present():
                yield from child.named_modules(memo, joined(prefix, name), remove_duplicate)

    def _named_members(
        self,
        get_members_fn: Callable[[Module], Iterable[tuple[str, T | None]]],
        prefix: str = "",
        recurse: bool = True,
        remove_duplicate: bool = True,
    ) -> Named[T]:
        modules: Iterable[tuple[str, Module]] = [(prefix, self)]
        if recurse:
            modules = self.named_modules(prefix=prefix, remove_duplicate=remove_duplicate)
        members = (
            (joined(path, name), member)
            for path, module in modules
            for name, member in get_members_fn(module)
            if member is not None
        )
        return once(members) if remove_duplicate else members

    def named_parameters(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Named[Parameter]:
        """Every Parameter by its dotted name. A shared one comes once, by its first name."""
        options = prefix, recurse, remove_duplicate
        return self._named_members(lambda module: module._parameters.present(), *options)

    def named_buffers(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Named[Tensor]:
        """Every buffer by its dotted name."""
        options = prefix, recurse, remove_duplicate
        return self._named_members(lambda module: module._buffers.present(), *options)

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

    def state_dict(
        self, destination: Any = None, prefix: str = "", keep_vars: bool = False
    ) -> dict[str, Any]:
        """The parameters and buffers under all their names. They share the module's memory."""
        if destination is None:
            destination = OrderedDict()
            destination._metadata = {}
        if hasattr(destination, "_metadata"):
            destination._metadata[prefix[:-1]] = {"version": self._version}
        self._save_to_state_dict(destination, prefix, keep_vars)
        for name, child in self._modules.present():
            child.state_dict(
                destination=destination, prefix=f"{prefix}{name}.", keep_vars=keep_vars
            )
        filled: dict[str, Any] = destination
        return filled

    def _save_to_state_dict(self, destination: Any, prefix: str, keep_vars: bool) -> None:
        for name, tensor in state.saved_members(self):
            destination[prefix + name] = tensor if keep_vars else tensor.detach()
        if overrides(self, "get_extra_state"):
            destination[prefix + state.EXTRA_STATE] = self.get_extra_state()

    def load_state_dict(
        self, state_dict: Mapping[str, Any], strict: bool = True, assign: bool = False
    ) -> IncompatibleKeys:
        """Copy values in. If anything does not fit, it says what, and changes nothing.

        With ``assign``, the module takes the given tensors themselves in place of its own.
        """
        if not isinstance(state_dict, Mapping):
            raise TypeError(f"expected a dictionary of tensors, not a {type(state_dict).__name__}")
        return state.load_tree(self, state_dict, strict, assign)

    def _load_from_state_dict(
        self,
        state_dict: dict[str, Any],
        prefix: str,
        local_metadata: dict[str, Any],
        strict: bool,
        missing_keys: list[str],
        unexpected_keys: list[str],
        error_msgs: list[str],
    ) -> None:
        missing, unexpected = state.load_own(self, state_dict, prefix, local_metadata, error_msgs)
        if strict:
            missing_keys += missing
            unexpected_keys += unexpected

    def get_extra_state(self) -> Any:
        """Define this and ``set_extra_state`` to keep more than tensors in ``state_dict``."""
        raise NotImplementedError(f"{type(self).__name__} defines no get_extra_state()")

    def set_extra_state(self, state: Any) -> None:
        """``load_state_dict`` calls it with what ``get_extra_state`` gave."""
        raise NotImplementedError(f"{type(self).__name__} defines no set_extra_state()")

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
            if (grad := parameter.grad) is not None:
                grad = grad.detach() if grad.requires_grad else grad
                parameter.grad = None if set_to_none else grad.zero_()

    def _apply(self, fn: Callable[[Tensor], Tensor], recurse: bool = True) -> Self:
        """Convert every tensor. A Parameter stays the same object, as an optimizer may hold it."""
        for child in self.children() if recurse else ():
            child._apply(fn)
        with minitorch.no_grad():
            for _, parameter in self._parameters.present():
                for tensor in (parameter, parameter.grad):
                    if tensor is not None and (converted := fn(tensor)) is not tensor:
                        tensor.data = converted
        for name, buffer in self._buffers.present():
            self._buffers[name] = fn(buffer)
        return self

    def to(self, *args: Any, **kwargs: Any) -> Self:
        """Move or convert in place, with the arguments of ``Tensor.to``. Integers only move."""
        # Converting an empty tensor is the way to learn what the arguments ask for.
        if not minitorch.empty(0).to(*args, **kwargs).is_floating_point():
            raise TypeError("Module.to only accepts floating point dtypes")
        return self._apply(_conversion(*args, **kwargs))

    def cpu(self) -> Self:
        """Move to the CPU."""
        return self._apply(_conversion("cpu"))

    def cuda(self, device: int | None = None) -> Self:
        """Move to the current GPU, or to the one of this number."""
        return self._apply(_conversion("cuda" if device is None else device))

    def half(self) -> Self:
        """Convert to float16."""
        return self._apply(_conversion(minitorch.float16))

    def bfloat16(self) -> Self:
        """Convert to bfloat16."""
        return self._apply(_conversion(minitorch.bfloat16))

    def float(self) -> Self:
        """Convert to float32."""
        return self._apply(_conversion(minitorch.float32))

    def double(self) -> Self:
        """Convert to float64."""
        return self._apply(_conversion(minitorch.float64))

    # Printing it

    def extra_repr(self) -> str:
        """The options to print between the brackets."""
        return ""

    def _get_name(self) -> str:
        return type(self).__name__

    def __repr__(self) -> str:
        return outline(self, [f"({name}): {child!r}" for name, child in self._modules.items()])


def outline(module: Module, children: list[str]) -> str:
    """How a module prints, given a line for each child."""
    options = module.extra_repr().splitlines()
    if len(options) <= 1 and not children:
        return f"{module._get_name()}({''.join(options)})"
    body = "\n".join([*options, *children]).replace("\n", "\n  ")
    return f"{module._get_name()}(\n  {body}\n)"


def _add_hook(hooks: list[Callable[..., Any]], hook: Callable[..., Any]) -> RemovableHandle:
    hooks.append(partial(hook))  # a new object, so that a handle removes only its own entry
    return RemovableHandle(hooks, hooks[-1])


def _conversion(*args: Any, **kwargs: Any) -> Callable[[Tensor], Tensor]:
    def convert(tensor: Tensor) -> Tensor:
        if tensor.is_floating_point():
            return tensor.to(*args, **kwargs)
        return tensor.to(minitorch.empty(0, device=tensor.device).to(*args, **kwargs).device)

    return convert
