"""Variables, the graph that they record, and the engine that walks it. It imports no backend.

Upstream: ``torch/csrc/autograd`` and ``torch.autograd``.
"""

from minitorch.autograd.anomaly import detect_anomaly, set_detect_anomaly
from minitorch.autograd.function import Function, FunctionCtx
from minitorch.autograd.gradcheck import GradcheckError, gradcheck, gradgradcheck
from minitorch.autograd.hooks import RemovableHandle
from minitorch.autograd.node import Edge, Node
from minitorch.autograd.passes import backward, grad
from minitorch.autograd.saved_variable import SavedVariable, VariableVersion
from minitorch.autograd.variable import Variable
from minitorch.autograd.variable_type import (
    VariableType,
    as_variable_ref,
    make_variable,
    make_variable_view,
)
from minitorch.core.grad_mode import enable_grad, no_grad, set_grad_enabled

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
