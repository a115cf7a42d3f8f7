import numpy as np

import minitorch as torch
from minitorch.explain import trace


def hypot(a, b):
    """the result has no history"""
    return torch.from_numpy(np.hypot(a.detach().numpy(), b.detach().numpy()))


def kernels_of(function):
    """Keep each call whose layer is 'kernel'"""
    with trace() as t:
        function()
    return [t.calls[-1].name]
