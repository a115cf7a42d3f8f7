import numpy as np

import minitorch as torch


def check_softplus_kernel(softplus_kernel):
    """exp(1000) overflows, but softplus(1000) is just 1000. Look up NumPy's `logaddexp`."""
    x, out = np.array([-1.0, 0.0, 2.0, 1000.0]), np.full(4, -7.0)
    with np.errstate(all="ignore"):
        softplus_kernel(x, out)
        returned = softplus_kernel(x)
    assert (out != -7).any(), "`out` is untouched. Pass it on to the last NumPy function."
    assert np.array_equal(returned, out), "with no `out`, a kernel must return its result"
    assert np.allclose(out[:3], np.log1p(np.exp(x[:3]))), f"for -1, 0 and 2 it gave {out[:3]}"
    assert np.isclose(out[3], 1000), f"for 1000 it gave {out[3]}, because exp(1000) overflows"
    assert x.tolist() == [-1, 0, 2, 1000], "the kernel overwrote its input"


def check_softplus_gradient(softplus_gradient):
    """The slope is exp(x) / (1 + exp(x)), which has a name. Then apply the chain rule."""
    x, grad = torch.tensor([-1.0, 0.0, 2.0, 1000.0]), torch.tensor([2.0, 3.0, 4.0, 5.0])
    got, slope = softplus_gradient(grad, x), x.sigmoid()
    assert torch.is_tensor(got), f"expected a tensor, but got {got!r}"
    assert not got[:3].allclose(slope[:3]), "that is the slope alone. Multiply it by `grad`."
    assert not got.isnan().any(), "for 1000 it gave NaN, which is inf / inf. Use sigmoid()."
    assert got.allclose(grad * slope), f"expected {(grad * slope).tolist()}, got {got.tolist()}"


def check_StrictType(StrictType):
    """Let `super()` do the work. Look at the result through `self.to_numpy`, not by an operator."""
    torch.register_type(StrictType(torch.Backend.PrivateUse1))
    x = torch.tensor([0.0, 4.0], device="privateuseone", requires_grad=True)
    try:
        got = (x.sqrt() + x).tolist()
    except RecursionError:
        raise AssertionError(
            "an operator on the result calls your Type again, without end. Use self.to_numpy()."
        ) from None
    assert got == [0, 6], f"sqrt(x) + x for 0 and 4 gave {got}"
    for text, function in [
        ("the log of -4", lambda: (-x).log()),
        ("0 / 0", lambda: x / x),
        ("0 / 0 in a backward pass", lambda: (x.sqrt() * 0).sum().backward()),
    ]:
        try:
            function()
        except FloatingPointError:
            continue
        raise AssertionError(f"{text} gave a NaN, but no FloatingPointError")
