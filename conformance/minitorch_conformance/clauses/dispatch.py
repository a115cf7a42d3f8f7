"""#17991, second half: Type is only for dispatch, so `type()` no longer returns it."""

import numpy as np

from minitorch_conformance.clause import Chapter, Fix, Later, Namespace
from minitorch_conformance.idioms import declare
from minitorch_conformance.outcomes import COMPILE_ERROR, DoesNotCompile, Gives, Throws

chapter = Chapter("Type and dispatch", 17991)

NO_DISPATCH_TYPE = "`dispatch_type()` was gone by 1.3.1 (#21964), and Type with it."
# nvcc quotes the macro as expanded, and g++ points into its header.
IN_A_MACRO = r"AT_DISPATCH|the_type|Dispatch\.h[:(][\d:)]* (?:error|warning)"
MACRO_WITH_SCALAR_TYPE = """
    auto t = at::ones({2});
    AT_DISPATCH_FLOATING_TYPES(t.scalar_type(), "kernel", [&] { show(sizeof(scalar_t)); });"""


@chapter.breaks(
    "dispatch.type-does-not-return-a-type",
    before="CPUFloatType",
    after=COMPILE_ERROR,
    cpp="const at::Type& type = at::ones({2}).type();\nshow(type.toString());",
    also=("at::Type& type = at::ones({2}).type();\nshow(type.toString());",),
)
def not_a_type(at: Namespace) -> object:
    """The result of `type()` is not a Type.

    This is the announced break. A reviewer proposed keeping `Type` as an alias of the new class
    and renaming the dispatcher. That was put off to another change, which never came.
    """
    return str(declare(at.Type, at.ones([2]).type()))


@not_a_type.migrate(
    gives="Float",
    cpp="auto options = at::ones({2}).options();\nshow(at::zeros({3}, options).scalar_type());",
)
def hold_the_options(at: Namespace) -> object:
    """Hold the tensor's `options()` or `scalar_type()`, or write `auto&`.

    The change advises `dispatch_type()`, which was gone by 1.3.1.
    """
    options = at.ones([2]).options()
    return at.zeros([3], options).scalar_type()


@chapter.adds(
    "dispatch.dispatch-type-returns-it",
    before=DoesNotCompile("dispatch_type"),
    after=("CPU", False, True),
    cpp="""
        const at::Type& type = at::ones({2}).dispatch_type();
        show(type.backend(), type.is_variable());
        show(torch::ones({2}).dispatch_type().is_variable());""",
    later=Later(
        NO_DISPATCH_TYPE,
        Fix(
            "Call operators on the tensor, and ask `options()` for the backend.",
            "show(at::ones({2}).options().backend());",
            gives="CPU",
        ),
    ),
)
def dispatch_type(at: Namespace, torch: Namespace) -> object:
    """`dispatch_type()` returns the Type that serves a tensor, which differs for a Variable.

    A Variable's Type records history and then passes each call to the backend's.
    """
    plain = declare(at.Type, at.ones([2]).dispatch_type())
    return plain.backend(), plain.is_variable(), torch.ones([2]).dispatch_type().is_variable()


@chapter.adds(
    "dispatch.one-type-for-each-backend",
    before=DoesNotCompile("dispatch_type"),
    after=(True, False),
    cpp="""
        auto t = at::ones({2});
        show(&t.dispatch_type() == &t.to(at::kInt).dispatch_type());
        show(&t.dispatch_type() == &t.to_sparse().dispatch_type());""",
    later=Later(
        NO_DISPATCH_TYPE,
        Fix(
            "To learn whether the same kernels serve two tensors, compare their backends.",
            "auto t = at::ones({2});\n"
            "show(t.options().backend() == t.to(at::kInt).options().backend());",
            gives=True,
        ),
    ),
)
def shared(at: Namespace) -> object:
    """All dtypes of one backend share a Type.

    This is the purpose of the change, reached in #19295. There had been a class for every pair
    of backend and scalar type.
    """
    tensor = at.ones([2])
    return (
        tensor.dispatch_type() is tensor.to(at.kInt).dispatch_type(),
        tensor.dispatch_type() is tensor.to_sparse().dispatch_type(),
    )


@chapter.breaks(
    "dispatch.type-has-no-scalar-type",
    before=True,
    after=DoesNotCompile("scalar_type"),
    cpp="""
        auto scalar_type_of = [](const at::Type& type) { return type.scalarType(); };
        show(std::is_class<decltype(scalar_type_of)>::value);""",
    later=Later("Type itself was gone by 1.3.1 (#21964), so the error now calls it incomplete."),
)
def no_scalar_type(at: Namespace) -> object:
    """A Type has no `scalar_type()`.

    One Type serves every dtype. This broke apex (NVIDIA/apex#267), which blamed this change,
    though the method was removed by the follow-up #19295.
    """
    return callable(at.Type.scalar_type)


