"""#10478, second part: a Backend says which kernels serve a tensor, and is no longer a device."""

from minitorch_conformance.clause import Chapter, Fix, Later, Namespace
from minitorch_conformance.outcomes import COMPILE_ERROR, THROWS, DoesNotCompile

chapter = Chapter("Backends", 10478)


@chapter.breaks(
    "backend.does-not-make-a-device",
    before="cuda:0",
    after=COMPILE_ERROR,
    cpp="show(at::Device(at::Backend::SparseCUDA, 0));",
    also=("show(at::Device(at::Backend::CPU));",),
)
def device_from_backend(at: Namespace) -> object:
    """A Device cannot be made from a Backend.

    This is the dependency that the change removes. Device can now be used by code that knows
    nothing of ATen's kernels.
    """
    return at.Device(at.Backend.SparseCUDA, 0)


@device_from_backend.migrate(
    gives="cuda:0", cpp="show(at::Device(at::backendToDeviceType(at::Backend::SparseCUDA), 0));"
)
def convert_first(at: Namespace) -> object:
    """Convert the Backend with `backendToDeviceType` first."""
    return at.Device(at.backend_to_device_type(at.Backend.SparseCUDA), 0)


@chapter.breaks(
    "backend.does-not-make-options",
    before="cpu",
    after=COMPILE_ERROR,
    cpp="show(at::TensorOptions(at::Backend::SparseCPU).device());",
    differs={"after": "1.0.1 still compiles it, and drops the sparseness. 1.1.0 refuses it."},
)
def options_from_backend(at: Namespace) -> object:
    """TensorOptions cannot be made from a Backend.

    They hold a device and a layout, from which the backend follows.
    """
    return at.TensorOptions(at.Backend.SparseCPU).device()


@options_from_backend.migrate(
    gives=True,
    cpp="show(at::device(at::kCPU).layout(at::kSparse).backend() == at::Backend::SparseCPU);",
)
def name_device_and_layout(at: Namespace) -> object:
    """Name the device and the layout apart."""
    return at.device(at.kCPU).layout(at.kSparse).backend() == at.Backend.SparseCPU


@chapter.breaks(
    "backend.device-does-not-convert-it",
    before="cpu",
    after=DoesNotCompile("backend_to_type"),
    cpp="show(at::Device::backend_to_type(at::Backend::SparseCPU));",
)
def backend_to_type(at: Namespace) -> object:
    """Device has no `backend_to_type`.

    The conversion needs to know both ideas, so it moved to the one that sits higher: Backend.
    """
    return at.Device.backend_to_type(at.Backend.SparseCPU)


@backend_to_type.migrate(gives="cpu", cpp="show(at::backendToDeviceType(at::Backend::SparseCPU));")
def use_the_free_function(at: Namespace) -> object:
    """Call the free function `backendToDeviceType`."""
    return at.backend_to_device_type(at.Backend.SparseCPU)


@chapter.adds(
    "backend.maps-to-its-device-type",
    before=DoesNotCompile("backend_to_device_type"),
    after=("cpu", "cpu", "cuda", "cuda"),
    cpp="""
        using at::Backend;
        for (auto backend : {Backend::CPU, Backend::SparseCPU, Backend::CUDA, Backend::SparseCUDA})
          show(at::backendToDeviceType(backend));""",
)
def to_device_type(at: Namespace) -> object:
    """`backend_to_device_type` maps a dense backend and its sparse sibling to one device type.

    Two backends on one device are the reason that the two ideas need different types.
    """
    backends = [at.Backend.CPU, at.Backend.SparseCPU, at.Backend.CUDA, at.Backend.SparseCUDA]
    return tuple(at.backend_to_device_type(backend) for backend in backends)


@chapter.adds(
    "backend.undefined-has-no-device-type",
    before=DoesNotCompile("backend_to_device_type"),
    after=THROWS,
    cpp="show(at::backendToDeviceType(at::Backend::Undefined));",
)
def undefined(at: Namespace) -> object:
    """The undefined backend has no device type, and asking for it throws.

    An undefined tensor has no data, so any answer would be made up.
    """
    return at.backend_to_device_type(at.Backend.Undefined)


