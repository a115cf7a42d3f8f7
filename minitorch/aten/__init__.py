"""Tensors and their operators, with no autograd and no kernels. Upstream: ``aten/src/ATen``.

The files here are the ideas. ``ops/`` has the operators by family, and ``python/`` what makes
them at home in Python. Stored pickles name ``generator``, ``pickling`` and ``return_types``, so
those three never move.
"""
