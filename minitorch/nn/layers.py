"""The modules that have parameters. Each takes ``device=`` and ``dtype=`` for them.

Upstream: ``linear.py``, ``conv.py``, ``sparse.py``, ``normalization.py`` and ``batchnorm.py`` in
``torch/nn/modules``.
"""

import math
from collections.abc import Sequence
from typing import Any

import minitorch
from minitorch import Tensor
from minitorch.nn import functional as F
from minitorch.nn import init
from minitorch.nn.functional.embeddings import padding_row
from minitorch.nn.functional.windows import IntOrInts, per_dimension
from minitorch.nn.module import Module
from minitorch.nn.parameter import Parameter


def _parameter(*shape: int, device: Any = None, dtype: Any = None) -> Parameter:
    return Parameter(minitorch.empty(shape, device=device, dtype=dtype))


class _Weighted(Module):
    """A layer in which each output is a weighted sum of inputs, and perhaps a bias."""

    bias: Parameter | None

    def __init__(self, shape: tuple[int, ...], bias: bool, **placement: Any) -> None:
        self.weight = _parameter(*shape, **placement)
        self.register_parameter("bias", _parameter(shape[0], **placement) if bias else None)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        """Draw new values, evenly within ``1 / sqrt(inputs of each output)`` of zero."""
        fan_in = math.prod(self.weight.shape[1:])
        bound = 1 / math.sqrt(fan_in) if fan_in else 0
        init.uniform_(self.weight, -bound, bound)
        if self.bias is not None:
            init.uniform_(self.bias, -bound, bound)


class Linear(_Weighted):
    """``input @ weight.T + bias``."""

    def __init__(
        self, in_features: int, out_features: int, bias: bool = True, **placement: Any
    ) -> None:
        self.in_features, self.out_features = in_features, out_features
        super().__init__((out_features, in_features), bias, **placement)

    def forward(self, input: Tensor) -> Tensor:
        return F.linear(input, self.weight, self.bias)

    def extra_repr(self) -> str:
        sizes = f"in_features={self.in_features}, out_features={self.out_features}"
        return f"{sizes}, bias={self.bias is not None}"


