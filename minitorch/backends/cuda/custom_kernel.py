"""Compile a kernel of your own, and launch it on tensors.

Upstream: ``torch.cuda._compile_kernel``. A launch passes raw bytes, so a wrong argument would be
read as garbage. This one therefore reads the kernel's signature and checks each argument.
"""

from __future__ import annotations

import re
import struct
from collections.abc import Sequence
from math import prod
from operator import index
from typing import NamedTuple

from minitorch.aten.tensor import Tensor
from minitorch.backends.cuda import runtime
from minitorch.backends.cuda.driver import Dim3
from minitorch.core import type_meta
from minitorch.core.device import Device
from minitorch.core.type_meta import TypeMeta

C_TYPES = {
    "bool": type_meta.bool_,
    "unsigned char": type_meta.uint8,
    "signed char": type_meta.int8,
    "short": type_meta.int16,
    "int": type_meta.int32,
    "long long": type_meta.int64,
    "float": type_meta.float32,
    "double": type_meta.float64,
}
LARGEST_GRID, LARGEST_BLOCK, MOST_THREADS = (2**31 - 1, 65535, 65535), (1024, 1024, 64), 1024

_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_KERNEL = re.compile(r"__global__\s+void\s+(\w+)\s*\(([^)]*)\)\s*\{")
_UNMARKED = re.compile(r'(?:extern\s*"C"\s*)?\b__global__\b')


class Parameter(NamedTuple):
    name: str
    dtype: TypeMeta
    is_pointer: bool
    is_const: bool


class CustomKernel:
    """A ``__global__`` function. Call it with its arguments, then ``grid=`` and ``block=``."""

    def __init__(self, source: str, name: str | None = None) -> None:
        signatures = dict(_KERNEL.findall(_COMMENT.sub(" ", source)))
        if name is None and len(signatures) == 1:
            [name] = signatures
        if name is None or name not in signatures:
            raise ValueError(
                "expected one kernel of the form `__global__ void name(...) {`, or the name of "
                f"one of several; the source has {list(signatures) or 'none'}"
            )
        self.name = name
        declarations = signatures[name].split(",")
        self._parameters = [
            _parse(text) for text in declarations if text.strip() not in ("", "void")
        ]
        self._source = _UNMARKED.sub('extern "C" __global__', source)
        self._loaded: dict[Device, runtime.Kernel] = {}
        self._on(Device("cuda"))  # so that a compile error comes now

    def __call__(
        self, *arguments: Tensor | float, grid: int | Sequence[int], block: int | Sequence[int]
    ) -> None:
        if len(arguments) != len(self._parameters):
            names = ", ".join(parameter.name for parameter in self._parameters)
            raise TypeError(f"{self.name} takes ({names}), but got {len(arguments)} arguments")
        blocks, threads = _dim3("grid", grid, LARGEST_GRID), _dim3("block", block, LARGEST_BLOCK)
        if prod(threads) > MOST_THREADS:
            raise ValueError(f"a block has at most {MOST_THREADS} threads, not {prod(threads)}")
        packed = b""
        for parameter, argument in zip(self._parameters, arguments):
            value = _pack(parameter, argument)
            packed += bytes(-len(packed) % len(value)) + value  # each at its own alignment
        tensors = [(p, t) for p, t in zip(self._parameters, arguments) if isinstance(t, Tensor)]
        devices = sorted({str(tensor.device) for _, tensor in tensors}) or ["cuda"]
        if len(devices) > 1:
            raise RuntimeError(
                f"{self.name} got tensors on {' and '.join(devices)}: use one device"
            )
        self._on(Device(devices[0])).launch(blocks, threads, packed)
        for parameter, tensor in tensors:
            if not parameter.is_const and hasattr(tensor, "bump_version"):
                tensor.bump_version()  # autograd must notice if it saved the old values

    def _on(self, device: Device) -> runtime.Kernel:
        gpu = runtime.gpu(device)
        if gpu.device not in self._loaded:
            self._loaded[gpu.device] = gpu.load(self._source, self.name, self.name)
        return self._loaded[gpu.device]


def _parse(declaration: str) -> Parameter:
    *spelling, name = re.findall(r"\w+", declaration)
    ctype = " ".join(word for word in spelling if word not in ("const", "__restrict__"))
    if ctype not in C_TYPES or re.search(r"[^\w\s*]|\*.*\*", declaration):
        raise TypeError(
            f"cannot pass `{declaration.strip()}`: a parameter must be one of "
            f"{', '.join(C_TYPES)}, or a pointer to one"
        )
    pointee, star, _ = declaration.partition("*")
    return Parameter(name, C_TYPES[ctype], bool(star), "const" in pointee.split())


def _pack(parameter: Parameter, argument: Tensor | float) -> bytes:
    name, dtype = parameter.name, parameter.dtype
    if not parameter.is_pointer:
        try:
            if not isinstance(argument, Tensor):
                return struct.pack(dtype.numpy.char, argument)
        except (struct.error, OverflowError):
            pass
        raise TypeError(f"`{name}` must be a Python number that fits {dtype}, not {argument!r}")
    if not isinstance(argument, Tensor):
        raise TypeError(f"`{name}` is a pointer, so it needs a tensor, not {argument!r}")
    if not argument.is_cuda or argument.is_sparse:
        raise TypeError(f"`{name}` must be a dense CUDA tensor: call .cuda() or .to_dense()")
    if argument.dtype is not dtype:
        raise TypeError(f"`{name}` points to {dtype}, but the tensor holds {argument.dtype}")
    if not argument.is_contiguous():
        raise ValueError(f"`{name}` is a bare pointer, which has no strides: call .contiguous()")
    return struct.pack("P", argument.data_ptr())


def _dim3(what: str, given: int | Sequence[int], largest: Dim3) -> Dim3:
    sizes = [*given] if isinstance(given, Sequence) else [given]
    if not 1 <= len(sizes) <= 3 or not all(1 <= n <= most for n, most in zip(sizes, largest)):
        raise ValueError(f"a {what} is 1 to 3 sizes, each from 1 up to {largest}; got {given}")
    x, y, z = map(index, [*sizes, 1, 1][:3])
    return x, y, z
