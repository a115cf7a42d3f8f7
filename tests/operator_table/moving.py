"""The entries for views, rearranging and indexing."""

from tests.operator_table.entry import Entry, call
from tests.operator_table.pointwise import FLAT, FORMS, each, unary

WRITES = {"has_in_place": True}


def cases(*rows):
    """Each row is the input's shape, and then the other arguments."""
    return lambda x: [call(x(*shape), *rest) for shape, *rest in rows]


def attribute(name, calls):
    return Entry(name, calls, how=lambda _, tensor: getattr(tensor, name))


def as_strideds(x):
    views = [((2, 2), (1, 2), 1), ((3, 2), (1, 1)), ((2, 3), (0, 2), 0), ((), (), 4), ((0,), (1,))]
    return [call(x.plain(2, 3), *view) for view in views]


def views(x):
    shapes = [((2, 3), (3, 2)), ((2, 3), (-1,)), ((), (1, 1)), ((1,), ()), ((0, 3), (3, 0))]
    return [*(call(x.plain(*old), new) for old, new in shapes), call(x(4, 2), (2, 2, 1, 2))]


def joins(x):
    return [
        call([x(2, 3), x(2, 3)]),
        call((x(2, 1, 2), x(2, 1, 2), x(2, 1, 2)), 1),
        call([x(2, 0), x(2, 0)], dim=-1),
        call([x(3)]),
    ]


def grids(x):
    return [call(x(2), x(3), x(), indexing=way) for way in ("ij", "xy")] + [call([x(0)])]


def interleavings(x):
    return [
        call(x(), 2),
        call(x(2, 3), 2),
        call(x(0, 2), 2, 0),
        call(x(2, 3), x.index(3, 3), dim=1),
        call(x(2, 3), x.index(3, 1, low=1), 0),
    ]


def indices(x):
    """Indices into a tensor of shape (3, 4, 2), of which none names an element twice."""
    return [
        1,
        (slice(1, None), ..., 0),
        (None, slice(None, None, 2), slice(3, 1)),
        [2, 0],
        (x.shuffled(3, 2), slice(None), x.index(2, 2, low=-2)),
        (slice(None), x.shuffled(4, 3)[:, None], [0, 1]),
        (0, slice(None), x.shuffled(2, 2)),
        x.mask(3, 4),
        (..., x.mask(2)),
        x.index(3, 0),
        True,
    ]


def assignments(x):
    numbers = [call(x(3, 4, 2), index, x.number()) for index in indices(x)]
    tensors = [call(x(3, 4, 2), i, x(*x(3, 4, 2)[i].shape[1:])) for i in indices(x)]
    return [*numbers, *tensors, call(x(), ..., x())]


def assign(_, tensor, index, value):
    copy = tensor.clone()
    copy[index] = value
    return copy


def index_puts(x):
    return [
        call(x(4, 2), (x.shuffled(4, 3),), x(3, 2)),
        call(x(3, 2), (x.index(3, 5), x.index(2, 5)), x(5), accumulate=True),
        call(x(3, 2), [x.mask(3, 2)], x()),
        call(x(3), (x.index(3, 0),), x(0)),
    ]


def index_selects(x):
    return [
        call(x(), 0, x.index(1, 1)),
        call(x(3, 2), 0, x.index(3, 4)),
        call(x(2, 3), -1, x.index(3)),
        call(x(2, 3), 1, x.index(3, 0).int()),
    ]


def index_adds(x):
    return [
        call(x(), 0, x.index(1, 1), x()),
        call(x(3, 2), 0, x.index(3, 4), x(4, 2)),
        call(x(2, 3), 1, x.index(3, 2), x(2, 2), alpha=2),
        call(x(3), 0, x.index(3, 0), x(0)),
    ]


def gathers(x):
    return [
        call(x(), 0, x.index(1)),
        call(x(3, 2), 0, x.index(3, 4, 2)),
        call(x(3, 2, 2), -1, x.index(2, 2, 1, 3)),
        call(x(3, 2), 1, x.index(2, 3, 0)),
    ]


def scatters(x):
    return [
        call(x(), 0, x.index(1), x()),
        call(x(2, 4), 1, x.shuffled(4, 2, 3), x(2, 3)),
        call(x(3, 4), -1, x.shuffled(4, 2, 2), x.number()),
        call(x(3), 0, x.index(3, 0), x(0)),
    ]


def scatter_adds(x):
    return [call(*args, x(*args[2].shape)) for args, _ in gathers(x)]


def masked_selects(x):
    shapes = [((), ()), ((2, 3), (2, 3)), ((2, 3), (3,)), ((3,), (2, 1)), ((0, 2), (2,))]
    return [call(x(*shape), x.mask(*mask)) for shape, mask in shapes]


def nonzeros(x):
    return [*unary(x), call(x.of([[0, 1, 1], [1, 0, 0]]), as_tuple=True)]


expansions = cases(((), (2,)), ((3, 1), (2, -1, 2)), ((1, 2), (0, 2)), ((2,), (1, 2)))
matrices = cases(((2, 3),), ((1, 3),), ((0, 2),))
triangles = cases(((3, 3),), ((2, 4), 1), ((2, 3, 2), -1), ((0, 2),))

