"""#10478, first part: a Device says where data lives, and nothing else."""

from minitorch_conformance.clause import Chapter, Namespace
from minitorch_conformance.idioms import throws

chapter = Chapter("Devices", 10478)


@chapter.keeps(
    "device.made-from-a-short-name",
    gives=("cpu", "cuda:1"),
    cpp="show(torch::Device(torch::kCPU), torch::Device(torch::kCUDA, 1));",
    python=True,
)
def from_short_name(torch: Namespace) -> object:
    """`Device(kCPU)` and `Device(kCUDA, index)` make a device, with or without a GPU.

    This was the commonest spelling, and the one that the change had to keep. It used to call the
    constructor that took a Backend, and now calls the one that takes a DeviceType.
    """
    return torch.Device(torch.kCPU), torch.Device(torch.kCUDA, 1)


@chapter.invariant(
    "device.parses-its-own-name",
    gives=("cuda", 1, True),
    cpp="""
        torch::Device device("cuda:1");
        show(device.type(), device.index(), device == torch::Device(torch::kCUDA, 1));""",
    python=True,
)
def parses(torch: Namespace) -> object:
    """A string of the form `type:index` names the same device as its two parts.

    Devices travel through configuration files and command lines as text.
    """
    device = torch.Device("cuda:1")
    return device.type, device.index, device == torch.Device(torch.kCUDA, 1)


@chapter.invariant(
    "device.refuses-a-malformed-name",
    gives=(True, True, True, True, True),
    cpp="""for (std::string name : {"", "CPU", "gpu", "cuda:", "cudax"})
          show(THROWS(torch::Device(name)));""",
    python=True,
)
def malformed(torch: Namespace) -> object:
    """A string that is empty, in capitals, unknown or cut short is not a device.

    A parser that matched by prefix would quietly put data somewhere else.
    """

    def refused(name: str) -> bool:
        return throws(lambda: torch.Device(name))

    return refused(""), refused("CPU"), refused("gpu"), refused("cuda:"), refused("cudax")


@chapter.invariant(
    "device.refuses-a-negative-index",
    gives=(False, True),
    cpp="show(THROWS(torch::Device(torch::kCUDA, 0)), THROWS(torch::Device(torch::kCUDA, -2)));",
    python=True,
)
def negative_index(torch: Namespace) -> object:
    """Device indices start at 0.

    They do not count from the end as a list's do. C++ keeps -1 to mean "no index".
    """
    return (
        throws(lambda: torch.Device(torch.kCUDA, 0)),
        throws(lambda: torch.Device(torch.kCUDA, -2)),
    )


@chapter.invariant(
    "device.index-is-optional",
    gives=(False, True),
    cpp="show(at::Device(at::kCUDA).has_index(), at::Device(at::kCUDA, 0).has_index());",
)
def optional_index(at: Namespace) -> object:
    """A device has an index only if it was given one, and 0 is an index.

    With none, `cuda` means whichever GPU is current when a tensor is made.
    """
    return at.Device(at.kCUDA).has_index(), at.Device(at.kCUDA, 0).has_index()


@chapter.invariant(
    "device.equal-by-type-and-index",
    gives=(True, False, False, False),
    cpp="""
        for (std::string name : {"cuda:0", "cuda", "cuda:1", "cpu:0"})
          show(torch::Device(name) == torch::Device("cuda:0"));""",
    python=True,
)
def equality(torch: Namespace) -> object:
    """Two devices are equal when both type and index are, so `cuda` is not `cuda:0`.

    A Device is a plain value. It never asks the run time which GPU is current.
    """
    names = ["cuda:0", "cuda", "cuda:1", "cpu:0"]
    return tuple(torch.Device(name) == torch.Device("cuda:0") for name in names)


@chapter.invariant(
    "device.serves-as-a-key",
    gives=2,
    cpp="""
        using torch::Device;
        show(std::unordered_set<Device>{Device("cpu"), Device(torch::kCPU), Device("cuda")}.size());
        """,
    python=True,
)
def hashing(torch: Namespace) -> object:
    """Equal devices hash alike, however they were made.

    Code that keeps one stream or one buffer for each device looks it up by Device.
    """
    return len({torch.Device("cpu"), torch.Device(torch.kCPU), torch.Device("cuda")})


@chapter.invariant(
    "device.knows-its-type",
    gives=(True, False, False, True),
    cpp="""
        at::Device host("cpu:0"), gpu("cuda");
        show(host.is_cpu(), host.is_cuda(), gpu.is_cpu(), gpu.is_cuda());""",
)
def predicates(at: Namespace) -> object:
    """`is_cpu()` and `is_cuda()` look at the type and ignore the index.

    They are the right test for where data lives, since `==` also compares indices.
    """
    host, gpu = at.Device("cpu:0"), at.Device("cuda")
    return host.is_cpu(), host.is_cuda(), gpu.is_cpu(), gpu.is_cuda()
