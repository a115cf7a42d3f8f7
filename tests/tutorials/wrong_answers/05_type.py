from minitorch.library import Fallback, use_layer


def buckets(tensors):
    """a Type knows no dtype"""
    groups = {}
    for tensor in tensors:
        groups.setdefault(tensor.dispatch_type(), []).append(tensor)
    return list(groups.values())


blocks = []


def count_matmuls(function):
    """use `with`"""
    calls = []

    class Counter(Fallback):
        def handle(self, primitive, *arguments):
            calls.append(primitive.__name__)
            return primitive(*arguments)

    blocks.append(use_layer(Counter))
    blocks[-1].__enter__()
    function()
    blocks.pop().__exit__(None, None, None)
    return calls.count("matmul")
