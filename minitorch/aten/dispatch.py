"""Dispatch: which Type gets a call first, on this thread.

Usually that is the tensor's own Type. For a Variable on the CPU it is ``VariableType(CPUType)``, in
which VariableType is autograd's layer. ``use_layer`` adds a layer above autograd, or below it:

    Above( VariableType( Below( CPUType ) ) )

Upstream: ``c10/core/impl/LocalDispatchKeySet.h``, and in Python ``TorchDispatchMode``.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from minitorch.aten.type import Type


class ActiveLayers(threading.local):
    """The layers that are in use. Each thread has its own."""

    def __init__(self) -> None:
        #: For each open ``with use_layer(...)`` block, oldest first, the arguments of that call.
        self.blocks: dict[object, tuple[Callable[[Type], Type], bool]] = {}
        #: The answers that ``top`` has given since ``blocks`` last changed.
        self.tops: dict[Type, Type] = {}

    def top(self, own: Type) -> Type:
        """The outermost layer around a tensor's own Type."""
        if own not in self.tops:
            top = own
            for make, below_autograd in self.blocks.values():
                if below_autograd:
                    top = top.with_layer_below(make)
            for make, below_autograd in self.blocks.values():
                if not below_autograd:
                    top = make(top)
            self.tops[own] = top
        return self.tops[own]


active_layers = ActiveLayers()


@contextmanager
def use_layer(make: Callable[[Type], Type], *, below_autograd: bool = False) -> Iterator[None]:
    """Send this thread's primitives through a layer, until the block ends.

    ``make`` is a subclass of Layer, or any function that wraps a Type in a layer. It is called for
    each Type in use, and again when another block begins or ends, so keep any totals outside the
    layer. Above autograd, a layer sees results with their history. Below, it sees what the backend
    is asked to do. Of two layers in the same place, the newer gets each call first.
    """
    if not callable(make):
        raise TypeError(
            f"use_layer takes a Layer's class, or a function that makes one, not {make}"
        )
    blocks, tops = active_layers.blocks, active_layers.tops
    block = object()  # a key of its own, since two blocks may use one layer
    blocks[block] = make, below_autograd
    tops.clear()
    try:
        yield
    finally:
        del blocks[block]
        tops.clear()
