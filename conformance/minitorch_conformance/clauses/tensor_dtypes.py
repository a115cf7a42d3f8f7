"""#28523, second part: `torch::tensor` takes its dtype from its data, unless told otherwise."""

from minitorch_conformance.clause import Chapter, Later, Namespace
from minitorch_conformance.outcomes import COMPILE_ERROR, THROWS, Throws

chapter = Chapter("tensor(): dtypes", 28523)

INTEGERS_BECAME_LONG = "Before 1.4.0 shipped, #29066 made integer literals Long."
DOUBLES_BECAME_DEFAULT = "Before 1.4.0 shipped, #29632 gave double literals the default dtype."
VECTORS_FOLLOWED = Later("#32367 extended the rules for literals to vectors and ArrayRefs.")


@chapter.keeps(
    "tensor.integers-are-int",
    gives=("Int [3]", "Int [1, 3]"),
    cpp="show(torch::tensor({1, 2, 3}), torch::tensor({{1, 2, 3}}));",
    differs={"after": INTEGERS_BECAME_LONG},
)
def integers(torch: Namespace) -> object:
    """Integer literals make an Int tensor.

    The dtype is the C++ type of the elements, and the type of `1` is `int`.
    """
    return torch.tensor([1, 2, 3]), torch.tensor([[1, 2, 3]])


@chapter.keeps(
    "tensor.decimals-are-double",
    gives=("Double [2]", "Double [1, 2]"),
    cpp="show(torch::tensor({1., 2.}), torch::tensor({{1., 2.}}));",
    differs={"after": DOUBLES_BECAME_DEFAULT},
)
def decimals(torch: Namespace) -> object:
    """Floating literals make a Double tensor.

    The type of `1.` is `double`.
    """
    return torch.tensor([1.0, 2.0]), torch.tensor([[1.0, 2.0]])


@chapter.invariant(
    "tensor.python-gives-long-and-float",
    gives=("Long [2]", "Float [2]", "Float []"),
    cpp="show(torch::tensor({1, 2}), torch::tensor({1., 2.}), torch::tensor(1.1));",
    python=True,
)
def python_rules(torch: Namespace) -> object:
    """Python's constructor makes integers Long, and decimals the default dtype.

    These rules also replaced Int and Double in C++ before any release had the change (#29066,
    #29632), as the witness shows.
    """
    return torch.python_tensor([1, 2]), torch.python_tensor([1.0, 2.0]), torch.python_tensor(1.1)


@chapter.invariant(
    "tensor.python-promotes-mixed-elements",
    gives=("Float [2]", "Long [2]"),
    no_witness="It is about the Python constructor. C++ refuses such a list.",
    python=True,
)
def python_mixed(torch: Namespace) -> object:
    """Python's constructor promotes elements of different types.

    The change set out to match Python, and here it stopped short.
    """
    return torch.python_tensor([1, 2.5]), torch.python_tensor([True, 2])


@chapter.adds(
    "tensor.bools-are-bool",
    before=Throws(naming=("Bool",)),
    after=("Bool [3]", [1, 0, 1]),
    cpp="auto t = torch::tensor({true, false, true});\nshow(t, values(t.to(at::kInt)));",
    python=True,
)
def bools(torch: Namespace) -> object:
    """A flat list of bools makes a Bool tensor.

    The flat overload had no kernel for Bool. With that overload gone, this came free.
    """
    tensor = torch.tensor([True, False, True])
    return tensor, tensor.to(torch.kInt).tolist()


@chapter.keeps(
    "tensor.nested-bools-are-bool",
    gives="Bool [2, 2]",
    cpp="show(torch::tensor({{true, false}, {false, true}}));",
    python=True,
)
def nested_bools(torch: Namespace) -> object:
    """Nested lists of bools make a Bool tensor.

    They worked while a flat list threw, which shows that there were two constructors.
    """
    return torch.tensor([[True, False], [False, True]])


@chapter.breaks(
    "tensor.options-keep-integers",
    before=("Float [3]", "Float [1, 3]"),
    after=("Int [3]", "Int [1, 3]"),
    cpp="""
        auto options = torch::device(torch::kCPU);
        show(torch::tensor({1, 2, 3}, options), torch::tensor({{1, 2, 3}}, options));""",
    differs={"after": INTEGERS_BECAME_LONG},
)
def options_with_integers(torch: Namespace) -> object:
    """Options that name no dtype leave integers as integers.

    Naming only a device used to turn them into floats, because unset options read as float.
    """
    options = torch.device("cpu")
    return torch.tensor([1, 2, 3], options), torch.tensor([[1, 2, 3]], options)


@options_with_integers.migrate(
    gives="Float [3]",
    cpp="show(torch::tensor({1, 2, 3}, torch::device(torch::kCPU).dtype(torch::kFloat)));",
)
def name_the_dtype(torch: Namespace) -> object:
    """Name the dtype in the options."""
    return torch.tensor([1, 2, 3], torch.device("cpu").dtype(torch.kFloat))


@chapter.breaks(
    "tensor.options-keep-doubles",
    before="Float [2]",
    after="Double [2]",
    cpp="show(torch::tensor({2., 4.}, torch::requires_grad()));",
    differs={"after": DOUBLES_BECAME_DEFAULT + " So no release shows this break."},
)
def options_with_doubles(torch: Namespace) -> object:
    """Options that name no dtype leave doubles as doubles.

    Upstream's tests of loss functions asked only for gradients, and each had to name Float.
    """
    return torch.tensor([2.0, 4.0], torch.requires_grad())