@no_scalar_type.migrate(gives="Float", cpp="show(at::ones({2}).scalar_type());")
def ask_the_tensor(at: Namespace) -> object:
    """Take the tensor's `scalar_type()`, and pass that around in place of a Type."""
    return at.ones([2]).scalar_type()


@chapter.breaks(
    "dispatch.no-operators-through-type",
    before=[3, 3],
    after=DoesNotCompile("fill_"),
    cpp="auto t = at::ones({2});\nt.type().fill_(t, 3);\nshow(values(t));",
)
def operators(at: Namespace) -> object:
    """The result of `type()` has no operators.

    While users could call them there, the dispatcher could not change.
    """
    tensor = at.ones([2])
    tensor.type().fill_(tensor, 3)
    return tensor.tolist()


@operators.migrate(gives=[3, 3], cpp="auto t = at::ones({2});\nt.fill_(3);\nshow(values(t));")
def call_the_method(at: Namespace) -> object:
    """Call the operator as a method of the tensor, or as a function in `at::`."""
    return at.ones([2]).fill_(3).tolist()


@chapter.breaks(
    "dispatch.no-factories-through-type",
    before="Float [2]",
    after=DoesNotCompile("tensor_from_blob"),
    cpp="float data[] = {1, 2};\nshow(at::CPU(at::kFloat).tensorFromBlob(data, {2}));",
    also=(
        "show(at::CPU(at::kFloat).tensorWithAllocator({2}, at::ones({1}).storage().allocator()));",
    ),
)
def factories(at: Namespace) -> object:
    """The result of `type()` has no `tensorFromBlob` or `tensorWithAllocator`.

    Review asked what could replace them. They could not stay on Type either, once it knew no
    dtype, and left it before 1.1.0 (#18779 for the first).
    """
    return at.ones([1]).type().tensor_from_blob(np.ones(2, "float32"), [2])


@factories.migrate(
    gives="Float [2]", cpp="float data[] = {1, 2};\nshow(at::from_blob(data, {2}, at::kFloat));"
)
def use_from_blob(at: Namespace) -> object:
    """Wrap memory with `from_blob`, which also takes a deleter for memory that you allocated."""
    return at.from_blob(np.ones(2, "float32"), [2], at.kFloat)


@chapter.keeps(
    "dispatch.from-blob-shares-memory",
    gives=(9, [[1, 9], [3, 4]]),
    cpp="""
        float data[] = {1, 2, 3, 4};
        auto t = torch::from_blob(data, {2, 2}, at::kFloat);
        t[0][1].fill_(9);
        show(data[1], values(t));""",
)
def from_blob(torch: Namespace) -> object:
    """`from_blob` makes a tensor over the caller's memory, with no copy.

    It takes options and not a Type, so it outlived the change.
    """
    data = np.array([1, 2, 3, 4], "float32")
    tensor = torch.from_blob(data, [2, 2], torch.kFloat)
    tensor[0][1].fill_(9)
    return float(data[1]), tensor.tolist()


@chapter.breaks(
    "dispatch.type-lost-its-other-members",
    before=4,
    after=DoesNotCompile("element_size_in_bytes"),
    cpp="show(at::ones({2}).type().elementSizeInBytes());",
    also=(
        "show(at::ones({2}).type().toSparse().is_sparse() ? 4 : 0);",
        "show(at::ones({2}).type().ID() == at::TypeID::CPUFloat ? 4 : 0);",
    ),
)
def other_members(at: Namespace) -> object:
    """The result of `type()` has no `elementSizeInBytes`, `toSparse` or `ID`.

    The new class was given only the members that upstream's own code needed.
    """
    return at.ones([2]).type().element_size_in_bytes()


@other_members.migrate(gives=4, cpp="show(at::ones({2}).element_size());")
def ask_for_the_size(at: Namespace) -> object:
    """Use `element_size()` for the size, `options().layout(kSparse)` for the sparse kind, and
    `scalar_type()` with `device()` in place of an ID."""
    return at.ones([2]).element_size()


@chapter.breaks(
    "dispatch.macro-deprecates-type",
    cue=IN_A_MACRO,
    before=Gives(4, warning=False),
    after=Gives(4, warning=True),
    cpp="""
        auto t = at::ones({2});
        AT_DISPATCH_FLOATING_TYPES(t.type(), "kernel", [&] { show(sizeof(scalar_t)); });""",
    later=Later("The warning has become the compile error that extensions hit most often."),
)
def macro_with_type(at: Namespace) -> object:
    """A dispatch macro given a `type()` still works, and warns that this is deprecated.

    A macro needs only the scalar type. #17996 began the warning, and this change reworded it.
    """
    return at.dispatch_floating_types(at.ones([2]).type(), "kernel", lambda scalar_t: 4)


@macro_with_type.migrate(
    gives=Gives(4, warning=False),
    cpp=MACRO_WITH_SCALAR_TYPE,
)
def pass_the_scalar_type(at: Namespace) -> object:
    """In each `AT_DISPATCH_...(x.type(), ...)`, write `x.scalar_type()`."""
    return at.dispatch_floating_types(at.ones([2]).scalar_type(), "kernel", lambda scalar_t: 4)


