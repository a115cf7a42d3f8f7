"""What a Variable is for. #5127 rewrote the class and had to leave all of this working."""

from typing import Any

from minitorch_conformance.clause import Chapter, Namespace
from minitorch_conformance.idioms import throws
from minitorch_conformance.outcomes import THROWS

chapter = Chapter("Gradients", 5127)


@chapter.invariant(
    "grad.factories-make-leaves",
    gives=(True, True, True, True),
    cpp="""
        Variable x = torch::ones({2}, torch::requires_grad());
        show(x.requires_grad(), x.is_leaf(), !x.grad_fn(), !x.grad().defined());""",
    python=True,
)
def leaves(torch: Namespace) -> object:
    """A Variable from a factory is a leaf, with no `grad_fn` and as yet no gradient.

    Leaves are where the graph starts, and where gradients end up.
    """
    x = torch.ones([2], torch.requires_grad())
    return x.requires_grad, x.is_leaf, x.grad_fn is None, x.grad is None


@chapter.invariant(
    "grad.history-only-where-needed",
    gives=(False, True, True, False),
    cpp="""
        Variable constant = torch::ones({2}) * 2;
        Variable y = constant * torch::ones({2}, torch::requires_grad());
        show(constant.requires_grad(), constant.is_leaf(), y.requires_grad(), y.is_leaf());""",
    python=True,
)
def history(torch: Namespace) -> object:
    """A result has history exactly when one of its inputs requires a gradient.

    Otherwise every computation would keep all its inputs alive.
    """
    constant = torch.ones([2]) * 2
    y = constant * torch.ones([2], torch.requires_grad())
    return constant.requires_grad, constant.is_leaf, y.requires_grad, y.is_leaf


@chapter.invariant(
    "grad.sums-over-every-path",
    gives=[7, 7],
    cpp="""
        auto x = torch::ones({2}, torch::requires_grad());
        auto y = x * 2;
        (y * x + y + x).sum().backward();
        show(values(x.grad()));""",
    python=True,
)
def paths(torch: Namespace) -> object:
    """A Variable that is used more than once gets the sum of the gradients along all paths.

    So a node must wait for all its consumers before it runs.
    """
    x = torch.ones([2], torch.requires_grad())
    y = x * 2
    (y * x + y + x).sum().backward()
    return x.grad.tolist()


@chapter.invariant(
    "grad.accumulates-in-leaves",
    gives=[5, 5],
    cpp="""
        auto x = torch::ones({2}, torch::requires_grad());
        (x * 2).sum().backward();
        (x * 3).sum().backward();
        show(values(x.grad()));""",
    python=True,
)
def accumulates(torch: Namespace) -> object:
    """Each backward pass adds to a leaf's `grad`.

    That is why a training loop clears it, and how a large batch is done in pieces.
    """
    x = torch.ones([2], torch.requires_grad())
    (x * 2).sum().backward()
    (x * 3).sum().backward()
    return x.grad.tolist()


@chapter.invariant(
    "grad.has-its-leafs-shape",
    gives=("Float [1]", [3]),
    cpp="""
        auto x = torch::ones({1}, torch::requires_grad());
        (x * torch::ones({3})).to(torch::kDouble).sum().backward();
        show(x.grad(), values(x.grad()));""",
    python=True,
)
def shape(torch: Namespace) -> object:
    """A gradient has the shape and dtype of its leaf, whatever was broadcast or cast on the way.

    An optimiser subtracts the one from the other in place.
    """
    x = torch.ones([1], torch.requires_grad())
    (x * torch.ones([3])).to(torch.kDouble).sum().backward()
    return x.grad, x.grad.tolist()


@chapter.invariant(
    "grad.graph-is-freed-by-backward",
    gives=(False, True),
    cpp="""
        auto x = torch::ones({2}, torch::requires_grad());
        auto y = (x * x).sum();
        show(THROWS(y.backward()));
        show(THROWS(y.backward()));""",
    python=True,
)
def freed(torch: Namespace) -> object:
    """A second backward pass through a graph that saved tensors throws.

    The first pass frees them as it goes, which keeps peak memory down.
    """
    x = torch.ones([2], torch.requires_grad())
    y = (x * x).sum()
    return throws(y.backward), throws(y.backward)


