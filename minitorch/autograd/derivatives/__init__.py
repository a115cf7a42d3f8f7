"""The formulas, by family. Importing this fills the table in ``autograd/formula.py``.

Each is written in differentiable operators, so its own derivative comes free. For complex
numbers a gradient is the conjugate of the derivative, which is what descent needs.
"""

from minitorch.autograd.derivatives import (
    arithmetic,
    more_arithmetic,
    moving,
    pointwise,
    products,
    reductions,
)

__all__ = ["arithmetic", "more_arithmetic", "pointwise", "reductions", "products", "moving"]