@options_with_doubles.migrate(
    gives="Float [2]",
    cpp="show(torch::tensor({2., 4.}, torch::dtype(torch::kFloat).requires_grad(true)));",
)
def name_float(torch: Namespace) -> object:
    """Name the dtype beside `requires_grad`."""
    return torch.tensor([2.0, 4.0], torch.dtype(torch.kFloat).requires_grad(True))


@chapter.breaks(
    "tensor.integer-cannot-require-grad",
    before="Float [1]",
    after=THROWS,
    cpp="show(torch::tensor(6, torch::requires_grad()));",
    python=True,
)
def integer_with_grad(torch: Namespace) -> object:
    """`tensor(6, requires_grad())` throws.

    The change does not announce this. The 6 now stays an integer, and integers have no gradient.
    """
    return torch.tensor(6, torch.requires_grad())


@integer_with_grad.migrate(
    gives="Float [1]",
    cpp="show(torch::tensor({6}, torch::dtype(torch::kFloat).requires_grad(true)));",
)
def name_a_floating_dtype(torch: Namespace) -> object:
    """Name a floating dtype, and add braces if you need the dimension."""
    return torch.tensor([6], torch.dtype(torch.kFloat).requires_grad(True))


@chapter.keeps(
    "tensor.named-dtype-wins",
    gives=("Int [2]", [1, -1]),
    cpp="auto t = torch::tensor({1.9, -1.9}, torch::kInt);\nshow(t, values(t));",
    python=True,
)
def named_dtype(torch: Namespace) -> object:
    """A dtype that the caller names overrides the data's, and decimals round toward zero.

    So naming the dtype gives the same result on both sides of the change.
    """
    tensor = torch.tensor([1.9, -1.9], torch.kInt)
    return tensor, tensor.tolist()


@chapter.keeps(
    "tensor.converted-data-is-still-a-leaf",
    gives=(True, True),
    cpp="""
        Variable x = torch::tensor({1., 2.}, torch::dtype(torch::kFloat).requires_grad(true));
        show(x.requires_grad(), x.is_leaf());""",
    python=True,
)
def leaf(torch: Namespace) -> object:
    """A tensor that is asked to require a gradient is a leaf, even if its data was converted.

    The flag must be set last. Set before the conversion, it would belong to a hidden temporary.
    """
    x = torch.tensor([1.0, 2.0], torch.dtype(torch.kFloat).requires_grad(True))
    return x.requires_grad, x.is_leaf


@chapter.breaks(
    "tensor.overflow-is-refused",
    before=[44, 1],
    after=THROWS,
    cpp="show(values(torch::tensor({300, 1}, torch::kChar)));",
    python=True,
)
def overflow(torch: Namespace) -> object:
    """An element that does not fit the named dtype throws.

    The change does not announce this. Elements are now written one at a time through a checked
    conversion, where the flat overload cast them and let them wrap.
    """
    return torch.tensor([300, 1], torch.kChar).tolist()


@overflow.migrate(gives=[44, 1], cpp="show(values(torch::tensor({300, 1}).to(torch::kChar)));")
def cast_afterwards(torch: Namespace) -> object:
    """Choose a wider dtype. If you meant the values to wrap, make the tensor and then cast it."""
    return torch.tensor([300, 1]).to(torch.kChar).tolist()


@chapter.adds(
    "tensor.mixed-elements-throw",
    before=COMPILE_ERROR,
    after=THROWS,
    cpp="show(torch::tensor({1, 2.5}, torch::kDouble));",
)
def mixed(torch: Namespace) -> object:
    """All elements of a braced list must have one type, even when a dtype is named.

    The container is built before the options are read. What was an ambiguous overload is now an
    error that names the two types.
    """
    return torch.tensor([1, 2.5], torch.kDouble)


@chapter.keeps(
    "tensor.typed-sequence-keeps-its-type",
    gives=("Int [2]", "Short [2]", "Double [0]"),
    cpp="""
        std::vector<int16_t> shorts{1, 2};
        show(torch::tensor(std::vector<int>{1, 2}), torch::tensor(at::ArrayRef<int16_t>(shorts)));
        show(torch::tensor(std::vector<double>{}));""",
    later=VECTORS_FOLLOWED,
)
def typed_sequences(at: Namespace, torch: Namespace, std: Namespace) -> object:
    """A vector or an ArrayRef makes a flat tensor of its element type, even when empty.

    Their overloads were removed, and the container took over the work.
    """
    return (
        torch.tensor(std.vector(at.kInt, [1, 2])),
        torch.tensor(at.ArrayRef(at.kShort, [1, 2])),
        torch.tensor(std.vector(at.kDouble, [])),
    )


@chapter.breaks(
    "tensor.options-keep-a-vectors-type",
    before="Float [2]",
    after="Int [2]",
    cpp="show(torch::tensor(std::vector<int>{1, 2}, torch::TensorOptions()));",
    later=VECTORS_FOLLOWED,
)
def options_with_vector(torch: Namespace, std: Namespace) -> object:
    """Options that name no dtype leave a vector's element type as it is.

    The change announces this for braced lists only. It is the one place where its Int reached
    a release.
    """
    return torch.tensor(std.vector(torch.kInt, [1, 2]), torch.TensorOptions())


@options_with_vector.migrate(
    gives="Float [2]", cpp="show(torch::tensor(std::vector<int>{1, 2}, torch::kFloat));"
)
def name_the_vectors_dtype(torch: Namespace, std: Namespace) -> object:
    """Name the dtype that you want the vector converted to."""
    return torch.tensor(std.vector(torch.kInt, [1, 2]), torch.kFloat)
