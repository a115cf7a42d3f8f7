"""What PyTorch's samples leave out: each module, hard values, second derivatives and bad input.

A case is one line of Python, which runs on both libraries.
"""

import math

import numpy as np
import pytest
import torch

import minitorch
from tests.oracle.compare import difference, failed, gradients, outcome, translate


def run(library, source):
    """The line's value, its gradients, and those gradients' own."""
    random, leaves = np.random.default_rng(0), []

    def leaf(values):
        leaves.append(library.tensor(values, dtype=library.float64, requires_grad=True))
        return leaves[-1]

    names = {"torch": library, "nn": library.nn, "F": library.nn.functional, "t": library.tensor}
    names |= {"inf": math.inf, "nan": math.nan, "leaf": leaf}
    names["x"] = lambda *shape: leaf(random.standard_normal(shape))
    names["chances"] = lambda *shape: library.tensor(random.uniform(0.1, 0.9, shape))
    result = eval(source, names)
    first = gradients(library, result, leaves, create_graph=True) if leaves else []
    return result, first, leaves


def with_second_order(library, source):
    result, first, leaves = run(library, source)
    return result, first, gradients(library, [each * each for each in first], leaves)


SMOOTH = """
F.conv2d(x(2, 4, 6, 5), x(6, 2, 3, 2), x(6), (2, 1), (1, 2), (1, 2), 2).sin()
F.conv2d(x(2, 5, 5, 3).permute(0, 3, 1, 2), x(2, 3, 2, 4), padding="same", dilation=(3, 1)).sin()
F.conv2d(x(1, 1, 3, 3), x(1, 1, 1, 1), x(1)).relu_().view(-1)
F.conv2d(x(0, 2, 3, 3), x(4, 2, 2, 2), x(4))
F.conv1d(x(2, 7), x(4, 1, 3), x(4), 2, 1, 2, 2).sin()
F.max_pool2d(x(2, 2, 7, 6), (3, 2), (2, 1), 1, (1, 2)).sin()
F.max_pool2d(x(2, 4, 4, 3).permute(0, 3, 1, 2), 2).sin()
F.max_pool2d(x(1, 2, 5, 5).sign() + x(1), 3, 1, 1).sin()
F.max_pool2d(x(1, 1, 1).expand(2, 4, 4), 2).sin()
F.max_pool2d(x(0, 2, 4, 4), 2)
F.avg_pool2d(x(2, 2, 7, 6), (3, 2), (2, 1), 1).sin()
F.avg_pool2d(x(2, 7, 6), 3, 2, 1, count_include_pad=False).sin()
F.avg_pool2d(x(1, 2, 4, 4), 2, divisor_override=3).sin()
F.pad(x(3, 4), (2, -1, -1, 1), value=3).sin()
F.layer_norm(x(2, 3, 4), (3, 4), x(3, 4), x(3, 4)).sin()
F.layer_norm(x(2, 3), [3]).relu_()
F.layer_norm(x(2, 50) + 1e6, [50]).round(decimals=3)
F.batch_norm(x(4, 3, 2), None, None, x(3), x(3), True).sin()
F.batch_norm(x(4, 3), None, None, training=True).relu_()
F.batch_norm(x(4, 3, 2, 2), chances(3), chances(3), x(3), x(3)).sin()
F.embedding(t([[1, 1], [0, 2]]), x(3, 2), padding_idx=-1).sin()
F.embedding(t([1, 1, 0]).int(), x(3, 2), scale_grad_by_freq=True)
F.normalize(x(3, 4), 3, 0)
F.gelu(x(9)), F.gelu(x(9), approximate="tanh"), F.silu(x(9)), F.leaky_relu(x(9), -2.0)
F.softplus(leaf([-800, -30, 0, 0.5, 19, 21, 800])), F.softplus(x(5), -2, 1)
F.logsigmoid(leaf([-800, -30, 0, 30, 800]))
F.leaky_relu(x(5) * 2, 0.1, True), F.silu(x(5) * 2, True), F.relu(x(5) * 2, True)
F.cross_entropy(x(4, 3), t([0, 2, 2, 1]))
F.cross_entropy(x(3, 4).t(), t([0, -100, 2, 1]))
F.cross_entropy(x(4, 3), t([0, 1, 2, 1]), chances(3), ignore_index=1, label_smoothing=0.2)
F.cross_entropy(x(2, 3, 2), t([[0, -100], [2, 1]]), reduction="none", label_smoothing=0.2)
F.cross_entropy(x(2, 3, 2), x(2, 3, 2).softmax(1), chances(3), label_smoothing=0.1)
F.cross_entropy(x(3), t(1)), F.cross_entropy(x(3), chances(3))
F.cross_entropy(x(2, 3), t([1, 2]).byte())
F.nll_loss(x(4, 3), t([0, 1, 2, 1]), chances(3), ignore_index=2).sin()
F.binary_cross_entropy(x(4).sigmoid(), x(4).sigmoid(), chances(4))
F.binary_cross_entropy_with_logits(x(2, 3), x(2, 3).sigmoid(), chances(3), pos_weight=chances(3))
F.binary_cross_entropy_with_logits(leaf([-900, 0, 900]), t([1.0, 0.5, 0]).double())
F.soft_margin_loss(x(4), t([1.0, -1, 1, -1]).double())
F.mse_loss(x(3), x(3), reduction="none"), F.mse_loss(x(3), x(3), reduction="sum")
F.mse_loss(x(3, 1), x(3)), F.l1_loss(x(3), x(3))
F.scaled_dot_product_attention(x(2, 3, 4), x(2, 5, 4), x(2, 5, 2), x(3, 5), scale=0.3)
F.scaled_dot_product_attention(x(3, 4), x(2, 4), x(2, 2), is_causal=True)
F.scaled_dot_product_attention(x(2, 4), x(2, 4), x(2, 2), t([[False, False], [True, False]]))
F.scaled_dot_product_attention(x(4, 3, 2), x(2, 3, 2), x(2, 3, 1), enable_gqa=True)
"""

