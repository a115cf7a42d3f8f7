"""Devices, memory, threads and the cache of compiled kernels."""

import gc
import os
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import minitorch as torch
from minitorch import cuda
from minitorch.backends.cuda import compile_cache, runtime
from tests.cuda.support import (
    assert_matches,
    check,
    is_real_gpu,
    launches,
    run_python,
    whole_numbers,
)


@pytest.fixture
def second():
    if cuda.device_count() < 2:
        pytest.skip("there is only one device")
    return torch.device("cuda", 1)


def test_nothing_starts_until_it_is_needed():
    program = """
        import sys
        torch.ones(2) + 1, torch.cuda.memory_allocated(), torch.cuda.empty_cache()
        print(torch.cuda.is_initialized(), "pycuda" in sys.modules)
    """
    assert run_python(program).stdout == "False False\n"


def test_emulation_is_never_chosen_silently():
    program = """
        import sys
        sys.modules["pycuda"] = None
        print(torch.cuda.is_available(), torch.cuda.device_count(), torch.cuda.is_emulated())
        torch.ones(2).cuda()
    """
    done = run_python(program, MINITORCH_CUDA="")
    assert done.stdout == "False 0 False\n"
    assert "PyCUDA is not installed" in done.stderr
    assert "minitorch.cuda.emulate()" in done.stderr


@pytest.mark.parametrize(
    ("environment", "message"),
    [
        ({"MINITORCH_CUDA": "emulated"}, "must be 'emulate' or unset, but it is 'emulated'"),
        ({"MINITORCH_CUDA": "emulate", "CXX": "", "PATH": ""}, "install g++ or clang"),
    ],
)
def test_a_setting_that_cannot_work_says_why(environment, message):
    assert message in run_python("torch.ones(2).cuda()", **environment).stderr


def test_the_current_device_belongs_to_a_thread(second):
    with cuda.device(second), ThreadPoolExecutor(1) as pool:
        made = torch.zeros(2, device="cuda"), torch.ones(2).cuda(), torch.ones(2).to("cuda")
        assert {tensor.device for tensor in made} == {second}
        assert (cuda.current_device(), pool.submit(cuda.current_device).result()) == (1, 0)
    made = torch.zeros(2, device="cuda"), torch.ones(2).cuda(), torch.ones(2).to("cuda")
    assert {tensor.device.index for tensor in made} == {0}


def test_values_and_gradients_cross_between_devices(second):
    x = whole_numbers(3, 4).cuda().requires_grad_()
    y = x.T[1:].to(second, torch.float64)
    (y * y).sum().backward()
    assert (y.device, x.grad.device) == (second, x.device)
    assert_matches(x.grad, 2 * x.cpu() * torch.tensor([0, 1, 1, 1]))


@pytest.mark.parametrize("other", ["cpu", "cuda:1"])
@pytest.mark.parametrize(
    "function",
    [torch.add, torch.matmul, torch.Tensor.mul_, lambda a, b: torch.cat([a, b])],
    ids=["add", "matmul", "mul_", "cat"],
)
def test_mixing_devices_names_both(function, other, request):
    if other != "cpu":
        request.getfixturevalue("second")
    with pytest.raises(RuntimeError, match=f"cuda:0 and {other}"):
        function(torch.ones(2, 2, device="cuda"), torch.ones(2, 2, device=other))


def test_a_device_that_is_not_there_is_refused():
    with pytest.raises(RuntimeError, match="there is no cuda:99"):
        torch.ones(2, device="cuda:99")
    with pytest.raises(ValueError, match="Expected a cuda device"):
        cuda.set_device("cpu")


def test_a_training_step_moves_nothing_to_or_from_the_host(monkeypatch):
    x, weight = torch.rand(8, 5, device="cuda"), torch.randn(5, 3, device="cuda").requires_grad_()
    for transfer in ("upload", "download"):
        monkeypatch.setattr(runtime.gpus()[0].driver, transfer, None)
    with launches() as seen:
        ((x @ weight).tanh().log_softmax(1) * 0.5).mean().backward()
    assert [name for name, _, _ in seen].count("matmul<float32>") == 2


@pytest.mark.parametrize("view", [lambda x: x, lambda x: x.permute(2, 0, 1), lambda x: x[:, 1::2]])
def test_transfers_keep_values_and_layouts(view):
    x = whole_numbers(3, 4, 5)
    back = view(x).cuda().cpu()
    assert (back.tolist(), back.stride()) == (view(x).tolist(), view(x).clone().stride())
    target = torch.zeros(3, 4, 5, dtype=torch.float64)
    view(target).copy_(view(x.cuda()))
    assert view(target).tolist() == view(x).tolist()


def test_elements_that_no_kernel_knows_can_be_moved_and_viewed():
    letters = np.array([[b"abc", b"de"], [b"f", b"ghi"]])
    dtype = torch.TypeMeta.make(letters.dtype)
    there = torch.from_numpy(letters).cuda().T.contiguous()
    assert (there.dtype, there.cpu().tolist()) == (dtype, letters.T.tolist())


def test_a_pickle_comes_back_on_the_device():
    check(lambda x: pickle.loads(pickle.dumps(x[1:].T)), whole_numbers(3, 4))


@pytest.fixture
def caching():
    if os.environ.get("MINITORCH_NO_CUDA_MEMORY_CACHING"):
        pytest.skip("the allocator's cache is turned off")
    gc.collect()
    cuda.empty_cache()


