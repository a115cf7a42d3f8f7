"""``trace``: watch calls go down through the layers.

A Tracer is one more layer, like VariableType. While a trace is open, one stands above autograd and
another below it. Afterwards none does, so tracing costs nothing when it is off.

Upstream: ``TorchDispatchMode``, and the ``TORCH_SHOW_DISPATCH_TRACE`` switch of a debug build.
"""

from __future__ import annotations

import inspect
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from minitorch.aten.dispatch import use_layer
from minitorch.aten.layer import Layer
from minitorch.aten.op import Op
from minitorch.aten.python.fallback import Fallback
from minitorch.aten.tensor import Tensor
from minitorch.aten.type import Type
from minitorch.autograd import Node, Variable, VariableType
from minitorch.backends.cpu import choose, pointwise
from minitorch.backends.cpu.type import CPUType
from minitorch.backends.cuda.driver import Dim3
from minitorch.backends.cuda.runtime import launch_observers
from minitorch.explain import tables
from minitorch.explain.tables import Cell, Row

PACKAGE = Path(__file__).parents[1]
OPERATOR_MODULES = ("minitorch.aten.", "minitorch.nn.functional")
TINTS = {
    "node": tables.PURPLE,
    "operator": tables.BLUE,
    "autograd": tables.ORANGE,
    "backend": tables.GREEN,
    "kernel": tables.GREY,
}


@dataclass
class Call:
    """One line of a trace."""

    #: ``"operator"``, ``"autograd"``, ``"backend"`` or ``"kernel"``; or ``"node"`` of a graph.
    layer: str
    name: str
    file: str
    line: int
    #: How many calls it is inside.
    depth: int = 0
    #: What came of it.
    note: str = ""


@dataclass(repr=False)
class Trace:
    """The calls that were made, in the order in which they began. It keeps no tensor alive."""

    calls: list[Call] = field(default_factory=list)

    def _rows(self) -> Iterator[Row]:
        for call in self.calls:
            file = Path(call.file)
            short = file.relative_to(PACKAGE) if file.is_relative_to(PACKAGE) else Path(file.name)
            name = Cell("  " * call.depth + call.name, TINTS[call.layer])
            yield name, Cell(call.note), Cell(f"{short.as_posix()}:{call.line}")

    def __repr__(self) -> str:
        return tables.as_text(self._rows()) or "(no call reached a Type)"

    def _repr_html_(self) -> str | None:
        rows = ([Cell(call.layer), *row] for call, row in zip(self.calls, self._rows()))
        return tables.as_html(rows) if self.calls else None


@contextmanager
def trace() -> Iterator[Trace]:
    """Record this thread's calls, from each operator down to its kernel, with file and line."""
    recorder = _Recorder()

    def above(inner: Type) -> Type:
        return Tracer(inner, recorder) if inner.is_variable() else inner

    with use_layer(above), use_layer(partial(Tracer, recorder=recorder), below_autograd=True):
        launch_observers.append(recorder.launched)
        try:
            yield recorder.trace
        finally:
            launch_observers.remove(recorder.launched)
            recorder.open.clear()


class Tracer(Fallback):
    """A layer that notes each primitive, under the name of the VariableType or backend below."""

    def __init__(self, inner: Type, recorder: _Recorder) -> None:
        super().__init__(inner)
        self.recorder, self.served = recorder, inner
        while isinstance(self.served, Layer) and not isinstance(self.served, VariableType):
            self.served = self.served.inner

    def handle(self, primitive: Callable[..., Any], *arguments: Any) -> Any:
        return self.recorder.call(self.served, primitive, *arguments)


