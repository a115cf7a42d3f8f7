"""Four small clients, each in the style of a real project that met one of these changes.

The other clauses take one line at a time. These show the line at work, and the program repaired.
"""

from typing import Any

import numpy as np

from minitorch_conformance.clause import Chapter, Later, Namespace
from minitorch_conformance.idioms import declare, switch
from minitorch_conformance.outcomes import COMPILE_ERROR, Gives

of_dtype = Chapter("Downstream: a client of dtype()", 12766)
of_type = Chapter("Downstream: clients of type()", 17991)

ADAPTER = """
    auto describe = [](const at::Tensor& t) -> std::string {
      switch (t.%s()) {
        case at::kInt: return text(t.numel()) + " x MPI_INT";
        case at::kFloat: return text(t.numel()) + " x MPI_FLOAT";
        default: throw std::logic_error("no wire format");
      }
    };
    show(describe(at::ones({2, 3})), describe(at::ones({4}, at::kInt)));"""
MESSAGES = ("6 x MPI_FLOAT", "4 x MPI_INT")


@of_dtype.breaks(
    "downstream.adapter-switches-on-dtype",
    before=MESSAGES,
    after=COMPILE_ERROR,
    cpp=ADAPTER % "dtype",
)
def adapter(at: Namespace) -> object:
    """An adapter that picks a wire format by switching on `dtype()` stops compiling.

    Horovod's did, and its maintainer asked in the thread for breaks to come in batches.
    """

    def describe(tensor: Any) -> str:
        wire = switch(tensor.dtype, {at.kInt: "MPI_INT", at.kFloat: "MPI_FLOAT"})
        return f"{tensor.numel()} x {wire}"

    return describe(at.ones([2, 3])), describe(at.ones([4], at.kInt))


@adapter.migrate(gives=MESSAGES, cpp=ADAPTER % "scalar_type")
def repaired_adapter(at: Namespace) -> object:
    """Switch on `scalar_type()`."""

    def describe(tensor: Any) -> str:
        wire = switch(tensor.scalar_type(), {at.kInt: "MPI_INT", at.kFloat: "MPI_FLOAT"})
        return f"{tensor.numel()} x {wire}"

    return describe(at.ones([2, 3])), describe(at.ones([4], at.kInt))


@of_type.breaks(
    "downstream.shim-holds-a-type",
    before=("Float", "Double"),
    after=COMPILE_ERROR,
    cpp="""
        struct Shim {
          const at::Type& held;
          at::ScalarType accumulator() const {
            return held.scalarType() == at::kHalf ? at::kFloat : held.scalarType();
          }
        };
        for (auto type : {at::kHalf, at::kDouble})
          show(Shim{at::empty({2}, type).type()}.accumulator());""",
)
def shim(at: Namespace) -> object:
    """A shim that holds a tensor's Type, to choose a dtype for sums, stops compiling.

    apex kept such a shim so that one source would build on several releases.
    """

    def accumulator(held: Any) -> Any:
        scalar_type = declare(at.Type, held).scalar_type()
        return at.kFloat if scalar_type == at.kHalf else scalar_type

    return tuple(accumulator(at.ones([2], kind).type()) for kind in (at.kHalf, at.kDouble))


@shim.migrate(
    gives=("Float", "Double"),
    cpp="""
        struct Shim {
          at::ScalarType held;
          at::ScalarType accumulator() const { return held == at::kHalf ? at::kFloat : held; }
        };
        for (auto type : {at::kHalf, at::kDouble})
          show(Shim{at::empty({2}, type).scalar_type()}.accumulator());""",
)
def repaired_shim(at: Namespace) -> object:
    """Hold the ScalarType, which is all that the shim needed."""

    def accumulator(held: Any) -> Any:
        return at.kFloat if declare(at.ScalarType, held) == at.kHalf else held

    return tuple(accumulator(at.ones([2], kind).scalar_type()) for kind in (at.kHalf, at.kDouble))


EXTENSION = """
    auto x = at::tensor({-2., 3.});
    AT_DISPATCH_FLOATING_TYPES(x.%s(), "leaky_relu", [&] {
      auto data = x.accessor<scalar_t, 1>();
      for (int i = 0; i < data.size(0); ++i) data[i] *= data[i] < 0 ? scalar_t(0.25) : 1;
    });
    show(values(x));"""


@of_type.breaks(
    "downstream.extension-dispatches-on-type",
    before=Gives([-0.5, 3], warning=False),
    after=Gives([-0.5, 3], warning=True),
    cpp=EXTENSION % "type",
    later=Later("It no longer compiles."),
)
def extension(at: Namespace) -> object:
    """An extension that picks its kernel with `AT_DISPATCH_FLOATING_TYPES(x.type(), ...)` warns.

    It went on working, so such code was still being copied when the warning became an error.
    """
    x = at.tensor([-2.0, 3.0])

    def kernel(scalar_t: type) -> object:
        data: Any = np.array(x.tolist(), scalar_t)
        return np.where(data < 0, data / 4, data).tolist()

    return at.dispatch_floating_types(x.type(), "leaky_relu", kernel)


@extension.migrate(gives=Gives([-0.5, 3], warning=False), cpp=EXTENSION % "scalar_type")
def repaired_extension(at: Namespace) -> object:
    """Give the macro `x.scalar_type()`."""
    x = at.tensor([-2.0, 3.0])

    def kernel(scalar_t: type) -> object:
        data: Any = np.array(x.tolist(), scalar_t)
        return np.where(data < 0, data / 4, data).tolist()

    return at.dispatch_floating_types(x.scalar_type(), "leaky_relu", kernel)


@of_type.keeps(
    "downstream.buckets-group-by-type",
    gives=(7, 2, 1),
    cpp="""
        std::vector<at::Tensor> gradients{
            at::ones({3}), at::ones({2}, at::kDouble), at::ones({4}), at::ones({1}).to_sparse()};
        std::map<const void*, int64_t> buckets;
        for (auto& t : gradients) buckets[&t.type()] += t.numel();
        for (int i : {0, 1, 3}) show(buckets[&gradients[i].type()]);""",
)
def buckets(at: Namespace) -> object:
    """Gradients that are grouped by the address of their `type()` still fall into the same buckets.

    c10d grouped tensors by type, so that each group could be sent as one buffer.
    """
    gradients = [at.ones([3]), at.ones([2], at.kDouble), at.ones([4]), at.ones([1]).to_sparse()]
    types = [gradient.type() for gradient in gradients]
    sizes = dict.fromkeys(map(id, types), 0)
    for gradient, kind in zip(gradients, types):
        sizes[id(kind)] += gradient.numel()
    return tuple(sizes.values())
