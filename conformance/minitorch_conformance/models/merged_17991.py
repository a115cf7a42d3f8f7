"""#17991 as it was merged: two operators no longer move an argument to their tensor's device.

Each had called `toType`, which both cast and moved. #20557 and #27039 put the moves back.
"""

from typing import Any

import minitorch
from minitorch import cpp
from minitorch.cpp import std as std
from minitorch_conformance.models.kit import namespaces


def check_device(name: str, argument: minitorch.Tensor, tensor: minitorch.Tensor) -> None:
    if argument.device != tensor.device:
        raise RuntimeError(f"expected {name} on {tensor.device}, but got {argument.device}")


class Tensor(minitorch.Tensor):
    def index_put_(self, indices: Any, values: Any, accumulate: bool = False) -> minitorch.Tensor:
        for index in indices if accumulate else ():  # the other path still moved them
            check_device("indices", index, self)
        return super().index_put_(indices, values, accumulate)


class Variable(Tensor, minitorch.Variable): ...


def ctc_loss(log_probs: Any, targets: Any, *lengths: Any, **options: Any) -> minitorch.Tensor:
    check_device("targets", targets, log_probs)
    return cpp.torch.ctc_loss(log_probs, targets, *lengths, **options)


at, torch = namespaces(Tensor, Variable)
torch.ctc_loss = ctc_loss