class _Recorder:
    def __init__(self) -> None:
        self.trace = Trace()
        self.thread = threading.get_ident()
        #: The frames of the calls that the last one was inside, outermost first.
        self.open: list[FrameType] = []

    def call(self, served: Type, primitive: Callable[..., Any], *args: Any) -> Any:
        name = primitive.__name__
        op = args[0] if args and isinstance(args[0], Op) else None
        method = getattr(type(served), name)
        layer, owner = ("autograd", "VariableType") if served.is_variable() else ("backend", served)
        if type(served).__module__.partition(".")[0] != "minitorch":
            owner = type(served).__name__
        call = _call_of(layer, f"{owner}.{name}({op.name if op else ''})", method.__code__)
        self._add(call, sys._getframe())
        try:
            if op and method in (CPUType.unary, CPUType.binary, CPUType.binary_):
                spec = args[1].spec if method is CPUType.binary_ else args[-1]
                self.trace.calls.append(_cpu_kernel(op, spec, args[1], call.depth + 1))
            result = primitive(*args)
        except Exception as error:
            call.note = f"raised {type(error).__name__}"
            raise
        call.note = _outcome(layer, name, args, result)
        return result

    def launched(self, name: str, grid: Dim3, block: Dim3) -> None:
        if threading.get_ident() == self.thread:
            launcher = sys._getframe(2)
            call = Call("kernel", name, launcher.f_code.co_filename, launcher.f_lineno)
            call.note = f"grid {grid}, block {block}"
            self._add(call, sys._getframe())

    def _add(self, call: Call, frame: FrameType) -> None:
        """Operators and Nodes are no layers, so they are found on Python's stack instead."""
        path = [*self._enclosing(frame), (frame, call)]
        for depth, (outer, outer_call) in enumerate(path):
            if self.open[depth : depth + 1] != [outer] and outer_call:
                outer_call.depth = depth
                self.trace.calls.append(outer_call)
        self.open[:] = [outer for outer, _ in path]

    def _enclosing(self, innermost: FrameType) -> Iterator[tuple[FrameType, Call | None]]:
        frames, frame = [], innermost.f_back
        while frame is not None:
            frames.append(frame)
            frame = frame.f_back
        last = ""  # an operator's helpers, and a Node's parent class, get no line of their own
        for frame in reversed(frames):
            code, module = frame.f_code, frame.f_globals.get("__name__", "")
            if code is _Recorder.call.__code__:
                if frame.f_locals["self"] is self:
                    last = "primitive"
                    yield frame, None
            elif code.co_name == "apply" and isinstance(node := frame.f_locals.get("self"), Node):
                if last != "node":
                    last = "node"
                    yield frame, _call_of(last, node.name(), code)
            elif last != "operator" and _is_operator(module, code):
                last = "operator"
                yield frame, _call_of(last, code.co_name, code)


def _is_operator(module: str, code: CodeType) -> bool:
    is_helper = "<" in code.co_qualname or code.co_qualname.startswith(
        ("_", "Type.", "Layer.", "Fallback.")
    )
    return module.startswith(OPERATOR_MODULES) and not is_helper


def _call_of(layer: str, name: str, code: CodeType) -> Call:
    return Call(layer, name, code.co_filename, code.co_firstlineno)


def _outcome(layer: str, primitive: str, args: tuple[Any, ...], result: Any) -> str:
    if layer == "backend":
        return f"gives {tables.kind_of(result)}" if isinstance(result, Tensor) else ""
    notes = []
    if primitive.endswith("_"):
        result = next(x for x in args if isinstance(x, Variable))
        notes.append(f"version {result.current_version()}")
    elif isinstance(result, tuple) and result:
        result = result[0]
    if isinstance(result, Variable):
        written = result.base() if notes and result.is_view() else result
        node = written.grad_fn_unsafe()
        notes.append(f"grad_fn {node.name()}" if node else "no history")
    return ", ".join(notes)


def _cpu_kernel(op: Op, spec: Any, operand: Tensor, depth: int) -> Call:
    """The row of the CPU's table, and what ``kernel_for`` wrapped it in."""
    kernel = choose.kernel_for(op, spec)
    lines = inspect.getsource(pointwise).splitlines()
    row = next((n for n, line in enumerate(lines, 1) if f'"{op.name}":' in line), 0)
    code = getattr(kernel, "__code__", None)
    file, line = (code.co_filename, code.co_firstlineno) if code else (pointwise.__file__, row)
    return Call("kernel", _kernel_name(kernel), file, line, depth, f"on {operand.dtype.name}")


def _kernel_name(kernel: Callable[..., Any]) -> str:
    if not inspect.isfunction(kernel):
        return f"numpy.{getattr(kernel, '__name__', kernel)}"
    wrapped = inspect.getclosurevars(kernel).nonlocals.get("kernel")
    if wrapped is None:
        return kernel.__name__
    return f"{kernel.__qualname__.partition('.')[0]}({_kernel_name(wrapped)})"
