import multiprocessing
import os
import subprocess
import sys
import threading

import pytest

import minitorch as torch
from minitorch.backends.cpu.parallel import GRAIN, parallel_for


@pytest.fixture
def three_threads():
    before = torch.get_num_threads()
    torch.set_num_threads(3)
    yield
    torch.set_num_threads(before)


@pytest.mark.parametrize(("grains", "lengths"), [(1, [18]), (2, [3] * 6), (9, [2] * 9)])
def test_a_job_is_split_by_its_size(three_threads, grains, lengths):
    parts = []
    parallel_for(18, grains * GRAIN, lambda part: parts.append(range(18)[part]))
    parts.sort(key=min)
    assert [len(part) for part in parts] == lengths
    assert [i for part in parts for i in part] == list(range(18))


def test_an_error_in_another_thread_reaches_the_caller(three_threads):
    started, caller = threading.Event(), threading.current_thread()

    def body(part):
        if threading.current_thread() is caller:
            started.wait(30)
        else:
            started.set()
            raise KeyError(part)

    with pytest.raises(KeyError):
        parallel_for(9, 3 * GRAIN, body)


def test_a_refused_division_in_place_changes_nothing(three_threads):
    x, divisor = torch.full((3 * GRAIN,), 6), torch.full((3 * GRAIN,), 2)
    divisor[-1] = 0
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        x.div_(divisor, rounding_mode="floor")
    assert (x == 6).all()


def test_threads_raise_no_numpy_warning(three_threads):
    assert (1 / torch.zeros(3 * GRAIN)).isinf().all()


def add_large():
    assert (torch.ones(3 * GRAIN) + 1).amin() == 2


@pytest.mark.skipif(sys.platform != "linux", reason="it needs fork")
@pytest.mark.filterwarnings("ignore:.*multi-threaded")
def test_a_forked_process_has_threads_of_its_own(three_threads):
    add_large()
    child = multiprocessing.get_context("fork").Process(target=add_large, daemon=True)
    child.start()
    child.join(30)
    assert child.exitcode == 0


def test_the_count_of_threads_must_be_positive():
    with pytest.raises(RuntimeError, match="positive"):
        torch.set_num_threads(0)


def printed(program, **environment):
    variables = {name: x for name, x in os.environ.items() if name != "OMP_NUM_THREADS"}
    command = [sys.executable, "-c", program]
    return subprocess.check_output(
        command, env=variables | environment, text=True, timeout=100
    ).split()


@pytest.mark.parametrize("before", ["", "work()"])
def test_large_operators_work_after_the_main_thread_has_ended(before):
    program = f"""
import atexit, threading, minitorch as torch
torch.set_num_threads(2)
def work(): print((torch.ones(1100, 1000) * 2).double().erf().round().sum().item())
threading.Thread(target=lambda: (threading.main_thread().join(), work())).start()
atexit.register(work)
{before}
"""
    assert printed(program) == ["1100000.0"] * (3 if before else 2)


def test_the_first_large_operator_may_run_as_python_exits():
    program = """
import minitorch as torch
torch.set_num_threads(2)
class Last:
    def __del__(self, ones=torch.ones(1100, 1000)): print((ones * 2).sum().item())
last = Last()
"""
    assert printed(program) == ["2200000.0"]


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="it needs CPU affinity")
@pytest.mark.parametrize(("asked", "count"), [("", "1"), ("3", "3"), ("4,2", "4"), ("0", "1")])
def test_the_default_count_follows_the_environment_and_then_the_affinity(asked, count):
    program = (
        "import os; os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])\n"
        "import minitorch; print(minitorch.get_num_threads())"
    )
    assert printed(program, OMP_NUM_THREADS=asked) == [count]
