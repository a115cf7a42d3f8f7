"""#17991, first half: what `type()` can still tell you, as a DeprecatedTypeProperties."""

from minitorch_conformance.clause import Chapter, Fix, Later, Namespace
from minitorch_conformance.idioms import declare
from minitorch_conformance.outcomes import COMPILE_ERROR, THROWS, DoesNotCompile

chapter = Chapter("What type() tells you", 17991)


@chapter.keeps(
    "type.tells-backend-and-scalar-type",
    gives=("CPU", "Int", True),
    cpp="""
        auto t = at::ones({2}, at::kInt);
        show(t.type().backend(), t.type().scalarType(), t.type().typeMeta() == t.dtype());""",
    later=Later(
        "`Tensor::type()` itself now gives a deprecation warning (#30281).",
        Fix(
            "Ask the tensor: `scalar_type()`, `is_cuda()`, `device()` or `options()`.",
            "auto t = at::ones({2}, at::kInt);\nshow(t.scalar_type(), t.is_cuda(), t.device());",
            gives=("Int", False, "cpu"),
        ),
    ),
)
def two_facts(at: Namespace) -> object:
    """`type()` tells a tensor's backend and its element type.

    This was Type's second job, beside dispatch. The new class exists to go on doing it.
    """
    tensor = at.ones([2], at.kInt)
    properties = tensor.type()
    return properties.backend(), properties.scalar_type(), properties.type_meta() == tensor.dtype


@chapter.keeps(
    "type.tells-sparse-and-cuda",
    gives=(False, True, False),
    cpp="""
        auto dense = at::ones({2}), sparse = dense.to_sparse();
        show(dense.type().is_sparse(), sparse.type().is_sparse(), sparse.type().is_cuda());""",
)
def predicates(at: Namespace) -> object:
    """`type()` tells whether a tensor is sparse, and whether it is on CUDA.

    `x.type().is_cuda()` opened nearly every extension of the time, and had to keep compiling.
    """
    dense, sparse = at.ones([2]).type(), at.ones([2]).to_sparse().type()
    return dense.is_sparse(), sparse.is_sparse(), sparse.is_cuda()


@chapter.keeps(
    "type.is-named-by-both",
    gives=("CPULongType", "SparseCPUFloatType"),
    cpp="""
        show(at::ones({2}, at::kLong).type().toString());
        show(at::ones({2}).to_sparse().type().toString());""",
)
def name(at: Namespace) -> object:
    """A type's name is its backend, its scalar type and `Type`.

    Programs compare it with such strings, and old error messages are full of them.
    """
    return str(at.ones([2], at.kLong).type()), str(at.ones([2]).to_sparse().type())


@chapter.breaks(
    "type.name-is-a-string",
    before=True,
    after=COMPILE_ERROR,
    cpp="const char* name = at::ones({2}).type().toString();\nshow(name != nullptr);",
    cue="toString",
)
def name_is_a_string(at: Namespace) -> object:
    """`to_string()` gives a string object, and not a `const char*` (here, `bytes`).

    The change does not announce this. No class has such a name any more, so it is built on demand.
    `map2_` printed it with `%s`, and had to add `.c_str()`.
    """
    return declare(bytes, at.ones([2]).type().to_string()) is not None


@name_is_a_string.migrate(
    gives="CPUFloatType", cpp="std::string name = at::ones({2}).type().toString();\nshow(name);"
)
def hold_a_string(at: Namespace) -> object:
    """Hold the name in a `std::string`, and call `.c_str()` where a pointer is needed."""
    return declare(str, at.ones([2]).type().to_string())


@chapter.keeps(
    "type.one-object-for-each-kind",
    gives=(True, False),
    cpp="""
        auto& type = at::ones({2}).type();
        show(&type == &at::zeros({3}).type(), &type == &at::ones({2}, at::kInt).type());""",
)
def identity(at: Namespace) -> object:
    """Tensors of one backend and scalar type share one `type()` object.

    The first draft returned a fresh value. A reviewer asked for a registry, so that code which
    keeps a reference or groups by address, as c10d did, goes on working.
    """
    properties = at.ones([2]).type()
    return properties is at.zeros([3]).type(), properties is at.ones([2], at.kInt).type()


