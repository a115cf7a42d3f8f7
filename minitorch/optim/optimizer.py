"""Optimizer: groups of parameters with their options, and what is remembered about each.

Upstream: ``torch/optim/optimizer.py``.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from minitorch import Tensor, Variable, enable_grad, no_grad

#: ``"params"``, a list of parameters, and a value for each option.
Group = dict[str, Any]
State = dict[str, Any]
Params = Iterable[Tensor] | Iterable[tuple[str, Tensor]] | Iterable[Group]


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

    def add_param_group(self, param_group: Group) -> None:
        """Optimize more parameters, with options of their own."""
        given = param_group["params"]
        parameters: list[Any] = [given] if isinstance(given, Tensor) else _ordered(given)
        group = dict(param_group)
        if parameters and all(isinstance(each, tuple) for each in parameters):  # named_parameters
            group["param_names"] = [name for name, _ in parameters]
            parameters = [parameter for _, parameter in parameters]
        for parameter in parameters:
            if not isinstance(parameter, Variable):
                raise TypeError(f"an optimizer takes tensors, not a {type(parameter).__name__}")
            if not parameter.is_leaf:
                raise ValueError("can't optimize a non-leaf Tensor: detach().requires_grad_() it")
        if not set(parameters).isdisjoint(self._parameters()):
            raise ValueError("some parameters appear in more than one parameter group")
        group["params"] = parameters
        group |= {name: value for name, value in self.defaults.items() if name not in group}
        self.check_options(group)
        self.param_groups.append(group)

    def _parameters(self) -> list[Tensor]:
        return [parameter for group in self.param_groups for parameter in group["params"]]

    def check_options(self, group: Group) -> None:
        """Raises if a group's options make no sense."""
        for name in ("lr", "momentum", "eps", "weight_decay"):
            if name in self.defaults and not group[name] >= 0:
                raise ValueError(f"{name} must not be negative, but got {group[name]}")

    def zero_grad(self, set_to_none: bool = True) -> None:
        """Forget the gradients, which each backward pass would otherwise add to."""
        for parameter in self._parameters():
            if set_to_none:
                parameter.grad = None
            elif parameter.grad is not None:
                parameter.grad = parameter.grad.detach().zero_()

    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        """Update each parameter that has a gradient. ``closure`` may compute the loss first."""
        loss = None
        if closure is not None:
            with enable_grad():
                loss = closure()
        with no_grad():
            for group in self.param_groups:
                for parameter in group["params"]:
                    if (grad := parameter.grad) is not None:
                        grad = -grad if group.get("maximize") else grad
                        self.update(parameter, grad, self.state[parameter], group)
        return loss

    def update(self, parameter: Tensor, grad: Tensor, state: State, group: Group) -> None:
        """Change one parameter in place. ``state`` starts empty, and is kept between steps."""
        raise NotImplementedError(f"{type(self).__name__} must define update() or step()")

    def state_dict(self) -> dict[str, Any]:
        """The state and the options, with each parameter replaced by its number."""
        numbers = {parameter: number for number, parameter in enumerate(self._parameters())}
        return {
            "state": {numbers[p]: dict(state) for p, state in self.state.items() if state},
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
        pairs = zip(self.param_groups, saved_groups)
        groups = [{**own, **saved, "params": own["params"]} for own, saved in pairs]
        for group in groups:
            self.check_options(group)
        numbers = (number for group in saved_groups for number in group["params"])
        state = {
            parameter: {name: _copy_for(parameter, name, value) for name, value in saved.items()}
            for number, parameter in zip(numbers, self._parameters())
            if (saved := state_dict["state"].get(number))
        }
        self.param_groups, self.state = groups, defaultdict(dict, state)

    def __repr__(self) -> str:
        lines = [f"{type(self).__name__} ("]
        for number, group in enumerate(self.param_groups):
            lines.append(f"Parameter Group {number}")
            lines += [f"    {name}: {group[name]}" for name in sorted(group) if name != "params"]
        return "\n".join([*lines, ")"])


def _ordered(params: Iterable[Any]) -> list[Any]:
    """A set is refused because ``state_dict`` knows a parameter only by its position."""
    if isinstance(params, (Tensor, set)) or not isinstance(params, Iterable):
        raise TypeError(f"give model.parameters() or a list, not a {type(params).__name__}")
    return list(params)


def _copy_for(parameter: Tensor, name: str, value: Any) -> Any:
    if not isinstance(value, Tensor):
        return value
    if name == "step":  # PyTorch counts in a tensor
        return int(value)
    if value.dim() and value.shape != parameter.shape:
        raise ValueError(
            f"the saved {name} is {list(value.shape)}, but its parameter is {list(parameter.shape)}"
        )
    return value.detach().to(parameter, copy=True)