FIRST_ORDER = """
F.max_pool2d(leaf([[[1, nan, 2, 2], [3, 4, 2, 0]]]), 2)
F.max_pool2d(leaf([[[nan, nan, 2], [3, nan, 0]]]), 2, 1)
F.max_pool2d(leaf([[[-inf, -inf], [-inf, -inf]]]), 2, 1, 1)
F.max_pool2d(leaf([[[0, 0], [0, 0]]]), 2).sqrt()
F.cross_entropy(leaf([[0, -inf, 1], [5, 1e4, -1e4]]), t([0, 2]))
F.cross_entropy(leaf([[-inf, 0, 1], [-inf, 1, 2]]), t([-100, 2]))
F.cross_entropy(x(2, 3), t([-100, -100]))
F.cross_entropy(x(2, 3), t([-100, -100]), chances(3))
F.cross_entropy(chances(3), t([1]))
F.cross_entropy(x(0, 3), t([]).long())
F.nll_loss(x(2, 3), t([0, 1]), t([0.0, 0, 1]).double(), reduction="sum")
F.binary_cross_entropy(t([0.0, 1, 0, 1]), t([0.0, 0, 1, 1]), reduction="none")
F.gelu(leaf([-1e200, -40, 40, 1e200])), F.silu(leaf([-800, 800]))
F.normalize(leaf([[0, 0]])), F.layer_norm(x(2, 3), [3], None, x(3))
F.dropout(x(3), 1.0), F.dropout(x(3), 0.5, False), F.dropout(x(3), 0)
F.embedding(t([]).long(), x(3, 2)), F.embedding(t([2, 2]), x(3, 2), sparse=True)
F.ctc_loss(x(6, 2, 4).log_softmax(2), t([1, 1, 3, 2, 1]), [6, 4], [3, 2], reduction="none")
F.ctc_loss(x(6, 2, 4).log_softmax(2), t([[0, 1, -1], [9, 9, 9]]).int(), t([5, 3]), t([2, 0]), 3)
F.ctc_loss(x(5, 4).log_softmax(1), t([1, 2]), t(5), t(2), reduction="none")
F.ctc_loss(x(3, 2, 3).log_softmax(2), t([[1, 1], [1, 2]]), [2, 3], [2, 2], zero_infinity=True)
F.ctc_loss(chances(3, 2, 3).log(), t([[1, 1], [1, 2]]), [2, 3], [2, 2], reduction="none")
F.ctc_loss(x(3, 2, 3).log_softmax(2), t([[1], [1]]), [0, 0], [0, 1], 0, "none", True)
F.ctc_loss(t([[[-inf, 0]], [[0, -inf]]]), t([[1]]), [2], [1])
F.ctc_loss(t([[[nan, 0]], [[0, 0]]]), t([[1]]), [2], [1], zero_infinity=True)
F.one_hot(t([[0, 2]]), 4), F.one_hot(t(1)), F.one_hot(t([]).long(), 2)
F.mse_loss(x(2), t([True, False])), F.mse_loss(x(0), x(0))
F.mse_loss(t([1.0, 2]), t([0, 5])), F.l1_loss(t([1.0, 2]), t([0, 5]))
F.layer_norm(t([[300.0, -300]]).half(), [2], torch.ones(2), torch.zeros(2))
nn.MSELoss(reduction="sum")(x(3), x(3)), nn.L1Loss()(x(3), x(3))
nn.SoftMarginLoss()(x(3), chances(3)), nn.BCELoss(chances(3))(x(3).sigmoid(), chances(3))
nn.BCEWithLogitsLoss(chances(3), reduction="none", pos_weight=chances(3))(x(3), chances(3))
nn.NLLLoss(chances(3), ignore_index=0, reduction="sum")(x(2, 3), t([0, 1]))
nn.CrossEntropyLoss(chances(3), ignore_index=0, label_smoothing=0.1)(x(3, 3), t([0, 1, 2]))
nn.CTCLoss(2, "sum", True)(x(4, 1, 3).log_softmax(2), t([[0, 1]]), [4], [2])
"""

