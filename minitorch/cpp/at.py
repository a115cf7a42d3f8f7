"""``at::``, the namespace of ATen, whose factories make plain Tensors.

Upstream: ``ATen/ATen.h``.
"""

# ruff: noqa: I001
from typing import NoReturn as _NoReturn

from minitorch.functions import *  # noqa: F403
from minitorch import functions as _functions
from minitorch.aten.tensor import Tensor as Tensor
from minitorch.aten.type import Type as Type, get_type as _get_type
from minitorch.autograd import Variable as Variable
from minitorch.core import promotion as _promotion
from minitorch.core.backend import (
    Backend as Backend,
    backend_to_cpu as backend_to_cpu,
    backend_to_cuda as backend_to_cuda,
    backend_to_device_type as backend_to_device_type,
    device_type_to_backend as device_type_to_backend,
)
from minitorch.core.deprecated_type_properties import (
    DeprecatedTypeProperties as DeprecatedTypeProperties,
    get_deprecated_type_properties as get_deprecated_type_properties,
)
from minitorch.core.device import Device as Device, DeviceType as DeviceType
from minitorch.core.layout import Layout as Layout
from minitorch.core.scalar_type import ScalarType as ScalarType
from minitorch.core.tensor_options import TensorOptions as TensorOptions
from minitorch.core.type_meta import (
    TypeMeta as TypeMeta,
    scalar_type_to_type_meta as scalar_type_to_type_meta,
    type_meta_to_scalar_type as type_meta_to_scalar_type,
)
from minitorch.cpp.dispatch import (
    dispatch_all_types as dispatch_all_types,
    dispatch_all_types_and_complex as dispatch_all_types_and_complex,
    dispatch_all_types_and_half as dispatch_all_types_and_half,
    dispatch_complex_types as dispatch_complex_types,
    dispatch_floating_and_complex_types as dispatch_floating_and_complex_types,
    dispatch_floating_types as dispatch_floating_types,
    dispatch_floating_types_and_half as dispatch_floating_types_and_half,
    dispatch_integral_types as dispatch_integral_types,
)
from minitorch.cpp.factories import Factories as _Factories
from minitorch.cpp.std import ArrayRef as ArrayRef

# Since #10478 these are device types. Before it, they were Backends.
kCPU, kCUDA, kPrivateUse1 = DeviceType.CPU, DeviceType.CUDA, DeviceType.PrivateUse1
kStrided, kSparse = Layout.Strided, Layout.Sparse

kByte = kUInt8 = ScalarType.Byte
kChar = kInt8 = ScalarType.Char
kShort = kInt16 = ScalarType.Short
kInt = kInt32 = ScalarType.Int
kLong = kInt64 = ScalarType.Long
kHalf = kFloat16 = ScalarType.Half
kFloat = kFloat32 = ScalarType.Float
kDouble = kFloat64 = ScalarType.Double
kComplexFloat, kComplexDouble = ScalarType.ComplexFloat, ScalarType.ComplexDouble
kBool, kBFloat16 = ScalarType.Bool, ScalarType.BFloat16

# Each starts a chain of options: dtype(kFloat).device(kCUDA, 1).requires_grad(True).
dtype, device, layout = TensorOptions().dtype, TensorOptions().device, TensorOptions().layout


def requires_grad(requires_grad: bool = True) -> TensorOptions:
    """Options that ask for a gradient, and set nothing else."""
    return TensorOptions().requires_grad(requires_grad)


def promote_types(a: ScalarType, b: ScalarType) -> ScalarType:
    """The smallest ScalarType that serves for both."""
    meta = _promotion.promote_types(scalar_type_to_type_meta(a), scalar_type_to_type_meta(b))
    return type_meta_to_scalar_type(meta)


def dot_out(out: Tensor, a: Tensor, b: Tensor) -> Tensor:
    """``dot`` into ``out``, which must have the operands' dtype."""
    return _functions.dot(a, b, out=out)


_tensors = _Factories(_get_type(Backend.CPU))
tensor = _tensors.flat_tensor
empty, zeros, ones, full = _tensors.empty, _tensors.zeros, _tensors.ones, _tensors.full
rand, randn = _tensors.rand, _tensors.randn
from_blob, sparse_coo_tensor = _tensors.from_blob, _tensors.sparse_coo_tensor


def __getattr__(name: str) -> _NoReturn:
    advice = f": since #10478, write Backend.{name[1:]}" if name.startswith("kSparseC") else ""
    raise AttributeError(f"the namespace has no {name}{advice}", name=name)
