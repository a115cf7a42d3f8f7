import minitorch as torch


def compiled(source):
    assert isinstance(source, str), f"return the kernel's source as a string, not {source!r}"
    torch.cuda.emulate()
    return torch.cuda.compile_kernel(source)


def check_blocks_for(blocks_for):
    """Divide, and round up."""
    for n, threads, wanted in [(10, 4, 3), (1, 256, 1), (512, 256, 2), (513, 256, 3)]:
        got = blocks_for(n, threads)
        assert isinstance(got, int), f"a grid takes a whole number of blocks, not {got!r}"
        assert got >= wanted, f"{got} blocks of {threads} leave some of {n} elements with no thread"
        assert got == wanted, f"{wanted} blocks of {threads} are enough for {n}, but you gave {got}"


def check_axpy(axpy):
    """Start from the tutorial's `square`. There will be more threads than elements."""
    kernel = compiled(axpy())
    x, y = torch.arange(64.0).cuda(), torch.ones(64).cuda()
    kernel(y, x, 2.0, 10, grid=3, block=4)
    got, wanted = y.tolist(), [1.0 + 2 * i for i in range(10)]
    assert got[:10] == wanted, (
        f"with 3 blocks of 4 threads, expected {wanted} but got {got[:10]}. A thread's element "
        "depends on its block's number as well as its own."
    )
    assert set(got[10:]) == {1}, "the spare threads wrote past element n. Guard with `if (i < n)`."


def check_reverse(reverse):
    """A thread must not overwrite an element that another has yet to read."""
    kernel = compiled(reverse())
    x = torch.arange(128.0).cuda()
    kernel(x, grid=1, block=64)
    got = [int(value) for value in x.tolist()]
    assert got[64:] == [*range(64, 128)], "it wrote past its 64 elements. The last is x[63]."
    assert len(set(got[:64])) == 64, (
        "values were overwritten before they were read. Read, then __syncthreads(), then write."
    )
    assert got[:64] == [*range(63, -1, -1)], f"expected 63 down to 0, but got {got[:64]}"
