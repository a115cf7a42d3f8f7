"""Loading a ``state_dict`` into a tree of modules: all of it, or none.

Upstream: ``Module.load_state_dict``, which keeps what it had copied before it met a problem.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from copy import deepcopy
from typing import TYPE_CHECKING, Any, NamedTuple

from minitorch import Tensor, Variable, no_grad
from minitorch.autograd import as_variable_ref
from minitorch.nn.members import overrides, unshared
from minitorch.nn.parameter import Parameter

if TYPE_CHECKING:
    from minitorch.nn.module import Module

EXTRA_STATE = "_extra_state"


class IncompatibleKeys(NamedTuple):
    """What ``load_state_dict`` did not find, and what it found no place for."""

    missing_keys: list[str]
    unexpected_keys: list[str]

    def __repr__(self) -> str:
        keys = f"missing_keys={self.missing_keys}, unexpected_keys={self.unexpected_keys}"
        return f"IncompatibleKeys({keys})" if any(self) else "<All keys matched successfully>"


def saved_members(module: Module) -> list[tuple[str, Tensor]]:
    """The module's own parameters and persistent buffers."""
    left_out = module._non_persistent_buffers_set
    buffers = [pair for pair in module._buffers.present() if pair[0] not in left_out]
    return module._parameters.present() + buffers


def _tree(root: Module) -> list[Module]:
    """Every module that a load visits. A user's own ``modules`` might leave some out."""
    found = [root]
    for module in found:
        found += [child for _, child in module._modules.present()]
    return found


def load_tree(
    root: Module, state: Mapping[str, Any], strict: bool, assign: bool
) -> IncompatibleKeys:
    options = {"assign_to_params_buffers": assign}
    methods = ("_load_from_state_dict", "set_extra_state")
    if any(overrides(module, name) for module in _tree(root) for name in methods):
        with _undone_on_error(root):  # a user's method cannot be rehearsed
            return _walk(root, state, strict, options)
    _walk(root, state, strict, {**options, "rehearsal": True})
    return _walk(root, state, strict, options)


def _walk(
    root: Module, state: Mapping[str, Any], strict: bool, options: dict[str, bool]
) -> IncompatibleKeys:
    """Give each module the keys under its name. Raises with every problem that they report."""
    keys, problems = IncompatibleKeys([], []), list[str]()
    versions = getattr(state, "_metadata", {})

    def visit(module: Module, own: dict[str, Any], prefix: str) -> None:
        metadata = {**versions.get(prefix[:-1], {}), **options}
        module._load_from_state_dict(own, prefix, metadata, True, *keys, problems)
        by_child = defaultdict[str, dict[str, Any]](dict)
        for key, value in own.items():
            if (child := _child_named(key, prefix)) is not None:
                by_child[child][key] = value
        for name, child_module in module._modules.present():
            visit(child_module, by_child[name], f"{prefix}{name}.")

    visit(root, dict(state), "")
    if strict:
        named = zip(("Missing", "Unexpected"), keys)
        problems[:0] = [f"{title} key(s): {names}" for title, names in named if names]
    if problems:
        title = f"Error(s) in loading state_dict for {type(root).__name__}:"
        raise RuntimeError("\n\t".join([title, *problems]))
    return keys


def _child_named(key: object, prefix: str) -> str | None:
    if not isinstance(key, str) or not key.startswith(prefix):
        return None
    name, dot, _ = key[len(prefix) :].partition(".")
    return name if dot else None


def load_own(
    module: Module,
    state: dict[str, Any],
    prefix: str,
    metadata: dict[str, Any],
    problems: list[str],
) -> IncompatibleKeys:
    """What ``_load_from_state_dict`` does: load one module, and not its children."""
    own = {prefix + name: (name, tensor) for name, tensor in saved_members(module)}
    for key, (name, target) in own.items():
        if key in state:
            try:
                _load_tensor(module, name, target, state[key], metadata)
            except RuntimeError as error:
                problems.append(f"cannot load {key}: {error}")
    expected = list(own)
    if overrides(module, "set_extra_state"):
        expected.append(prefix + EXTRA_STATE)
        if expected[-1] in state:
            module.set_extra_state(state[expected[-1]])
    children, known = dict(module._modules.present()), set(expected)
    others = (key for key in state if key not in known and str(key).startswith(prefix))
    unexpected = [key for key in others if _child_named(key, prefix) not in children]
    return IncompatibleKeys([key for key in expected if key not in state], unexpected)


@no_grad()
def _load_tensor(
    module: Module, name: str, target: Tensor, given: object, metadata: dict[str, Any]
) -> None:
    if not isinstance(given, Variable):
        raise RuntimeError(f"it must be a minitorch tensor, not {type(given)}")
    source = given[0] if given.shape == (1,) and not target.dim() else given
    if source.shape != target.shape:
        shapes = f"given {list(source.shape)}, but the module has {list(target.shape)}"
        raise RuntimeError(f"size mismatch: {shapes}")
    if metadata.get("assign_to_params_buffers"):
        if isinstance(target, Parameter):
            wrapped = Parameter(source, target.requires_grad)  # which may refuse its dtype
            source = source if isinstance(source, Parameter) else wrapped
        if not metadata.get("rehearsal"):
            setattr(module, name, source)
            if isinstance(target, Parameter):
                source.requires_grad_(target.requires_grad)
    elif metadata.get("rehearsal"):  # meet each refusal that the copy could, with no change
        if source.layout is not target.layout:
            raise RuntimeError(f"it is {source.layout}, but the module's is {target.layout}")
        source.new_empty(0).to(target.dtype)
        unversioned = as_variable_ref(target).data
        unversioned.copy_(unversioned)
    else:
        shares = not (source.is_sparse or target.is_sparse) and (
            source.untyped_storage() is target.untyped_storage()
        )
        target.copy_(source.clone() if shares else source)


@contextmanager
def _undone_on_error(root: Module) -> Iterator[None]:
    """Keep every module's attributes, extra state and values, to put them back after an error."""
    modules, extras = _tree(root), []
    attributes = [(module, unshared(vars(module))) for module in modules]
    for module in modules:
        with suppress(Exception):  # it may have no extra state, or none until it is first loaded
            extras.append((module, deepcopy(module.get_extra_state())))
    tensors = {as_variable_ref(x) for module in modules for _, x in saved_members(module)}
    values = [(x, x.data, x.data.to("cpu", copy=True), x.current_version()) for x in tensors]
    try:
        yield
    except BaseException:
        for module, extra in extras:
            with suppress(NotImplementedError):
                module.set_extra_state(extra)
        for module, saved in attributes:
            vars(module).clear()
            vars(module).update(saved)
        for tensor, memory, copy, version in values:
            if tensor.data_handle is not memory.data_handle:
                tensor.data = memory
            with suppress(RuntimeError):  # if it is read-only, the load did not change it either
                memory.copy_(copy)
            tensor.version_counter().value = version
        raise
