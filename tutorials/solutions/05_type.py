import minitorch as torch


def buckets(tensors):
    groups = {}
    for tensor in tensors:
        groups.setdefault(tensor.type(), []).append(tensor)
    return list(groups.values())


def count_matmuls(function):
    cpu = torch.get_type(torch.Backend.CPU)
    behind, calls = cpu.front, []

    class Counter:
        def __getattr__(self, primitive):
            calls.append(primitive)
            return getattr(behind, primitive)

    cpu.front = Counter()
    try:
        function()
    finally:
        cpu.front = behind
    return calls.count("matmul")
