import minitorch as torch


def check_hypot(hypot):
    """Compose it from operators that exist. Each of them goes through every layer."""
    a, b = torch.tensor([[3.0], [0.0]], requires_grad=True), torch.tensor([4.0, -4.0])
    result = hypot(a, b)
    assert torch.is_tensor(result), f"expected a tensor, but got {result!r}"
    assert result.tolist() == [[5, 5], [4, 4]], f"3 and 0 with 4 and -4 gave {result.tolist()}"
    assert result.requires_grad, (
        "the values are right, but the result has no history. Only minitorch's own operators pass "
        "through autograd: do not detach, or compute in NumPy."
    )
    result.sum().backward()
    assert a.grad.allclose(torch.tensor([[1.2], [0.0]])), f"the gradient is off: {a.grad}"


def check_kernels_of(kernels_of):
    """Import `trace` from `minitorch.explain`. Each of `t.calls` has a `layer` and a `name`."""
    x = torch.ones(2)
    for text, function, wanted in [
        ("x + x", lambda: x + x, ["numpy.add"]),
        ("(x * x).exp()", lambda: (x * x).exp(), ["numpy.multiply", "numpy.exp"]),
        ("x[0]", lambda: x[0], []),
    ]:
        got = kernels_of(function)
        assert got == wanted, (
            f"for {text}, expected {wanted} but got {got}. Keep each call whose layer is 'kernel'."
        )
