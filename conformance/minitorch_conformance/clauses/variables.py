"""#5127, first part: a Variable is a Tensor with hidden autograd state, made by factories.

No release before this change can be obtained. Each "before" here was read from a development copy
of variable.h that predates it, so the difference may belong to a neighbouring change.
"""

from minitorch_conformance.clause import Chapter, Fix, Later, Namespace
from minitorch_conformance.idioms import throws
from minitorch_conformance.outcomes import COMPILE_ERROR, THROWS, DoesNotCompile

chapter = Chapter("Variable", 5127)

ONE_CLASS = "In 1.4.0 Variable became an alias of Tensor (#28620, #29665, #29667, #28287)."
NO_DOWNCAST = Later(
    f"{ONE_CLASS} `as_variable_ref` was removed later.",
    Fix(
        "Every Tensor is a Variable now: drop the cast.",
        "at::Tensor t = torch::ones({2});\nshow(t.is_leaf());",
        gives=True,
    ),
)


@chapter.invariant(
    "variable.is-a-kind-of-tensor",
    gives=(True, True, False),
    cpp="""
        show(std::is_base_of<at::Tensor, Variable>::value);
        show(torch::ones({2}).is_variable(), at::ones({2}).is_variable());""",
    later=Later(
        ONE_CLASS,
        Fix(
            "Drop the test: every Tensor is a Variable now.",
            "show(torch::ones({2}).requires_grad());",
            gives=False,
        ),
    ),
)
def subclass(at: Namespace, torch: Namespace) -> object:
    """Variable is a subclass of Tensor. `torch` factories make Variables; `at` factories do not.

    So every operator written for tensors takes a Variable, and ATen need not know of autograd.
    """
    return (
        issubclass(torch.Variable, at.Tensor),
        isinstance(torch.ones([2]), torch.Variable),
        isinstance(at.ones([2]), torch.Variable),
    )


@chapter.invariant(
    "variable.does-not-mix-with-tensors",
    gives=(True, False),
    cpp="""
        auto variable = torch::ones({2});
        show(THROWS(variable + at::ones({2})), THROWS(variable + torch::ones({2})));""",
    later=Later(ONE_CLASS),
)
def mixing(at: Namespace, torch: Namespace) -> object:
    """An operator refuses a Variable together with a plain tensor.

    A plain tensor has no version counter, so a write to it could spoil a gradient unnoticed.
    """
    variable = torch.ones([2])
    return throws(lambda: variable + at.ones([2])), throws(lambda: variable + torch.ones([2]))


@chapter.invariant(
    "variable.plain-tensor-has-no-autograd",
    gives=THROWS,
    cpp="show(at::ones({2}).requires_grad());",
    later=Later(ONE_CLASS),
)
def plain(at: Namespace) -> object:
    """Asking a plain tensor whether it requires a gradient throws.

    Tensor declares the method so that generic code compiles. Only Variable has an answer.
    """
    return at.ones([2]).requires_grad


@chapter.keeps(
    "variable.is-made-by-a-factory",
    gives=(True, True, 0, False),
    cpp="""
        Variable x = autograd::make_variable(at::ones({2}), true);
        show(x.requires_grad(), x.is_leaf(), x.output_nr());
        show(autograd::make_variable(at::ones({2}), false).requires_grad());""",
)
def factory(at: Namespace, torch: Namespace) -> object:
    """`make_variable(data, requires_grad)` makes a leaf from a plain tensor.

    The first draft removed the factory. Reviewers called that dangerous, and it came back.
    """
    x = torch.make_variable(at.ones([2]), True)
    constant = torch.make_variable(at.ones([2]), False)
    return x.requires_grad, x.is_leaf, x.output_nr, constant.requires_grad


@chapter.keeps(
    "variable.has-no-data-constructor",
    gives=COMPILE_ERROR,
    cpp="show(Variable(at::ones({2}), true));",
)
def constructor(at: Namespace, torch: Namespace) -> object:
    """`Variable(data, requires_grad)` is refused.

    The draft had it. It looks like the cast `Variable(tensor)` and does something else entirely.
    """
    return torch.Variable(at.ones([2]), True)


