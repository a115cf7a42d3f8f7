"""The same work through each interface that users call. PyTorch has no ``cpp``, so for those rows
it runs its Python spelling."""

from benchmarks.cpu.data import SIZES, Inputs
from minitorch import cpp


def _cpp(T, name):
    return getattr(cpp, name) if T.__name__ == "minitorch" else T


def _plain(x):
    return x.tensor_data() if hasattr(x, "tensor_data") else x


def _call(function, *arguments):
    return lambda: function(*arguments)


SPELLINGS = {
    "x + y": lambda T, x: lambda: x.a + x.b,
    "x.add(y)": lambda T, x: _call(x.a.add, x.b),
    "add(x, y)": lambda T, x: _call(T.add, x.a, x.b),
    "add(x, y, out=z)": lambda T, x: lambda: T.add(x.a, x.b, out=x.positive),
    "plain tensors, x.add(y)": lambda T, x: _call(_plain(x.a).add, _plain(x.b)),
    "cpp torch.zeros": lambda T, x: _call(_cpp(T, "torch").zeros, [x.n, x.n]),
    "cpp at.zeros": lambda T, x: _call(_cpp(T, "at").zeros, [x.n, x.n]),
    "tensor": lambda T, x: _call(T.tensor, x.lists),
    "cpp torch.tensor": lambda T, x: _call(_cpp(T, "torch").tensor, x.lists),
    "cpp at.tensor": lambda T, x: _call(_cpp(T, "at").tensor, x.flat.tolist()),
}
WORKLOADS = {
    f"spellings/{name} [{size}]": lambda T, prepare=prepare, n=n: prepare(T, Inputs(T, n))
    for name, prepare in SPELLINGS.items()
    for size, n in SIZES.items()
}
