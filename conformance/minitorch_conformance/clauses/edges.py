"""#5127, second part: a Variable's place in the graph is one value, an Edge."""

import gc

from minitorch_conformance.clause import Chapter, Fix, Later, Namespace
from minitorch_conformance.idioms import assign, throws
from minitorch_conformance.outcomes import COMPILE_ERROR, DoesNotCompile

chapter = Chapter("Edges and accumulators", 5127)


def moved_to_impl(method: str, cpp: str, gives: object) -> Later:
    """What became of most of the methods that this change added."""
    return Later(
        "In 1.4.0, when Variable became an alias of Tensor, this became a free function.",
        Fix(f"Call `torch::autograd::impl::{method}(variable)`.", cpp, gives),
    )


EDGE_MOVED = moved_to_impl(
    "gradient_edge", "show(autograd::impl::gradient_edge(torch::ones({2})).is_valid());", False
)
UNSAFE_MOVED = moved_to_impl(
    "grad_fn_unsafe", "show(autograd::impl::grad_fn_unsafe(torch::ones({2})) == nullptr);", True
)
ACCUMULATOR_MOVED = moved_to_impl(
    "grad_accumulator",
    "show(!!autograd::impl::grad_accumulator(torch::ones({2}, torch::requires_grad())));",
    True,
)


@chapter.invariant(
    "edge.outputs-are-numbered",
    gives=(True, 0, 1),
    cpp="""
        auto outputs = torch::ones({2}, torch::requires_grad()).unbind(0);
        Variable first = outputs[0], second = outputs[1];
        show(first.grad_fn() == second.grad_fn(), first.output_nr(), second.output_nr());""",
    python=True,
)
def numbered(torch: Namespace) -> object:
    """The outputs of one call share a `grad_fn`, and `output_nr` tells them apart.

    So a function alone does not say where a gradient should go. That takes a pair: an Edge.
    """
    first, second = torch.ones([2], torch.requires_grad()).unbind(0)
    return first.grad_fn is second.grad_fn, first.output_nr, second.output_nr


@chapter.adds(
    "edge.of-a-result-leads-to-its-grad-fn",
    before=DoesNotCompile("gradient_edge"),
    after=(True, 1),
    cpp="""
        Variable y = torch::ones({2}, torch::requires_grad()).unbind(0)[1];
        show(y.gradient_edge().function == y.grad_fn(), y.gradient_edge().input_nr);""",
    later=EDGE_MOVED,
)
def of_a_result(torch: Namespace) -> object:
    """A result's `gradient_edge()` is its `grad_fn` and its `output_nr`.

    Output n of the forward call is input n of the backward function, hence the two names. The
    method came just ahead of this change, in #5030.
    """
    y = torch.ones([2], torch.requires_grad()).unbind(0)[1]
    edge = y.gradient_edge()
    return edge.function is y.grad_fn, edge.input_nr


@chapter.adds(
    "edge.of-a-leaf-leads-to-its-accumulator",
    before=DoesNotCompile("gradient_edge"),
    after=(True, 0, False),
    cpp="""
        Variable x = torch::ones({2}, torch::requires_grad()), constant = torch::ones({2});
        auto edge = x.gradient_edge();
        show(edge.function == x.grad_accumulator(), edge.input_nr);
        show(constant.gradient_edge().is_valid());""",
    later=EDGE_MOVED,
)
def of_a_leaf(torch: Namespace) -> object:
    """A leaf's `gradient_edge()` leads to its accumulator, or nowhere if it needs no gradient.

    One method serves leaves and results, so code that builds the graph has no cases.
    """
    x, constant = torch.ones([2], torch.requires_grad()), torch.ones([2])
    edge = x.gradient_edge()
    return edge.function is x.grad_accumulator(), edge.input_nr, constant.gradient_edge().is_valid()


@chapter.keeps(
    "edge.accumulator-is-held-weakly",
    gives=(False, True, False),
    cpp="""
        Variable x = torch::ones({2}, torch::requires_grad());
        show(!!x.try_get_grad_accumulator());
        auto graph = x * 2;
        show(!!x.try_get_grad_accumulator());
        graph = at::Tensor();
        show(!!x.try_get_grad_accumulator());""",
    later=ACCUMULATOR_MOVED,
)
def weak(torch: Namespace) -> object:
    """A leaf's accumulator is made when a graph needs it, and dies with the last such graph.

    The accumulator holds the leaf, so a strong reference back would be a cycle and a leak.
    """
    x = torch.ones([2], torch.requires_grad())
    at_first = x.try_get_grad_accumulator() is not None
    graph = x * 2
    with_graph = x.try_get_grad_accumulator() is not None
    del graph
    gc.collect()
    return at_first, with_graph, x.try_get_grad_accumulator() is not None