@chapter.keeps(
    "variable.shares-its-data",
    gives=[5, 5],
    cpp="""
        auto data = at::ones({2});
        Variable x = autograd::make_variable(data, false);
        data.fill_(5);
        show(values(x));""",
)
def shares(at: Namespace, torch: Namespace) -> object:
    """A Variable shares the elements of the tensor that it was made from.

    Every operator's result is wrapped, so wrapping must not copy.
    """
    data = at.ones([2])
    x = torch.make_variable(data, False)
    data.fill_(5)
    return x.tolist()


@chapter.invariant(
    "variable.is-not-wrapped-twice",
    gives=THROWS,
    cpp="show(autograd::make_variable(torch::ones({2}), false));",
    later=Later(ONE_CLASS),
)
def twice(torch: Namespace) -> object:
    """`make_variable` refuses a Variable.

    The result would have two histories. Upstream added the check between this change and 1.0.
    """
    return torch.make_variable(torch.ones([2]), False)


@chapter.keeps(
    "variable.undefined-stays-undefined",
    gives=False,
    cpp="show(autograd::make_variable(at::Tensor(), true).defined());",
)
def undefined(at: Namespace, torch: Namespace) -> object:
    """`make_variable` of an undefined tensor is undefined.

    An operator's optional outputs can then be wrapped without a test.
    """
    return torch.make_variable(at.Tensor(), True).defined()


@chapter.adds(
    "variable.downcast-is-the-same-object",
    before=DoesNotCompile("as_variable_ref"),
    after=True,
    cpp="at::Tensor t = torch::ones({2});\nshow(&autograd::as_variable_ref(t) == &t);",
    later=NO_DOWNCAST,
)
def downcast(torch: Namespace) -> object:
    """`as_variable_ref` gives back the very Variable that it is given as a Tensor.

    It replaces the bare `static_cast` that callers had been writing.
    """
    tensor = torch.ones([2])
    return torch.as_variable_ref(tensor) is tensor


@chapter.adds(
    "variable.downcast-is-checked",
    before=DoesNotCompile("as_variable_ref"),
    after=THROWS,
    cpp="at::Tensor t = at::ones({2});\nshow(autograd::as_variable_ref(t));",
    later=NO_DOWNCAST,
)
def checked_downcast(at: Namespace, torch: Namespace) -> object:
    """`as_variable_ref` throws for a plain tensor.

    The thread says that only debug builds check. The code that shipped always does.
    """
    return torch.as_variable_ref(at.ones([2]))


@chapter.breaks(
    "variable.hides-its-implementation",
    before=True,
    after=DoesNotCompile("get"),
    cpp="Variable x = torch::ones({2}, torch::requires_grad());\nshow(x.get() != nullptr);",
)
def hidden(torch: Namespace) -> object:
    """A Variable does not hand out its implementation through `get()`.

    This is the point of the change. Once no caller could reach the fields, they were free to move,
    and in the end Variable merged into Tensor.
    """
    return torch.ones([2], torch.requires_grad()).get() is not None


@hidden.migrate(
    gives=(True, 0),
    cpp="""
        Variable x = torch::ones({2}, torch::requires_grad());
        show(x.requires_grad(), x.output_nr());""",
)
def use_the_methods(torch: Namespace) -> object:
    """Call the Variable's own methods in place of the fields behind `get()`."""
    x = torch.ones([2], torch.requires_grad())
    return x.requires_grad, x.output_nr


@chapter.invariant(
    "variable.set-data-may-change-the-type",
    gives=("Double [3]", True),
    cpp="""
        Variable x = torch::ones({2}, torch::requires_grad());
        x.set_data(at::zeros({3}, at::kDouble));
        show(x, x.requires_grad());""",
)
def set_data(at: Namespace, torch: Namespace) -> object:
    """`set_data` replaces a Variable's data, dtype and sizes, and keeps its autograd state.

    It is how a module's parameters become double in place. The change named the step
    `temporary_hack_set_type`, and `set_data` had absorbed it by 1.0.
    """
    x = torch.ones([2], torch.requires_grad())
    x.set_data(at.zeros([3], at.kDouble))
    return x, x.requires_grad
