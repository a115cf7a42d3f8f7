"""#12766, second half: a tensor's `dtype()` is a TypeMeta, and no longer a ScalarType."""

from minitorch_conformance.clause import Chapter, Fix, Namespace
from minitorch_conformance.clauses.scalar_types import TEXT
from minitorch_conformance.idioms import declare, switch, throws
from minitorch_conformance.outcomes import COMPILE_ERROR

chapter = Chapter("A tensor's dtype", 12766)


@chapter.breaks(
    "dtype.is-not-a-scalar-type",
    before="Float",
    after=COMPILE_ERROR,
    cpp="at::ScalarType type = at::ones({2}).dtype();\nshow(type);",
    also=(
        'show(at::isFloatingType(at::ones({2}).dtype()) ? "Float" : "");',
        "show(at::toString(at::ones({2}).dtype()));",
    ),
)
def not_a_scalar_type(at: Namespace) -> object:
    """A tensor's `dtype` is a TypeMeta, which does not convert to a ScalarType.

    The set of element types is now open, so a dtype may have no ScalarType at all.
    """
    return declare(at.ScalarType, at.ones([2]).dtype)


@not_a_scalar_type.migrate(
    gives="Float", cpp="at::ScalarType type = at::ones({2}).scalar_type();\nshow(type);"
)
def ask_for_the_scalar_type(at: Namespace) -> object:
    """Where a ScalarType is needed, call `scalar_type()` in place of `dtype()`."""
    return declare(at.ScalarType, at.ones([2]).scalar_type())


@chapter.breaks(
    "dtype.cannot-be-switched-on",
    cue="dtype|TypeMeta",
    before="float",
    after=COMPILE_ERROR,
    cpp="""
        switch (at::ones({2}).dtype()) {
          case at::kFloat: show("float"); break;
          default: show("other");
        }""",
    also=("show(static_cast<int>(at::ones({2}).dtype()));",),
)
def switched(at: Namespace) -> object:
    """A dtype is not an integer, so it cannot drive a `switch`.

    This is the line that broke Horovod. No `switch` can cover an open set, so upstream declined
    to make it work again.
    """
    return switch(at.ones([2]).dtype, {at.kFloat: "float", at.kDouble: "double"})


@switched.migrate(
    gives="float",
    cpp="""
        switch (at::ones({2}).scalar_type()) {
          case at::kFloat: show("float"); break;
          default: show("other");
        }""",
)
def switch_on_the_enum(at: Namespace) -> object:
    """Switch on `scalar_type()`, and cast that if you need a number."""
    return switch(at.ones([2]).scalar_type(), {at.kFloat: "float", at.kDouble: "double"})


@chapter.breaks(
    "dtype.to-type-refuses-it",
    cue="toType",
    before="Int [2]",
    after=COMPILE_ERROR,
    cpp="show(at::ones({2}).toType(at::ones({1}, at::kInt).dtype()));",
)
def to_type(at: Namespace) -> object:
    """`to_type` takes a ScalarType, and not another tensor's dtype.

    Only `to` and the options were given overloads for a TypeMeta.
    """
    return at.ones([2]).to_type(at.ones([1], at.kInt).dtype)


@to_type.migrate(gives="Int [2]", cpp="show(at::ones({2}).to(at::ones({1}, at::kInt).dtype()));")
def cast_with_to(at: Namespace) -> object:
    """Cast with `to(other.dtype())`."""
    return at.ones([2]).to(at.ones([1], at.kInt).dtype)


@chapter.breaks(
    "dtype.of-options-is-not-a-scalar-type",
    cue=r"[Oo]ptions.*dtype",
    before="Int",
    after=COMPILE_ERROR,
    cpp="at::ScalarType type = at::TensorOptions().dtype(at::kInt).dtype();\nshow(type);",
)
def of_options(at: Namespace) -> object:
    """TensorOptions give their dtype back as a TypeMeta, even when it was set as a ScalarType.

    Options must be able to describe any tensor. This came with the companion change #12768,
    which was reverted and landed again as #13172.
    """
    return declare(at.ScalarType, at.TensorOptions().dtype(at.kInt).dtype())


@of_options.migrate(
    gives="Int",
    cpp="show(at::typeMetaToScalarType(at::TensorOptions().dtype(at::kInt).dtype()));",
)
def convert_the_meta(at: Namespace) -> object:
    """Convert a TypeMeta that is not a tensor's with `typeMetaToScalarType`."""
    return at.type_meta_to_scalar_type(at.TensorOptions().dtype(at.kInt).dtype())


@chapter.keeps(
    "dtype.equals-its-scalar-type",
    gives=(True, True, False, False),
    cpp="""
        auto dtype = torch::ones({2}).dtype();
        show(dtype == at::kFloat, at::kFloat == dtype, dtype == at::kInt, at::kInt == dtype);""",
)
def equals(at: Namespace) -> object:
    """A dtype equals the matching ScalarType, on either side of `==`.

    The first draft rewrote each comparison to use `scalar_type()`. Reviewers asked for this
    operator instead, so that users' comparisons would not break.
    """
    dtype = at.ones([2]).dtype
    return dtype == at.kFloat, at.kFloat == dtype, dtype == at.kInt, at.kInt == dtype