@chapter.keeps(
    "type.equal-by-both",
    gives=(True, False, False),
    cpp="""
        auto t = at::ones({2});
        show(t.type() == at::zeros({3}).type(), t.type() == t.to(at::kInt).type());
        show(t.type() == t.to_sparse().type());""",
)
def equality(at: Namespace) -> object:
    """Two types are equal only if both backend and scalar type are.

    Argument checks such as the one in `map2_` compare types to learn both at once.
    """
    tensor = at.ones([2])
    others = [at.zeros([3]), tensor.to(at.kInt), tensor.to_sparse()]
    return tuple(tensor.type() == other.type() for other in others)


@chapter.breaks(
    "type.ignores-being-a-variable",
    before=False,
    after=True,
    cpp="show(torch::ones({2}).type() == at::ones({2}).type());",
)
def variables(at: Namespace, torch: Namespace) -> object:
    """A Variable and a plain tensor of one backend and scalar type have equal types.

    The change does not announce this. Being a Variable is a matter of dispatch, so it stayed
    with Type.
    """
    return torch.ones([2]).type() == at.ones([2]).type()


@variables.migrate(gives=False, cpp="show(torch::ones({2}).requires_grad());")
def ask_the_tensor(torch: Namespace) -> object:
    """Ask the tensor about autograd, with `requires_grad()` or `grad_fn()`."""
    return torch.ones([2]).requires_grad


@chapter.keeps(
    "type.converts-one-part-at-a-time",
    gives=("SparseCPUIntType", "SparseCPULongType", True),
    cpp="""
        auto& sparse = at::ones({2}, at::kInt).type().toBackend(at::Backend::SparseCPU);
        show(sparse.toString(), sparse.toScalarType(at::kLong).toString());
        show(&sparse.toBackend(at::Backend::CPU) == &at::ones({2}, at::kInt).type());""",
)
def conversions(at: Namespace) -> object:
    """`to_backend` and `to_scalar_type` change one part, and give the registry's object.

    The class was merged without them, and had them back before 1.1.0.
    """
    dense = at.ones([2], at.kInt).type()
    sparse = dense.to_backend(at.Backend.SparseCPU)
    back = sparse.to_backend(at.Backend.CPU)
    return str(sparse), str(sparse.to_scalar_type(at.kLong)), back is dense


@chapter.adds(
    "type.names-what-is-not-there",
    before=THROWS,
    after=("CUDAFloatType", True),
    cpp="""
        auto& gpu = at::ones({2}).type().cuda();
        show(gpu.toString(), gpu.toBackend(at::Backend::SparseCUDA).is_cuda());""",
)
def without_gpu(at: Namespace) -> object:
    """A CUDA type can be named and inspected on a machine with no GPU.

    A Type held kernels, so asking for one started CUDA. Properties are only two enums.
    """
    gpu = at.ones([2]).type().cuda()
    return str(gpu), gpu.to_backend(at.Backend.SparseCUDA).is_cuda()


@chapter.breaks(
    "type.cpu-and-cuda-are-dense",
    before="SparseCPUFloatType",
    after="CPUFloatType",
    cpp="show(at::ones({2}).to_sparse().type().cpu().toString());",
)
def dense(at: Namespace) -> object:
    """`type().cpu()` and `type().cuda()` give the dense type, even from a sparse one.

    The break is silent, and no thread announces it. Type's methods kept the layout. Those that
    the new class was given before 1.1.0 name one Backend each.
    """
    return str(at.ones([2]).to_sparse().type().cpu())


@dense.migrate(
    gives="SparseCPU", cpp="show(at::ones({2}).to_sparse().options().device(at::kCPU).backend());"
)
def change_the_device(at: Namespace) -> object:
    """Change the device of the tensor's `options()`, which keep their layout."""
    return at.ones([2]).to_sparse().options().device(at.kCPU).backend()


