"""The clauses that need a CUDA device, real or emulated.

They use few kernels, since on an emulated device each has to be compiled first.
"""

from minitorch_conformance.clause import Chapter, Namespace
from minitorch_conformance.outcomes import THROWS, DoesNotCompile, Throws

backends = Chapter("CUDA: devices and backends", 10478, cuda=True)
moves = Chapter("CUDA: what crosses devices", 17991, cuda=True)

NO_GPU = "It needs a GPU, and the releases were recorded without one."
# The change as it was merged, before upstream undid two of its side effects.
MERGED = "merged:17991"


@backends.invariant(
    "cuda.tensor-has-an-index", gives=("cuda:0", True), no_witness=NO_GPU, python=True
)
def index(torch: Namespace) -> object:
    """A tensor is on one particular GPU: the one asked for, or else the current one.

    Only a Device can say which. The Backend is CUDA for all of them.
    """
    last = torch.Device(torch.kCUDA, torch.cuda.device_count() - 1)
    return torch.ones([2]).to(torch.kCUDA).device, torch.ones([2]).to(last).device == last


@backends.adds(
    "cuda.sparse-has-the-cuda-device-type",
    before=DoesNotCompile("device_type"),
    after=("SparseCUDA", "cuda", "cuda:0"),
    no_witness=NO_GPU,
)
def sparse(at: Namespace) -> object:
    """A sparse tensor moved to a GPU has the SparseCUDA backend and the CUDA device type.

    Moving changes one half of the backend and keeps the other.
    """
    tensor = at.ones([2]).to_sparse().to(at.kCUDA)
    return tensor.type().backend(), tensor.type().device_type(), tensor.device


@backends.keeps(
    "cuda.to-backend-moves-the-data", gives=("cuda:0", "cpu", [1, 2]), no_witness=NO_GPU
)
def to_backend(at: Namespace) -> object:
    """`to_backend` copies a tensor to the device of the backend that it is given, and back.

    A Backend still implies a device type. Only the way from a Device to a Backend was cut.
    """
    there = at.tensor([1, 2], at.kFloat).to_backend(at.Backend.CUDA)
    back = there.to_backend(at.Backend.CPU)
    return there.device, back.device, back.tolist()


@backends.invariant(
    "cuda.devices-do-not-mix", gives=Throws(naming=("cuda", "cpu")), no_witness=NO_GPU, python=True
)
def mixing(torch: Namespace) -> object:
    """Arithmetic on tensors of two devices throws, naming both.

    A copy between devices is slow, so it is made only when asked for.
    """
    return torch.ones([2]).to(torch.kCUDA) + torch.ones([2])


@moves.adds(
    "cuda.sparse-values-device-is-named",
    before=Throws(naming=("values type must match",)),
    after=Throws(naming=("cuda", "cpu")),
    no_witness=NO_GPU,
)
def sparse_values(at: Namespace) -> object:
    """A sparse tensor refuses values on another device, naming both.

    Comparing Types used to check this along with the dtype, so it needed a check of its own.
    """
    indices, values = at.zeros([1, 1], at.kLong), at.ones([1]).to(at.kCUDA)
    return at.sparse_coo_tensor(indices, values, [3], at.device(at.kCPU))


@moves.keeps(
    "cuda.pinned-memory-is-on-the-cpu",
    gives=("Int [2]", "cpu", True, [1, 1]),
    no_witness=NO_GPU,
    python=True,
)
def pinned(torch: Namespace) -> object:
    """`pin_memory()` gives a CPU tensor of the same dtype and values, in page-locked memory.

    It was the caller of `tensorWithAllocator` that the change could not yet do without.
    """
    tensor = torch.ones([2], torch.kInt).pin_memory()
    return tensor, tensor.device, tensor.is_pinned(), tensor.tolist()


@moves.regressed(
    "cuda.index-put-takes-cpu-indices",
    gives=[3, 1],
    on={MERGED: THROWS},
    no_witness=NO_GPU,
    python=True,
)
def index_put(torch: Namespace) -> object:
    """An accumulating `index_put_` on a CUDA tensor takes indices on the CPU.

    One `toType` cast the indices and moved them too. The change kept only the cast, by accident
    (#20457), and #20557 restored the move.
    """
    tensor, values = torch.ones([2]).to(torch.kCUDA), torch.ones([2]).to(torch.kCUDA)
    return tensor.index_put_((torch.zeros([2], torch.kLong),), values, True).tolist()


@moves.regressed(
    "cuda.ctc-loss-takes-cpu-targets",
    gives=("cuda:0", 1.5),
    on={MERGED: THROWS},
    no_witness=NO_GPU,
    python=True,
)
def ctc_loss(torch: Namespace) -> object:
    """`ctc_loss` on CUDA input takes targets on the CPU.

    The change removed the move knowingly, edited the test that relied on it, and announced
    nothing. #27039 restored it.
    """
    log_probs = torch.tensor([[[-0.25, -1.5]]], torch.kFloat).to(torch.kCUDA)
    loss = torch.ctc_loss(log_probs, torch.ones([1, 1], torch.kLong), [1], [1])
    return loss.device, loss.item()
