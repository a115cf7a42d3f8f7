"""The entries for reductions, sorting and products."""

import math

from tests.operator_table.entry import Entry, call, method
from tests.operator_table.pointwise import FLAT, FORMS, each

OUT = {"has_out": True}


def whole(x):
    return [call(x()), call(x(5)), call(x(2, 3, 2))]


def along(x, **options):
    shapes = [((), 0), ((5,), -1), ((3, 4), 0), ((2, 3, 2), 1), ((0, 3), 1), ((2, 1), 1)]
    return [call(x(*shape), dim=dim, **options) for shape, dim in shapes]


def one_dim(x):
    return [*whole(x), *along(x), *along(x, keepdim=True)]


def several(x):
    return [call(x(2, 3, 2), (0, 2)), call(x(2, 3, 2), [-1, 1], keepdim=True)]


def empty(x):
    return [call(x(0)), call(x(2, 0), 1), call(x(0, 2), 0, keepdim=True)]


def dims(x):
    return [*one_dim(x), *several(x)]


def widened(x):
    return [call(x(2, 3), 1, dtype=x.torch.complex128 if x.kind == "c" else x.torch.float64)]


def spreads(x):
    return [
        *whole(x)[1:],
        *several(x),
        call(x(), correction=0),
        call(x(0, 3), 1),
        call(x(3, 4), 1, False),
        call(x(3, 4), 0, correction=1.5, keepdim=True),
    ]


def norms(x):
    orders = [0, 1, 2, 3, 0.5, -1, math.inf, -math.inf]
    return [
        *one_dim(x),
        *(call(x(3, 4), p, 1) for p in orders),
        call(x(2, 3, 2), "fro", (0, 2), True),
        call(x(2, 0), 2, 1),
    ]


def medians(x):
    if x.special:
        return whole(x)
    shapes = [((), 0), ((4,), 0), ((3, 4), 0), ((2, 4, 2), -2), ((0, 3), 1)]
    picks = [call(x.distinct(*shape), dim, keep) for shape, dim in shapes for keep in (False, True)]
    return [*whole(x), *picks]


def tops(x):
    return [
        call(x.distinct(), 1),
        call(x.distinct(6), 0),
        call(x.distinct(0, 3), 2),
        call(x.distinct(3, 5), 2),
        call(x.distinct(4, 2, 2), 3, 0, largest=False),
    ]


def sorts(x):
    return [*along(x, stable=True), *along(x, stable=True, descending=True)]


def uniques(x):
    both = {"return_inverse": True, "return_counts": True}
    tied = [x.of(x.rng.integers(0, 4, shape)) for shape in [(), (0,), (3, 4)]]
    return [call(x.distinct(5)), *(call(tensor, **both) for tensor in tied)]


def bincounts(x):
    return [
        call(x.of(x.rng.integers(0, 7, 8))),
        call(x(0), minlength=2),
        call(x.distinct(5), x(5, dtype="float32"), 9),
    ]


def products(*shapes):
    return lambda x: [call(x(*first), x(*second)) for first, second in shapes]


matmuls = products(
    ((3,), (3,)),
    ((2, 3), (3,)),
    ((3,), (3, 2)),
    ((2, 3), (3, 2)),
    ((2, 2, 3), (3,)),
    ((3,), (2, 3, 2)),
    ((2, 2, 3), (3, 2)),
    ((2, 1, 2, 3), (2, 3, 1)),
    ((2, 0), (0, 3)),
    ((0, 2, 3), (3, 2)),
)


def addmms(x):
    return [
        call(x(2, 2), x(2, 3), x(3, 2)),
        call(x(2), x(2, 3), x(3, 2), beta=x.number(), alpha=2),
        call(x(2, 2), x(2, 3), x(3, 2), beta=0),
        call(x(), x(2, 0), x(0, 2)),
    ]


def einsums(x):
    return [
        call("ij,jk->ik", x(2, 3), x(3, 2)),
        call("ii", x(3, 3)),
        call("ij->ji", x(2, 3)),
        call("i,j", x(2), x(3)),
        call("...ij,...j->...i", x(2, 2, 3), x(1, 3)),
        call("ab,bc,ca->", [x(2, 3), x(3, 2), x(2, 2)]),
        call(",i->i", x(), x(0)),
    ]


def sparse_products(x):
    return [call(x.sparse(3, 4), x(4, 2)), call(x.sparse(3, 4, coalesced=True), x(4, 0))]


ENTRIES = [
    Entry("sum", lambda x: [*dims(x), *empty(x), *widened(x)], **OUT),
    Entry("prod", lambda x: [*one_dim(x), *empty(x), *widened(x)], **OUT),
    Entry("mean", lambda x: [*dims(x), *empty(x), *widened(x)], "fc", **OUT),
    *each("var std", spreads, "fc", **OUT),
    *each("amax amin", dims, "bif", **OUT),
    *each("max min", lambda x: [*one_dim(x), call(x(2, 3), x(3))], "bif", **OUT),
    *each("argmax argmin", one_dim, "if", **FLAT, **OUT),
    *each("any all", lambda x: [*dims(x), *empty(x)], **FLAT, **OUT),
    Entry("count_nonzero", lambda x: [*whole(x), *along(x), several(x)[0], call(x(0))], **FLAT),
    Entry("logsumexp", lambda x: [*along(x), *several(x), call(x(2, 0), 1)], **OUT),
    *each("softmax log_softmax", lambda x: [*along(x), call(x(2, 0), 1), *widened(x)], "f"),
    Entry("cumsum", lambda x: [*along(x), call(x(2, 0), 1), *widened(x)], **FORMS),
    Entry("norm", norms, "fc"),
    Entry("sum_to_size", lambda x: [call(x(2, 3, 2), 3, 1), call(x(0, 2), (1, 2)), call(x(3), ())]),
    Entry("sort", sorts, "bif", **OUT),
    Entry("argsort", sorts, "bif", **FLAT),
    Entry("topk", tops, "if", **OUT),
    Entry("median", medians, "if"),
    Entry("unique", uniques, "bif", **FLAT),
    Entry("bincount", bincounts, "i", **FLAT),
    Entry("matmul", matmuls, "ifc", **OUT),
    Entry("__matmul__", matmuls, "ifc"),
    Entry("mm", products(((2, 3), (3, 4)), ((1, 0), (0, 2)), ((0, 2), (2, 1))), "ifc", **OUT),
    Entry("bmm", products(((2, 2, 3), (2, 3, 2)), ((0, 2, 3), (0, 3, 1))), "ifc", **OUT),
    Entry("mv", products(((2, 3), (3,)), ((2, 0), (0,))), "ifc", **OUT),
    Entry("dot", products(((4,), (4,)), ((0,), (0,))), "ifc", **OUT),
    Entry("outer", products(((2,), (3,)), ((0,), (2,))), **OUT),
    Entry("addmm", addmms, "ifc", **FORMS),
    Entry("einsum", einsums, "ifc"),
    Entry("sparse.mm", sparse_products, "ifc", how=lambda torch, *pair: torch.sparse.mm(*pair)),
    *(
        Entry(name, lambda x: [call(x.sparse(3, 4, 2, coalesced=True))], how=method(name), **FLAT)
        for name in ("indices", "values", "sparse_dim", "dense_dim")
    ),
    *each(
        "coalesce is_coalesced to_dense",
        lambda x: [call(x.sparse(2, 2)), call(x.sparse(3, 2, sparse_dim=1, coalesced=True))],
        **FLAT,
    ),
]
