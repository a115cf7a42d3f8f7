"""Optimizer: groups of parameters with their options, and what is remembered about each.

Upstream: ``torch/optim/optimizer.py``.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from copy import deepcopy
from inspect import signature
from types import FunctionType
from typing import Any

from minitorch import Tensor, Variable, enable_grad, no_grad
from minitorch.library import cached_by_type, refuse_overrides, warn

#: ``"params"``, a list of parameters, and a value for each option.
Group = dict[str, Any]
State = dict[str, Any]
Params = Iterable[Tensor] | Iterable[tuple[str, Tensor]] | Iterable[Group]

_METHODS = (FunctionType, staticmethod, classmethod)


class Optimizer:
    """A subclass gives its default options, and defines ``update`` or all of ``step``."""

    def __init__(self, params: Params, defaults: dict[str, Any]) -> None:
        given: list[Any] = _ordered(params)
        if not given:
            raise ValueError("optimizer got an empty parameter list")
        self.defaults = defaults
        self.param_groups: list[Group] = []
        self.state: defaultdict[Tensor, State] = defaultdict(dict)
        for group in given if isinstance(given[0], dict) else [{"params": given}]:
            self.add_param_group(group)

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if cls.step is Optimizer.step:  # a step() of the user's own may call any method it likes
            _check_step_can_serve(cls)

    def add_param_group(self, param_group: Group) -> None:
        """Optimize more parameters, with options of their own."""
        given = param_group["params"]
        parameters: list[Any] = [given] if isinstance(given, Tensor) else _ordered(given)
        names = {}
        if parameters and all(isinstance(each, tuple) for each in parameters):  # named_parameters
            names["param_names"] = [name for name, _ in parameters]
            parameters = [parameter for _, parameter in parameters]
        for parameter in parameters:
            if not isinstance(parameter, Variable):
                raise TypeError(f"an optimizer takes tensors, not a {type(parameter).__name__}")
            if not parameter.is_leaf:
                raise ValueError("can't optimize a non-leaf Tensor: detach().requires_grad_() it")
        if not set(parameters).isdisjoint(_parameters(self.param_groups)):
            raise ValueError("some parameters appear in more than one parameter group")
        if len(set(parameters)) < len(parameters):
            warn(
                "optimizer contains a parameter group with duplicate parameters, so each step "
                "moves those more than once. Give each only once."
            )
        group = {**self.defaults, **param_group, **names, "params": parameters}
        _method(self, "check_options")(group)
        param_group.update(group)  # the caller's own dictionary, so that a change to it counts
        self.param_groups.append(param_group)

    def check_options(self, group: Group) -> None:
        """Define this to raise if a group's options make no sense."""

    def zero_grad(self, set_to_none: bool = True) -> None:
        """Forget the gradients, which each backward pass would otherwise add to."""
        for parameter in _parameters(self.param_groups):
            if set_to_none:
                parameter.grad = None
            elif (grad := parameter.grad) is not None:
                parameter.grad = (grad.detach() if grad.requires_grad else grad).zero_()

    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        """Update each parameter that has a gradient. ``closure`` may compute the loss first."""
        _check_step_can_serve(type(self))
        update, loss = _method(self, "update"), None
        if closure is not None:
            with enable_grad():
                loss = closure()
        with no_grad():
            for group in self.param_groups:
                for parameter in group["params"]:
                    if (grad := parameter.grad) is not None:
                        grad = -grad if group.get("maximize") else grad
                        update(parameter, grad, self.state[parameter], group)
        return loss

    def update(self, parameter: Tensor, grad: Tensor, state: State, group: Group) -> None:
        """Change one parameter in place. ``state`` starts empty, and is kept between steps."""
        raise NotImplementedError(f"{type(self).__name__} must define update() or step()")

    def state_dict(self) -> dict[str, Any]:
        """The state and the options, with each parameter replaced by its number."""
        numbers: dict[Any, int] = {}
        for number, parameter in enumerate(_parameters(self.param_groups)):
            numbers.setdefault(parameter, number)
        return {
            "state": {
                numbers[key] if isinstance(key, Tensor) else key: state
                for key, state in self.state.items()
                if not isinstance(state, dict) or state
            },
            "param_groups": [
                {**group, "params": [numbers[parameter] for parameter in group["params"]]}
                for group in self.param_groups
            ],
        }

    def load_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        """Take a copy of a saved state and options. If they do not fit, it changes nothing."""
        if "param_groups" not in state_dict:
            raise KeyError("this has no param_groups, so it is not an optimizer's state_dict()")
        saved_groups = state_dict["param_groups"]
        ours = [len(group["params"]) for group in self.param_groups]
        theirs = [len(group["params"]) for group in saved_groups]
        if ours != theirs:
            raise ValueError(f"the saved groups hold {theirs} parameters, but these hold {ours}")
        groups = deepcopy(list(saved_groups))
        for own, group in zip(self.param_groups, groups):
            group["params"] = own["params"]
            if "param_names" in own:
                group.setdefault("param_names", own["param_names"])
            _method(self, "check_options")(group)
        numbered = dict(zip(_parameters(saved_groups), _parameters(groups)))
        state: defaultdict[Any, State] = defaultdict(dict)
        for key, saved in state_dict["state"].items():
            parameter = numbered.get(key)
            if parameter is None:  # an optimizer may also keep state that belongs to no parameter
                state[key] = deepcopy(saved)
            else:
                state[parameter] = _copy_for(parameter, saved)
        self.__setstate__({"state": state, "param_groups": groups})

    def __getstate__(self) -> dict[str, Any]:
        """A scheduler replaces ``step`` by a function that holds this very optimizer."""
        return {name: value for name, value in vars(self).items() if name != "step"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Both ``load_state_dict`` and ``pickle`` end here."""
        vars(self).update(state)

    def __repr__(self) -> str:
        lines = [f"{type(self).__name__} ("]
        for number, group in enumerate(self.param_groups):
            lines.append(f"Parameter Group {number}")
            lines += [f"    {name}: {group[name]}" for name in sorted(group) if name != "params"]
        return "\n".join([*lines, ")"])


def _check_step_can_serve(cls: type[Optimizer]) -> None:
    refuse_overrides(cls, _init_group="put its work in update() or step()")


def _method(optimizer: Optimizer, name: str) -> Callable[..., None]:
    """PyTorch has no ``update`` or ``check_options``, so a subclass may mean something else by one.

    This finds the nearest that takes the arguments that ours does.
    """
    for owner in type(optimizer).__mro__:
        if isinstance(found := vars(owner).get(name), _METHODS) and _fits(found, name):
            break
    method: Callable[..., None] = vars(owner)[name].__get__(optimizer)
    return method


@cached_by_type
def _fits(method: Any, name: str) -> bool:
    own, ours = (signature(f.__get__(object())).parameters for f in (method, vars(Optimizer)[name]))
    if any(each.kind is each.VAR_POSITIONAL for each in own.values()):
        raise TypeError(
            f"minitorch calls {name}({', '.join(ours)}): name those, or rename your method"
        )
    return sum(each.default is each.empty for each in own.values()) <= len(ours) <= len(own)


def _ordered(params: Iterable[Any]) -> list[Any]:
    """A set is refused because ``state_dict`` knows a parameter only by its position."""
    if isinstance(params, (Tensor, set)) or not isinstance(params, Iterable):
        raise TypeError(f"give model.parameters() or a list, not a {type(params).__name__}")
    return list(params)


def _parameters(groups: list[Group]) -> list[Any]:
    return [parameter for group in groups for parameter in group["params"]]


def _copy_for(parameter: Tensor, value: Any, name: object = None) -> Any:
    """A copy whose tensors, apart from ``step``, take the parameter's device and precision."""
    if isinstance(value, Tensor):
        if name == "step":
            return value.detach().clone()
        dtype = parameter.dtype if parameter.is_floating_point() else value.dtype
        return value.detach().to(parameter.device, dtype, copy=True)
    if isinstance(value, dict):
        return {key: _copy_for(parameter, item, key) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(_copy_for(parameter, item) for item in value)
    return deepcopy(value)


def check_not_negative(group: Group, *names: str) -> None:
    for name in names:
        if name not in group:
            raise KeyError(f"these options have no {name}: they are another kind of optimizer's")
        if not group[name] >= 0:
            raise ValueError(f"{name} must not be negative, but got {group[name]}")


def check_shapes(states: Mapping[Any, State], *names: str) -> None:
    """Raises if a parameter's state has a tensor of one of these names, and of another shape."""
    for parameter, state in states.items():
        for name in names if isinstance(parameter, Tensor) else ():
            if state.get(name) is not None and state[name].shape != parameter.shape:
                shapes = f"{list(state[name].shape)}, but its parameter is {list(parameter.shape)}"
                raise ValueError(f"the saved {name} is {shapes}")
