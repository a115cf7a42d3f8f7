from minitorch.library import Layer, use_layer


def buckets(tensors):
    groups = {}
    for tensor in tensors:
        groups.setdefault(tensor.type(), []).append(tensor)
    return list(groups.values())


def count_matmuls(function):
    products = []

    class Counter(Layer):
        def matmul(self, op, input, other, spec):
            products.append(spec)
            return self.inner.matmul(op, input, other, spec)

    with use_layer(Counter):
        function()
    return len(products)
