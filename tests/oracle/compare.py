"""Carrying values from PyTorch to minitorch, and saying how two outcomes differ."""

import warnings

import numpy as np
import torch

import minitorch
from tests.operator_table import as_array, tensors_in

#: The relative and absolute error allowed. Other dtypes must match exactly.
TOLERANCES = {
    "float16": 4e-3,
    "bfloat16": 3e-2,
    "float32": 5e-5,
    "complex64": 5e-5,
    "float64": 1e-9,
    "complex128": 1e-9,
}


def name_of(dtype):
    return str(dtype).rpartition(".")[2]


def translate(value, memories=None):
    """PyTorch's arguments as minitorch's. Tensors keep their strides, and what they share."""
    memories = {} if memories is None else memories
    if isinstance(value, torch.Tensor):
        return _translate_tensor(value.detach(), memories).requires_grad_(value.requires_grad)
    if isinstance(value, (torch.dtype, torch.layout, torch.memory_format)):
        return getattr(minitorch, name_of(value), value)
    if isinstance(value, torch.device):
        return str(value)
    if isinstance(value, dict):
        return {name: translate(item, memories) for name, item in value.items()}
    if isinstance(value, (list, tuple)):
        items = [translate(item, memories) for item in value]
        return items if isinstance(value, list) else tuple(items)
    return value


def _translate_tensor(tensor, memories):
    if tensor.is_sparse:
        parts = translate([tensor._indices(), tensor._values()])
        return minitorch.sparse_coo_tensor(*parts, tensor.shape)
    tensor = tensor.resolve_conj().resolve_neg()
    storage = tensor.untyped_storage()
    if (storage, tensor.dtype) not in memories:
        cells = tensor.as_strided((storage.nbytes() // tensor.element_size(),), (1,), 0)
        memory = minitorch.tensor(as_array(cells), dtype=translate(tensor.dtype))
        memories[storage, tensor.dtype] = memory
    memory = memories[storage, tensor.dtype]
    return memory.as_strided(tensor.shape, tensor.stride(), tensor.storage_offset()).detach()


def outcome(function, /, *args, **kwargs):
    """What a call returns, or the exception that it raises."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)
            return function(*args, **kwargs)
    except Exception as error:
        return error


def failed(result):
    return isinstance(result, Exception)


def difference(ours, theirs, values=True, slack=1):
    """How minitorch's outcome differs from PyTorch's, or None. `slack` widens the tolerance."""
    if failed(ours) or failed(theirs):
        # PyTorch says "no kernel for this dtype" with either of these, by the age of the operator.
        expected = RuntimeError if type(theirs) is NotImplementedError else type(theirs)
        same = failed(theirs) and isinstance(ours, expected)
        same &= isinstance(theirs, NotImplementedError) or not isinstance(ours, NotImplementedError)
        return None if same else f"got {_brief(ours)}, expected {_brief(theirs)}"
    if isinstance(theirs, torch.Tensor) and isinstance(ours, minitorch.Tensor):
        return _tensor_difference(ours, theirs, values, slack)
    if isinstance(theirs, (list, tuple)) and isinstance(ours, (list, tuple)):
        if len(ours) != len(theirs):
            return f"got {len(ours)} results, expected {len(theirs)}"
        found = (difference(*pair, values, slack) for pair in zip(ours, theirs))
        return next(filter(None, found), None)
    theirs = translate(theirs)
    if type(ours) is type(theirs) and (repr(ours) == repr(theirs) or not values):
        return None
    return f"got {_brief(ours)}, expected {_brief(theirs)}"


def _brief(result):
    if hasattr(result, "requires_grad"):
        return f"{result.dtype}{list(result.shape)}"
    return "several results" if isinstance(result, tuple) else repr(result)[:160]


def _tensor_difference(ours, theirs, values, slack):
    facts = [(name_of(x.dtype), tuple(x.shape), x.is_sparse) for x in (ours, theirs)]
    if facts[0] != facts[1]:
        return f"got {facts[0]}, expected {facts[1]}"
    if not values:
        return None
    got, expected = as_array(ours), as_array(theirs)
    tolerance = TOLERANCES.get(name_of(theirs.dtype), 0) * slack
    with np.errstate(all="ignore"):
        close = (
            np.isclose(got, expected, tolerance, tolerance, True) if tolerance else got == expected
        )
    if close.all():
        return None
    where = tuple(np.argwhere(~close)[0].tolist())
    return f"got {got[where]}, expected {expected[where]} at {where}"


def gradients(module, result, leaves, **options):
    """The leaves' gradients, from output gradients that are the same in both modules."""
    outputs = [output.to_dense() for output in tensors_in(result) if output.requires_grad]
    if not outputs:
        return [module.zeros_like(leaf) for leaf in leaves]
    seeds = []
    for output in outputs:
        numbers = np.random.default_rng(0).integers(1, 8, (2, *output.shape)) / 4
        seed = numbers[0] + 1j * numbers[1] if output.is_complex() else numbers[0]
        seeds.append(module.tensor(seed).to(output.dtype))
    return module.autograd.grad(outputs, leaves, seeds, materialize_grads=True, **options)
