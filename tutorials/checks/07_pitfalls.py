import minitorch as torch


def is_refused(loss):
    try:
        loss.backward()
    except RuntimeError as error:
        return "inplace" in str(error)
    return False


def check_normalised(normalised):
    """Draw the graph of `x.exp()`, and see which tensor it saved."""
    x = torch.tensor([0.0, 1.0, 2.0], requires_grad=True)
    got, wanted = normalised(x), x.softmax(0)
    assert got.allclose(wanted), f"expected {wanted.tolist()}, but got {got.tolist()}"
    assert not is_refused(got[0]), "the backward pass is still refused: exp saved its result"
    assert x.grad.allclose(torch.autograd.grad(wanted[0], x)[0]), (
        "the pass runs, but the gradient is wrong. `.data` and `detach()` hide a step from "
        "autograd. Make a new tensor, and do not overwrite the old one."
    )


def check_descend(descend):
    """The write is no part of the computation, but it is still a write. Avoid `.data`."""
    weight = torch.tensor([1.0, 2.0], requires_grad=True)
    (weight * weight).sum().backward()
    stale = (weight * weight).sum()
    descend(weight, 0.25)
    assert weight.tolist() == [0.5, 1], (
        f"expected [0.5, 1.0], but the weight is {weight.tolist()}. Change it in place, with -=."
    )
    assert weight.requires_grad, "the weight no longer asks for a gradient"
    assert weight.grad is None or not weight.grad.any(), "the next gradient would add to this one"
    assert is_refused(stale), (
        "an older graph used the new weight without noticing. A write through `.data` does not "
        "raise the version: use no_grad()."
    )


def check_Cube(Cube):
    """Follow the tutorial's Square. The slope of x³ is 3x², and the chain rule needs `grad`."""
    x = torch.tensor([1.0, 2.0], requires_grad=True)
    y = Cube.apply(x)
    assert y.tolist() == [1, 8], f"the cubes of 1 and 2 came out as {y.tolist()}"
    y.backward(torch.tensor([10.0, 1.0]))
    assert x.grad.tolist() == [30, 12], f"expected grad * 3x², [30, 12], but got {x.grad.tolist()}"
    h = x.clone()
    y = Cube.apply(h)
    h.zero_()
    assert is_refused(y.sum()), (
        "x was overwritten, and the pass ran anyway. Only save_for_backward notes versions."
    )