@chapter.adds(
    "dispatch.macro-picks-the-element-type",
    before=COMPILE_ERROR,
    after=(4, 8),
    cpp="""
        for (auto type : {at::kFloat, at::kDouble})
          AT_DISPATCH_FLOATING_TYPES(type, "kernel", [&] { show(sizeof(scalar_t)); });""",
)
def macro_with_scalar_type(at: Namespace) -> object:
    """A dispatch macro takes a ScalarType, and runs its body with the matching `scalar_t`.

    This is where the dtype is looked at, now that Type does not know it. It came in #17527.
    """

    def size_of(scalar_t: type) -> int:
        return np.dtype(scalar_t).itemsize

    return (
        at.dispatch_floating_types(at.kFloat, "kernel", size_of),
        at.dispatch_floating_types(at.kDouble, "kernel", size_of),
    )


@chapter.adds(
    "dispatch.macro-names-what-it-lacks",
    before=COMPILE_ERROR,
    after=Throws(naming=("my_kernel", "Int")),
    cpp='AT_DISPATCH_FLOATING_TYPES(at::kInt, "my_kernel", [&] { show(sizeof(scalar_t)); });',
)
def macro_miss(at: Namespace) -> object:
    """A dispatch macro throws for a dtype outside its list, naming the kernel and the dtype.

    The message used to name a whole Type, such as `CPUIntType`.
    """
    return at.dispatch_floating_types(at.kInt, "my_kernel", lambda scalar_t: None)


@chapter.keeps(
    "dispatch.macro-refuses-a-type-meta",
    cue=IN_A_MACRO,
    instead=Fix("Give the macro `x.scalar_type()`.", MACRO_WITH_SCALAR_TYPE, gives=4),
    gives=COMPILE_ERROR,
    cpp="""
        auto t = at::ones({2});
        AT_DISPATCH_FLOATING_TYPES(t.dtype(), "kernel", [&] { show(sizeof(scalar_t)); });""",
)
def macro_with_dtype(at: Namespace) -> object:
    """A dispatch macro does not take a TypeMeta, such as `dtype()`.

    A macro is a `switch`. This is the natural wrong guess when `type()` stops compiling.
    """
    meta = at.scalar_type_to_type_meta(at.kFloat)
    return at.dispatch_floating_types(meta, "kernel", lambda scalar_t: None)


@chapter.keeps(
    "dispatch.dot-writes-its-output",
    gives=2,
    cpp="""
        auto out = at::zeros({});
        at::dot_out(out, at::ones({2}), at::ones({2}));
        show(values(out));""",
    python=True,
)
def dot_writes(torch: Namespace) -> object:
    """`dot` into an output of the operands' dtype writes the result there.

    The check that the change added had to let this through.
    """
    out = torch.zeros([])
    torch.dot_out(out, torch.ones([2]), torch.ones([2]))
    return out.tolist()


@chapter.breaks(
    "dispatch.dot-checks-its-output",
    before="Double []",
    after=Throws(naming=("Double", "Float")),
    cpp="""
        auto out = at::zeros({}, at::kDouble);
        show(at::dot_out(out, at::ones({2}), at::ones({2})));""",
    python=True,
)
def dot_out(torch: Namespace) -> object:
    """`dot` into an output of another dtype throws, naming both dtypes.

    The change does not announce this. A comment said that dispatch through Type refused the
    mismatch, which it did not. The change wrote the check out.
    """
    out = torch.zeros([], torch.kDouble)
    return torch.dot_out(out, torch.ones([2]), torch.ones([2]))


@dot_out.migrate(
    gives=2,
    cpp="""
        auto out = at::zeros({}, at::kDouble);
        show(values(out.copy_(at::dot(at::ones({2}), at::ones({2})))));""",
)
def copy_the_result(torch: Namespace) -> object:
    """Give the output the inputs' dtype, or copy the result into it."""
    out = torch.zeros([], torch.kDouble)
    return out.copy_(torch.ones([2]).dot(torch.ones([2]))).tolist()


@chapter.adds(
    "dispatch.sparse-values-dtype-is-named",
    before=Throws(naming=("values type must match",)),
    after=Throws(naming=("Double", "Float")),
    cpp="""
        auto indices = at::zeros({1, 1}, at::kLong), doubles = at::ones({1}, at::kDouble);
        auto options = at::dtype(at::kFloat).layout(at::kSparse);
        show(at::_sparse_coo_tensor_with_dims_and_tensors(1, 0, {3}, indices, doubles, options));
        """,
)
def sparse_values(at: Namespace) -> object:
    """A sparse tensor refuses values of another dtype, naming both.

    One comparison of Types became separate checks of device and dtype, each with its own message.
    """
    indices, doubles = at.zeros([1, 1], at.kLong), at.ones([1], at.kDouble)
    return at.sparse_coo_tensor(indices, doubles, [3], at.dtype(at.kFloat))
