"""The operators, by family. Upstream: ``aten/src/ATen/native``.

An operator checks its arguments, works out its result's Spec, and calls a primitive of Type, or
it is a short composition of other operators. None of them asks which backend it is on, or
whether a gradient is needed.
"""