@chapter.keeps(
    "dtype.differs-from-other-scalar-types",
    instead=Fix(
        "Compare `scalar_type()`.", "show(at::ones({2}).scalar_type() != at::kInt);", gives=True
    ),
    gives=(False, True),
    cpp="auto dtype = at::ones({2}).dtype();\nshow(dtype != at::kFloat, at::kInt != dtype);",
    differs={
        "after": "The change added `==` alone, so `!=` did not compile up to 1.4.0. "
        "It compiles in 2.13."
    },
)
def unequal(at: Namespace) -> object:
    """`!=` between a dtype and a ScalarType is the opposite of `==`.

    C++ did not derive one operator from the other. Python does, and so models today's behaviour.
    """
    dtype = at.ones([2]).dtype
    return dtype != at.kFloat, at.kInt != dtype


@chapter.keeps(
    "dtype.hashes-as-its-scalar-type",
    gives="float",
    no_witness="A C++ map has one key type, so the question arises only in Python.",
    modelled=True,
)
def hashes(at: Namespace) -> object:
    """A dtype finds the entry of the matching ScalarType in a dictionary.

    Python requires equal objects to hash alike.
    """
    return {at.kFloat: "float"}.get(at.ones([2]).dtype, "not found")


@chapter.keeps(
    "dtype.compares-between-tensors",
    gives=(True, False),
    cpp="""
        auto dtype = torch::ones({2}).dtype();
        show(dtype == torch::zeros({3}).dtype(), dtype == torch::ones({2}, at::kInt).dtype());""",
    python=True,
)
def between_tensors(torch: Namespace) -> object:
    """Two tensors' dtypes are equal when their element types are, and not merely their sizes.

    Code that only compared dtypes with each other never noticed the change.
    """
    dtype = torch.ones([2]).dtype
    return dtype == torch.zeros([3]).dtype, dtype == torch.ones([2], torch.kInt).dtype


@chapter.keeps(
    "dtype.is-accepted-by-to",
    gives=("Int [2]", [1, 1]),
    cpp="""
        auto cast = torch::ones({2}).to(torch::ones({1}, at::kInt).dtype());
        show(cast, values(cast));""",
    python=True,
)
def to(torch: Namespace) -> object:
    """`to` casts to another tensor's dtype.

    The change gave `to` an overload for TypeMeta, to keep this idiom.
    """
    cast = torch.ones([2]).to(torch.ones([1], torch.kInt).dtype)
    return cast, cast.tolist()


@chapter.keeps(
    "dtype.is-accepted-by-factories",
    gives=("Long [3]", "Long [3]"),
    cpp="""
        auto dtype = torch::ones({1}, at::kLong).dtype();
        show(torch::zeros({3}, dtype), torch::zeros({3}, torch::dtype(dtype)));""",
    python=True,
)
def factories(torch: Namespace) -> object:
    """A factory takes another tensor's dtype, alone or inside options.

    Making a result that matches an input is the commonest use of `dtype()`.
    """
    dtype = torch.ones([1], torch.kLong).dtype
    return torch.zeros([3], dtype), torch.zeros([3], torch.dtype(dtype))


@chapter.invariant(
    "dtype.undefined-tensor-has-none",
    gives=(False, True, True),
    cpp="""
        at::Tensor t;
        show(t.defined(), t.scalar_type() == at::ScalarType::Undefined, THROWS(t.device()));""",
)
def undefined(at: Namespace) -> object:
    """An undefined tensor has the Undefined scalar type, and no device.

    It is C++'s `None`: a missing gradient or an absent optional argument.
    """
    tensor = at.Tensor()
    is_undefined = tensor.scalar_type() == at.ScalarType.Undefined
    return tensor.defined(), is_undefined, throws(lambda: tensor.device)


@chapter.adds(
    "dtype.may-lie-outside-the-enum",
    before=COMPILE_ERROR,
    after=(True, [3, 2], True),
    cpp="""
        auto meta = caffe2::TypeMeta::Make<std::string>();
        auto t = at::empty({2, 3}, at::TensorOptions().dtype(meta)).t().clone();
        show(t.dtype() == meta, t.sizes(), THROWS(t.scalar_type()));""",
    differs={"after": "The thread states this as the goal. No release has reached it."},
    modelled=True,
)
def open_tensor(at: Namespace) -> object:
    """A tensor of any element type can be made, viewed and copied, but has no `scalar_type()`.

    This is what the break was for. Moving elements needs only their size; computing needs a kernel.
    """
    meta = at.TypeMeta.make(TEXT)
    tensor = at.zeros([2, 3], meta).t().clone()
    return tensor.dtype == meta, list(tensor.shape), throws(tensor.scalar_type)
