"""Running minitorch on the operator samples that ship in PyTorch's wheel.

    for info in infos("nn.functional.relu"):      # an OpInfo for each variant of the operator
        tally = compare_samples(info, left_out=lambda sample: sample.kwargs.get("inplace"))
        tally += compare_errors(info)
        assert tally.wrong == [] and tally.refused == []

A sample agrees if its values, dtypes and shapes do, and for float64 and complex128 its gradients.
An error input agrees if minitorch raises the same class. A sample is refused if only minitorch
raises, and wrong if it differs in any other way. ``left_out`` picks the forms that minitorch does
not promise: those are counted apart if they are refused, and are still wrong if they are wrong.
"""

import warnings
from dataclasses import dataclass, field
from functools import reduce

import torch
from torch.testing._internal.common_methods_invocations import op_db

import minitorch
from tests.operator_table import DTYPES, tensors_in
from tests.operator_table.entry import map_tensors
from tests.oracle.compare import difference, failed, gradients, name_of, outcome, translate

#: The errors that minitorch raises on purpose. Any other is a crash, and counts as wrong.
REFUSALS = (TypeError, ValueError, IndexError, RuntimeError)


@dataclass
class Tally:
    agreed: int = 0
    left_out: int = 0
    refused: list[str] = field(default_factory=list)
    wrong: list[str] = field(default_factory=list)

    def __add__(self, other):
        return Tally(*(mine + its for mine, its in zip(vars(self).values(), vars(other).values())))

    def __str__(self):
        counts = f"{len(self.refused)} refused, {len(self.wrong)} wrong"
        return f"{self.agreed} agree, {counts}, {self.left_out} left out"

    def count(self, label, ours, theirs, found, left_out):
        if not found:
            self.agreed += 1
        elif left_out and isinstance(ours, REFUSALS):
            self.left_out += 1
        elif isinstance(ours, REFUSALS) and not failed(theirs):
            self.refused.append(f"{label()}: {found}")
        else:
            self.wrong.append(f"{label()}: {found}")


def infos(*names):
    return [info for info in op_db if info.name in names]


def find(name):
    """minitorch's function of this dotted name, or else its method or attribute."""
    function = reduce(lambda owner, part: getattr(owner, part, None), name.split("."), minitorch)
    if callable(function):
        return function
    member = getattr(minitorch.Variable, name)
    if isinstance(member, property):
        return member.fget
    return lambda tensor, *args, **kwargs: getattr(tensor, name)(*args, **kwargs)


def compare_samples(info, function=None, left_out=None, values=True, slack=1, reference=None):
    """Every sample of every dtype. For a random operator, pass `values=False`.

    `function` stands in for minitorch's operator, and `reference` for PyTorch's.
    """
    function, tally = function or find(info.name), Tally()
    for dtype in sorted(info.supported_dtypes("cpu"), key=str):
        if name_of(dtype) not in DTYPES:
            continue
        with_grad = dtype in (torch.float64, torch.complex128) and values
        with_grad = with_grad and dtype in info.supported_backward_dtypes("cpu")
        for sample in _listed(info.sample_inputs, "cpu", dtype, requires_grad=with_grad):
            ours = outcome(_run, minitorch, function, sample)
            theirs = outcome(_run, torch, reference or info.op, sample)
            found = difference(ours, theirs, values, slack)
            tally.count(_label(info, sample), ours, theirs, found, left_out and left_out(sample))
    return tally


def compare_errors(info, function=None, left_out=None):
    function, tally = function or find(info.name), Tally()
    for error in _listed(info.error_inputs, "cpu") if info.error_inputs_func else ():
        sample = error.sample_input
        ours = outcome(_run, minitorch, function, sample)
        theirs = outcome(_run, torch, info.op, sample)
        found = difference(ours, theirs)
        tally.count(_label(info, sample), ours, theirs, found, left_out and left_out(sample))
    return tally


def _listed(generate, *args, **kwargs):
    torch.manual_seed(0)
    with warnings.catch_warnings(action="ignore"):
        return list(generate(*args, **kwargs))


def _run(module, function, sample):
    """The result, and after it the gradients."""
    arguments = (sample.input, *sample.args), sample.kwargs
    args, kwargs = arguments = translate(arguments) if module is minitorch else arguments
    leaves = [tensor for tensor in tensors_in(arguments) if tensor.requires_grad]
    result = function(*args, **kwargs)
    return (result, gradients(module, result, leaves)) if leaves else result


def _label(info, sample):
    def describe(x):
        return f"{name_of(x.dtype)}{list(x.shape)}"

    arguments = (sample.input, *sample.args, sample.kwargs)
    return lambda: f"{info.full_name}{map_tensors(describe, arguments)}"
