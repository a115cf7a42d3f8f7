"""Between tensors and Python: reading arguments and numbers, printing, and other libraries' arrays.

Upstream: ``torch/csrc/utils`` and the generated Python bindings.
"""