@chapter.invariant(
    "grad.only-for-floating-types",
    gives=THROWS,
    cpp="show(torch::ones({2}, torch::dtype(torch::kLong).requires_grad(true)));",
    python=True,
)
def integers(torch: Namespace) -> object:
    """An integer tensor cannot require a gradient.

    It has no small steps to take.
    """
    return torch.ones([2], torch.dtype(torch.kLong).requires_grad(True))


@chapter.invariant(
    "grad.detach-cuts-history",
    gives=(False, True, [5, 5]),
    cpp="""
        Variable y = torch::ones({2}, torch::requires_grad()) * 2;
        Variable detached = y.detach();
        detached.fill_(5);
        show(detached.requires_grad(), detached.is_leaf(), values(y));""",
    python=True,
)
def detach(torch: Namespace) -> object:
    """`detach()` gives a leaf that needs no gradient and shares the original's memory.

    History belongs to the Variable, and not to the data.
    """
    y = torch.ones([2], torch.requires_grad()) * 2
    detached = y.detach()
    detached.fill_(5)
    return detached.requires_grad, detached.is_leaf, y.tolist()


@chapter.invariant(
    "grad.detach-in-place-makes-a-leaf",
    gives=(False, True, 0),
    cpp="""
        Variable y = torch::ones({2}, torch::requires_grad()) * 2;
        y.detach_();
        show(y.requires_grad(), y.is_leaf(), y.output_nr());""",
    python=True,
)
def detach_in_place(torch: Namespace) -> object:
    """`detach_()` makes the Variable itself a leaf that needs no gradient.

    A recurrent network cuts its state's history this way, so that the graph stops growing.
    """
    y = torch.ones([2], torch.requires_grad()) * 2
    y.detach_()
    return y.requires_grad, y.is_leaf, y.output_nr


@chapter.invariant(
    "grad.leaf-is-not-written-in-place",
    gives=(True, False, [2, 2]),
    cpp="""
        auto x = torch::ones({2}, torch::requires_grad());
        show(THROWS(x.add_(1)));
        torch::NoGradGuard no_grad;
        show(THROWS(x.add_(1)));
        show(values(x));""",
    python=True,
)
def leaf_in_place(torch: Namespace) -> object:
    """Writing to a leaf that requires a gradient throws, unless gradients are switched off.

    The write would give it history, and it would stop being a leaf.
    """
    x = torch.ones([2], torch.requires_grad())
    refused = throws(lambda: x.add_(1))
    with torch.no_grad():
        return refused, throws(lambda: x.add_(1)), x.tolist()


@chapter.invariant(
    "grad.hook-may-replace-it",
    gives=[30, 30],
    no_witness="C++ had no `register_hook` until long after the change.",
    python=True,
)
def hooks(torch: Namespace) -> object:
    """A hook sees a Variable's gradient before it is used, and may replace it.

    Hooks are among the state that the change moved behind methods.
    """
    x = torch.ones([2], torch.requires_grad())
    x.register_hook(lambda grad: grad * 10)
    (x * 3).sum().backward()
    return x.grad.tolist()


@chapter.invariant(
    "grad.backward-can-be-re-entered",
    gives=([2], [3]),
    no_witness="C++ had no user-defined Function until long after the change.",
    python=True,
)
def reentrant(torch: Namespace) -> object:
    """A Function's `backward` may itself run a backward pass.

    Checkpointing works this way. Upstream's test of it is one that #28523 had to repair.
    """
    inner = torch.ones([1], torch.requires_grad())
    inner_loss = (inner * 3).sum()

    class Reenter(torch.autograd.Function):  # type: ignore[misc]
        @staticmethod
        def forward(ctx: Any, x: Any) -> Any:
            return x * 2

        @staticmethod
        def backward(ctx: Any, grad: Any) -> Any:
            inner_loss.backward()
            return grad * 2

    outer = torch.ones([1], torch.requires_grad())
    Reenter.apply(outer).sum().backward()
    return outer.grad.tolist(), inner.grad.tolist()
