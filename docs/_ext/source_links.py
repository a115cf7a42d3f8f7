"""Sphinx extension: links a name to its source although the function is defined under another.

``Tensor.add`` is ``add`` in aten/ops/arithmetic.py, and ``minitorch.eye`` is a bound method.
viewcode looks only for a definition of the very name, so it is told of these as well.
"""

import inspect
from functools import cache

from sphinx.pycode import ModuleAnalyzer

import minitorch
from minitorch.aten.ops.methods import Methods


def setup(app):
    app.connect("viewcode-follow-imported", module_of)
    app.connect("viewcode-find-source", source_and_tags)
    return {"parallel_read_safe": True}


@cache
def functions() -> dict[str, object]:
    named = {name: value for name, value in vars(minitorch).items() if inspect.ismethod(value)}
    members = vars(Methods) | vars(minitorch.Tensor)
    named |= {f"Tensor.{name}": value for name, value in members.items()}
    bare = {name: inspect.unwrap(getattr(value, "fget", value)) for name, value in named.items()}
    return {name: value for name, value in bare.items() if hasattr(value, "__code__")}


def module_of(app, module: str, name: str) -> str | None:
    function = functions().get(name) if module == "minitorch" else None
    return function and function.__globals__["__name__"]


def source_and_tags(app, module: str):
    if not module.startswith("minitorch."):
        return None
    analyzer = ModuleAnalyzer.for_module(module)
    analyzer.find_tags()
    tags = dict(analyzer.tags)
    for name, function in functions().items():
        if function.__globals__["__name__"] == module:
            lines, first = inspect.getsourcelines(function)
            tags[name] = ("def", first, first + len(lines) - 1)
    return analyzer.code, tags
