"""The suite's own test: minitorch made wrong in one plausible way, which some clause must catch."""

import copy
import warnings

import numpy as np
import pytest
from minitorch_conformance import targets
from minitorch_conformance.clauses import CLAUSES
from minitorch_conformance.runner import check

import minitorch
from minitorch import Backend, DeprecatedTypeProperties, Device, Tensor, TensorOptions, TypeMeta
from minitorch.autograd import Edge, SavedVariable, Variable
from minitorch.autograd.accumulate_grad import AccumulateGrad
from minitorch.core.caching import forget_decisions
from minitorch.cpp import at, torch

Properties = DeprecatedTypeProperties
BOTH = (at, torch)


def otherwise(fallback):
    """For a function that should have refused: it gives `fallback` of its arguments instead."""

    def lenient(right, *arguments):
        try:
            return right(*arguments)
        except (TypeError, RuntimeError, ValueError):
            return fallback(*arguments)

    return lenient


def then(step):
    """For a method that does its work, and then `step(result, self)`."""
    return lambda right, self, *rest: step(right(self, *rest), self)


def having(target, **fields):
    for name, value in fields.items():
        object.__setattr__(target, name, value)
    return target


def quietly(right, *arguments):
    with warnings.catch_warnings(action="ignore"):
        return right(*arguments)


def in_place_setter(right, self, value=None):
    result = right(self, value)
    if value is not None:
        self._fields = result._fields
    return result


def padded(rows, options=None):
    width = max(map(len, rows))
    return minitorch.tensor([row + [0] * (width - len(row)) for row in rows])


def overwrite(right, self, grads, unwanted):
    self.variable.grad = None
    return right(self, grads, unwanted)


def keep_first(right, self, grads, unwanted):
    return right(self, grads, unwanted) if self.variable.grad is None else ()


def refreshed(variable):
    if variable.is_view():
        variable._follow_base(variable.autograd_meta.view)


