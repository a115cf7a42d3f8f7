"""#12766, first half: ScalarType is a closed enum, and TypeMeta an open set."""

import numpy as np

from minitorch_conformance.clause import Chapter, Fix, Namespace
from minitorch_conformance.idioms import declare
from minitorch_conformance.outcomes import COMPILE_ERROR, THROWS

chapter = Chapter("Element types and options", 12766)

# An element type with no ScalarType. The witnesses use std::string.
TEXT = np.dtype("U8")


@chapter.invariant(
    "scalar-type.has-upstreams-numbers",
    gives=(0, 1, 2, 3, 4, 5, 6, 7),
    cpp="""
        using namespace at;
        for (auto type : {kByte, kChar, kShort, kInt, kLong, kHalf, kFloat, kDouble})
          show(static_cast<int>(type));""",
)
def numbers(at: Namespace) -> object:
    """The first eight ScalarTypes are numbered 0 to 7, from Byte to Double.

    Being a small integer is what lets a ScalarType index a table or drive a `switch`.
    """
    types = [at.kByte, at.kChar, at.kShort, at.kInt, at.kLong, at.kHalf, at.kFloat, at.kDouble]
    return tuple(int(scalar_type) for scalar_type in types)


@chapter.keeps(
    "scalar-type.constants-stay-scalar-types",
    gives=True,
    cpp="show(std::is_same<decltype(at::kDouble), const at::ScalarType>::value);",
)
def constants(at: Namespace) -> object:
    """`kDouble` and its kin are ScalarTypes.

    A reviewer hoped that they would become TypeMetas in a later change. They never did.
    """
    return isinstance(at.kDouble, at.ScalarType)


@chapter.invariant(
    "scalar-type.round-trips-through-type-meta",
    gives=("Byte", "Long", "Half", "Double"),
    cpp="""
        for (auto type : {at::kByte, at::kLong, at::kHalf, at::kDouble})
          show(at::typeMetaToScalarType(at::scalarTypeToTypeMeta(type)));""",
)
def round_trip(at: Namespace) -> object:
    """Every ScalarType has a TypeMeta, which converts back to it.

    The closed set lies inside the open one.
    """
    metas = map(at.scalar_type_to_type_meta, [at.kByte, at.kLong, at.kHalf, at.kDouble])
    return tuple(at.type_meta_to_scalar_type(meta) for meta in metas)


@chapter.keeps(
    "scalar-type.is-not-a-type-meta",
    gives=COMPILE_ERROR,
    cpp="caffe2::TypeMeta meta = at::kFloat;\nshow(meta);",
    instead=Fix(
        "Convert with `scalarTypeToTypeMeta`.",
        "caffe2::TypeMeta meta = at::scalarTypeToTypeMeta(at::kFloat);\nshow(meta.itemsize());",
        gives=4,
    ),
)
def not_a_type_meta(at: Namespace) -> object:
    """A ScalarType does not convert to a TypeMeta by itself, though the conversion cannot fail.

    The two are joined only by `==` and by a pair of named functions.
    """
    return declare(at.TypeMeta, at.kFloat)


@chapter.invariant(
    "scalar-type.type-meta-knows-its-size",
    gives=(1, 2, 2, 4, 8),
    cpp="""
        for (auto type : {at::kChar, at::kShort, at::kHalf, at::kFloat, at::kLong})
          show(at::scalarTypeToTypeMeta(type).itemsize());""",
)
def itemsize(at: Namespace) -> object:
    """A TypeMeta knows how many bytes an element takes.

    That is all that storage needs to know, and it is why the set can be open.
    """
    types = [at.kChar, at.kShort, at.kHalf, at.kFloat, at.kLong]
    return tuple(at.scalar_type_to_type_meta(scalar_type).itemsize for scalar_type in types)


@chapter.invariant(
    "scalar-type.type-meta-is-open",
    gives=(True, False),
    cpp="""
        using caffe2::TypeMeta;
        auto meta = TypeMeta::Make<std::string>();
        show(meta == TypeMeta::Make<std::string>(), meta == TypeMeta::Make<float>());""",
)
def open_set(at: Namespace) -> object:
    """Any element type has a TypeMeta, equal to itself and to no other.

    Caffe2 kept strings and other objects in tensors. One tensor class for both libraries needed
    a description of elements that no enum could list.
    """
    meta = at.TypeMeta.make(TEXT)
    return meta == at.TypeMeta.make(TEXT), meta == at.TypeMeta.make(np.dtype("float32"))


