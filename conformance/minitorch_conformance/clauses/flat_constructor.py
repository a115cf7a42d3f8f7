"""#28523, third part: `at::tensor` was to be fixed next (#28929, #28930), and never was."""

from minitorch_conformance.clause import Chapter, Fix, Namespace
from minitorch_conformance.outcomes import COMPILE_ERROR, Throws

chapter = Chapter("at::tensor, the flat constructor", 28523)


@chapter.keeps(
    "at-tensor.scalar-has-one-dimension", gives="Double [1]", cpp="show(at::tensor(1.1));"
)
def scalar(at: Namespace) -> object:
    """`at::tensor` makes a bare number into a tensor of one dimension.

    The change notes that the two constructors now disagree, and leaves it to #28929.
    """
    return at.tensor(1.1)


@chapter.keeps(
    "at-tensor.options-make-it-float",
    gives=("Int [3]", "Float [3]"),
    cpp="show(at::tensor({1, 2, 3}), at::tensor({1, 2, 3}, at::TensorOptions()));",
)
def options(at: Namespace) -> object:
    """`at::tensor` uses the elements' type only when it is given no options at all.

    Options that name no dtype read as float, and it does not ask whether one was set.
    """
    return at.tensor([1, 2, 3]), at.tensor([1, 2, 3], at.TensorOptions())


@chapter.keeps(
    "at-tensor.column-is-flattened", gives="Int [2]", cpp="show(at::tensor({{1}, {2}}));"
)
def column(at: Namespace) -> object:
    """`at::tensor` reads a one-element list as that element.

    It is still the `ArrayRef<T>` overload, so the bug that the change fixed can be seen here today.
    """
    return at.tensor([[1], [2]])


@chapter.keeps(
    "at-tensor.refuses-nested-lists",
    gives=COMPILE_ERROR,
    cpp="show(at::tensor({{1, 2}, {3, 4}}));",
    cue="at::tensor",
    instead=Fix(
        "Call `torch::tensor`, from 1.3.1.",
        "show(torch::tensor({{1, 2}, {3, 4}}).sizes());",
        gives=[2, 2],
    ),
)
def nested(at: Namespace) -> object:
    """`at::tensor` does not take a list of longer lists.

    `{1, 2}` cannot initialise an `int`. #28930 asks for it.
    """
    return at.tensor([[1, 2], [3, 4]])


@chapter.keeps(
    "at-tensor.refuses-bools",
    gives=Throws(naming=("Bool",)),
    cpp="show(at::tensor({true, false}));",
    cue="at::tensor",
    instead=Fix(
        "Make the tensor from integers, and cast it.",
        "show(at::tensor({1, 0}).to(at::kBool));",
        gives="Bool [2]",
    ),
)
def bools(at: Namespace) -> object:
    """`at::tensor` throws for a list of bools, and says so.

    There is an overload for `bool`, and no kernel behind it.
    """
    return at.tensor([True, False])


@chapter.keeps(
    "at-tensor.takes-an-initializer-list",
    gives="Double [2]",
    cpp="show(at::tensor(std::initializer_list<double>({1.1, 1.2})));",
)
def initializer_list(at: Namespace, std: Namespace) -> object:
    """`at::tensor` accepts an explicit `std::initializer_list`.

    It has no container, and so no ambiguity to avoid.
    """
    return at.tensor(std.initializer_list(at.kDouble, [1.1, 1.2]))


@chapter.keeps(
    "at-tensor.overflow-wraps",
    gives=[44, 1],
    cpp="show(values(at::tensor({300, 1}, at::kChar)));",
)
def overflow(at: Namespace) -> object:
    """`at::tensor` lets an element that does not fit the named dtype wrap around.

    It casts the whole array, as `torch::tensor` did before the change.
    """
    return at.tensor([300, 1], at.kChar).tolist()
