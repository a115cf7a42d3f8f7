"""Optimizers: rules that move parameters against their gradients. Upstream: ``torch.optim``."""

from minitorch.optim.adam import Adam, AdamW
from minitorch.optim.optimizer import Optimizer
from minitorch.optim.sgd import SGD

__all__ = ["Optimizer", "SGD", "Adam", "AdamW"]