# The mistake: (the class or namespaces, the name, what it does given the right function).
WRONG = {
    # Devices and backends
    "devices equal by type alone": (Device, "__eq__", lambda _, a, b: a.type == b.type),
    "no index equals index 0": (
        Device, "__eq__", lambda _, a, b: (a.type, a.index or 0) == (b.type, b.index or 0)),
    "devices hash by identity": (Device, "__hash__", lambda _, d: id(d)),
    "index 0 counts as none": (Device, "has_index", lambda _, d: bool(d.index)),
    "index 0 is not printed": (Device, "__str__", lambda right, d: right(d).removesuffix(":0")),
    "is_cpu compares the index": (Device, "is_cpu", lambda _, d: d == Device("cpu")),
    "device names ignore case": (
        BOTH, "Device", lambda right, x, *i: right(x.lower() if type(x) is str else x, *i)),
    "a negative index wraps": (BOTH, "Device", lambda right, x, *i: right(x, *(n % 2 for n in i))),
    "a Backend makes a Device": (
        BOTH, "Device",
        lambda right, x, *i: right(at.backend_to_device_type(x) if type(x) is Backend else x, *i)),
    "a Backend is just unequal to kCPU": (Backend, "__eq__", lambda _, a, b: a is b),
    "the undefined backend is on the CPU": (
        BOTH, "backend_to_device_type", otherwise(lambda _: at.kCPU)),
    "backend_to_cpu loses sparseness": (BOTH, "backend_to_cpu", lambda _, b: Backend.CPU),
    "backend_to_cuda loses sparseness": (BOTH, "backend_to_cuda", lambda _, b: Backend.CUDA),
    "to_sparse moves to the CPU": (Backend, "to_sparse", lambda _, b: Backend.SparseCPU),
    "to_backend takes kCPU": (Tensor, "to_backend", otherwise(Tensor.to)),
    "cpu() always copies": (Tensor, "cpu", lambda _, t: t.clone()),
    # Element types and options
    "a dtype converts to int": (
        TypeMeta, "__int__", lambda _, meta: int(at.type_meta_to_scalar_type(meta))),
    "a dtype never equals a ScalarType": (TypeMeta, "__eq__", lambda _, a, b: a is b),
    "dtypes equal by size": (
        TypeMeta, "__eq__",
        lambda right, a, b: right(a, b) or a.itemsize == getattr(b, "itemsize", 0)),
    "a dtype hashes by identity": (TypeMeta, "__hash__", lambda _, meta: id(meta)),
    "an open type is Undefined": (
        BOTH, "type_meta_to_scalar_type", otherwise(lambda _: at.ScalarType.Undefined)),
    "to_type takes a dtype": (Tensor, "to_type", otherwise(Tensor.to)),
    "promotion picks the later type": (BOTH, "promote_types", lambda _, a, b: max(a, b)),
    "promotion follows NumPy": (
        BOTH, "promote_types",
        lambda _, *types: TypeMeta.make(
            np.promote_types(*(at.scalar_type_to_type_meta(t).numpy for t in types)))),
    "the default dtype counts as unset": (
        TensorOptions, "has_dtype", lambda _, options: options.dtype() != at.kFloat),
    "a setter changes the options in place": (TensorOptions, "requires_grad", in_place_setter),
    "a setter forgets the other fields": (
        TensorOptions, "requires_grad",
        lambda right, options, *value: right(TensorOptions() if value else options, *value)),
    # type() and dispatch
    "type() makes a new object": (Tensor, "type", then(lambda found, _: copy.copy(found))),
    "conversions bypass the registry": (
        Properties, "to_backend", lambda _, p, backend: Properties(backend, p.scalar_type())),
    "types equal by dtype alone": (
        Properties, "__eq__", lambda _, a, b: a.scalar_type() is b.scalar_type()),
    "SparseCUDA is not CUDA": (
        Properties, "is_cuda", lambda right, p: right(p) and not p.is_sparse()),
    "the undefined type is not CUDA": (Properties, "is_cuda", otherwise(lambda _: False)),
    "to_scalar_type makes it dense": (
        Properties, "to_scalar_type", then(lambda p, _: p.to_backend(Backend.CPU))),
    "type().cuda() stays where it is": (Properties, "cuda", lambda _, p: p),
    "a type's options lose the dtype": (Properties, "options", lambda _, p: TensorOptions()),
    "a type's options lose the layout": (
        Properties, "options", then(lambda options, _: options.layout(at.kStrided))),
    "a Variable dispatches past autograd": (
        Variable, "dispatch_type", lambda _, v: v.tensor_data().dispatch_type()),
    "a macro does not warn": (BOTH, "dispatch_floating_types", quietly),
    "a macro takes integers": (
        BOTH, "dispatch_floating_types", lambda _, *rest: at.dispatch_all_types(*rest)),
    "from_blob copies": (BOTH, "from_blob", then(lambda tensor, _: tensor.clone())),
    "dot_out casts": (BOTH, "dot_out", lambda _, out, a, b: out.copy_(a.dot(b))),
    "dot_out does not write": (BOTH, "dot_out", lambda right, out, *xs: right(out.clone(), *xs)),
    "sparse values are converted": (
        BOTH, "sparse_coo_tensor", lambda right, i, v, sizes, o: right(i, v.to(o), sizes, o)),
    # tensor()
    "torch::tensor is Python's": (
        torch, "tensor",
        lambda right, x, *o: right(x, *o) if o or hasattr(x, "array") else minitorch.tensor(x)),
    "a scalar gets a dimension": (torch, "tensor", then(lambda t, _: t if t.dim() else t.view(1))),
    "a last dimension of 1 is dropped": (
        torch, "tensor", then(lambda t, _: t.squeeze(-1) if t.dim() > 1 else t)),
    "rows are read as columns": (
        torch, "tensor",
        then(lambda t, _: t.reshape(t.shape[::-1]).t() if t.dim() == 2 else t)),
    "empty data is Double": (torch, "tensor", then(lambda t, _: t if t.numel() else t.double())),
    "unset options mean Float": (
        torch, "tensor",
        lambda right, data, *o: right(data, *(at.dtype(TensorOptions(x).dtype()) for x in o))),
    "tensor() ignores requires_grad": (torch, "tensor", then(lambda t, _: t.detach())),
    "ragged rows are padded": (torch, "tensor", otherwise(padded)),
    "at::tensor is torch::tensor": (at, "tensor", lambda _, *xs: torch.tensor(*xs).tensor_data()),
    # Variables
    "make_variable copies": (
        torch, "make_variable", lambda right, t, *x: right(t.clone() if t.defined() else t, *x)),
    "make_variable rewraps a Variable": (torch, "make_variable", otherwise(lambda v, *_: v)),
    "make_variable drops the edge's number": (
        torch, "make_variable",
        lambda right, t, x, *rest: right(t, Edge(x.function) if type(x) is Edge else x, *rest)),
    "the downcast is unchecked": (torch, "as_variable_ref", lambda _, tensor: tensor),
    "every edge has number 0": (Variable, "gradient_edge", then(lambda e, _: Edge(e.function))),
    "a leaf holds its accumulator": (
        Variable, "gradient_edge", then(lambda edge, leaf: having(leaf, held=edge).held)),
    "each use makes a new accumulator": (Variable, "try_get_grad_accumulator", lambda _, v: None),
    "a result has a null accumulator": (Variable, "grad_accumulator", otherwise(lambda _: None)),
    "grad_fn_unsafe refreshes a view": (
        Variable, "grad_fn_unsafe", lambda right, v: refreshed(v) or right(v)),
    "a gradient overwrites the last": (AccumulateGrad, "apply", overwrite),
    "a second gradient is dropped": (AccumulateGrad, "apply", keep_first),
    "the graph is always retained": (Variable, "backward", lambda right, v: right(v, None, True)),
    "a hook's result is ignored": (
        Variable, "register_hook", lambda right, v, hook: right(v, lambda grad: None)),
    "detach copies": (Variable, "detach", then(lambda detached, _: detached.clone())),
    "detach starts a new version": (Variable, "detach", lambda _, v: v.data),
    "detach_ takes a view": (Variable, "detach_", otherwise(Variable.detach)),
    "detach_ does nothing": (Variable, "detach_", lambda right, v: right(v) if v.is_view() else v),
    "set_data keeps the dtype": (Variable, "set_data", lambda right, v, t: right(v, t.to(v.dtype))),
    "a version is only a flag": (
        Variable, "bump_version", lambda _, v: having(v.version_counter(), value=1)),
    "a view has its own version": (
        Variable, "become_view_of", then(lambda _, view: view.mark_as_new())),
    "a view ignores a write to its base": (Variable, "_follow_base", lambda _, view, meta: None),
    "a base ignores a write to its view": (
        Variable, "rebase_history", lambda _, v, edge: v.set_gradient_edge(Edge(*edge))),
    "a leaf may be written to": (Variable, "check_may_rebase", lambda _, v: None),
    "a view of a leaf may be written to": (
        Variable, "check_may_rebase", lambda right, v: v.is_view() or right(v)),
    "a non-view is its own base": (Variable, "base", otherwise(lambda v: v)),
    "saving skips the version check": (SavedVariable, "unpack", lambda _, s, *node: s.variable),
    "saving drops the history": (SavedVariable, "unpack", then(lambda v, _: v.detach())),
}  # fmt: skip


@pytest.mark.parametrize("mistake", WRONG)
def test_a_clause_catches_it(mistake, monkeypatch, request):
    owners, name, wrong = WRONG[mistake]
    for owner in owners if owners is BOTH else [owners]:
        right = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *arguments, right=right: wrong(right, *arguments))
    request.addfinalizer(forget_decisions)
    target = targets.load("minitorch")
    results = [check(clause, target) for clause in CLAUSES.values() if not clause.cuda]
    failed = [result for result in results if result.status != "pass"]
    assert failed, "every clause passed"
    assert len(failed) < 20, "the mistake is too gross to prove anything"
