"""Tools around a backward pass: ``no_grad``, ``grad``, ``gradcheck`` and anomaly detection.

Upstream: the Python files of ``torch/autograd``.
"""
