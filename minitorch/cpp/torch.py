"""``torch::``, which is ``using namespace at`` with autograd, and factories that make Variables.

Upstream: ``torch/torch.h`` and ``torch/types.h``.
"""

# ruff: noqa: I001
from minitorch.cpp.at import *  # noqa: F403
from minitorch.cpp.at import __getattr__ as __getattr__
import minitorch as _python
from minitorch import autograd as autograd, cuda as cuda
from minitorch.aten.tensor_data_container import TensorDataContainer as TensorDataContainer
from minitorch.autograd import (
    Edge as Edge,
    Function as Function,
    SavedVariable as SavedVariable,
    VariableVersion as VariableVersion,
    as_variable_ref as as_variable_ref,
    grad as grad,
    gradgradcheck as gradgradcheck,
    make_variable as make_variable,
    make_variable_view as make_variable_view,
    no_grad as no_grad,
)
from minitorch.autograd import gradcheck as gradcheck
from minitorch.autograd.variable_type import variable_type as _variable_type
from minitorch.cpp.factories import Factories as _Factories
from minitorch.nn.functional import ctc_loss as ctc_loss

_variables = _Factories(_variable_type(_python.get_type(_python.Backend.CPU)))
tensor = _variables.tensor
empty, zeros, ones, full = _variables.empty, _variables.zeros, _variables.ones, _variables.full
rand, randn = _variables.rand, _variables.randn
from_blob, sparse_coo_tensor = _variables.from_blob, _variables.sparse_coo_tensor

#: The Python API's constructor, which #28523 set out to match.
python_tensor = _python.tensor