ENTRIES = [
    Entry("as_strided", as_strideds),
    Entry("view", views),
    Entry("view_as", lambda x: [call(x.plain(2, 3), x.mask(3, 2)), call(x(), x.mask(1))]),
    Entry("reshape", lambda x: [*views(x), call(x(2, 3, 2), (4, -1)), call(x(2, 3), [6])]),
    Entry("reshape_as", lambda x: [call(x(2, 3), x.mask(3, 2)), call(x(0), x.mask(2, 0))]),
    Entry("flatten", lambda x: [*unary(x), call(x(2, 3, 2), 1), call(x(2, 3, 2), 0, -2)]),
    Entry("unflatten", cases(((6,), 0, (2, -1)), ((2, 4), -1, (2, 1, 2)), ((0, 2), 0, (0, 3)))),
    Entry("squeeze", cases(((),), ((1, 3, 1),), ((1, 3, 1), -1), ((1, 0, 1), (0, 1))), **WRITES),
    Entry("unsqueeze", cases(((), 0), ((2, 3), 1), ((2, 3), -1), ((0, 2), 0)), **WRITES),
    Entry("transpose", cases(((), 0, -1), ((2, 3, 2), 0, 2), ((0, 2), 1, 0)), **WRITES),
    Entry("t", cases(((),), ((3,),), ((2, 3),), ((0, 2),)), **WRITES),
    attribute("T", matrices),
    attribute("mT", lambda x: [*matrices(x), call(x(2, 3, 2))]),
    Entry("permute", cases(((), ()), ((2, 3, 2), (2, 0, 1)), ((0, 2), [-1, 0]))),
    Entry("movedim", cases(((), 0, 0), ((2, 3, 2), 0, -1), ((2, 0, 3), (0, 1), (2, 0)))),
    *each("expand broadcast_to", expansions),
    Entry("expand_as", lambda x: [call(x(3, 1), x.mask(2, 3, 2)), call(x(), x.mask(0))]),
    Entry("narrow", cases(((5,), 0, 1, 3), ((2, 4), -1, -2, 2), ((2, 3), 1, 3, 0))),
    Entry("select", cases(((3,), 0, -1), ((2, 3, 2), 1, 2), ((0, 2), 1, 0))),
    Entry("diagonal", cases(((3, 3),), ((2, 4), 1), ((2, 3, 3), -1, 2, 0), ((2, 2), 5))),
    Entry("unfold", cases(((), 0, 1, 1), ((5,), 0, 3, 1), ((2, 7), -1, 2, 3), ((0, 3), 1, 2, 1))),
    Entry("split", cases(((5,), 2), ((2, 4), [1, 0, 3], 1), ((0, 2), 1))),
    Entry("chunk", cases(((5,), 3), ((2, 4), 2, -1), ((0, 2), 2), ((2,), 5))),
    Entry("unbind", cases(((3,),), ((2, 3), 1), ((0, 2), 1))),
    Entry("view_as_real", unary, "c"),
    Entry(
        "view_as_complex",
        lambda x: [call(x.plain(2)), call(x.plain(3, 2))],
        "f",
        refuses=("float16", "bfloat16"),
    ),
    Entry("cat", lambda x: [*joins(x), call([x(0), x(2, 3), x(2, 1)], 1)], has_out=True),
    Entry("stack", lambda x: [*joins(x), call([x(), x()])], has_out=True),
    *each("concat concatenate", joins),
    *each("vstack hstack", lambda x: [*joins(x)[::3], call([x(), x()]), call([x(0, 2), x(0, 2)])]),
    Entry("broadcast_tensors", lambda x: [call(x(2, 1), x(3), x()), call(x(0), x(2, 1))]),
    Entry("meshgrid", grids),
    Entry("swapaxes", cases(((2, 3, 2), 0, -1), ((), 0, 0))),
    Entry("ravel", unary),
    Entry("diff", cases(((5,),), ((3, 4), 2, 0), ((2, 3), 0), ((2, 3), 4), ((2, 0),))),
    Entry("repeat", cases(((), 2), ((2, 3), 2, 1), ((2,), (2, 1, 2)), ((2, 2), 0, 2))),
    Entry("tile", cases(((), (2,)), ((2, 3), (2,)), ((2,), (2, 1, 2)))),
    Entry("repeat_interleave", interleavings),
    Entry("flip", cases(((), (0,)), ((4,), [0]), ((2, 3, 2), (0, -2)), ((0, 2), (1,)))),
    Entry("roll", cases(((), 1), ((2, 3), 2), ((3, 4), (1, -5), (0, 1)), ((0, 2), 1, 0))),
    *each("tril triu", triangles, **FORMS),
    Entry("diag", cases(((3,),), ((2,), -1), ((3, 4),), ((3, 4), 2), ((0,), 1)), has_out=True),
    Entry("trace", matrices, "ifc", refuses=("float16", "bfloat16")),
    Entry("__getitem__", lambda x: [call(x(3, 4, 2), i) for i in [*indices(x), x.index(3, 2, 3)]]),
    Entry("__setitem__", assignments, how=assign),
    Entry("index_put", index_puts, **WRITES),
    Entry("index_select", index_selects, has_out=True),
    Entry("index_add", index_adds, **FORMS),
    Entry("gather", gathers, has_out=True),
    Entry("scatter", scatters, **FORMS),
    Entry("scatter_add", scatter_adds, **FORMS),
    Entry("masked_select", masked_selects, has_out=True),
    Entry("nonzero", nonzeros, **FLAT),
]
