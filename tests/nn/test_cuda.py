"""Networks give the same losses on CUDA: on a GPU if there is one, else on the emulator."""

import numpy as np
import pytest

import minitorch
from minitorch import nn
from tests.cuda.conftest import cuda_device  # noqa: F401
from tests.nn.models import RECIPES, train


@pytest.mark.parametrize("recipe", RECIPES)
def test_a_small_network_gives_the_same_losses_on_cuda(recipe):
    on_cuda, on_cpu = (train(minitorch, recipe, 20, device, width=4) for device in ("cuda", "cpu"))
    np.testing.assert_allclose(on_cuda, on_cpu, rtol=1e-9)


def test_ctc_loss_takes_cpu_targets_for_cuda_log_probabilities():
    log_probs, targets = (
        minitorch.randn(4, 1, 3).double().log_softmax(2),
        minitorch.tensor([[1, 2]]),
    )
    loss = nn.functional.ctc_loss(log_probs.cuda(), targets, [4], [2])
    assert loss.is_cuda
    assert loss.cpu().allclose(nn.functional.ctc_loss(log_probs, targets, [4], [2]))
