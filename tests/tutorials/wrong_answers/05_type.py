from unittest.mock import Mock

import minitorch as torch


def buckets(tensors):
    """a Type knows no dtype"""
    groups = {}
    for tensor in tensors:
        groups.setdefault(tensor.dispatch_type(), []).append(tensor)
    return list(groups.values())


def count_matmuls(function):
    """use try and finally"""
    cpu = torch.get_type(torch.Backend.CPU)
    layer = cpu.front = Mock(wraps=cpu)
    function()
    cpu.front = cpu
    return layer.matmul.call_count
