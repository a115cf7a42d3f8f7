"""#5127, third part: version counters, views and saved Variables make in-place writes safe."""

from minitorch_conformance.clause import Chapter, Fix, Later, Namespace
from minitorch_conformance.idioms import throws
from minitorch_conformance.outcomes import THROWS

chapter = Chapter("Versions and views", 5127)


@chapter.invariant(
    "version.counts-in-place-writes",
    gives=(0, 2),
    cpp="""
        auto x = torch::ones({2});
        show(version(x));
        x.add_(1).mul_(x + 1);
        show(version(x));""",
    python=True,
)
def counts(torch: Namespace) -> object:
    """A version starts at 0, and each in-place operator adds 1. Reading adds nothing.

    It is the cheapest way to learn later whether a tensor has changed.
    """
    x = torch.ones([2])
    at_first = x._version
    x.add_(1).mul_(x + 1)
    return at_first, x._version


@chapter.invariant(
    "version.is-shared-by-views",
    gives=(2, 2),
    cpp="""
        auto base = torch::ones({2}), view = base.view({1, 2});
        view.add_(1);
        base.add_(1);
        show(version(base), version(view));""",
    python=True,
)
def views(torch: Namespace) -> object:
    """A view and its base share one version counter.

    They share memory, so a write through either changes both.
    """
    base = torch.ones([2])
    view = base.view([1, 2])
    view.add_(1)
    base.add_(1)
    return base._version, view._version


@chapter.invariant(
    "version.follows-the-memory",
    gives=(2, 0),
    cpp="""
        auto x = torch::ones({2}).add_(1), detached = x.detach(), clone = x.clone();
        x.add_(1);
        show(version(detached), version(clone));""",
    python=True,
)
def detach_and_clone(torch: Namespace) -> object:
    """`detach()` shares the version counter, and `clone()` starts a new one.

    That is what makes `detach()` the safe way to write to a tensor that a graph may have saved.
    """
    x = torch.ones([2]).add_(1)
    detached, clone = x.detach(), x.clone()
    x.add_(1)
    return detached._version, clone._version


@chapter.invariant(
    "version.can-be-bumped",
    gives=(1, 1),
    cpp="""
        Variable x = torch::ones({2});
        x.bump_version();
        show(x.current_version(), x.version_counter().current_version());""",
    later=Later(
        "In 1.4.0, when Variable became an alias of Tensor, these methods moved.",
        Fix(
            "Call `torch::autograd::impl::bump_version(variable)`, and read `_version()`.",
            "auto x = torch::ones({2});\nautograd::impl::bump_version(x);\nshow(x._version());",
            gives=1,
        ),
    ),
)
def bump(torch: Namespace) -> object:
    """`bump_version()` adds 1 to the version, as `current_version()` and the counter both report.

    Code that writes to a tensor's memory directly must declare the write this way.
    """
    x = torch.ones([2])
    x.bump_version()
    return x.current_version(), x.version_counter().current_version()


@chapter.invariant(
    "version.guards-the-backward-pass",
    gives=THROWS,
    cpp="""
        auto factor = torch::ones({2});
        auto y = (torch::ones({2}, torch::requires_grad()) * factor).sum();
        factor.view({1, 2}).add_(1);
        y.backward();""",
    python=True,
)
def guards(torch: Namespace) -> object:
    """A backward pass throws if a tensor that it saved has been written to, even through a view.

    The alternative is a wrong gradient and no error.
    """
    factor = torch.ones([2])
    y = (torch.ones([2], torch.requires_grad()) * factor).sum()
    factor.view([1, 2]).add_(1)
    return y.backward()


@chapter.invariant(
    "version.ignores-what-was-not-saved",
    gives=[1, 1],
    cpp="""
        auto x = torch::ones({2}, torch::requires_grad()), term = torch::ones({2});
        auto y = (x + term).sum();
        term.add_(1);
        y.backward();
        show(values(x.grad()));""",
    python=True,
)
def unsaved(torch: Namespace) -> object:
    """Writing to an input that the derivative does not need is allowed.

    Addition saves nothing, which is why `out += residual` is safe.
    """
    x, term = torch.ones([2], torch.requires_grad()), torch.ones([2])
    y = (x + term).sum()
    term.add_(1)
    y.backward()
    return x.grad.tolist()