@chapter.keeps(
    "type.gives-options",
    gives=("Int [3]", True),
    cpp="""
        auto t = at::zeros({3}, at::ones({2}, at::kInt).to_sparse().type().options());
        show(t, t.is_sparse());""",
)
def options(at: Namespace) -> object:
    """A type gives the options that make another tensor of its kind.

    Factories were once methods of Type. This is how such code moved to the free functions.
    """
    tensor = at.zeros([3], at.ones([2], at.kInt).to_sparse().type().options())
    return tensor, tensor.is_sparse


@chapter.keeps(
    "type.is-accepted-by-to-type",
    cue="toType",
    gives="Int [2]",
    cpp="show(at::ones({2}).toType(at::ones({1}, at::kInt).type()));",
    later=Later(
        "That overload of `toType` was gone by 1.3.1.",
        Fix(
            "Convert with `to(other.options())`.",
            "show(at::ones({2}).to(at::ones({1}, at::kInt).options()));",
            gives="Int [2]",
        ),
    ),
)
def to_type(at: Namespace) -> object:
    """`to_type` converts a tensor to another tensor's `type()`.

    It was the usual cast, and was given an overload for the new class.
    """
    return at.ones([2]).to_type(at.ones([1], at.kInt).type())


@chapter.keeps(
    "type.to-takes-device-and-dtype",
    gives=("Double [2]", "cpu"),
    cpp="auto t = torch::ones({2}).to(torch::kCPU, torch::kDouble);\nshow(t, t.device());",
    python=True,
)
def to(torch: Namespace) -> object:
    """`to(kCPU, kDouble)` sets device and dtype together, with no type object.

    A draft added `toType(Backend, ScalarType)`. Review pointed to this spelling instead.
    """
    tensor = torch.ones([2]).to(torch.kCPU, torch.kDouble)
    return tensor, tensor.device


@chapter.breaks(
    "type.undefined-has-no-device",
    before=False,
    after=THROWS,
    cpp="show(at::Tensor().type().is_cuda());",
)
def undefined_is_cuda(at: Namespace) -> object:
    """`type().is_cuda()` throws for an undefined tensor.

    The change does not announce this. The answer now comes from the backend's device type, and
    the undefined backend has none. It bites in checks of optional arguments.
    """
    return at.Tensor().type().is_cuda()


@undefined_is_cuda.migrate(gives=False, cpp="at::Tensor t;\nshow(t.defined() && t.is_cuda());")
def check_defined_first(at: Namespace) -> object:
    """Check `defined()` first."""
    tensor = at.Tensor()
    return tensor.defined() and tensor.is_cuda


@chapter.adds(
    "type.knows-whether-it-is-defined",
    before=DoesNotCompile("is_defined"),
    after=(True, False),
    cpp="show(at::ones({2}).type().is_defined(), at::Tensor().type().is_defined());",
    differs={"after": "The class was merged with this method, and lost it before 1.1.0."},
)
def is_defined(at: Namespace) -> object:
    """`type().is_defined()` is false for an undefined tensor's type, and true for any other's.

    An undefined tensor still has a type, so that `type()` never fails.
    """
    return at.ones([2]).type().is_defined(), at.Tensor().type().is_defined()


@chapter.adds(
    "type.is-a-deprecated-type-properties",
    before=DoesNotCompile("DeprecatedTypeProperties"),
    after="CPUFloatType",
    cpp="const at::DeprecatedTypeProperties& type = at::ones({2}).type();\nshow(type.toString());",
)
def the_class(at: Namespace) -> object:
    """`type()` returns a DeprecatedTypeProperties.

    The draft called it TypeProperties. It was born deprecated, to keep new code away from it.
    """
    return str(declare(at.DeprecatedTypeProperties, at.ones([2]).type()))


@chapter.adds(
    "type.needs-both-arguments",
    before=DoesNotCompile("DeprecatedTypeProperties"),
    after=COMPILE_ERROR,
    cpp="show(at::DeprecatedTypeProperties(at::Backend::CPU).toString());",
)
def mandatory_arguments(at: Namespace) -> object:
    """A DeprecatedTypeProperties cannot be made from a backend alone.

    The draft defaulted both arguments to Undefined, which allowed half a type. Review asked that
    they be mandatory.
    """
    return at.DeprecatedTypeProperties(at.Backend.CPU)
