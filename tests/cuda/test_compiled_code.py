"""What nvcc makes of the float32 kernels for an H100. This needs the toolkit but no GPU."""

import os
import re
import shutil
import subprocess

import pytest

import minitorch as torch
from minitorch.backends.cuda.driver import KERNELS
from minitorch.backends.cuda.pycuda_driver import NVCC_OPTIONS
from minitorch.backends.cuda.runtime import module_source

NVCC = os.environ.get("STANDIN_CUDA_REAL_NVCC") or shutil.which("nvcc")
pytestmark = pytest.mark.skipif(NVCC is None, reason="nvcc is not on PATH")

VARIANTS = {
    **dict.fromkeys(["unary", "binary", "copy", "reduce"], ({}, {"VECTORIZED": 1})),
    "matmul": [{"SPAN_OF_THREAD": span} for span in (2, 4, 8)],
}
MODULES = [
    pytest.param(path.stem, macros, id=f"{path.stem}{macros or ''}")
    for path in sorted(KERNELS.glob("*.cu"))
    for macros in VARIANTS.get(path.stem, [{}])
]


def nvcc(folder, file, macros, *options):
    source, output = folder / "kernel.cu", folder / "output"
    source.write_text(module_source(file, torch.float32, **macros))
    command = [NVCC, *NVCC_OPTIONS, "-arch=sm_90", f"-I{KERNELS}", *options, source, "-o", output]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return output, done.stderr


@pytest.mark.parametrize(("file", "macros"), MODULES)
def test_no_float32_kernel_spills_registers(tmp_path, file, macros):
    _, report = nvcc(tmp_path, file, macros, "-cubin", "-Xptxas", "-v")
    assert set(re.findall(r"(\d+) bytes spill", report)) == {"0"}, report


@pytest.mark.parametrize(
    ("file", "kernel", "loads"),
    [("unary", "unary_exp", 1), ("binary", "binary_add", 2), ("reduce", "reduce_sum", 4)],
)
def test_contiguous_kernels_load_sixteen_bytes_at_once(tmp_path, file, kernel, loads):
    ptx, _ = nvcc(tmp_path, file, {"VECTORIZED": 1}, "-ptx")
    body = ptx.read_text().split(f".entry {kernel}(")[1].split(".entry")[0]
    assert len(re.findall(r"ld\.global(?:\.nc)?\.v4\.[fbu]32", body)) >= loads
