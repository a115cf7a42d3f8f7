from minitorch_conformance import targets


def check_sizes_of(sizes_of):
    """A number has the sizes `()`. A list has its length, then the sizes that its rows share."""
    cases = [([1, 2], (2,)), ([[1], [2]], (2, 1)), (7, ()), ([], (0,)), ([[], []], (2, 0))]
    for data, wanted in cases:
        got = sizes_of(data)
        assert got == wanted, f"the sizes of {data} are {wanted}, not {got}"
    for data in ([[1, 2], [3]], [1, [2]], [[], [1]], [[[1], [2]], [[3], [4, 5]]]):
        try:
            got = sizes_of(data)
        except ValueError:
            continue
        raise AssertionError(f"{data} is ragged, but gave {got}. Every row must match the first.")


def check_six(six):
    """Two things changed: the dtype, and the number of dimensions. Spell out both."""
    for name in ("minitorch", "before:28523"):
        got = six(targets.load(name).module.torch)
        assert got.tolist() in (6, [6]), f"on {name}, the value is {got.tolist()}"
        assert got.dim() == 1, f"on {name} it has no dimensions, but the old line gave sizes [1]"
        assert str(got.scalar_type()) == "Float", (
            f"on {name} it is {got.scalar_type()}, but the old line gave Float. Name the dtype."
        )
        assert got.requires_grad and got.is_leaf, f"on {name}, it is not a leaf that requires grad"
