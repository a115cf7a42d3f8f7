import warnings

from minitorch_conformance import targets


def check_column(column):
    """A flat list means the same on both sides. Give it its shape afterwards."""
    for name in ("minitorch", "before:28523"):
        for values in ([0.1, 2.0, 3.0], [4.0]):
            got = column(targets.load(name).module.torch, values)
            assert list(got.shape) == [len(values), 1], (
                f"on {name}, {values} got the sizes {list(got.shape)}. Before the change, a list "
                "of one-element lists lost a dimension."
            )
            assert str(got.scalar_type()) == "Double", f"on {name}, it is {got.scalar_type()}"
            assert got.flatten().tolist() == values, f"on {name}, {values} became {got.tolist()}"


def check_deprecated(deprecated):
    """Read about the `stacklevel` of `warnings.warn`. A function has a `__name__`."""

    def scalar_type(value, *, twice):
        return value * (1 + twice)

    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        old = deprecated(scalar_type, "element_kind")
        assert not warned, "warn when the old name is called, not when it is defined"
        assert old(3, twice=True) == 6, "the stand-in must return what the function returns"
    assert [w.category for w in warned] == [DeprecationWarning], "expected one DeprecationWarning"
    message = str(warned[0].message)
    assert "element_kind" in message and "scalar_type" in message, (
        f"{message!r} should name the old function, and the one to call instead"
    )
    assert warned[0].filename == __file__, (
        "the warning blames your own line, so users cannot find theirs. Pass stacklevel=2."
    )
