import gc
import linecache
import subprocess
import sys
import threading
import weakref
from functools import partial

import pytest

import minitorch as torch
from minitorch.backends.cuda.runtime import launch_observers
from minitorch.cpp import at
from minitorch.explain import trace


def outline(t):
    return [(call.depth, call.layer, call.name) for call in t.calls]


def is_off():
    kind = torch.ones(1).dispatch_type()
    return repr(kind) == "VariableType(CPUType)" and not launch_observers


def test_an_addition_passes_every_layer():
    x = torch.ones(3, requires_grad=True)
    with trace() as t:
        x + x
    assert outline(t) == [
        (0, "operator", "add"),
        (1, "autograd", "VariableType.binary(add)"),
        (2, "backend", "CPUType.binary(add)"),
        (3, "kernel", "numpy.add"),
    ]
    assert [call.note for call in t.calls[1:]] == [
        "grad_fn AddBackward0",
        "gives float32[3]",
        "on float32",
    ]
    lines = [linecache.getline(call.file, call.line) for call in t.calls]
    assert all(map(str.__contains__, lines, ["def add(", "def binary(", "def binary(", "np.add"]))


@pytest.mark.parametrize("optimizer", [torch.optim.Adam, partial(torch.optim.SGD, momentum=0.9)])
def test_an_optimizer_step_shows_its_write(optimizer):
    weight = torch.ones(2, requires_grad=True)
    weight.sum().backward()
    with trace() as t:
        optimizer([weight]).step()
    names = ["VariableType.binary_(sub)", "CPUType.binary_(sub)", "numpy.subtract"]
    assert [call.name for call in t.calls[-3:]] == names
    assert t.calls[-3].note.startswith("version 1")


def test_a_plain_tensor_skips_autograd():
    x = at.ones([3])
    with trace() as t:
        x * x
    assert [call.layer for call in t.calls] == ["operator", "backend", "kernel"]


def test_the_kernel_depends_on_the_dtype():
    x = torch.ones(3, dtype=torch.float16)
    with trace() as t:
        x.sin()
    assert t.calls[-1].name == "in_float32(numpy.sin)"


def test_repeated_calls_each_get_their_lines():
    x = torch.ones(3)
    with trace() as t:
        for _ in range(3):
            x.exp()
    assert outline(t) == outline(t)[:4] * 3


def test_a_write_shows_its_version():
    x = torch.ones(3)
    with trace() as t:
        x.add_(x).add_(x)
    notes = [call.note for call in t.calls if call.layer == "autograd"]
    assert notes == ["version 1, no history", "version 2, no history"]


def test_a_backward_pass_shows_its_nodes_and_is_unchanged():
    x = torch.tensor([1.0, 2.0], requires_grad=True)
    loss = (x * x).sum()
    with trace() as t:
        loss.backward()
    nodes = [call.name for call in t.calls if call.layer == "node"]
    assert nodes == ["SumBackward0", "MulBackward0", "AccumulateGrad"]
    assert x.grad.tolist() == [2, 4]


def test_a_cuda_call_shows_its_grid_and_block():
    program = """
import minitorch as torch, minitorch.explain
torch.cuda.emulate()
x = torch.ones(300).cuda()
with torch.explain.trace() as t:
    x + x
print(t)
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    if "needs a C++ compiler" in done.stderr:
        pytest.skip("the emulator needs a C++ compiler")
    assert "CUDAType.binary(add)" in done.stdout, done.stderr
    assert "grid (2, 1, 1), block (256, 1, 1)" in done.stdout.splitlines()[-1]


def test_an_error_is_noted_and_leaves_no_layer_behind():
    x, index = torch.ones(2), torch.tensor([5])
    with pytest.raises(IndexError), trace() as t:
        x[index]
    assert "raised OutOfRangeError" in str(t)
    assert is_off()


def test_traces_nest_and_may_end_in_any_order():
    x = torch.ones(2)
    first, second = trace(), trace()
    a, b = first.__enter__(), second.__enter__()
    x.exp()
    first.__exit__(None, None, None)
    x.sin()
    second.__exit__(None, None, None)
    assert len(a.calls) == 4
    assert outline(b)[:4] == outline(a)
    assert b.calls[-1].name == "numpy.sin"
    assert is_off()


def test_other_threads_are_not_recorded():
    x, results = torch.ones(2), []
    with trace() as t:
        thread = threading.Thread(target=lambda: results.append((x + x).tolist()))
        thread.start()
        thread.join()
    assert (results, t.calls) == ([[2, 2]], [])


def test_a_trace_keeps_no_tensor_alive():
    x = torch.ones(2)
    alive = weakref.ref(x)
    with trace() as t:
        x + x
    del x
    gc.collect()
    assert t.calls
    assert alive() is None
