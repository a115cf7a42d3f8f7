"""What only real PyCUDA can show: its contexts, and its ways of being absent."""

import os
import shutil

import pytest

import minitorch as torch
from tests.cuda.support import is_real_gpu, run_python


@pytest.fixture(autouse=True)
def needs_pycuda():
    if torch.cuda.is_emulated():
        pytest.skip("the devices are emulated, without PyCUDA")


def test_no_visible_device_is_explained():
    done = run_python("torch.ones(2).cuda()", CUDA_VISIBLE_DEVICES="")
    assert "finds no GPU" in done.stderr


def test_no_nvcc_is_explained():
    folders = os.environ["PATH"].split(os.pathsep)
    path = os.pathsep.join(folder for folder in folders if not shutil.which("nvcc", path=folder))
    assert "install the CUDA toolkit" in run_python("torch.ones(2).cuda()", PATH=path).stderr


def test_no_driver_is_explained():
    if is_real_gpu():
        pytest.skip("a real driver cannot be hidden")
    done = run_python("torch.ones(2).cuda()", LD_LIBRARY_PATH="")
    assert "PyCUDA is installed but NVIDIA's driver is not" in done.stderr


def test_emulation_cannot_replace_a_gpu_in_use():
    with pytest.raises(RuntimeError, match="already started on a real GPU"):
        torch.cuda.emulate()


def test_another_user_of_the_primary_context_shares_memory_and_keeps_its_context():
    program = """
        import numpy, pycuda.autoprimaryctx, pycuda.driver as cuda
        x, seen = torch.arange(3.0, device="cuda") * 2, numpy.empty(3, "float32")
        cuda.memcpy_dtoh(seen, x.__cuda_array_interface__["data"][0])
        print(seen.tolist())
    """
    done = run_python(program)
    assert (done.returncode, done.stdout, done.stderr) == (0, "[0.0, 2.0, 4.0]\n", "")


def test_pytorch_shares_a_tensor():
    pytorch = pytest.importorskip("torch")
    if not (is_real_gpu() and pytorch.cuda.is_available()):
        pytest.skip("PyTorch has no GPU")
    x = torch.arange(6.0, device="cuda").view(2, 3).T
    pytorch.as_tensor(x, device="cuda").mul_(2)
    assert (x + 1).tolist() == [[1, 7], [3, 9], [5, 11]]


def test_a_forked_child_is_told_to_spawn_and_exits_cleanly():
    program = """
        import os
        x = torch.ones(3, device="cuda") + 1
        if os.fork():
            print(os.wait()[1], x.tolist())
        else:
            try:
                x + 1
            except RuntimeError as error:
                print("spawn" in str(error))
            del x
    """
    done = run_python(program)
    assert (done.returncode, done.stdout) == (0, "True\n0 [2.0, 2.0, 2.0]\n"), done.stderr
