"""Tensors and their operators, with no autograd and no kernels. Upstream: ``aten/src/ATen``."""
