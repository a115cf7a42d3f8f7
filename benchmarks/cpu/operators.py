"""One call of every operator, at three sizes. ``T`` is the library and ``x`` its Inputs."""

from benchmarks.cpu.data import SIZES, Inputs


def method(name, *operands, **options):
    """``first.name(*others)``. A string among the operands names one of the Inputs."""

    def prepare(T, x):
        first, *others = (getattr(x, v) if isinstance(v, str) else v for v in operands)
        return lambda: getattr(first, name)(*others, **options)

    return prepare


def methods(names, *operands, **options):
    return {name: method(name, *operands, **options) for name in names.split()}


def calls(**functions):
    return {name: lambda T, x, f=f: lambda: f(T, x) for name, f in functions.items()}


def functional(names, *operands, **options):
    def prepare(name, T, x):
        arguments = [getattr(x, v) if isinstance(v, str) else v for v in operands]
        return lambda: getattr(T.nn.functional, name)(*arguments, **options)

    return {name: lambda T, x, name=name: prepare(name, T, x) for name in names.split()}


FAMILIES = {
    "factories": {
        **calls(
            tensor=lambda T, x: T.tensor(x.lists),
            as_tensor=lambda T, x: T.as_tensor(x.array),
            from_numpy=lambda T, x: T.from_numpy(x.array),
            from_dlpack=lambda T, x: T.from_dlpack(x.array),
            empty=lambda T, x: T.empty(x.n, x.n),
            zeros=lambda T, x: T.zeros(x.n, x.n),
            ones=lambda T, x: T.ones(x.n, x.n),
            full=lambda T, x: T.full((x.n, x.n), 2.5),
            eye=lambda T, x: T.eye(x.n),
            arange=lambda T, x: T.arange(x.n**2),
            linspace=lambda T, x: T.linspace(0, 1, x.n**2),
            rand=lambda T, x: T.rand(x.n, x.n),
            randn=lambda T, x: T.randn(x.n, x.n),
            randint=lambda T, x: T.randint(10, (x.n, x.n)),
            randperm=lambda T, x: T.randperm(x.n**2),
            empty_like=lambda T, x: T.empty_like(x.a),
            zeros_like=lambda T, x: T.zeros_like(x.a),
            ones_like=lambda T, x: T.ones_like(x.a),
            full_like=lambda T, x: T.full_like(x.a, 2.5),
            rand_like=lambda T, x: T.rand_like(x.a),
            randn_like=lambda T, x: T.randn_like(x.a),
            new_zeros=lambda T, x: x.a.new_zeros(x.n, x.n),
            new_ones=lambda T, x: x.a.new_ones(x.n, x.n),
            new_full=lambda T, x: x.a.new_full((x.n, x.n), 2.5),
        ),
        **methods("new_tensor", "a", "lists"),
        **methods("bernoulli", "chances"),
        **methods("multinomial", "positive", 4),
        **methods("uniform_ normal_ zero_", "a"),
        **methods("fill_", "a", 2.5),
        **methods("copy_", "a", "b"),
    },
    "conversion": {
        **methods("bool byte char short int long half bfloat16 float double", "positive"),
        **methods("cpu tolist numpy clone detach data_ptr stride is_contiguous", "a"),
        **methods("type_as", "a", "index"),
        **methods("item", "one"),
        **calls(to=lambda T, x: x.a.to(T.float64), contiguous=lambda T, x: x.a.t().contiguous()),
    },
    "pointwise": {
        **methods("add sub mul div floor_divide remainder fmod atan2 maximum minimum", "a", "b"),
        **methods("neg abs sign square exp expm1 sin cos tan atan tanh sigmoid erf relu", "a"),
        **methods("floor ceil round trunc nan_to_num", "a"),
        **methods("reciprocal sqrt rsqrt log log1p log2 log10", "positive"),
        **methods("pow", "positive", "b"),
        **methods("add_", "a", "b"),
        **methods("relu_", "a"),
        **methods("clamp", "a", -1.0, 1.0),
        **methods("lerp", "a", "b", 0.25),
        **methods("addcmul addcdiv", "a", "b", "positive", value=0.5),
        **methods("where", "a", "mask", "b"),
        **methods("masked_fill", "a", "mask", 0.0),
        **methods("conj angle", "complex"),
        **calls(
            complex=lambda T, x: T.complex(x.a, x.b),
            real=lambda T, x: x.complex.real,
            imag=lambda T, x: x.complex.imag,
        ),
    },
    "comparison": {
        **methods("eq ne lt le gt ge isclose allclose equal", "a", "b"),
        **methods("isnan isinf isfinite", "a"),
        **methods("logical_and logical_or logical_xor", "mask", "other_mask"),
        **methods("logical_not bitwise_not", "mask"),
        **methods("bitwise_and bitwise_or bitwise_xor", "index", "index"),
        **methods("bitwise_left_shift bitwise_right_shift", "index", 2),
    },
    "reductions": {
        **methods("sum prod mean var std amax amin max min argmax argmin count_nonzero", "a", 1),
        **methods("logsumexp softmax log_softmax cumsum sort argsort median", "a", 1),
        **methods("any all", "mask", 1),
        **methods("norm", "a"),
        **methods("topk", "a", 4),
        **methods("unique bincount", "labels"),
        "sum of all": method("sum", "a"),
        "sum of columns": method("sum", "a", 0),
        "max of all": method("max", "a"),
    },
    "views": {
        **methods("view reshape", "a", 4, -1),
        **methods("view_as expand_as", "a", "b"),
        **methods("flatten squeeze t diagonal unbind", "a"),
        **methods("transpose permute movedim select", "a", 1, 0),
        **methods("unsqueeze", "a", 0),
        **methods("unflatten", "a", 0, (2, -1)),
        **methods("expand", "a", 2, -1, -1),
        **methods("narrow unfold", "a", 1, 2, 4),
        **methods("as_strided", "a", (4, 4), (2, 1)),
        **methods("split chunk", "a", 4),
        **calls(
            T=lambda T, x: x.a.T,
            mT=lambda T, x: x.a.mT,
            broadcast_to=lambda T, x: x.vector.broadcast_to((x.n, x.n)),
        ),
    },
    "rearranging": {
        **calls(cat=lambda T, x: T.cat([x.a, x.b], 1), stack=lambda T, x: T.stack([x.a, x.b])),
        **methods("repeat repeat_interleave roll", "a", 2, 1),
        **methods("flip", "a", 1),
        **methods("tril triu diag trace", "a"),
    },
    "indexing": {
        **calls(
            integer=lambda T, x: x.a[3],
            slices=lambda T, x: x.a[1:5, 2],
            rows=lambda T, x: x.a[x.rows],
            pairs=lambda T, x: x.a[x.rows, x.rows],
            mask=lambda T, x: x.a[x.mask],
            set_row=lambda T, x: x.a.__setitem__(3, x.vector),
            set_mask=lambda T, x: x.b.__setitem__(x.mask, 0.0),
            index_put=lambda T, x: x.a.index_put((x.rows,), x.b),
        ),
        **methods("index_select", "a", 0, "rows"),
        **methods("index_add", "a", 0, "rows", "b"),
        **methods("gather", "a", 1, "index"),
        **methods("scatter scatter_add", "a", 1, "index", "b"),
        **methods("masked_select", "a", "mask"),
        **methods("nonzero", "mask"),
    },
    "products": {
        **methods("matmul mm", "a", "b"),
        **methods("mv", "a", "vector"),
        **methods("dot", "flat", "flat"),
        **methods("outer", "vector", "vector"),
        **methods("addmm", "vector", "a", "b"),
        **calls(
            bmm=lambda T, x: x.batch.bmm(x.batch.mT),
            einsum=lambda T, x: T.einsum("ij,kj->ik", x.a, x.b),
        ),
    },
    "sparse": {
        **methods("to_sparse", "holed"),
        **methods("coalesce", "uncoalesced"),
        **methods("to_dense indices values", "sparse"),
        **methods("add", "sparse", "sparse"),
        **calls(
            sparse_coo_tensor=lambda T, x: T.sparse_coo_tensor(
                x.coordinates, x.values, (x.n, x.n), check_invariants=True
            ),
            mm=lambda T, x: T.sparse.mm(x.sparse, x.a[:, :8]),
        ),
    },
    "nn": {
        **functional("linear", "a", "b", "vector"),
        **functional("conv2d", "images", "kernels", padding=1),
        **functional("max_pool2d avg_pool2d", "images", 2),
        **functional("embedding", "rows", "a"),
        **functional("one_hot", "rows"),
        **functional("pad", "a", (1, 1)),
        **functional("dropout normalize leaky_relu gelu silu softplus logsigmoid", "a"),
        **functional("batch_norm", "a", None, None, training=True),
        **functional("scaled_dot_product_attention", "batch", "batch", "batch"),
        **functional("mse_loss l1_loss soft_margin_loss", "a", "b"),
        **functional("nll_loss cross_entropy", "a", "rows"),
        **functional("binary_cross_entropy binary_cross_entropy_with_logits", "chances", "chances"),
        **calls(
            layer_norm=lambda T, x: T.nn.functional.layer_norm(x.a, (x.n,), x.vector, x.vector),
            conv1d=lambda T, x: T.nn.functional.conv1d(x.images.flatten(2), x.kernels[:, :, 0]),
            ctc_loss=lambda T, x: T.nn.functional.ctc_loss(
                x.log_chances, x.index[:2, :1] + 1, [x.n // 4] * 2, [1, 1]
            ),
        ),
    },
}

#: What bare NumPy takes for a sample of each family: the floor under any library built on it.
NUMPY = {
    "factories/tensor": lambda np, x: np.array(x.lists, np.float32),
    "factories/zeros": lambda np, x: np.zeros((x.n, x.n), np.float32),
    "conversion/double": lambda np, x: x.positive.astype(np.float64),
    "pointwise/add": lambda np, x: x.a + x.b,
    "pointwise/exp": lambda np, x: np.exp(x.a),
    "comparison/lt": lambda np, x: x.a < x.b,
    "reductions/sum": lambda np, x: x.a.sum(1),
    "views/view": lambda np, x: x.a.reshape(4, -1),
    "rearranging/cat": lambda np, x: np.concatenate([x.a, x.b], 1),
    "indexing/slices": lambda np, x: x.a[1:5, 2],
    "indexing/rows": lambda np, x: x.a[x.rows],
    "products/matmul": lambda np, x: x.a @ x.b,
}


def _at_each_size(preparers):
    return {
        f"{name} [{size}]": lambda T, prepare=prepare, n=n: prepare(T, Inputs(T, n))
        for name, prepare in preparers.items()
        for size, n in SIZES.items()
    }


WORKLOADS = _at_each_size(
    {f"{family}/{name}": f for family, members in FAMILIES.items() for name, f in members.items()}
)
NUMPY_WORKLOADS = _at_each_size(calls(**NUMPY))
