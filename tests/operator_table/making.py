"""The entries for factories, conversions and the facts about a tensor."""

import numpy as np

from tests.operator_table.entry import Entry, call, method
from tests.operator_table.moving import attribute, cases
from tests.operator_table.pointwise import FLAT, SHAPES, each, unary

RANDOM = {"repeatable": False, **FLAT}
CASTS = "bool byte char short int long half bfloat16 float double"


def sized(x):
    return [call(shape, **x.options) for shape in SHAPES] + [call(2, 3, device=x.device)]


def from_data(x):
    data = [x.number(), [], [[], []], [[1, 0], [0, 1]], (True, 2), np.arange(6.0).reshape(2, 3)]
    return [call(item, **x.options) for item in data] + [call([x.number()], device=x.device)]


def arrays(x):
    whole = np.arange(12).astype(x.name).reshape(3, 4)
    return [call(array) for array in (whole, whole.T, whole[1:, ::2], whole[0, 0, ...], whole[:0])]


def ranges(x):
    fractions = [(0.5, 2, 0.25), (1, 0, -0.125)] if x.kind == "f" else []
    bounds = [(5,), (0,), (2, 9, 3), (9, 2, -2), *fractions]
    return [call(*each, **x.options) for each in bounds] + [call(3.0, device=x.device)]


def normals(x):
    return [call(0.0, 2.0, (2, 3), **x.options), call(x(2, 3), 0.5), call(x(3), x.of([1, 2, 3]))]


def likes(x):
    return [*unary(x), call(x(2, 3), dtype=x.torch.float64)]


def conversions(x):
    wide = x.torch.complex128
    return [
        *(call(x(*shape), wide) for shape in SHAPES),
        call(x(2, 3), x.dtype),
        call(x(2, 3), x.device, x.dtype, copy=True),
        call(x(2, 3), x(dtype="complex128").detach()),
    ]


def castable(x):
    """Converting a float that no integer can hold is undefined, so these are small."""
    return [call(x.of(x.rng.uniform(0, 9, shape))) for shape in SHAPES]


def sparse_parts(x):
    checked = {"check_invariants": True}
    return [
        call(x.index(2, 2, 4), x(4), (3, 2), **checked),
        call(x.index(3, 1, 4), x(4, 2), **checked),
        call(x.index(2, 2, 0), x(0), (2, 2), **checked),
    ]


def seeded(torch, seed):
    return torch.manual_seed(seed).initial_seed()


def on_gpu(name):
    """Where there is no GPU, the tensor stays as it is."""
    return lambda torch, tensor: (
        getattr(tensor.cpu(), name)() if torch.cuda.is_available() else tensor
    )


def address(torch, tensor):
    return tensor.data_ptr() - tensor.untyped_storage().data_ptr()


ENTRIES = [
    *each("tensor as_tensor", from_data, **FLAT),
    *each("from_numpy from_dlpack", arrays, refuses=("bfloat16",), **FLAT),
    Entry("empty", sized, **RANDOM),
    *each("zeros ones", sized, has_out=True, **FLAT),
    Entry("full", lambda x: [call(s, x.number(), **x.options) for s in SHAPES], **FLAT),
    Entry("eye", lambda x: [call(*s, **x.options) for s in [(3,), (0,), (2, 4)]], **FLAT),
    Entry("arange", ranges, "if", has_out=True, **FLAT),
    Entry("linspace", lambda x: [call(1, 9, n, **x.options) for n in (0, 1, 2, 5)], "ifc", **FLAT),
    *each("rand randn", sized, "fc", **RANDOM),
    Entry("normal", normals, "f", **RANDOM),
    Entry("randint", lambda x: [call(0, 2, s, **x.options) for s in SHAPES], "bif", **RANDOM),
    Entry("randperm", lambda x: [call(n, **x.options) for n in (0, 5)], "if", **RANDOM),
    Entry("bernoulli", lambda x: [call(x.of(x.rng.random(s))) for s in SHAPES], "f", **RANDOM),
    Entry("bernoulli_", cases(((),), ((2, 3), 0.25)), "bif", **RANDOM),
    Entry(
        "multinomial",
        lambda x: [call(x.of([1, 2, 3]), 2), call(x.of([[1, 0], [2, 2]]), 5, True)],
        "f",
        **RANDOM,
    ),
    Entry("manual_seed", lambda x: [call(0), call(-1), call(2**63)], how=seeded, **FLAT),
    Entry("empty_like", likes, **RANDOM),
    *each("zeros_like ones_like", likes, **FLAT),
    Entry("full_like", lambda x: [call(x(*shape), x.number()) for shape in SHAPES], **FLAT),
    *each("rand_like randn_like", likes, "fc", **RANDOM),
    Entry("new_empty", cases(((2,), (3, 2)), ((), 0)), **RANDOM),
    *each("new_zeros new_ones", cases(((2,), (3, 2)), ((), 0), ((0,), ())), **FLAT),
    Entry("new_full", lambda x: [call(x(2), shape, x.number()) for shape in SHAPES], **FLAT),
    Entry("new_tensor", cases(((2,), [[1, 0]]), ((), 1), ((2,), [])), **FLAT),
    *each("uniform_ normal_", cases(((),), ((0,),), ((2, 3), 1, 2)), "fc", **RANDOM),
    Entry("fill_", lambda x: [*(call(x(*s), x.number()) for s in SHAPES), call(x(2, 3), x())]),
    Entry("zero_", unary),
    Entry("copy_", lambda x: [*(call(x(*s), x(*s[1:])) for s in SHAPES), call(x(3), x.mask(3))]),
    Entry("to", conversions),
    Entry("type_as", lambda x: [call(x(2, 3), x(dtype="complex128").detach())]),
    *(Entry(name, castable, how=method(name), differentiable=False) for name in CASTS.split()),
    Entry("cpu", unary, how=method("cpu")),
    *(Entry(name, unary, how=on_gpu(name), **FLAT) for name in ("cuda", "pin_memory")),
    *each("clone contiguous", unary),
    Entry("detach", unary, **FLAT),
    Entry("data", unary, how=attribute("data", unary).how, **FLAT),
    Entry("item", cases(((),), ((1, 1),)), **FLAT),
    Entry("numpy", unary, how=lambda _, x: x.cpu().numpy(), refuses=("bfloat16",), **FLAT),
    Entry("data_ptr", cases(((),), ((2, 3),)), how=address, **FLAT),
    *each("tolist element_size storage_offset stride is_contiguous", unary, **FLAT),
    *each("numel nelement ndimension is_floating_point is_complex", unary, **FLAT),
    Entry("result_type", lambda x: [call(x(2), 1.5), call(x(), x.index(2, 2))], **FLAT),
    Entry("broadcast_shapes", lambda x: [call((2, 1), (3,), ()), call((0,), (1,))], **FLAT),
    Entry("to_sparse", lambda x: [*unary(x), call(x.of([[0, 0], [0, 2], [3, 0]]), 1)], **FLAT),
    Entry("sparse_coo_tensor", sparse_parts, **FLAT),
]
