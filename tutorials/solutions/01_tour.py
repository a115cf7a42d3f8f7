from minitorch.explain import trace


def hypot(a, b):
    return (a * a + b * b).sqrt()


def kernels_of(function):
    with trace() as t:
        function()
    return [call.name for call in t.calls if call.layer == "kernel"]
