"""#28523, first part: `torch::tensor` takes its shape from the nesting of its data."""

from minitorch_conformance.clause import Chapter, Namespace
from minitorch_conformance.outcomes import COMPILE_ERROR, THROWS, DoesNotCompile

chapter = Chapter("tensor(): shapes", 28523)


@chapter.keeps(
    "tensor.flat-list-is-one-dimensional",
    gives=([3], [1], [4, 5, 6]),
    cpp="""
        auto t = torch::tensor({4, 5, 6});
        show(t.sizes(), torch::tensor({4}).sizes(), values(t));""",
    python=True,
)
def flat(torch: Namespace) -> object:
    """A flat list makes a one-dimensional tensor, even with a single element.

    Braces are how a caller asks for a dimension, now that a bare number has none.
    """
    tensor = torch.tensor([4, 5, 6])
    return list(tensor.shape), list(torch.tensor([4]).shape), tensor.tolist()


@chapter.keeps(
    "tensor.nested-lists-are-rows",
    gives=([2, 3], [[1, 2, 3], [4, 5, 6]]),
    cpp="auto t = torch::tensor({{1, 2, 3}, {4, 5, 6}});\nshow(t.sizes(), values(t));",
    python=True,
)
def rows(torch: Namespace) -> object:
    """Each level of nesting is a dimension, outermost first.

    The old InitListTensor got this right whenever the compiler chose it.
    """
    tensor = torch.tensor([[1, 2, 3], [4, 5, 6]])
    return list(tensor.shape), tensor.tolist()


@chapter.breaks(
    "tensor.column-keeps-its-shape",
    before=[2],
    after=[2, 1],
    cpp="show(torch::tensor({{1}, {2}}).sizes());",
    python=True,
)
def column(torch: Namespace) -> object:
    """A list of one-element lists keeps its inner dimension.

    This is the bug that started the change. `{1}` can initialise an `int`, so the compiler chose
    the flat `ArrayRef<int>` overload. The cure was to remove that overload.
    """
    return list(torch.tensor([[1], [2]]).shape)


@column.migrate(gives=[2], cpp="show(torch::tensor({1, 2}).sizes());")
def drop_the_inner_braces(torch: Namespace) -> object:
    """If you relied on the flat result, drop the inner braces."""
    return list(torch.tensor([1, 2]).shape)


@chapter.adds(
    "tensor.nests-to-any-depth",
    before=COMPILE_ERROR,
    after=[1, 1, 1],
    cpp="show(torch::tensor({{{1}}}).sizes());",
    python=True,
)
def depth(torch: Namespace) -> object:
    """Every pair of braces around a single number is a dimension of size 1.

    With one constructor left, there are no overloads for the compiler to hesitate between.
    """
    return list(torch.tensor([[[1]]]).shape)


@chapter.breaks(
    "tensor.scalar-has-no-dimensions",
    before=[1],
    after=[],
    cpp="show(torch::tensor(1.1).sizes());",
    python=True,
)
def scalar(torch: Namespace) -> object:
    """A bare number makes a tensor with no dimensions.

    That matches Python. The break is silent until the result is indexed or concatenated, and
    upstream's own data loader tests had to change.
    """
    return list(torch.tensor(1.1).shape)


@scalar.migrate(gives=[1], cpp="show(torch::tensor({1.1}).sizes());")
def add_braces(torch: Namespace) -> object:
    """Put the number in braces to keep one dimension."""
    return list(torch.tensor([1.1]).shape)


@chapter.adds(
    "tensor.empty-lists-have-size-zero",
    before=COMPILE_ERROR,
    after=("Float [2, 0]", "Float [0]", "Float [1, 2, 0]"),
    cpp="show(torch::tensor({{}, {}}), torch::tensor({}), torch::tensor({{{}, {}}}));",
    python=True,
)
def empty(torch: Namespace) -> object:
    """An empty list is a dimension of size 0, and the tensor has the default dtype.

    There is no element to take a dtype from. It needed only a default constructor.
    """
    return torch.tensor([[], []]), torch.tensor([]), torch.tensor([[[], []]])


