"""No result depends on what a cache holds."""

import gc
import os
import subprocess
import sys
import threading
import weakref

import numpy as np
import pytest

import minitorch as torch
from minitorch.aten.op import Op
from minitorch.aten.ops.elementwise import unary
from minitorch.backends.cpu.pointwise import KERNELS
from minitorch.core.caching import forget_decisions


def test_equal_specs_are_one_object_however_much_is_forgotten():
    x = torch.ones(2, 3, requires_grad=True)
    y = x * 2
    forget_decisions()
    assert torch.zeros(3, 2).t().contiguous().spec is x.spec
    assert type((x * 3).grad_fn) is type(y.grad_fn)


def test_a_spec_that_nothing_holds_is_freed():
    spec = weakref.ref(torch.empty(1234, 0, 5).spec)
    forget_decisions()
    gc.collect()
    assert spec() is None


@pytest.mark.parametrize("data", [torch.zeros(2, 2), torch.zeros(2, 2).t()])
def test_new_data_of_the_same_shape_keeps_a_leaf_in_its_graph(data):
    w = torch.ones(2, 2, requires_grad=True)
    y = (w + 1).sum()
    forget_decisions()
    w.data = data
    assert torch.autograd.grad(y, w)[0].tolist() == [[1, 1], [1, 1]]


@pytest.mark.parametrize(
    ("dtype", "values"),
    [
        (torch.float32, [0.0, -0.0, 0]),
        (torch.complex64, [complex(-4, 0.0), complex(-4, -0.0), complex(0.0, 1), complex(-0.0, 1)]),
    ],
)
def test_a_number_keeps_the_signs_of_its_zeros(dtype, values):
    for value in values * 2:
        filled = torch.empty(1, dtype=dtype).fill_(value).numpy()
        assert filled.tobytes() == np.array([value], filled.dtype).tobytes()


def test_an_argument_is_checked_although_an_equal_one_has_passed():
    assert torch.ones(2, 2).sum(1).shape == (2,)
    with pytest.raises(TypeError, match="must be an int"):
        torch.ones(2, 2).sum(True)


def test_a_kernel_that_is_replaced_is_used_at_once(monkeypatch):
    op, x = Op("mine"), torch.tensor([-2.0])
    for kernel, expected in [(np.abs, 2), (np.square, 4)]:
        monkeypatch.setitem(KERNELS, "mine", kernel)
        assert unary(op, x).item() == expected


def test_threads_that_take_the_first_views_share_one_counter_and_storage():
    tensors, views = [torch.ones(2) for _ in range(2000)], []
    threads = [
        threading.Thread(target=lambda: views.append([x[0] for x in tensors])) for _ in "abc"
    ]
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        for action in (threading.Thread.start, threading.Thread.join):
            list(map(action, threads))
    finally:
        sys.setswitchinterval(interval)
    for same in zip(tensors, *views):
        assert len({(x.version_counter(), x.untyped_storage()) for x in same}) == 1


@pytest.mark.parametrize("size", ["0", "1"])
def test_training_gives_the_same_bits_with_tiny_caches(size):
    program = """
from tests.stored.values import model_and_optimizers, step
training = model_and_optimizers()
print([step(*training) for _ in range(3)])
"""
    command = [sys.executable, "-c", program]
    tiny = subprocess.check_output(command, env={**os.environ, "MINITORCH_CACHE_SIZE": size})
    assert tiny == subprocess.check_output(command)
