"""The layers, Functions and helpers of the random training programs, for either library."""

import copy
import itertools
import pickle

import numpy as np


def functions(torch):
    class Tanh(torch.autograd.Function):
        """It saves its result, and returns a view."""

        @staticmethod
        def forward(ctx, x):
            result = x.tanh().view(x.shape)
            ctx.save_for_backward(result)
            return result

        @staticmethod
        def backward(ctx, grad):
            return grad * (1 - ctx.saved_tensors[0] ** 2)

    class Reverse(torch.autograd.Function):
        @staticmethod
        def forward(ctx, x):
            return x

        @staticmethod
        def vjp(ctx, grad):
            return -grad

    class Halve(torch.autograd.Function):
        @staticmethod
        def forward(ctx, x):
            ctx.mark_dirty(x)
            return x.mul_(0.5)

        @staticmethod
        def backward(ctx, grad):
            return grad * 0.5

    class Shift(torch.autograd.Function):
        """It writes a result that has no gradient over its input."""

        @staticmethod
        def forward(ctx, x):
            ctx.mark_dirty(x.add_(1))
            ctx.mark_non_differentiable(x)
            return x

    class Split(torch.autograd.Function):
        @staticmethod
        def forward(ctx, x):
            whole = x * 2
            return whole[:1], whole

        @staticmethod
        def backward(ctx, head, whole):
            return 2 * (whole + torch.cat([head, whole[1:] * 0]))

    def on_a_view(x):
        x = x + 0
        Halve.apply(x[1:])
        return x

    return {
        "saves": Tanh.apply,
        "reverse": lambda x: Reverse.apply(x) * 1,
        "dirty": lambda x: Halve.apply(x + 0),
        "dirty view": on_a_view,
        "no gradient": lambda x: x + Shift.apply(x + 0),
        "views": lambda x: torch.add(*Split.apply(x)),
        "reflected": lambda x: 1 - 2 / (2**x + 1),
        "pools": lambda x: torch.nn.functional.avg_pool2d(x[None], 3, 1, 1)[0],
    }


def layers(torch):
    nn, F, named = torch.nn, torch.nn.functional, functions(torch)

    class Apply(nn.Module):
        def __init__(self, name):
            super().__init__()
            self.name = name

        def forward(self, x):
            return named[self.name](x)

    class Counter(nn.Module):
        calls = 0

        def forward(self, x):
            self.calls += 1
            return x + 1 / self.calls

        def get_extra_state(self):
            return {"calls": self.calls}

        def set_extra_state(self, state):
            self.calls = state["calls"]

    class Renamed(nn.Linear):
        """Its first version stored half the weight."""

        _version = 2

        def _load_from_state_dict(self, state, prefix, metadata, *others):
            if metadata.get("version", 1) < 2:
                state[prefix + "weight"] = state[prefix + "weight"] * 2
            super()._load_from_state_dict(state, prefix, metadata, *others)

    class Cached(nn.Module):
        """It moves a tensor that is no buffer, and keeps another out of its state."""

        def __init__(self):
            super().__init__()
            self.table = torch.arange(4.0) / 4
            self.register_buffer("scale", torch.ones(4), persistent=False)

        def _apply(self, fn):
            self.table = fn(self.table)
            return super()._apply(fn)

        def forward(self, x):
            return x * self.scale + self.table

    class Standardized(nn.Conv1d):
        def _conv_forward(self, x, weight, bias):
            return super()._conv_forward(x, weight - weight.mean(), bias)

    class Attend(nn.Linear):
        def forward(self, x):
            return F.scaled_dot_product_attention(super().forward(x), x, x, is_causal=True)

    class Batched(nn.Linear):
        def forward(self, x):
            return (self.weight @ x.view(2, 4, 2)).reshape(4, 4)

    class Lookup(nn.Embedding):
        def forward(self, x):
            return x + super().forward(torch.tensor([0, 2, 2, 1]))

    return {"Apply": Apply, "Counter": Counter, "Renamed": Renamed, "Cached": Cached} | {
        "Standardized": Standardized,
        "Attend": Attend,
        "Batched": Batched,
        "Lookup": Lookup,
    }


def namespace(torch, seed, folder):
    """What a program's lines may name."""
    rng, classes = np.random.default_rng(seed), layers(torch)
    paths = (folder / f"{torch.__name__}-{number}" for number in itertools.count())

    def like(tensor):
        return torch.tensor(rng.uniform(-1, 1, tensor.shape)).to(tensor.dtype)

    def filled(model):
        for parameter in model.parameters():
            parameter.data = like(parameter)
        return model

    def nth(model, number):
        parameters = list(model.parameters())
        return parameters[number % len(parameters)]

    def through_a_file(contents):
        torch.save(contents, path := next(paths))
        return torch.load(path)

    class Pickler(pickle.Pickler):  # the classes above are local, so they go by name
        def persistent_id(self, value):
            return value.__name__ if any(value is cls for cls in classes.values()) else None

    class Unpickler(pickle.Unpickler):
        persistent_load = staticmethod(classes.get)

    def pickled(value):
        with (path := next(paths)).open("wb") as file:
            Pickler(file).dump(value)
        with path.open("rb") as file:
            return Unpickler(file).load()

    def batch(model):
        return like(nth(model, 0).new_empty(4, 4))

    helpers = like, filled, nth, through_a_file, pickled, batch
    modules = {"torch": torch, "nn": torch.nn, "optim": torch.optim, "copy": copy}
    return modules | classes | {helper.__name__: helper for helper in helpers}