@chapter.invariant(
    "saved.unpacks-until-written",
    gives=([2, 2], True, True),
    cpp="""
        Variable y = torch::ones({2}, torch::requires_grad()) * 2;
        autograd::SavedVariable saved(y, false);
        show(values(saved.unpack()), saved.unpack().grad_fn() == y.grad_fn());
        y.add_(1);
        show(THROWS(saved.unpack()));""",
)
def saved_variable(torch: Namespace) -> object:
    """A SavedVariable gives back the values and history that it saved, until they are overwritten.

    It keeps the version in place of a copy. The history is what makes second derivatives possible.
    """
    y = torch.ones([2], torch.requires_grad()) * 2
    saved = torch.SavedVariable(y, False)
    values, same_history = saved.unpack().tolist(), saved.unpack().grad_fn is y.grad_fn
    y.add_(1)
    return values, same_history, throws(saved.unpack)


@chapter.invariant(
    "saved.output-does-not-hold-its-function",
    gives=(True, True),
    cpp="""
        Variable y = torch::ones({2}, torch::requires_grad()) * 2;
        autograd::SavedVariable saved(y, true);
        show(saved.unpack(y.grad_fn()).grad_fn() == y.grad_fn(), THROWS(saved.unpack()));""",
)
def saved_output(torch: Namespace) -> object:
    """A saved output must be given its function to be unpacked.

    The function holds the SavedVariable, so holding the function would be a cycle.
    """
    y = torch.ones([2], torch.requires_grad()) * 2
    saved = torch.SavedVariable(y, True)
    return saved.unpack(y.grad_fn).grad_fn is y.grad_fn, throws(saved.unpack)


@chapter.invariant(
    "view.base-is-the-root",
    gives=(True, True, False, True),
    cpp="""
        Variable x = torch::ones({2}), view = x.view({1, 2}).view({2, 1});
        show(view.is_view(), view.base().is_same(x), x.is_view(), THROWS(x.base()));""",
    later=Later(
        "`base()` was renamed after 1.4.0.",
        Fix(
            "Call `_base()`.",
            "auto x = torch::ones({2});\nshow(x.view({1, 2})._base().is_same(x));",
            gives=True,
        ),
    ),
)
def base(torch: Namespace) -> object:
    """The `base()` of a view of a view is the tensor that owns the memory, which itself has none.

    A write through any view must reach the one history that all of them depend on.
    """
    x = torch.ones([2])
    view = x.view([1, 2]).view([2, 1])
    return view.is_view(), view.base() is x, x.is_view(), throws(x.base)


@chapter.invariant(
    "view.write-rebases-the-base",
    gives=[6, 2],
    cpp="""
        auto x = torch::ones({2}, torch::requires_grad()), base = x * 2;
        base.narrow(0, 0, 1).mul_(3);
        base.sum().backward();
        show(values(x.grad()));""",
    python=True,
)
def rebases(torch: Namespace) -> object:
    """A write through a view becomes part of the base's history.

    `rebase_history` gives the base a node that sends only the written part through the operator.
    """
    x = torch.ones([2], torch.requires_grad())
    base = x * 2
    base.narrow(0, 0, 1).mul_(3)
    base.sum().backward()
    return x.grad.tolist()


@chapter.invariant(
    "view.sees-a-write-to-the-base",
    gives=[6, 0],
    cpp="""
        auto x = torch::ones({2}, torch::requires_grad()), base = x * 2;
        auto view = base.narrow(0, 0, 1);
        base.mul_(3);
        view.sum().backward();
        show(values(x.grad()));""",
    python=True,
)
def refreshes(torch: Namespace) -> object:
    """A write to the base becomes part of the history of views made earlier.

    A base does not know its views. Each notices that the version moved, and rebuilds its `grad_fn`.
    """
    x = torch.ones([2], torch.requires_grad())
    base = x * 2
    view = base.narrow(0, 0, 1)
    base.mul_(3)
    view.sum().backward()
    return x.grad.tolist()


@chapter.invariant(
    "view.is-not-detached-in-place",
    gives=THROWS,
    cpp="""
        Variable view = torch::ones({2}, torch::requires_grad()).view({1, 2});
        view.detach_();""",
    python=True,
)
def detach_in_place(torch: Namespace) -> object:
    """`detach_()` on a view throws.

    A view's history is rebuilt from its base, so it could not stay detached.
    """
    return torch.ones([2], torch.requires_grad()).view([1, 2]).detach_()


@chapter.invariant(
    "view.of-a-leaf-is-not-written",
    gives=THROWS,
    cpp="show(torch::ones({2}, torch::requires_grad()).narrow(0, 0, 1).mul_(3));",
    differs={"after": "Up to 1.4.0 the write itself was allowed. 2.13 refuses it."},
    python=True,
)
def view_of_a_leaf(torch: Namespace) -> object:
    """Writing through a view of a leaf that requires a gradient throws.

    The write would give the leaf a history, as surely as a write to the leaf itself.
    """
    return torch.ones([2], torch.requires_grad()).narrow(0, 0, 1).mul_(3)