ERRORS = """
F.conv2d(x(1, 2, 3, 3), x(1, 3, 2, 2))
F.conv2d(x(1, 1, 3, 3), x(1, 1, 4, 4))
F.conv2d(x(1, 1, 3, 3), x(1, 1, 2, 2).float())
F.conv2d(x(1, 1, 3, 3), x(1, 1, 2, 2), stride=2, padding="same")
F.conv2d(x(1, 1, 3, 3), x(1, 1, 2, 2), padding="full")
F.conv2d(x(1, 1, 3, 3), x(1, 1, 2, 2), stride=1.5)
F.conv2d(x(1, 1, 3, 3), [[1]])
F.max_pool2d(x(1, 2, 2), 3)
F.max_pool2d(x(4, 4), 2)
F.avg_pool2d(x(1, 4, 4), 2, 0)
F.pad(x(2), (1, 1, 1, 1))
F.pad(x(2), (-2, -1))
F.embedding(t([3]), x(3, 2))
F.embedding(t([1.0]), x(3, 2))
F.embedding([1], x(3, 2))
F.embedding(t([]), x(3, 2))
nn.Embedding(2, 2, padding_idx=2)
nn.Conv2d(1, 1, 1, padding="full")
F.max_pool2d(t([[[True]]]), 1)
F.one_hot(t([3]), 3)
F.one_hot(t([-1]))
F.one_hot(t([1.0]))
F.layer_norm(x(2, 3), [2])
F.layer_norm(x(2, 3), [3], torch.ones(3))
F.batch_norm(x(1, 3), None, None, training=True)
F.batch_norm(x(2, 3), None, None)
F.batch_norm(x(2, 3), chances(2), chances(2))
F.cross_entropy(x(2, 3), t([0, 3]))
F.cross_entropy(x(2, 3), t([0, -1]))
F.cross_entropy(x(2, 3), t([0, -1]), chances(3))
F.cross_entropy(x(2, 3), t([0, 1, 2]))
F.cross_entropy(x(2, 3), t([[0], [1]]))
F.cross_entropy(x(2, 3), t([0.0, 1]))
F.cross_entropy(x(2, 3), t([0, 1]), chances(2))
F.cross_entropy(x(2, 3), t([0, 1]), reduction="avg")
F.cross_entropy(x(2, 3), t([0, 1]), label_smoothing=1.5)
F.cross_entropy(x(2, 3), [0, 1])
F.binary_cross_entropy(leaf([1.5]), chances(1))
F.binary_cross_entropy(chances(2, 1), chances(2))
F.binary_cross_entropy_with_logits(x(2, 1), chances(2))
F.binary_cross_entropy_with_logits(x(2), t([0, 1]))
F.dropout(x(2), 1.5)
F.gelu(t([1]))
F.silu(t([1]))
F.relu([1.0])
F.scaled_dot_product_attention(x(2, 2), x(2, 2), x(2, 2), t([[1, 0], [1, 1]]))
F.scaled_dot_product_attention(x(2, 2), x(2, 2), x(2, 2), x(2, 2), is_causal=True)
F.ctc_loss(x(3, 1, 3), t([[1]]), [4], [1])
F.ctc_loss(x(3, 1, 3), t([[1]]), [3], [2])
F.ctc_loss(x(3, 1, 3), t([[1]]), [3], [1], blank=3)
F.ctc_loss(x(3, 2, 3), t([1, 2, 1]), [3, 3], [1, 1])
nn.Linear(2, 2)([1.0, 2.0])
F.ctc_loss(x(5, 4).log_softmax(1), t([1, 2, 3]), t(5), t(2))
nn.Dropout(-1)
nn.Conv2d(3, 4, 1, groups=2)
nn.Conv2d(1, 1, 1, padding="same", stride=2)
nn.BatchNorm2d(2)(torch.ones(2, 2))
nn.Sequential(torch.relu)
nn.Sequential([nn.ReLU()])
nn.ModuleDict({"keys": nn.ReLU()})
nn.Linear(1, 1).to(torch.int64)
nn.Linear(1, 1).train("no")
nn.Parameter(t([1]))
nn.init.kaiming_normal_(torch.ones(3))
torch.optim.SGD([], 0.1)
torch.optim.SGD(x(2), 0.1)
torch.optim.SGD([x(2) * 2], 0.1)
torch.optim.SGD([x(2)], -1)
torch.optim.SGD([x(2)], nesterov=True)
torch.optim.Adam([x(2)], betas=(0.9, 1.0))
"""

