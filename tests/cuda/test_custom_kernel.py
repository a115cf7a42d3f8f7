"""`cuda.compile_kernel`, and through it the emulator's blocks, barriers and warps."""

import pytest

import minitorch as torch
from tests.cuda.support import launches

SOURCE = """
// __global__ void in_a_comment(int n) {
__global__ void axpy(bool twice, double a, const float *__restrict__ x, float *y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += (twice ? 2 : 1) * a * x[i];
}

extern "C" __global__ void reverse_each_block(int *x) {
  __shared__ int items[64];
  int *mine = x + blockIdx.x * 64 + threadIdx.x;
  items[threadIdx.x] = *mine;
  __syncthreads();
  *mine = items[63 - threadIdx.x];
}

__global__ void sum_by_warps(const float *x, float *total) {
  float sum = x[blockIdx.x * blockDim.x + threadIdx.x];
  for (int n = 16; n > 0; n /= 2) sum += __shfl_down_sync(0xffffffff, sum, n);
  if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}

__global__ void coordinates(long long *out) {
  int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  out[row * gridDim.x * blockDim.x + column] = 10 * row + column;
}

__global__ void deadlock() {
  if (threadIdx.x == 0) __syncthreads();
  else __syncwarp();
}
"""


@pytest.fixture
def axpy():
    return torch.cuda.compile_kernel(SOURCE, "axpy")


def test_numbers_and_tensors_reach_the_kernel(axpy):
    x, y = torch.arange(300.0, device="cuda"), torch.ones(301, device="cuda")
    with launches() as seen:
        axpy(True, 1.5, x, y[1:], 300, grid=3, block=128)
    assert y.tolist() == [1, *(1 + 3 * i for i in range(300))]
    assert seen == [("axpy", (3, 1, 1), (128, 1, 1))]


def test_a_block_shares_memory_across_a_barrier():
    x = torch.arange(128, dtype=torch.int32, device="cuda")
    torch.cuda.compile_kernel(SOURCE, "reverse_each_block")(x, grid=2, block=64)
    assert x.tolist() == [*range(63, -1, -1), *range(127, 63, -1)]


def test_a_warp_trades_registers():
    x, total = torch.arange(2048.0, device="cuda"), torch.zeros((), device="cuda")
    torch.cuda.compile_kernel(SOURCE, "sum_by_warps")(x, total, grid=2, block=1024)
    assert total.item() == sum(range(2048))


def test_grids_and_blocks_have_several_dimensions():
    out = torch.zeros(6, 8, dtype=torch.int64, device="cuda")
    torch.cuda.compile_kernel(SOURCE, "coordinates")(out, grid=(2, 3), block=(4, 2))
    assert out.tolist() == [[10 * row + column for column in range(8)] for row in range(6)]


def test_the_emulator_reports_a_deadlock_and_goes_on():
    if not torch.cuda.is_emulated():
        pytest.skip("a GPU would hang")
    with pytest.raises(RuntimeError, match="kernel deadlock failed: deadlock"):
        torch.cuda.compile_kernel(SOURCE, "deadlock")(grid=1, block=32)
    assert torch.ones(1000, device="cuda").sum().item() == 1000


def test_autograd_notices_a_kernel_writing_what_it_saved(axpy):
    weight = torch.ones(4, device="cuda", requires_grad=True)
    read, written = torch.ones(4, device="cuda"), torch.ones(4, device="cuda")
    fine, spoiled = (weight * read).sum(), (weight * written).sum()
    axpy(False, 1, read, written, 4, grid=1, block=4)
    fine.backward()
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        spoiled.backward()


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        (lambda x: {"x": x.double()}, TypeError, "`x` points to .*float32, but .*float64"),
        (lambda x: {"x": x.cpu()}, TypeError, "`x` must be a dense CUDA tensor"),
        (lambda x: {"y": x[::2]}, ValueError, "`y` is a bare pointer"),
        (lambda x: {"y": 0}, TypeError, "`y` is a pointer"),
        (lambda x: {"n": 2**31}, TypeError, "`n` must be a Python number that fits"),
        (lambda x: {"n": 2.5}, TypeError, "`n` must be a Python number that fits"),
        (lambda x: {"a": x}, TypeError, "`a` must be a Python number"),
        (lambda x: {"extra": 1}, TypeError, r"takes \(twice, a, x, y, n\), but got 6"),
        (lambda x: {"grid": 0}, ValueError, "a grid is 1 to 3 sizes"),
        (lambda x: {"block": (64, 32)}, ValueError, "at most 1024 threads"),
    ],
)
def test_a_wrong_argument_is_refused_before_the_launch(axpy, change, error, message):
    x = torch.ones(4, device="cuda")
    given = {"twice": False, "a": 1.0, "x": x, "y": x, "n": 4, "grid": 1, "block": 4} | change(x)
    grid, block = given.pop("grid"), given.pop("block")
    with pytest.raises(error, match=message):
        axpy(*given.values(), grid=grid, block=block)
    assert x.tolist() == [1] * 4


@pytest.mark.parametrize(
    ("source", "error", "message"),
    [
        (SOURCE, ValueError, "the name of one of several"),
        ("int main() {}", ValueError, "the source has none"),
        ("__global__ void k(float **x) {}", TypeError, r"cannot pass `float \*\*x`"),
        ("\n__global__ void k(float *x) { *x = typo; }", RuntimeError, r"(?s)kernel.cu.2.*typo"),
    ],
    ids=["several", "none", "parameter", "typo"],
)
def test_a_wrong_source_is_refused(source, error, message):
    with pytest.raises(error, match=message):
        torch.cuda.compile_kernel(source)
