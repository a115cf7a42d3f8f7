"""Training holds no more memory as it goes on."""

import gc
import sys

import minitorch
from tests.nn.models import cnn


def test_memory_is_flat_over_2000_steps_without_the_cycle_collector():
    model, optimizer, images, labels = cnn(minitorch, width=2)
    images, labels, blocks = minitorch.tensor(images).float(), minitorch.tensor(labels), []
    gc.disable()
    try:
        for _ in range(10):
            for _ in range(200):
                optimizer.zero_grad()
                minitorch.nn.functional.cross_entropy(model(images), labels).backward()
                optimizer.step()
            blocks.append(sys.getallocatedblocks())
    finally:
        gc.enable()
    # By step 600 the bounded caches are full. A leak of one object a step would add 1,400.
    assert blocks[-1] - blocks[2] < 700, blocks