class _Conv(_Weighted):
    padding_mode = "zeros"

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: IntOrInts,
        stride: IntOrInts = 1,
        padding: IntOrInts | str = 0,
        dilation: IntOrInts = 1,
        groups: int = 1,
        bias: bool = True,
        padding_mode: str = "zeros",
        **placement: Any,
    ) -> None:
        _check_padding_mode(padding_mode)
        dims = 1 if isinstance(self, Conv1d) else 2
        if groups < 1 or in_channels % groups or out_channels % groups:
            raise ValueError(f"groups={groups} must divide {in_channels} and {out_channels}")
        self.in_channels, self.out_channels, self.groups = in_channels, out_channels, groups
        self.kernel_size = per_dimension("kernel_size", kernel_size, dims)
        self.stride = per_dimension("stride", stride, dims)
        self.padding: tuple[int, ...] | str
        if not isinstance(padding, str):
            self.padding = per_dimension("padding", padding, dims)
        elif padding == "valid" or (padding == "same" and max(self.stride) == 1):
            self.padding = padding
        else:
            raise ValueError(f"padding={padding!r} is not 'valid', or 'same' with a stride of 1")
        self.dilation = per_dimension("dilation", dilation, dims)
        shape = (out_channels, in_channels // groups, *self.kernel_size)
        super().__init__(shape, bias, **placement)

    def forward(self, input: Tensor) -> Tensor:
        return self._conv_forward(input, self.weight, self.bias)

    def _conv_forward(self, input: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        _check_padding_mode(self.padding_mode)
        convolve = F.conv1d if isinstance(self, Conv1d) else F.conv2d
        return convolve(input, weight, bias, self.stride, self.padding, self.dilation, self.groups)

    def extra_repr(self) -> str:
        text = f"{self.in_channels}, {self.out_channels}, kernel_size={self.kernel_size}"
        text += f", stride={self.stride}"
        dims = len(self.kernel_size)
        text += _unusual(self, padding=(0,) * dims, dilation=(1,) * dims, groups=1)
        return text + (", bias=False" if self.bias is None else "")


def _check_padding_mode(mode: str) -> None:
    if mode != "zeros":
        raise NotImplementedError(f"the only padding_mode is 'zeros', not {mode!r}")


def _unusual(module: Module, **usual: Any) -> str:
    """The options that are not as usual, to print."""
    values = {name: getattr(module, name) for name in usual}
    return "".join(f", {name}={value}" for name, value in values.items() if value != usual[name])


class Conv1d(_Conv):
    """``functional.conv1d``, with its filters."""


class Conv2d(_Conv):
    """``functional.conv2d``, with its filters."""


class Embedding(Module):
    """``functional.embedding``, with its table."""

    def __init__(
        self,
        num_embeddings: int,
        embedding_dim: int,
        padding_idx: int | None = None,
        max_norm: float | None = None,
        norm_type: float = 2.0,
        scale_grad_by_freq: bool = False,
        sparse: bool = False,
        **placement: Any,
    ) -> None:
        self.num_embeddings, self.embedding_dim = num_embeddings, embedding_dim
        self.padding_idx = None if padding_idx is None else padding_row(padding_idx, num_embeddings)
        self.max_norm, self.norm_type = max_norm, norm_type
        self.scale_grad_by_freq, self.sparse = scale_grad_by_freq, sparse
        self.weight = _parameter(num_embeddings, embedding_dim, **placement)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        """Draw normal values, and zero the padding's row."""
        init.normal_(self.weight)
        self._fill_padding_idx_with_zero()

    def _fill_padding_idx_with_zero(self) -> None:
        if self.padding_idx is not None:
            self.weight.detach()[self.padding_idx] = 0

    def forward(self, input: Tensor) -> Tensor:
        options = self.max_norm, self.norm_type, self.scale_grad_by_freq, self.sparse
        return F.embedding(input, self.weight, self.padding_idx, *options)

    def extra_repr(self) -> str:
        text = f"{self.num_embeddings}, {self.embedding_dim}"
        text += _unusual(self, padding_idx=None, max_norm=None, norm_type=2)
        return text + _unusual(self, scale_grad_by_freq=False, sparse=False)


class _Norm(Module):
    """A layer that standardizes its input, and then may scale and shift it."""

    weight: Parameter | None
    bias: Parameter | None

    def __init__(self, shape: Sequence[int], affine: bool, bias: bool, **placement: Any) -> None:
        for name, wanted in (("weight", affine), ("bias", affine and bias)):
            self.register_parameter(name, _parameter(*shape, **placement) if wanted else None)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        """Scale by one, and shift by zero."""
        if self.weight is not None:
            init.ones_(self.weight)
        if self.bias is not None:
            init.zeros_(self.bias)


class LayerNorm(_Norm):
    """``functional.layer_norm``, with its scale and shift."""

    def __init__(
        self,
        normalized_shape: IntOrInts,
        eps: float = 1e-5,
        elementwise_affine: bool = True,
        bias: bool = True,
        **placement: Any,
    ) -> None:
        shape = normalized_shape if isinstance(normalized_shape, Sequence) else [normalized_shape]
        self.normalized_shape = tuple(shape)
        self.eps, self.elementwise_affine = eps, elementwise_affine
        super().__init__(shape, elementwise_affine, bias, **placement)

    def forward(self, input: Tensor) -> Tensor:
        return F.layer_norm(input, self.normalized_shape, self.weight, self.bias, self.eps)

    def extra_repr(self) -> str:
        affine = f"elementwise_affine={self.elementwise_affine}, bias={self.bias is not None}"
        return f"{self.normalized_shape}, eps={self.eps}, {affine}"


class _BatchNorm(_Norm):
    _version = 2  # version 1 had no num_batches_tracked
    running_mean: Tensor | None
    running_var: Tensor | None
    num_batches_tracked: Tensor | None

    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        *,
        bias: bool = True,
        **placement: Any,
    ) -> None:
        self.num_features, self.eps, self.momentum = num_features, eps, momentum
        self.affine, self.track_running_stats = affine, track_running_stats
        mean = minitorch.zeros(num_features, **placement)
        count = mean.new_zeros((), dtype=minitorch.int64)
        fresh = {"running_mean": mean, "running_var": mean + 1, "num_batches_tracked": count}
        for name, buffer in fresh.items():
            self.register_buffer(name, buffer if track_running_stats else None)
        super().__init__([num_features], affine, bias, **placement)

    def reset_running_stats(self) -> None:
        """Forget the batches seen so far."""
        for name, start in (("running_mean", 0), ("running_var", 1), ("num_batches_tracked", 0)):
            if self.track_running_stats and (buffer := getattr(self, name)) is not None:
                buffer.fill_(start)

    def reset_parameters(self) -> None:
        """Scale by one, shift by zero, and forget the batches seen so far."""
        super().reset_parameters()
        self.reset_running_stats()

    def _load_from_state_dict(
        self,
        state_dict: dict[str, Any],
        prefix: str,
        local_metadata: dict[str, Any],
        *others: Any,
        **named: Any,
    ) -> None:
        if local_metadata.get("version", 1) < 2 and self.num_batches_tracked is not None:
            state_dict.setdefault(prefix + "num_batches_tracked", self.num_batches_tracked)
        super()._load_from_state_dict(state_dict, prefix, local_metadata, *others, **named)

    def _check_input_dim(self, input: Tensor) -> None:
        allowed = (2, 3) if isinstance(self, BatchNorm1d) else (4,)
        if input.ndim not in allowed:
            wanted = " or ".join(f"{dims}D" for dims in allowed)
            raise ValueError(f"expected {wanted} input (got {input.ndim}D input)")

    def forward(self, input: Tensor) -> Tensor:
        self._check_input_dim(input)
        mean, var, momentum = self.running_mean, self.running_var, self.momentum
        if self.training and not self.track_running_stats:
            mean = var = None
        elif self.training and self.num_batches_tracked is not None:
            self.num_batches_tracked.add_(1)
            if momentum is None:  # every batch counts the same
                momentum = 1 / int(self.num_batches_tracked)
        by_batch = self.training or mean is None
        weight, bias = self.weight, self.bias
        return F.batch_norm(input, mean, var, weight, bias, by_batch, momentum or 0, self.eps)

    def extra_repr(self) -> str:
        return (
            f"{self.num_features}, eps={self.eps}, momentum={self.momentum}, affine={self.affine}, "
            f"bias={self.bias is not None}, track_running_stats={self.track_running_stats}"
        )


class BatchNorm1d(_BatchNorm):
    """``functional.batch_norm`` for ``(batch, channels)`` or ``(batch, channels, length)``."""


class BatchNorm2d(_BatchNorm):
    """``functional.batch_norm`` for images."""
