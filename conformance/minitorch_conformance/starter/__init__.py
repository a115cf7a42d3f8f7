"""Your implementation. The suite sees only `at`, `torch` and `std`; MILESTONES.md has the plan.

Add a name below when you have written it. Until then, the clauses that need it are `unsupported`.
Keep the imports relative, so that this folder can have any name.
"""

from types import SimpleNamespace

from .device import Device, DeviceType

# What both namespaces have.
_shared = {
    "Device": Device,
    "DeviceType": DeviceType,
    "kCPU": DeviceType.CPU,
    "kCUDA": DeviceType.CUDA,
}

# Its factories make plain tensors.
at = SimpleNamespace(**_shared)
# Its factories make Variables. Until the milestone "Gradients", they can be those of `at`.
torch = SimpleNamespace(**_shared)
# `vector` and `initializer_list`: sequences that know their element type.
std = SimpleNamespace()