def test_freed_memory_is_kept_for_the_next_tensor(caching):
    before = cuda.memory_allocated()
    view = torch.empty(2**18, device="cuda")[5:]
    address = view.untyped_storage().data_ptr()
    assert cuda.memory_allocated() == before + 2**20
    del view
    assert (cuda.memory_allocated(), cuda.memory_reserved()) == (before, before + 2**20)
    assert torch.empty(2**18 - 9, device="cuda").data_ptr() == address
    cuda.empty_cache()
    assert cuda.memory_reserved() == before


def test_the_allocator_empties_itself_before_it_gives_up_and_the_program_goes_on(caching):
    total = runtime.gpus()[0].driver.total_memory

    def take(percent):
        return torch.empty(total * percent // 100, dtype=torch.uint8, device="cuda")

    cycle = [take(65)]
    cycle.append(cycle)
    del cycle
    held = take(55)
    for percent in (50, 1000):
        with pytest.raises(torch.OutOfMemoryError, match=r"CUDA out of memory.* on cuda:0"):
            take(percent)
    del held
    assert take(50)[:3].fill_(2).tolist() == [2, 2, 2]
    cuda.empty_cache()


def test_pinned_memory_is_an_ordinary_cpu_tensor_that_outlives_empty_cache(caching):
    x = whole_numbers(3, 4).T
    pinned = x.pin_memory()
    assert (pinned.is_cpu, pinned.is_pinned(), x.is_pinned()) == (True, True, False)
    assert pinned.pin_memory() is pinned and pinned[1:].is_pinned()
    assert torch.zeros(0, pin_memory=True).is_pinned()
    array = pinned.copy_(pinned.cuda(non_blocking=True) * 2).numpy()
    del pinned
    cuda.empty_cache()
    assert runtime.pinned_allocator().reserved() >= array.nbytes
    assert array.tolist() == (x * 2).tolist()
    del array
    cuda.empty_cache()
    assert runtime.pinned_allocator().reserved() == 0


def test_the_cuda_array_interface_describes_the_memory():
    x = torch.arange(12.0, device="cuda").view(3, 4)
    assert x.__cuda_array_interface__["strides"] is None
    interface = x[1:, 1::2].__cuda_array_interface__
    assert (interface["shape"], interface["strides"]) == ((2, 2), (16, 8))
    first = np.empty(1, interface["typestr"])
    runtime.gpus()[0].driver.download(first, interface["data"][0])
    assert first.tolist() == [5]
    assert x[:0].__cuda_array_interface__["data"] == (0, False)
    assert not hasattr(x.cpu(), "__cuda_array_interface__")
    assert not hasattr(x.to_sparse(), "__cuda_array_interface__")


def test_any_thread_may_compute_and_free():
    def work(n):
        x = torch.full((300,), float(n), device="cuda")
        for _ in range(20):
            x = x + 1
        cuda.empty_cache()
        return x.sum()

    with ThreadPoolExecutor(4) as pool:
        totals = list(pool.map(work, range(12)))
    assert [total.item() for total in totals] == [300 * (n + 20) for n in range(12)]


def test_exit_is_clean_with_live_tensors_and_a_busy_daemon_thread():
    program = """
        import threading
        kept, busy = [torch.ones(9, device="cuda"), torch.ones(9).pin_memory()], threading.Event()
        def work():
            while True:
                kept[0] + 1
                busy.set()
        threading.Thread(target=work, daemon=True).start()
        busy.wait()
    """
    done = run_python(program)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_module_is_compiled_once_for_each_source_and_compiler(tmp_path, monkeypatch):
    monkeypatch.setenv("MINITORCH_KERNEL_CACHE", str(tmp_path / "new"))
    asked = []

    def compile(source):
        asked.append(source)
        return source.encode()

    for source, compiler in [("a", "sm_80"), ("a", "sm_80"), ("b", "sm_80"), ("a", "sm_90")]:
        assert compile_cache.compiled(source, compiler, compile).read_text() == source
    assert asked == ["a", "b", "a"]
    assert len(list((tmp_path / "new").iterdir())) == 3  # and no draft


def test_a_cache_that_cannot_be_written_says_what_to_set(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("MINITORCH_KERNEL_CACHE", str(tmp_path / "file"))
    with pytest.raises(RuntimeError, match="set MINITORCH_KERNEL_CACHE"):
        compile_cache.compiled("a", "sm_90", str.encode)


def test_a_header_in_the_working_folder_does_not_replace_ours(tmp_path, monkeypatch):
    (tmp_path / "common.cuh").write_text("#error the wrong file")
    monkeypatch.chdir(tmp_path)
    assert runtime.gpus()[0].driver.compile(runtime.module_source("random", torch.int64))


def test_the_gpu_benchmarks_refuse_a_device_that_is_not_real(pytestconfig):
    if is_real_gpu():
        pytest.skip("this one is real")
    script = str(pytestconfig.rootpath / "benchmarks/gpu/run.py")
    done = run_python(f"import runpy; runpy.run_path({script!r}, run_name='__main__')")
    assert (done.returncode, done.stdout) == (1, "")
    assert "There is no real GPU" in done.stderr


def test_a_cuda_tensor_offers_only_the_interface_that_works():
    x = torch.ones(1, device="cuda")
    names = ("__dlpack__", "__dlpack_device__", "__cuda_array_interface__")
    assert [hasattr(x, name) for name in names] == [False, False, True]
