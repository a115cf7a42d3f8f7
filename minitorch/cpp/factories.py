"""The factories as C++ spells them: the last argument is the options, in place of keywords.

Upstream: the generated ``ATen/Functions.h`` and ``torch/csrc/autograd/variable_factories.h``.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minitorch.aten.ops import factories, sparse
from minitorch.aten.python.arguments import int_tuple
from minitorch.aten.tensor import Tensor
from minitorch.aten.type import Type
from minitorch.core.layout import Layout
from minitorch.core.promotion import Number
from minitorch.core.scalar_type import ScalarType
from minitorch.core.tensor_options import OptionsLike, TensorOptions
from minitorch.core.type_meta import type_meta_to_scalar_type
from minitorch.cpp.literals import read_flat, read_nested

Sizes = Sequence[int]
Options = OptionsLike | None


class Factories:
    """Makes plain Tensors for ``at`` or Variables for ``torch``, according to ``type``."""

    def __init__(self, type: Type) -> None:
        self._python = factories.Factories(type)

    def read_options(self, options: Options) -> TensorOptions:
        """The implicit conversion of the last argument."""
        return TensorOptions(options)

    def _keywords(self, options: Options) -> factories.Options:
        read = self.read_options(options)
        return {
            "dtype": read.dtype(),
            "device": read.device(),
            "layout": read.layout(),
            "requires_grad": read.requires_grad(),
        }

    def empty(self, sizes: Sizes, options: Options = None) -> Tensor:
        """A tensor whose elements are whatever the memory held."""
        return self._python.empty(sizes, **self._keywords(options))

    def zeros(self, sizes: Sizes, options: Options = None) -> Tensor:
        """A tensor of zeros."""
        return self._python.zeros(sizes, **self._keywords(options))

    def ones(self, sizes: Sizes, options: Options = None) -> Tensor:
        """A tensor of ones."""
        return self._python.ones(sizes, **self._keywords(options))

    def full(self, sizes: Sizes, value: Number, options: Options = None) -> Tensor:
        """A tensor of one value, which has no say in the dtype."""
        return self._python.full(sizes, value, **self._keywords(options))

    def rand(self, sizes: Sizes, options: Options = None) -> Tensor:
        """Numbers drawn evenly from ``[0, 1)``."""
        return self._python.rand(sizes, **self._keywords(options))

    def randn(self, sizes: Sizes, options: Options = None) -> Tensor:
        """Numbers drawn from the standard normal distribution."""
        return self._python.randn(sizes, **self._keywords(options))

    def tensor(self, data: Any, options: Options = None) -> Tensor:
        """``torch::tensor``. The data gives the shape, and the dtype unless options name one."""
        read = self.read_options(options)
        return self._convert(read_nested(data, read.dtype() if read.has_dtype() else None), read)

    def flat_tensor(self, data: Any, options: Options = None) -> Tensor:
        """``at::tensor``. It never asks whether options name a dtype, and unset ones say Float."""
        array, read = read_flat(data), self.read_options(options)
        result = self._convert(array, read if options is None else read.dtype(read.dtype()))
        if result.scalar_type() is ScalarType.Bool:
            raise RuntimeError("\"tensor_cpu\" not implemented for 'Bool': call torch.tensor()")
        return result

    def _convert(self, array: NDArray[Any], options: TensorOptions) -> Tensor:
        if options.layout() is not Layout.Strided:
            raise RuntimeError("this factory makes dense tensors: call to_sparse() on its result")
        return _with_grad(self._python.from_numpy(array).to(options), options)

    def from_blob(self, data: Any, sizes: Sizes, options: Options = None) -> Tensor:
        """A tensor over the bytes of an array or another buffer, read as the options' dtype."""
        read = self.read_options(options)
        if not read.device().is_cpu():
            raise RuntimeError(f"from_blob() wraps host memory: move its result to {read.device()}")
        memory, shape = np.frombuffer(data, np.uint8), int_tuple((sizes,))
        if (needed := np.prod(shape, dtype=object) * read.dtype().itemsize) > memory.size:
            raise RuntimeError(
                f"sizes {list(shape)} of {read.dtype()} take {needed} bytes, but the blob has "
                f"{memory.size}. Name its dtype in the options."
            )
        return self._convert(np.ndarray(shape, read.dtype().numpy, memory), read)

    def sparse_coo_tensor(
        self, indices: Tensor, values: Tensor, sizes: Sizes, options: Options = None
    ) -> Tensor:
        """A sparse tensor of these parts. Unlike Python's factory, it converts neither."""
        read = self.read_options(options)
        if read.has_device() and read.device().type is not values.device.type:
            raise RuntimeError(
                f"device type of values ({values.device.type}) must match device type of sparse "
                f"tensor ({read.device().type}). Move the values with to()."
            )
        if read.has_dtype() and values.dtype != read.dtype():
            raise RuntimeError(
                f"dtype of values ({values.scalar_type()}) must match dtype of sparse tensor "
                f"({type_meta_to_scalar_type(read.dtype())}). Convert the values with to()."
            )
        return _with_grad(sparse.from_parts(indices, values, int_tuple((sizes,))), read)


def _with_grad(result: Tensor, options: TensorOptions) -> Tensor:
    return result.requires_grad_() if options.requires_grad() else result
