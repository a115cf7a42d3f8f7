"""PyTorch's core, small enough to read. ``import minitorch as torch`` runs ordinary programs.

This file only gathers the public names. To read the source, start at ``core/device.py``.
"""

# ruff: noqa: I001
from importlib import import_module as _import_module
from math import e as e, inf as inf, nan as nan, pi as pi
from typing import TYPE_CHECKING as _TYPE_CHECKING

from minitorch import backends as backends  # first, as it registers the Types
from minitorch import autograd as autograd, cuda as cuda, library as library, sparse as sparse
from minitorch.aten.ops.factories import Factories as _Factories
from minitorch.aten.generator import (
    Generator as Generator,
    default_generator as default_generator,
    get_rng_state as get_rng_state,
    initial_seed as initial_seed,
    seed as seed,
    set_rng_state as set_rng_state,
    manual_seed as manual_seed,
)
from minitorch.aten.errors import OutOfMemoryError as OutOfMemoryError
from minitorch.aten.python.printing import set_printoptions as set_printoptions
from minitorch.aten.storage import Storage as Storage
from minitorch.aten.tensor import Tensor as Tensor
from minitorch.aten.type import Type as Type, get_type as get_type, register_type as register_type
from minitorch.autograd.python.anomaly import is_anomaly_enabled as is_anomaly_enabled
from minitorch.autograd.variable import Variable as Variable
from minitorch.autograd.variable_type import variable_type as _variable_type
from minitorch.backends.cpu.parallel import (
    get_num_threads as get_num_threads,
    set_num_threads as set_num_threads,
)
from minitorch.core.backend import (
    Backend as Backend,
    backend_to_cpu as backend_to_cpu,
    backend_to_cuda as backend_to_cuda,
    backend_to_device_type as backend_to_device_type,
    device_type_to_backend as device_type_to_backend,
)
from minitorch.core.deprecated_type_properties import (
    DeprecatedTypeProperties as DeprecatedTypeProperties,
)
from minitorch.core.device import Device as Device, DeviceType as DeviceType
from minitorch.core.geometry import Size as Size
from minitorch.core.grad_mode import is_grad_enabled as is_grad_enabled
from minitorch.autograd.python.grad_mode import (
    enable_grad as enable_grad,
    inference_mode as inference_mode,
    no_grad as no_grad,
    set_grad_enabled as set_grad_enabled,
)
from minitorch.core.layout import Layout as Layout
from minitorch.core.limits import finfo as finfo, iinfo as iinfo
from minitorch.core.promotion import (
    can_cast as can_cast,
    get_default_dtype as get_default_dtype,
    promote_types as promote_types,
    set_default_dtype as set_default_dtype,
)
from minitorch.core.scalar_type import ScalarType as ScalarType
from minitorch.core.tensor_options import TensorOptions as TensorOptions
from minitorch.core.type_meta import (
    TypeMeta as TypeMeta,
    bfloat16 as bfloat16,
    complex64 as complex64,
    complex128 as complex128,
    float16 as float16,
    float32 as float32,
    float64 as float64,
    int8 as int8,
    int16 as int16,
    int32 as int32,
    int64 as int64,
    uint8 as uint8,
    scalar_type_to_type_meta as scalar_type_to_type_meta,
    type_meta_to_scalar_type as type_meta_to_scalar_type,
)
from minitorch.core.type_meta import bool_ as _bool
from minitorch.functions import *  # noqa: F403
from minitorch import stored_names as _stored_names  # noqa: F401

__version__ = "0.1.0"

device, dtype, layout = Device, TypeMeta, Layout
strided, sparse_coo = Layout.Strided, Layout.Sparse
bool, short, int, long = _bool, int16, int32, int64
half, float, double, cfloat, cdouble = float16, float32, float64, complex64, complex128

_variables = _Factories(_variable_type(get_type(Backend.CPU)))
tensor = _variables.tensor
as_tensor = _variables.as_tensor
from_numpy = _variables.from_numpy
from_dlpack = _variables.from_dlpack
sparse_coo_tensor = _variables.sparse_coo_tensor
empty = _variables.empty
zeros = _variables.zeros
ones = _variables.ones
full = _variables.full
eye = _variables.eye
arange = _variables.arange
linspace = _variables.linspace
rand = _variables.rand
randn = _variables.randn
normal = _variables.normal
randint = _variables.randint
randperm = _variables.randperm

newaxis = None

# These are built on the names above, and wait for their first use, to keep the import quick.
if _TYPE_CHECKING:
    from minitorch import nn as nn, optim as optim
    from minitorch.serialization import load as load, save as save
else:

    def __getattr__(name: str) -> object:
        if name in ("nn", "optim"):
            return _import_module(f"minitorch.{name}")
        if name in ("load", "save"):
            return getattr(_import_module("minitorch.serialization"), name)
        advice = ""
        if name.endswith("Tensor"):
            advice = ": use tensor(data, dtype=...), or isinstance(x, Tensor) and x.dtype"
        elif name.endswith("_format") or name.startswith("channels_last"):
            advice = ": there are no memory formats, so leave the argument out"
        raise AttributeError(f"module 'minitorch' has no attribute {name!r}{advice}")
