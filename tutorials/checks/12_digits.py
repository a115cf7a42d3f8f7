from copy import deepcopy

import minitorch as torch
from minitorch import nn, optim
from minitorch.nn import functional as F


def check_train_step(train_step):
    """There are four steps, and one of them is only there because leaves accumulate."""
    torch.manual_seed(0)
    model, images, labels = nn.Linear(4, 10), torch.randn(6, 4), torch.arange(6)
    optimizer = optim.SGD(model.parameters(), lr=0.5)
    for advice in ("Run forward, then backward, then step.", "Old gradients add up: clear them."):
        loss = F.cross_entropy(model(images), labels)
        wanted = model.weight - 0.5 * torch.autograd.grad(loss, model.weight)[0]
        got = train_step(model, optimizer, images, labels)
        assert isinstance(got, float), f"return a number, by item(), not a {type(got).__name__}"
        assert abs(got - loss.item()) < 1e-5, f"the loss is {loss.item():.4f}, not {got:.4f}"
        assert model.weight.allclose(wanted, atol=1e-6), f"the weights went astray. {advice}"


def check_confusion(confusion):
    """`argmax(1)` gives the guesses. Batch norm learns even under `no_grad`, unless told not to."""
    model, labels = nn.BatchNorm1d(10), torch.tensor([3, 3, 3, 5, 9])
    images, before = torch.eye(10)[[3, 3, 8, 5, 8]], deepcopy(model.state_dict())
    got, wanted = confusion(model, images, labels), torch.zeros(10, 10)
    wanted[3, 3], wanted[3, 8], wanted[5, 5], wanted[9, 8] = 2, 1, 1, 1
    assert all(value.equal(before[name]) for name, value in model.state_dict().items()), (
        "batch norm has learned from the test images. Call model.eval() first."
    )
    assert model.training, "the model is still in eval mode. Call model.train() afterwards."
    assert torch.is_tensor(got), f"expected a tensor, but got {got!r}"
    assert got.tolist() != wanted.t().tolist(), "rows are for labels, and columns for guesses"
    assert got.tolist() == wanted.tolist(), f"3, 3, 3, 5, 9 taken for 3, 3, 8, 5, 8 gave\n{got}"
