"""See inside: each of these gives text by ``str()``, and a picture in a notebook.

They read the live objects, and nothing below this package knows of it.

Upstream has no one counterpart. ``TorchDispatchMode`` is the nearest thing to ``trace``.
"""

from minitorch.explain.graphs import Graph, graph
from minitorch.explain.layouts import StorageLayout, layout
from minitorch.explain.stepping import Step, Steps, steps
from minitorch.explain.tracing import Call, Trace, trace

__all__ = ["trace", "Trace", "Call", "layout", "StorageLayout", "graph", "Graph"]
__all__ += ["steps", "Steps", "Step"]
