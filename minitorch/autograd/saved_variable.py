"""VariableVersion and SavedVariable: how a backward pass knows that its tensors are unchanged.

Saving a tensor does not copy it. It notes the tensor's version, which every write raises.

Upstream: ``torch/csrc/autograd/variable_version.h`` and ``saved_variable.h`` of 1.0.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from minitorch.aten.tensor_impl import make_tensor
from minitorch.core.grad_mode import grad_mode

if TYPE_CHECKING:
    from minitorch.autograd.node import Node
    from minitorch.autograd.variable import Variable


class VariableVersion:
    """The count of writes to some memory. A Variable and all its views share one."""

    __slots__ = ("last_write", "value")

    def __init__(self) -> None:
        self.value = 0
        #: The user's lines that made the last write, if anomaly detection was on.
        self.last_write: str | None = None

    def current_version(self) -> int:
        return self.value


class SavedVariable:
    """A Variable that a Node will need. ``is_output`` says that the Node is its own ``grad_fn``."""

    __slots__ = ("output_nr", "variable", "version")

    def __init__(self, variable: Variable, is_output: bool) -> None:
        self.output_nr = None
        if is_output:  # the Node holds this, so to hold the Node in turn would be a cycle
            self.output_nr, variable = variable.output_nr, _without_history(variable)
        self.variable = variable
        self.version = 0 if variable._counter is None else variable._counter.value

    def unpack(self, saved_for: Node | None = None) -> Variable:
        """The Variable, with its history. Raises if it has been written to since it was saved."""
        variable = self.variable
        if variable._counter is not None and variable._counter.value != self.version:
            raise RuntimeError(self._explain_change(saved_for))
        if self.output_nr is not None:
            if saved_for is None:
                raise RuntimeError("a saved output must be given its grad_fn to be unpacked")
            if grad_mode.enabled:
                variable = _without_history(variable)
                variable._set_link((saved_for, self.output_nr))
        return variable

    def _explain_change(self, node: Node | None) -> str:
        counter = self.variable.version_counter()
        message = (
            "one of the variables needed for gradient computation has been modified by an inplace "
            f"operation: {self.variable.spec}, which {node.name() if node else 'a node'} saved, "
            f"is at version {counter.value}; expected version {self.version} instead. "
            "Use the out-of-place operator, or write to a clone()."
        )
        if counter.last_write is None:
            return f"{message} To see the lines to blame, run under autograd.detect_anomaly()."
        return f"{message}\nIt was changed by:\n{counter.last_write}"


def _without_history(variable: Variable) -> Variable:
    """``detach``, but it makes no Storage for a tensor that has yet to need one."""
    twin: Any = make_tensor(variable.spec, variable.data_handle)
    twin._storage, twin._offset = variable._storage, variable._offset
    twin._counter = variable.version_counter()
    return twin  # type: ignore[no-any-return]


def freed_error(node: Node) -> RuntimeError:
    return RuntimeError(
        f"Trying to backward through the graph a second time, but the tensors that {node.name()} "
        "saved have been freed. Specify retain_graph=True in the first pass to keep them."
    )
