import minitorch as torch


def check_cell_of(cell_of):
    """You need `tensor.stride()` and `tensor.storage_offset()`, and not the sizes."""
    x = torch.arange(24).view(2, 3, 4)  # each cell holds its own number
    for text, view, index, advice in [
        ("x", x, (1, 2, 1), "Multiply each index by its stride, and add them up."),
        ("x[0].t()", x[0].t(), (3, 1), "Read the strides: do not work them out from the sizes."),
        ("x[1, 1:]", x[1, 1:], (1, 2), "This view does not start at cell 0. Add its offset."),
        ("x[1, 1, 1]", x[1, 1, 1], (), "With no dimensions, there is only the offset."),
    ]:
        got, wanted = cell_of(view, index), view[index].item()
        assert got == wanted, f"index {index} of {text} is in cell {wanted}, not {got}. {advice}"


def check_windows(windows):
    """A step along a window and a step to the next window both move one element of the signal."""
    x = torch.arange(15)
    for signal, width, advice in [
        (x[:5], 3, "There are len(signal) - width + 1 windows."),
        (x[4:8], 2, "Start where the signal starts."),
        (x.view(5, 3)[:, 1], 2, "This signal is a column, so its own stride is not 1."),
    ]:
        got, values = windows(signal, width), signal.tolist()
        wanted = [values[i : i + width] for i in range(len(values) - width + 1)]
        assert torch.is_tensor(got), f"expected a tensor, but got {got!r}"
        assert got.tolist() == wanted, f"expected {wanted}, but got {got.tolist()}. {advice}"
        assert got.data_ptr() == signal.data_ptr(), "the values are right, but this is a copy"