#: A module, and the shape of its input.
MODULES = {
    "Linear(3, 2, bias=False)": (3,),
    "Conv1d(4, 2, 3, 2, 1, 2, 2, False)": (2, 4, 9),
    "Conv2d(2, 3, (2, 3), padding='valid')": (2, 4, 4),
    "LayerNorm([2, 3], 0.1, bias=False)": (4, 2, 3),
    "LayerNorm(3, elementwise_affine=False)": (4, 3),
    "BatchNorm1d(3, momentum=None)": (4, 3),
    "BatchNorm1d(3, 0.1, 0.3, affine=False)": (4, 3, 2),
    "BatchNorm2d(3, track_running_stats=False)": (2, 3, 2, 2),
    "BatchNorm2d(3, bias=False)": (2, 3, 2, 2),
    "MaxPool2d((2, 3), 1, 1, 2)": (2, 5, 5),
    "AvgPool2d(3, 2, 1, False, False)": (2, 5, 5),
    **dict.fromkeys(("Flatten(0, 1)", "Identity(4, a=1)", "Dropout(0.0)", "ReLU()"), (2, 3, 2)),
    **dict.fromkeys(("LeakyReLU(0.2)", "GELU('tanh')", "SiLU()", "Softplus(2.0, 1.0)"), (5,)),
    **dict.fromkeys(("Softmax(0)", "LogSoftmax(-1)", "LogSigmoid()", "Sigmoid()"), (2, 3)),
}


@pytest.mark.parametrize("source", SMOOTH.strip().splitlines())
def test_values_and_two_orders_of_gradient(source):
    ours, theirs = (with_second_order(library, source) for library in (minitorch, torch))
    assert difference(ours, theirs) is None


@pytest.mark.parametrize("source", FIRST_ORDER.strip().splitlines())
def test_values_and_gradients(source):
    assert difference(run(minitorch, source)[:2], run(torch, source)[:2]) is None


@pytest.mark.parametrize("source", ERRORS.strip().splitlines())
def test_bad_input_raises_the_same_class(source):
    theirs = outcome(run, torch, source)
    assert failed(theirs)
    assert difference(outcome(run, minitorch, source), theirs) is None


@pytest.mark.parametrize(
    "source",
    [
        "F.cross_entropy(x(2, 3), t([0, 1])).grad_fn.name()",
        "F.mse_loss(x(2), x(2)).grad_fn.name()",
        "type(nn.Linear(1, 1).state_dict())",
        "torch.optim.SGD(nn.Linear(1, 1).named_parameters()).param_groups[0]['param_names']",
    ],
)
def test_what_a_user_prints_is_the_same(source):
    assert run(minitorch, source)[0] == run(torch, source)[0]


@pytest.mark.parametrize("source", MODULES)
def test_a_module_prints_computes_and_remembers_the_same(source):
    ours, theirs = (eval(source, vars(library.nn)).double() for library in (minitorch, torch))
    assert repr(ours) == repr(theirs)
    ours.load_state_dict(translate(theirs.state_dict()))
    torch.manual_seed(0)
    for training in (True, True, False):
        input = torch.randn(MODULES[source], dtype=torch.float64)
        outputs = ours.train(training)(translate(input)), theirs.train(training)(input)
        assert difference(*outputs) is None
    assert difference(*(list(x.state_dict().values()) for x in (ours, theirs))) is None


@pytest.mark.parametrize(
    "source",
    [
        "nn.Linear(200, 300).weight",
        "nn.Linear(7, 40_000).bias",
        "nn.Conv2d(40, 400, 3, groups=2).weight",
        "nn.Conv1d(3, 40_000, 2).bias",
        "nn.Embedding(200, 300).weight",
        "nn.init.xavier_uniform_(torch.empty(40, 300, 5), 2)",
        "nn.init.xavier_normal_(torch.empty(200, 300))",
        "nn.init.kaiming_uniform_(torch.empty(40, 300, 5), 0.5, 'fan_out')",
        "nn.init.kaiming_normal_(torch.empty(200, 300), nonlinearity='tanh')",
    ],
)
def test_starting_values_have_the_same_distribution(source):
    quantiles = []
    for library in (minitorch, torch):
        library.manual_seed(0)
        values = run(library, source)[0].detach().numpy()
        quantiles.append(np.quantile(values, [0.02, 0.2, 0.8, 0.98]))
    np.testing.assert_allclose(*quantiles, rtol=0.04)
