"""Op: the identity of an operator. It travels down with a call, to say which arithmetic is meant.

On the way, two tables are searched for its name: autograd's for the derivative, and the backend's
for the kernel.

Upstream: an entry of ``native_functions.yaml``.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from minitorch.core.type_meta import Category, TypeMeta

# The sets of dtypes that an operator may accept.
INTEGRAL = (Category.BOOL, Category.INTEGER)
FLOATING = (Category.FLOATING,)
INEXACT = (Category.FLOATING, Category.COMPLEX)
ORDERED = (*INTEGRAL, Category.FLOATING)
REAL = (Category.INTEGER, Category.FLOATING)
NUMERIC = (Category.INTEGER, *INEXACT)
ALL = (*INTEGRAL, *INEXACT)


@dataclass(frozen=True, eq=False, slots=True)
class Op:
    """An operator's name and signature, and the dtypes that it has kernels for."""

    name: str
    #: The names of its arguments, by which its derivatives ask for them.
    parameters: tuple[str, ...] = ("input",)
    accepts: tuple[Category, ...] = ALL
    #: Whether integer operands become the default dtype first, as they do for ``sin``.
    to_float: bool = False
    #: The result's dtype, where it is not the operands'. A comparison gives bool.
    returns: Callable[[TypeMeta], TypeMeta] | None = None
    #: What PyTorch calls the result's ``grad_fn``, where that is not ``<Name>Backward0``.
    node_name: str | None = None
    #: For a view: whether autograd notes that the result shares its input's memory. An operator
    #: turns this off for a temporary view that the user will never see.
    tracks_view: bool = True


# ``clone()`` and ``to()`` are both a copy. They share a kernel and a derivative, and so a name.
CLONE = Op("copy", node_name="CloneBackward0")
TO_COPY = Op("copy", node_name="ToCopyBackward0")
