"""What ``memory.py`` measures. A workload is ``(library, scale, grad) -> step, its leaves``."""

from functools import cached_property, lru_cache

from benchmarks.cpu import operators
from benchmarks.cpu.data import Inputs, integers, normal

#: A million elements, and ten million.
SIDES = {1: 1024, 10: 3240}
DIFFERENTIABLE = ("a", "b", "positive", "chances", "complex", "vector", "flat", "batch", "holed")
DIFFERENTIABLE += ("sparse", "uncoalesced", "values", "images", "kernels", "log_chances")


@lru_cache(1)
def inputs(library, scale, grad):
    """All are made now, or making one would count as the operator's memory."""
    x = Inputs(library, SIDES[scale])
    for name, member in vars(Inputs).items():
        if isinstance(member, cached_property):
            getattr(x, name)
    for name in DIFFERENTIABLE:
        setattr(x, name, getattr(x, name).detach().requires_grad_(grad))
    return x


def listed(prepare):
    def with_leaves(T, scale, grad):
        x = inputs(T, scale, grad)
        return prepare(T, x), [getattr(x, name) for name in DIFFERENTIABLE]

    return with_leaves


def of(function, *operands, dtype="float32"):
    """``function(library, *tensors)``. Each operand is a shape, or makes a tensor of a library.

    In a shape, a float is a size that is multiplied by the scale.
    """

    def prepare(T, scale, grad):
        def make(operand):
            if callable(operand):
                return operand(T, scale)
            sizes = (int(size * scale) if type(size) is float else size for size in operand)
            return normal(T, *sizes).to(getattr(T, dtype))

        tensors = [x.requires_grad_(grad and x.is_floating_point()) for x in map(make, operands)]
        return lambda: function(T, *tensors), tensors

    return prepare


def functional(name, *operands, dtype="float32", options=(), **named):
    def call(T, *tensors):
        return getattr(T.nn.functional, name)(*tensors, *options, **named)

    return of(call, *operands, dtype=dtype)


def graph(T, scale):
    indices = integers(T, 5000, 2, 200_000 * scale)
    values = normal(T, indices.size(1))
    return T.sparse_coo_tensor(indices, values, (5000, 5000), check_invariants=True).coalesce()


def ids(high, *shape):
    return lambda T, scale: integers(T, high, shape[0] * scale, *shape[1:])


def penalty(T, images, filters):
    """A gradient that is itself differentiated."""
    images = images.detach().requires_grad_()
    total = T.nn.functional.conv2d(images, filters, padding=4).square().sum()
    return T.autograd.grad(total, images, create_graph=filters.requires_grad)[0]


def messages(T, index, values):
    """A graph network's sum over edges."""
    return values.new_zeros(1000, 128).scatter_add_(0, index.expand_as(values), values)


def attention(query, key, *mask, **options):
    return functional("scaled_dot_product_attention", query, key, key, *mask, **options)


def padding_mask(T, scale):
    return normal(T, 2 * scale, 1, 1, 1024) > -1


PHOTO, TOKENS, MATRIX = (1, 3, 300.0, 300), (2.0, 8, 1024, 64), (1024.0, 1024)

#: The shapes at which a simple implementation needs far more than its operands and its result.
DEMANDING = {
    "convolution": {
        "3 x 3 layer": functional("conv2d", (8.0, 64, 56, 56), (64, 64, 3, 3), padding=1),
        "7 x 7 stem": functional("conv2d", (4.0, 3, 224, 224), (64, 3, 7, 7), stride=2),
        "15 x 15 blur": functional("conv2d", PHOTO, (3, 1, 15, 15), padding=7, groups=3),
        "long filter": functional("conv1d", (1, 2, 40_000.0), (2, 1, 511), groups=2),
        "gradient penalty": of(penalty, (4.0, 8, 128, 128), (8, 8, 9, 9)),
    },
    "pooling": {
        "max 3 x 3": functional("max_pool2d", (4.0, 64, 112, 112), options=(3, 2, 1)),
        "max 15 x 15": functional("max_pool2d", PHOTO, options=(15, 1, 7)),
        "average 15 x 15": functional("avg_pool2d", PHOTO, options=(15, 1, 7)),
        "global average": functional("avg_pool2d", (32.0, 512, 14, 14), options=(14,)),
    },
    "attention": {
        "plain": attention(TOKENS, TOKENS),
        "causal": attention(TOKENS, TOKENS, is_causal=True),
        "masked": attention(TOKENS, TOKENS, padding_mask),
        "long": attention((1, 1, 2048.0, 64), (1, 1, 2048.0, 64), is_causal=True),
        "grouped": attention((1, 32, 1, 128), (1, 4, 2048.0, 128), enable_gqa=True),
        "dropout": attention((1.0, 8, 512, 64), (1.0, 8, 512, 64), dropout_p=0.1),
    },
    "products": {
        "matrix by batch": of(lambda T, a, b: a @ b, (512, 512), (100.0, 512, 4)),
        "one batch by many": of(lambda T, a, b: a @ b, (100.0, 4, 512), (1, 512, 512)),
        "einsum of a batch": of(
            lambda T, a, b: T.einsum("bi,ijk->bjk", a, b), (64.0, 256), (256, 64, 64)
        ),
    },
    "sparse": {
        "graph by features": of(lambda T, a, b: T.sparse.mm(a, b), graph, (5000, 128)),
        "graph by a row": of(lambda T, a, b: (a * b.detach()).coalesce().values(), graph, (5000,)),
    },
    "indexing": {
        "embedding": functional("embedding", ids(5000, 8, 512), (5000, 512)),
        "scatter_add of rows": of(messages, ids(1000, 20_000, 1), (20_000.0, 128)),
        "sliding windows": of(lambda T, a: a.unfold(0, 256, 1).sum(1), (20_000.0,)),
    },
    "16 bits": {
        "add": of(lambda T, a, b: a + b, MATRIX, MATRIX, dtype="bfloat16"),
        "mean": of(lambda T, a: a.mean(), MATRIX, dtype="bfloat16"),
        "softmax": of(lambda T, a: a.softmax(1), MATRIX, dtype="bfloat16"),
        "patches": functional(
            "conv2d", (4.0, 3, 512, 512), (64, 3, 16, 16), stride=16, dtype="bfloat16"
        ),
        "global average": functional(
            "avg_pool2d", (64.0, 512, 14, 14), options=(14,), dtype="bfloat16"
        ),
        "attention to a cache": attention(
            (1.0, 16, 1, 128), (1.0, 16, 2048, 128), dtype="bfloat16"
        ),
        "gelu": functional("gelu", MATRIX, dtype="bfloat16"),
        "layer_norm": functional("layer_norm", MATRIX, dtype="bfloat16", options=((1024,),)),
        "embedding": functional("embedding", ids(5000, 4, 512), (5000, 512), dtype="bfloat16"),
    },
}

WORKLOADS = {
    f"{family}/{name}": listed(prepare)
    for family, members in operators.FAMILIES.items()
    for name, prepare in members.items()
} | {f"{family}/{name}": f for family, members in DEMANDING.items() for name, f in members.items()}