@chapter.keeps(
    "tensor.ragged-rows-are-refused",
    gives=THROWS,
    cpp="show(torch::tensor({{1, 2}, {3, 4, 5}, {6}}));",
    python=True,
)
def ragged(torch: Namespace) -> object:
    """Lists at one level must have one length, even if their elements would fill a rectangle.

    A tensor has a single size for each dimension.
    """
    return torch.tensor([[1, 2], [3, 4, 5], [6]])


@chapter.breaks(
    "tensor.uneven-depth-is-refused",
    before=[1, 2],
    after=THROWS,
    cpp="show(values(torch::tensor({1, {2}})));",
)
def uneven(torch: Namespace) -> object:
    """A list cannot hold both numbers and lists.

    The change does not announce this. The flat overload read `{2}` as the number 2.
    """
    return torch.tensor([1, [2]]).tolist()


@uneven.migrate(gives=[1, 2], cpp="show(values(torch::tensor({1, 2})));")
def nest_evenly(torch: Namespace) -> object:
    """Nest every element to the same depth."""
    return torch.tensor([1, 2]).tolist()


@chapter.breaks(
    "tensor.empty-list-is-not-a-zero",
    before=[0, 1],
    after=THROWS,
    cpp="show(values(torch::tensor({{}, {1.}})));",
)
def empty_sibling(torch: Namespace) -> object:
    """An empty list beside a longer one is ragged.

    The change does not announce this. The flat overload read `{}` as a zero that nobody wrote.
    """
    return torch.tensor([[], [1.0]]).tolist()


@empty_sibling.migrate(gives=[0, 1], cpp="show(values(torch::tensor({0., 1.})));")
def write_the_zero(torch: Namespace) -> object:
    """Give every inner list the same length, and write out any zero that you meant."""
    return torch.tensor([0.0, 1.0]).tolist()


@chapter.breaks(
    "tensor.initializer-list-is-refused",
    before=[2],
    after=COMPILE_ERROR,
    cpp="show(torch::tensor(std::initializer_list<double>({1.1, 1.2})).sizes());",
)
def initializer_list(torch: Namespace, std: Namespace) -> object:
    """An explicit `std::initializer_list` is not accepted, though a braced list is.

    The container is built from a list of containers. A second constructor from a list of doubles
    would make `{1.1, 1.2}` ambiguous.
    """
    return list(torch.tensor(std.initializer_list(torch.kDouble, [1.1, 1.2])).shape)


@initializer_list.migrate(gives=[2], cpp="show(torch::tensor({1.1, 1.2}).sizes());")
def pass_the_braces(torch: Namespace) -> object:
    """Pass the braced list itself, or copy the elements into a `std::vector`."""
    return list(torch.tensor([1.1, 1.2]).shape)


@chapter.keeps(
    "tensor.copies-its-data",
    gives=[1, 2],
    cpp="""
        std::vector<float> data{1, 2};
        auto first = torch::tensor(data);
        first.add_(10);
        show(values(torch::tensor(data)));""",
)
def copies(torch: Namespace, std: Namespace) -> object:
    """A tensor made from a vector has its own copy of the elements.

    `from_blob` is the factory that shares memory.
    """
    data = std.vector(torch.kFloat, [1, 2])
    torch.tensor(data).add_(10)
    return torch.tensor(data).tolist()


@chapter.adds(
    "tensor.container-prints-as-braces",
    before=DoesNotCompile("TensorDataContainer"),
    after="{{1.1, 2.2}, {3.3, 4.4}}",
    cpp="show(torch::detail::TensorDataContainer({{1.1, 2.2}, {3.3, 4.4}}));",
)
def container(torch: Namespace) -> object:
    """A TensorDataContainer prints as the braced list that made it.

    Errors quote the offending list this way. Review settled that an element prints as a bare
    number, and not as a tensor.
    """
    return str(torch.TensorDataContainer([[1.1, 2.2], [3.3, 4.4]]))
