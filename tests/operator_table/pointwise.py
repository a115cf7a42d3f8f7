"""The entries for operators that work on one element at a time."""

import operator

from tests.operator_table.entry import Entry, call

SHAPES = [(), (0,), (2, 0, 3), (5,), (2, 3), (2, 1, 3, 2)]
PAIRS = [((), ()), ((2, 3), ()), ((), (3,)), ((2, 3), (2, 3)), ((2, 1, 3), (2, 1)), ((0, 3), (3,))]
FORMS = {"has_in_place": True, "has_out": True}
FLAT = {"differentiable": False}


def unary(x):
    return [call(x(*shape)) for shape in SHAPES]


def positive(x):
    return [call(x(*shape, positive=True)) for shape in SHAPES]


def pairs(x):
    return [call(x(*first), x(*second)) for first, second in PAIRS]


def binary(x):
    return [*pairs(x), call(x(2, 3), x.number()), call(x(), x.number())]


def with_alpha(x):
    alpha = x.number()
    return [*binary(x), call(x(2, 3), x(3), alpha=alpha), call(x(3), alpha, alpha=alpha)]


def divisions(x):
    modes = ["floor", "trunc"] if x.kind in "if" else []
    return [*binary(x), *(call(x(2, 3), x(3), rounding_mode=mode) for mode in modes)]


def powers(x):
    numbers = [0, 1, 2, 3, 4] + ([0.5, -0.5, -1, -2, 1.5] if x.kind in "fc" else [])
    return [
        *(call(x(*first, positive=True), x(*second)) for first, second in PAIRS),
        *(call(x(2, 3, positive=True), number) for number in numbers),
        call(x(3), 2),
        call(x.number(), x(2, 3)),
    ]


def shifts(x):
    return [call(x(*a), x(*b, positive=True)) for a, b in PAIRS] + [call(x(2, 3), 2)]


def triples(x):
    shapes = [((), (), ()), ((2, 3), (2, 3), (2, 3)), ((2, 3), (3,), (2, 1)), ((0, 3), (3,), ())]
    return [call(x(*a), x(*b), x(*c)) for a, b, c in shapes]


def with_value(x):
    return [*triples(x), call(x(2, 3), x(3), x(3), value=x.number())]


def clamps(x):
    low, high = (0.5, 1.0) if x.kind == "f" else (1, 3)
    numbers = [call(x(2, 3), low, high), call(x(4), high, low), call(x(), max=high)]
    return [*triples(x), *numbers, call(x(4), min=low), call(x(2, 3), None, x(3))]


def wheres(x):
    return [
        *(call(x.mask(*first), x(*first), x(*second)) for first, second in PAIRS),
        call(x.mask(2, 1), x(3), x.number()),
        call(x.mask(3), x.number(), x(2, 3)),
        call(x.mask(3), 1, 0.5),
        call(x.mask(2, 3)),
    ]


def masked_fills(x):
    numbers = [call(x(*shape), x.mask(*shape[1:]), x.number()) for shape in SHAPES]
    return [*numbers, call(x(2, 3), x.mask(2, 1), x()), call(x(3), x.mask(2, 3), x.number())]


def close_pairs(x):
    same = x(2, 3)
    return [*pairs(x), call(same, same.detach(), equal_nan=True), call(x(6), x(6), 0.25, 0.5)]


def rounds(x):
    decimals = [1, -1] if x.name in ("float32", "float64") else []
    return [*unary(x), *(call(x(2, 3), decimals=count) for count in decimals)]


def python(name, calls, kinds, **facts):
    """Python's operator, also with a number on its left."""
    function = getattr(operator, name)
    left = [] if calls is unary else [lambda x: call(x.number(), x(2, 3))]
    return Entry(
        f"__{name.rstrip('_')}__",
        lambda x: [*calls(x), *(make(x) for make in left)],
        kinds,
        how=lambda _, *operands: function(*operands),
        **facts,
    )


def each(names, *arguments, **facts):
    return [Entry(name, *arguments, **facts) for name in names.split()]


ENTRIES = [
    Entry("add", with_alpha, **FORMS),
    Entry("sub", with_alpha, "ifc", **FORMS),
    Entry("mul", binary, **FORMS),
    Entry("div", divisions, **FORMS),
    Entry("floor_divide", binary, "if", **FORMS, **FLAT),
    *each("remainder fmod", binary, "if", **FORMS),
    Entry("pow", powers, "ifc", **FORMS),
    Entry("atan2", pairs, "bif", **FORMS),
    *each("maximum minimum", pairs, "bif", has_out=True),
    Entry("lerp", lambda x: [*triples(x), call(x(2, 3), x(3), x.number())], "fc", **FORMS),
    Entry("addcmul", with_value, "ifc", **FORMS),
    Entry("addcdiv", with_value, "fc", **FORMS),
    *each("neg abs", unary, "ifc", **FORMS),
    Entry("positive", unary, "ifc"),
    *each("sign erf", unary, "bif", **FORMS),
    *each("square reciprocal exp expm1 sin cos tan atan tanh sigmoid", unary, **FORMS),
    *each("sqrt rsqrt log log1p log2 log10", positive, **FORMS),
    Entry("relu", unary, "if", has_in_place=True),
    *each("floor ceil trunc", unary, "if", **FORMS),
    Entry("round", rounds, "if", **FORMS),
    *each("clamp clip", clamps, "if", **FORMS),
    *each("clamp_min clamp_max", binary, "if", **FORMS),
    Entry("where", wheres),
    Entry("masked_fill", masked_fills, has_in_place=True),
    Entry("nan_to_num", lambda x: [*unary(x), call(x(3, 4), 1.0, 2.0, neginf=-3.0)], **FORMS),
    Entry("complex", pairs, "f", refuses=("float16", "bfloat16"), has_out=True),
    *each("conj real angle", unary),
    Entry("imag", unary, "c"),
    *each("eq ne", binary, **FORMS, **FLAT),
    *each("lt le gt ge", binary, "bif", **FORMS, **FLAT),
    *each("isnan isinf isfinite", unary, **FLAT),
    *each("isclose allclose", close_pairs, **FLAT),
    Entry("equal", lambda x: [*pairs(x), call(*[x(2, 3)] * 2)], **FLAT),
    *each("logical_and logical_or logical_xor", pairs, **FORMS, **FLAT),
    Entry("logical_not", unary, **FORMS, **FLAT),
    *each("bitwise_and bitwise_or bitwise_xor", binary, "bi", **FORMS, **FLAT),
    Entry("bitwise_not", unary, "bi", **FORMS, **FLAT),
    *each("bitwise_left_shift bitwise_right_shift", shifts, "i", **FORMS, **FLAT),
    *(python(name, binary, "bifc") for name in ("add", "mul", "truediv")),
    python("sub", binary, "ifc"),
    python("mod", binary, "if"),
    python("floordiv", binary, "if", **FLAT),
    python("pow", powers, "ifc"),
    *(python(name, unary, "ifc") for name in ("neg", "pos", "abs")),
    python("invert", unary, "bi", **FLAT),
    *(python(name, binary, "bi", **FLAT) for name in ("and_", "or_", "xor")),
    *(python(name, shifts, "i", **FLAT) for name in ("lshift", "rshift")),
    *(python(name, binary, "bifc", **FLAT) for name in ("eq", "ne")),
    *(python(name, binary, "bif", **FLAT) for name in ("lt", "le", "gt", "ge")),
]