@chapter.invariant(
    "edge.only-a-leaf-has-an-accumulator",
    gives=(True, True),
    cpp="""
        Variable x = torch::ones({2}, torch::requires_grad()), y = x * 2;
        show(x.grad_accumulator() == x.grad_accumulator(), THROWS(y.grad_accumulator()));""",
    later=ACCUMULATOR_MOVED,
)
def one_accumulator(torch: Namespace) -> object:
    """A leaf has one accumulator at a time, and asking a result for its accumulator throws.

    All uses of a leaf must meet at one node, so that its hooks see the whole gradient once.
    """
    x = torch.ones([2], torch.requires_grad())
    y = x * 2
    return x.grad_accumulator() is x.grad_accumulator(), throws(y.grad_accumulator)


@chapter.breaks(
    "edge.factory-takes-one-edge",
    before=(False, 0),
    after=COMPILE_ERROR,
    cpp="""
        Variable y = torch::ones({2}, torch::requires_grad()) * 2;
        Variable z = autograd::make_variable(at::ones({2}), 0, y.grad_fn());
        show(z.is_leaf(), z.output_nr());""",
    later=Later(
        "The call compiles again in 2.13, and is wrong: both arguments convert to `bool`, and the "
        "result is a leaf."
    ),
)
def two_arguments(at: Namespace, torch: Namespace) -> object:
    """`make_variable` does not take an output number and a function as two arguments.

    The two make sense only together, so they became one value.
    """
    y = torch.ones([2], torch.requires_grad()) * 2
    z = torch.make_variable(at.ones([2]), 0, y.grad_fn)
    return z.is_leaf, z.output_nr


@two_arguments.migrate(
    gives=(False, True, 1),
    cpp="""
        Variable y = torch::ones({2}, torch::requires_grad()).unbind(0)[0];
        Variable z = autograd::make_variable(at::ones({}), autograd::Edge(y.grad_fn(), 1));
        show(z.is_leaf(), z.requires_grad(), z.output_nr());""",
)
def pass_an_edge(at: Namespace, torch: Namespace) -> object:
    """Pass `Edge(function, number)`."""
    y = torch.ones([2], torch.requires_grad()).unbind(0)[0]
    z = torch.make_variable(at.ones([]), torch.Edge(y.grad_fn, 1))
    return z.is_leaf, z.requires_grad, z.output_nr


@chapter.breaks(
    "edge.output-nr-is-read-only",
    cue="output_nr",
    before=1,
    after=COMPILE_ERROR,
    cpp="Variable x = torch::ones({2});\nx.output_nr() = 1;\nshow(x.output_nr());",
)
def read_only(torch: Namespace) -> object:
    """A Variable's `output_nr` cannot be assigned.

    Set apart from the function, it could point at an output that does not exist.
    """
    x = torch.ones([2])
    assign(x, "output_nr", 1)
    return x.output_nr


@read_only.migrate(
    gives=(False, 1),
    cpp="""
        Variable y = torch::ones({2}, torch::requires_grad()).unbind(0)[0], x = torch::ones({});
        autograd::impl::set_gradient_edge(x, autograd::Edge(y.grad_fn(), 1));
        show(x.is_leaf(), x.output_nr());""",
)
def set_the_edge(torch: Namespace) -> object:
    """Set function and number together with `set_gradient_edge`, a method until 1.4.0."""
    y, x = torch.ones([2], torch.requires_grad()).unbind(0)[0], torch.ones([])
    x.set_gradient_edge(torch.Edge(y.grad_fn, 1))
    return x.is_leaf, x.output_nr


@chapter.adds(
    "edge.grad-fn-unsafe-is-the-stored-one",
    before=DoesNotCompile("grad_fn_unsafe"),
    after=(True, True),
    cpp="""
        Variable x = torch::ones({2}, torch::requires_grad()), y = x * 2;
        show(x.grad_fn_unsafe() == nullptr, y.grad_fn_unsafe() == y.grad_fn().get());""",
    later=UNSAFE_MOVED,
)
def unsafe(torch: Namespace) -> object:
    """`grad_fn_unsafe()` gives the stored `grad_fn`, or nothing for a leaf.

    It is for code that must look at the graph without changing it.
    """
    x = torch.ones([2], torch.requires_grad())
    y = x * 2
    return x.grad_fn_unsafe() is None, y.grad_fn_unsafe() is y.grad_fn


@chapter.adds(
    "edge.grad-fn-unsafe-may-be-stale",
    before=DoesNotCompile("grad_fn_unsafe"),
    after=(True, False),
    cpp="""
        Variable base = torch::ones({2}, torch::requires_grad()) * 2, view = base.narrow(0, 0, 1);
        auto old = view.grad_fn();
        base.mul_(3);
        show(view.grad_fn_unsafe() == old.get());
        show(view.grad_fn() == old);""",
    later=UNSAFE_MOVED,
)
def stale(torch: Namespace) -> object:
    """After a write to its base, a view's `grad_fn_unsafe()` is stale until `grad_fn` is asked for.

    The draft called it `grad_fn_ptr`. It was renamed in review.
    """
    base = torch.ones([2], torch.requires_grad()) * 2
    view = base.narrow(0, 0, 1)
    old = view.grad_fn
    base.mul_(3)
    return view.grad_fn_unsafe() is old, view.grad_fn is old
