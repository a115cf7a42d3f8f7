"""The CPU backend, whose kernels are NumPy's. Upstream: ``aten/src/ATen/native/cpu``."""