@chapter.adds(
    "backend.device-type-gives-the-dense-one",
    before=DoesNotCompile("device_type_to_backend"),
    after=("CPU", "CUDA"),
    cpp="show(at::deviceTypeToBackend(at::kCPU), at::deviceTypeToBackend(at::kCUDA));",
    later=Later(
        "The function was gone by 1.1.0.",
        Fix(
            "Ask a TensorOptions, which also knows the layout, for its `backend()`.",
            "show(at::TensorOptions(at::kCPU).backend());",
            gives="CPU",
        ),
    ),
)
def from_device_type(at: Namespace) -> object:
    """`device_type_to_backend` gives a device type's dense backend.

    The way back has to choose, so a sparse backend does not survive the round trip.
    """
    return at.device_type_to_backend(at.kCPU), at.device_type_to_backend(at.kCUDA)


@chapter.adds(
    "backend.changing-device-keeps-the-layout",
    before=DoesNotCompile("backend_to_cpu"),
    after=("CPU", "SparseCPU", "CUDA", "SparseCUDA"),
    cpp="""
        show(at::backendToCPU(at::Backend::CUDA), at::backendToCPU(at::Backend::SparseCUDA));
        show(at::backendToCUDA(at::Backend::CPU), at::backendToCUDA(at::Backend::SparseCPU));""",
    later=Later(
        "Both functions were removed after 1.4.0.",
        Fix(
            "Change the device of a TensorOptions, which keeps its layout.",
            "show(at::TensorOptions().layout(at::kSparse).device(at::kCPU).backend());",
            gives="SparseCPU",
        ),
    ),
)
def keeps_layout(at: Namespace) -> object:
    """`backend_to_cpu` and `backend_to_cuda` change the device and keep the layout.

    Moving a sparse tensor must not make it dense.
    """
    return (
        at.backend_to_cpu(at.Backend.CUDA),
        at.backend_to_cpu(at.Backend.SparseCUDA),
        at.backend_to_cuda(at.Backend.CPU),
        at.backend_to_cuda(at.Backend.SparseCPU),
    )


@chapter.keeps(
    "backend.changing-layout-keeps-the-device",
    gives=("SparseCPU", "SparseCUDA", "CPU", "CUDA"),
    cpp="""
        show(at::toSparse(at::Backend::CPU), at::toSparse(at::Backend::CUDA));
        show(at::toDense(at::Backend::SparseCPU), at::toDense(at::Backend::SparseCUDA));""",
    later=Later(
        "Both functions were removed after 1.4.0.",
        Fix(
            "Change the layout of a TensorOptions, which keeps its device.",
            "show(at::TensorOptions(at::kCPU).layout(at::kSparse).backend());",
            gives="SparseCPU",
        ),
    ),
)
def keeps_device(at: Namespace) -> object:
    """`to_sparse` and `to_dense` change a backend's layout and keep its device.

    A Backend is a device type and a layout together, and each can change alone.
    """
    return (
        at.Backend.CPU.to_sparse(),
        at.Backend.CUDA.to_sparse(),
        at.Backend.SparseCPU.to_dense(),
        at.Backend.SparseCUDA.to_dense(),
    )


@chapter.adds(
    "backend.type-knows-its-device-type",
    before=DoesNotCompile("device_type"),
    after=("SparseCPU", "cpu"),
    cpp="""
        auto& type = at::ones({2}).type().toBackend(at::Backend::SparseCPU);
        show(type.backend(), type.device_type());""",
)
def type_device_type(at: Namespace) -> object:
    """`type().device_type()` gives the device type under the backend: `cpu` for SparseCPU.

    It replaces the comparisons with both a dense and a sparse backend that callers had to write.
    """
    sparse_type = at.ones([2]).type().to_backend(at.Backend.SparseCPU)
    return sparse_type.backend(), sparse_type.device_type()


@chapter.invariant(
    "backend.sparse-and-dense-share-a-device",
    gives=(True, False, True),
    cpp="""
        auto dense = torch::ones({2}), sparse = dense.to_sparse();
        show(sparse.is_sparse(), dense.is_sparse(), sparse.device() == dense.device());""",
    python=True,
)
def shared_device(torch: Namespace) -> object:
    """A sparse tensor and a dense one on the CPU have the same device.

    Their kernels differ, and their memory is in the same place.
    """
    dense = torch.ones([2])
    sparse = dense.to_sparse()
    return sparse.is_sparse, dense.is_sparse, sparse.device == dense.device
