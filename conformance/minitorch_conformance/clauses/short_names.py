"""#10478, third part: the short names `kCPU` and `kCUDA` pass from Backend to DeviceType."""

from minitorch_conformance.clause import Chapter, Namespace
from minitorch_conformance.idioms import declare, overload
from minitorch_conformance.outcomes import COMPILE_ERROR, DoesNotCompile

chapter = Chapter("kCPU and kCUDA", 10478)

# The change as its description has it: kCPU converts to both a Backend and a DeviceType.
PROPOSED = "proposed:10478"


@chapter.adds(
    "backend.kcpu-is-a-device-type",
    before=COMPILE_ERROR,
    after=True,
    cpp="at::DeviceType type = at::kCPU;\nshow(type == at::DeviceType::CPU);",
)
def kcpu_is_a_device_type(at: Namespace) -> object:
    """`kCPU` and `kCUDA` are DeviceTypes.

    People already used the short names to mean devices, so a reviewer asked for the names to
    follow. That was merged in place of the shim that the description announces.
    """
    return declare(at.DeviceType, at.kCPU) == at.DeviceType.CPU


@chapter.breaks(
    "backend.kcpu-is-not-a-backend",
    before=True,
    after=COMPILE_ERROR,
    on={PROPOSED: True},
    cpp="at::Backend backend = at::kCPU;\nshow(backend == at::Backend::CPU);",
)
def kcpu_is_not_a_backend(at: Namespace) -> object:
    """`kCPU` and `kCUDA` do not convert to a Backend.

    One device has several backends, dense and sparse, so a device type does not pick one.
    """
    return declare(at.Backend, at.kCPU) == at.Backend.CPU


@kcpu_is_not_a_backend.migrate(
    gives="CPU", cpp="at::Backend backend = at::Backend::CPU;\nshow(backend);"
)
def spell_the_backend(at: Namespace) -> object:
    """Where a Backend is meant, write `Backend::CPU` or `Backend::CUDA`."""
    return declare(at.Backend, at.Backend.CPU)


@chapter.breaks(
    "backend.overloads-see-a-device-type",
    before="backend",
    after="device type",
    on={PROPOSED: COMPILE_ERROR},
    cpp="""
        struct Overloaded {
          static const char* call(at::Backend) { return "backend"; }
          static const char* call(at::DeviceType) { return "device type"; }
        };
        show(Overloaded::call(at::kCPU));""",
)
def overloads(at: Namespace) -> object:
    """A function overloaded on both Backend and DeviceType takes `kCPU` as the DeviceType.

    This break is silent: the call compiles and goes elsewhere. Under the proposed shim it would
    have been ambiguous, as the author warned.
    """
    return overload({at.Backend: "backend", at.DeviceType: "device type"}, at.kCPU)


@overloads.migrate(
    gives="backend",
    cpp="""
        struct Overloaded {
          static const char* call(at::Backend) { return "backend"; }
          static const char* call(at::DeviceType) { return "device type"; }
        };
        show(Overloaded::call(at::Backend::CPU));""",
)
def pick_the_overload(at: Namespace) -> object:
    """Pass `Backend::CPU` to reach the overload that takes a Backend."""
    return overload({at.Backend: "backend", at.DeviceType: "device type"}, at.Backend.CPU)


@chapter.invariant(
    "backend.the-shim-was-never-merged",
    gives=DoesNotCompile("BackendOrDeviceType"),
    on={PROPOSED: True},
    cpp="show(std::is_convertible<decltype(at::kCPU), at::BackendOrDeviceType>::value);",
)
def no_shim(at: Namespace) -> object:
    """There is no `BackendOrDeviceType`.

    The description and the commit message both promise this type. Review replaced it, and neither
    text was brought up to date.
    """
    return isinstance(at.kCPU, at.BackendOrDeviceType)


@chapter.breaks(
    "backend.not-comparable-with-kcpu",
    before=True,
    after=COMPILE_ERROR,
    on={PROPOSED: True},
    cpp="show(at::ones({2}).type().backend() == at::kCPU);",
)
def compared(at: Namespace) -> object:
    """Comparing a Backend with `kCPU` or `kCUDA` is an error, never just false.

    The old comparison was often a bug already: it was false for a sparse tensor on the CPU.
    """
    return at.ones([2]).type().backend() == at.kCPU


@compared.migrate(gives=True, cpp="show(at::ones({2}).device().type() == at::kCPU);")
def compare_the_device(at: Namespace) -> object:
    """To ask where the data is, compare `device().type()` with `kCPU`."""
    return at.ones([2]).device.type == at.kCPU


@chapter.breaks(
    "backend.to-backend-refuses-kcpu",
    cue="toBackend",
    before="Float [2]",
    after=COMPILE_ERROR,
    on={PROPOSED: "Float [2]"},
    cpp="show(at::ones({2}).toBackend(at::kCPU));",
)
def to_backend(at: Namespace) -> object:
    """`to_backend` takes a Backend, and not `kCPU` or `kCUDA`.

    It was the usual way to move a tensor, so many programs stopped at this line.
    """
    return at.ones([2]).to_backend(at.kCPU)


@to_backend.migrate(gives="Float [2]", cpp="show(at::ones({2}).to(at::kCPU));")
def move_with_to(at: Namespace) -> object:
    """Move a tensor with `to(kCPU)`, or pass `Backend::CPU`."""
    return at.ones([2]).to(at.kCPU)


@chapter.breaks(
    "backend.sparse-has-no-short-name",
    before="SparseCPU",
    after=DoesNotCompile("kSparseCPU"),
    cpp="show(at::kSparseCPU);",
    also=("show(at::kSparseCUDA);",),
)
def sparse_short_names(at: Namespace) -> object:
    """There is no `kSparseCPU` or `kSparseCUDA`.

    The short names now belong to device types, and sparseness is not a place.
    """
    return declare(at.Backend, at.kSparseCPU)


@sparse_short_names.migrate(gives="SparseCPU", cpp="show(at::Backend::SparseCPU);")
def spell_the_sparse_backend(at: Namespace) -> object:
    """Write `Backend::SparseCPU` or `Backend::SparseCUDA`."""
    return at.Backend.SparseCPU


@chapter.keeps(
    "backend.options-take-a-short-name",
    gives="cuda",
    cpp="show(at::TensorOptions().device(at::kCUDA).device());",
)
def options(at: Namespace) -> object:
    """TensorOptions take `kCPU` and `kCUDA` as a device.

    Factories are where most programs name a device, and they did not have to change.
    """
    return at.TensorOptions().device(at.kCUDA).device()


@chapter.adds(
    "backend.tensor-has-cpu",
    before=DoesNotCompile("cpu"),
    after=True,
    cpp="auto t = at::ones({2});\nshow(t.cpu().is_same(t));",
    python=True,
)
def cpu_method(torch: Namespace) -> object:
    """`cpu()` moves a tensor to the CPU, and returns the tensor itself if it is there.

    It is the short replacement for `toBackend(kCPU)`.
    """
    tensor = torch.ones([2])
    return tensor.cpu() is tensor
