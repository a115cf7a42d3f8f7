"""Variables, the graph that they record, and the engine that walks it. It imports no backend.

The files here are the ideas. ``derivatives/`` has the formulas by family, and ``python/`` the tools
that users call around a pass. Stored pickles name ``hooks`` and ``pickling``, so those never move.

Upstream: ``torch/csrc/autograd`` and ``torch.autograd``.
"""

from minitorch.autograd import derivatives as derivatives  # which fills the table
from minitorch.autograd.factories import make_variable, make_variable_view
from minitorch.autograd.function import Function, FunctionCtx
from minitorch.autograd.hooks import RemovableHandle
from minitorch.autograd.node import Edge, Node
from minitorch.autograd.python.anomaly import detect_anomaly, set_detect_anomaly
from minitorch.autograd.python.grad import backward, grad
from minitorch.autograd.python.grad_mode import enable_grad, no_grad, set_grad_enabled
from minitorch.autograd.python.gradcheck import GradcheckError, gradcheck, gradgradcheck
from minitorch.autograd.saved_variable import SavedVariable, VariableVersion
from minitorch.autograd.variable import Variable, as_variable_ref
from minitorch.autograd.variable_type import VariableType

__all__ = [
    "Variable",
    "VariableType",
    "make_variable",
    "make_variable_view",
    "as_variable_ref",
    "Edge",
    "Node",
    "VariableVersion",
    "SavedVariable",
    "Function",
    "FunctionCtx",
    "RemovableHandle",
    "backward",
    "grad",
    "gradcheck",
    "gradgradcheck",
    "GradcheckError",
    "no_grad",
    "enable_grad",
    "set_grad_enabled",
    "detect_anomaly",
    "set_detect_anomaly",
]
