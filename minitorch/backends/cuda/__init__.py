"""The CUDA backend: our own kernels, run on a GPU by PyCUDA or on the host by an emulator.

Upstream: c10/cuda and aten/src/ATen/native/cuda. From the bottom up:

    driver.py           what a device must do: allocate, copy, compile, launch
    pycuda_driver.py    ... done by a GPU
    emulated_driver.py  ... done by the host's C++ compiler, with the files in emulator/
    allocator.py        keeps freed memory for the next tensor
    compile_cache.py    keeps compiled kernels for the next process
    runtime.py          starts the devices, and launches every kernel
    indexer.py          tells a kernel how to walk strided tensors
    type.py             CUDAType, whose primitives are the modules named after kernels/*.cu

Simplified: there is one stream a device, and no cuBLAS, cuDNN or tensor cores.
"""