@chapter.invariant(
    "scalar-type.open-type-has-none",
    gives=THROWS,
    cpp="show(at::typeMetaToScalarType(caffe2::TypeMeta::Make<std::string>()));",
)
def no_scalar_type(at: Namespace) -> object:
    """Converting a TypeMeta outside the enum to a ScalarType throws.

    The conversion can fail, which is why it is never implicit.
    """
    return at.type_meta_to_scalar_type(at.TypeMeta.make(TEXT))


@chapter.invariant(
    "scalar-type.open-type-equals-none",
    gives=False,
    cpp="show(caffe2::TypeMeta::Make<std::string>() == at::kFloat);",
    differs={"after": "1.0.1 converts first, and so throws. #16736 made it false, in 1.1.0."},
)
def unequal(at: Namespace) -> object:
    """A TypeMeta outside the enum is unequal to every ScalarType, and comparing does not throw.

    A check such as `dtype() == kFloat` must be safe on any tensor.
    """
    return at.TypeMeta.make(TEXT) == at.kFloat


@chapter.invariant(
    "scalar-type.promotes-to-the-wider",
    gives=("Long", "Long", "Double", "Double"),
    cpp="""
        show(at::promoteTypes(at::kInt, at::kLong), at::promoteTypes(at::kLong, at::kInt));
        show(at::promoteTypes(at::kHalf, at::kDouble), at::promoteTypes(at::kDouble, at::kHalf));
        """,
    python=True,
)
def promotion(torch: Namespace) -> object:
    """Two integer types, or two floating types, promote to the wider, in either order.

    Promotion is a table over the closed enum: one of the things that an open set cannot offer.
    """
    pairs = [(torch.kInt, torch.kLong), (torch.kHalf, torch.kDouble)]
    return tuple(torch.promote_types(*order) for pair in pairs for order in (pair, pair[::-1]))


@chapter.invariant(
    "scalar-type.floating-beats-integer",
    gives=("Half", "Float"),
    cpp="show(at::promoteTypes(at::kLong, at::kHalf), at::promoteTypes(at::kFloat, at::kLong));",
    python=True,
)
def floating_wins(torch: Namespace) -> object:
    """An integer type with a floating type promotes to the floating type, however narrow.

    NumPy would widen to float64. PyTorch keeps the type that the model was written in.
    """
    return (
        torch.promote_types(torch.kLong, torch.kHalf),
        torch.promote_types(torch.kFloat, torch.kLong),
    )


@chapter.invariant(
    "scalar-type.byte-with-char-is-short",
    gives="Short",
    cpp="show(at::promoteTypes(at::kByte, at::kChar));",
    python=True,
)
def signedness(torch: Namespace) -> object:
    """Byte with Char promotes to Short.

    Neither holds the other's values, so this is the one pair of the first eight types whose
    result is a third.
    """
    return torch.promote_types(torch.kByte, torch.kChar)


@chapter.invariant(
    "options.default-to-float-on-the-cpu",
    gives=(True, "cpu", False),
    cpp="""
        at::TensorOptions options;
        show(options.dtype() == at::kFloat, options.device(), options.requires_grad());""",
)
def defaults(at: Namespace) -> object:
    """Options that set nothing read as float, on the CPU, needing no gradient.

    A factory can read every field without asking whether it was set.
    """
    options = at.TensorOptions()
    return options.dtype() == at.kFloat, options.device(), options.requires_grad()


@chapter.invariant(
    "options.tell-unset-from-default",
    gives=(False, True, False),
    cpp="""
        auto options = at::TensorOptions().dtype(at::kFloat);
        show(at::TensorOptions().has_dtype(), options.has_dtype(), options.has_device());""",
)
def unset(at: Namespace) -> object:
    """Options know whether a field was set, even to its default.

    `tensor()` depends on it: with no dtype set, the data decides.
    """
    options = at.TensorOptions().dtype(at.kFloat)
    return at.TensorOptions().has_dtype(), options.has_dtype(), options.has_device()


@chapter.invariant(
    "options.setters-return-a-copy",
    gives=(False, True, True),
    cpp="""
        auto first = at::TensorOptions().dtype(at::kInt);
        auto second = first.requires_grad(true);
        show(first.requires_grad(), second.requires_grad(), second.dtype() == at::kInt);""",
)
def setters(at: Namespace) -> object:
    """A setter returns new options with the other fields kept, and leaves the old as they were.

    So one set of options can be shared and varied freely.
    """
    first = at.TensorOptions().dtype(at.kInt)
    second = first.requires_grad(True)
    return first.requires_grad(), second.requires_grad(), second.dtype() == at.kInt
