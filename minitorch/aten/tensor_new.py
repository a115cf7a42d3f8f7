"""``tensor()``: the factory that takes its shape and its dtype from data.

``minitorch.tensor`` is, in effect, ``TensorFactory(VariableType(CPUType())).tensor``. VariableType
is autograd's layer. So it makes Variables, although nothing here knows of autograd.

Upstream: ``torch/csrc/utils/tensor_new.cpp``.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from minitorch.aten.tensor_data_container import TensorDataContainer
from minitorch.aten.type import Type
from minitorch.core.device import DeviceLike
from minitorch.core.type_meta import DtypeLike, as_type_meta

if TYPE_CHECKING:
    from minitorch.aten.tensor import Tensor


class TensorFactory:
    """Makes Variables if ``type`` does, and otherwise plain Tensors."""

    def __init__(self, type: Type) -> None:
        self.type = type

    def tensor(
        self,
        data: Any,
        *,
        dtype: DtypeLike | None = None,
        device: DeviceLike | None = None,
        requires_grad: bool = False,
        pin_memory: bool = False,
    ) -> Tensor:
        """A new tensor with a copy of the data: a number, nested lists, an array or a tensor."""
        container = TensorDataContainer(data)
        chosen = container.python_dtype() if dtype is None else as_type_meta(dtype)
        result = container.convert_to_tensor(self.type, chosen, device)
        result = result.pin_memory() if pin_memory else result
        return result.requires_grad_(requires_grad) if requires_grad else result
