"""VariableVersion and SavedVariable: how a backward pass knows that its tensors are unchanged.

Saving a tensor does not copy it. It notes the tensor's version, which every write increments. If
that has changed by the time of the backward pass, the values are gone, and that is an error.

Upstream: ``torch/csrc/autograd/variable_version.h`` and ``saved_variable.h`` of 1.0.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from minitorch.autograd.node import Edge, Node
from minitorch.core.grad_mode import grad_mode

if TYPE_CHECKING:
    from minitorch.autograd.variable import Variable


class VariableVersion:
    """The count of writes to some memory. A Variable and all its views share one."""

    value = 0
    #: The user's lines that made the last write, if anomaly detection was on.
    last_write: str | None = None

    def current_version(self) -> int:
        return self.value


class SavedVariable:
    """A Variable that a Node will need. ``is_output`` says that it is that Node's own result.

    A result holds its Node, so for the Node to hold the result would be a cycle. A result is
    therefore saved without its history, and gets it back when it is unpacked.
    """

    def __init__(self, variable: Variable, is_output: bool) -> None:
        self.variable = variable.detach() if is_output else variable
        self.version = variable.current_version()
        self.is_output = is_output
        self.output_nr = variable.output_nr if is_output else 0

    def unpack(self, saved_for: Node | None = None) -> Variable:
        """The Variable, with its history. Raises if it has been written to since it was saved."""
        if self.variable.current_version() != self.version:
            raise RuntimeError(self._explain_change(saved_for))
        if self.is_output and saved_for is None:
            raise RuntimeError("a saved output must be given its grad_fn to be unpacked")
        if self.is_output and grad_mode.enabled:  # the history matters only to a second derivative
            result = self.variable.detach()
            result.set_gradient_edge(Edge(saved_for, self.output_nr))
            return result
        return self.variable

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


class SavedList(list[SavedVariable | None]):
    """Several Variables that are saved under one name, such as the indices of a ``gather``."""

    def unpack(self, saved_for: Node) -> list[Variable | None]:
        return [None if item is None else item.unpack(saved_for) for item in self]
