"""`--target torch`: real PyTorch, for the clauses that Python can see.

Only the C++ spellings are translated here. Tensors are PyTorch's own, with nothing wrapped.
"""

import importlib
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from minitorch_conformance.outcomes import SCALAR_TYPE_NAMES

real: Any = importlib.import_module("torch")


class Options:
    """TensorOptions, as the keyword arguments that Python's factories take."""

    def __init__(self, **keywords: object) -> None:
        self.keywords = keywords

    def dtype(self, dtype: object) -> "Options":
        return Options(**self.keywords, dtype=dtype)

    def requires_grad(self, requires_grad: bool = True) -> "Options":
        return Options(**self.keywords, requires_grad=requires_grad)


def taking_options(factory: Callable[..., object]) -> Callable[..., object]:
    def call(first: object, options: object = None) -> object:
        keywords = options.keywords if isinstance(options, Options) else {"dtype": options}
        return factory(first, **keywords)

    return call


torch = SimpleNamespace(
    **{f"k{cpp}": getattr(real, python) for python, cpp in SCALAR_TYPE_NAMES.items()},
    kCPU="cpu",
    kCUDA="cuda",
    Device=real.device,
    dtype=Options().dtype,
    requires_grad=Options().requires_grad,
    tensor=taking_options(real.tensor),
    zeros=taking_options(real.zeros),
    ones=taking_options(real.ones),
    python_tensor=real.tensor,
    dot_out=lambda out, a, b: real.dot(a, b, out=out),
    ctc_loss=real.nn.functional.ctc_loss,
    promote_types=real.promote_types,
    no_grad=real.no_grad,
    autograd=real.autograd,
    cuda=real.cuda,
)
