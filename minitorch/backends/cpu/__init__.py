"""The CPU backend, whose kernels are NumPy's. Upstream: ``aten/src/ATen/native/cpu``.

type.py       CPUType, whose primitives call the kernels
pointwise.py  the table of plain pointwise kernels
plain.py      the other plain kernels
tuned/        quicker kernels that give the same results, and are tested against the plain ones
choose.py     which pointwise kernel serves a call
wrappers.py   what any pointwise kernel may need around it: memory, 32 bits, threads
memory.py     Storage and allocation
parallel.py   the threads
"""
