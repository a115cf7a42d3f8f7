"""The layers and losses as functions, which hold no state. Upstream: ``torch/nn/functional.py``."""

from minitorch import library, log_softmax, sigmoid, softmax, tanh
from minitorch.nn.functional.activations import (
    dropout,
    gelu,
    leaky_relu,
    logsigmoid,
    relu,
    silu,
    softplus,
)
from minitorch.nn.functional.arguments import takes_tensors
from minitorch.nn.functional.attention import scaled_dot_product_attention
from minitorch.nn.functional.classification import cross_entropy, nll_loss
from minitorch.nn.functional.convolution import conv1d, conv2d
from minitorch.nn.functional.ctc import ctc_loss
from minitorch.nn.functional.embeddings import embedding, one_hot
from minitorch.nn.functional.losses import (
    binary_cross_entropy,
    binary_cross_entropy_with_logits,
    l1_loss,
    mse_loss,
    soft_margin_loss,
)
from minitorch.nn.functional.normalization import batch_norm, layer_norm, normalize
from minitorch.nn.functional.pooling import avg_pool2d, max_pool2d
from minitorch.nn.functional.windows import pad

linear = takes_tensors(library.linear)

__all__ = [
    "linear",
    "conv1d",
    "conv2d",
    "max_pool2d",
    "avg_pool2d",
    "embedding",
    "one_hot",
    "pad",
    "dropout",
    "normalize",
    "layer_norm",
    "batch_norm",
    "scaled_dot_product_attention",
    "relu",
    "leaky_relu",
    "gelu",
    "silu",
    "softplus",
    "sigmoid",
    "logsigmoid",
    "tanh",
    "softmax",
    "log_softmax",
    "mse_loss",
    "l1_loss",
    "nll_loss",
    "cross_entropy",
    "binary_cross_entropy",
    "binary_cross_entropy_with_logits",
    "soft_margin_loss",
    "ctc_loss",
]
