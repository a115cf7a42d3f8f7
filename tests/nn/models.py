"""Four networks, written once as ordinary PyTorch. Each takes the library as its argument.

A recipe gives the model, its optimizer, and a batch of inputs and labels as arrays.
"""

import numpy as np


def batch(shape, classes, labels_shape=None):
    random = np.random.default_rng(0)
    return random.standard_normal(shape), random.integers(0, classes, labels_shape or shape[0])


def mlp(torch, width=16):
    nn = torch.nn
    model = nn.Sequential(
        nn.Linear(6, width), nn.ReLU(), nn.Linear(width, width), nn.Tanh(), nn.Linear(width, 3)
    )
    options = {"momentum": 0.9, "nesterov": True, "weight_decay": 1e-3}
    return model, torch.optim.SGD(model.parameters(), 0.1, **options), *batch((width, 6), 3)


def cnn(torch, width=8):
    nn = torch.nn
    model = nn.Sequential(
        nn.Conv2d(2, width, 3, padding=1, bias=False),
        nn.BatchNorm2d(width),
        nn.ReLU(inplace=True),
        nn.MaxPool2d(2),
        nn.Conv2d(width, width, 2, padding="same", groups=2),
        nn.SiLU(),
        nn.AvgPool2d(2),
        nn.Flatten(),
        nn.Linear(4 * width, 3),
    )
    return model, torch.optim.Adam(model.parameters(), 0.01), *batch((width, 2, 8, 8), 3)


def recurrent(torch, width=8):
    nn = torch.nn

    class LSTM(nn.Module):
        def __init__(self):
            super().__init__()
            self.gates = nn.Linear(4 + width, 4 * width)
            self.head = nn.Linear(width, 3)

        def forward(self, sequences):
            hidden = cell = sequences.new_zeros(len(sequences), width)
            for step in sequences.unbind(1):
                write, keep, show, new = self.gates(torch.cat([step, hidden], 1)).chunk(4, 1)
                cell = keep.sigmoid() * cell + write.sigmoid() * new.tanh()
                hidden = show.sigmoid() * cell.tanh()
            return self.head(hidden)

    model = LSTM()
    return model, torch.optim.Adam(model.parameters(), 0.03), *batch((width, width, 4), 3)


def transformer(torch, width=8):
    nn, vocabulary, length = torch.nn, 11, width

    class Block(nn.Module):
        def __init__(self):
            super().__init__()
            self.norm, self.qkv = nn.LayerNorm(width), nn.Linear(width, 3 * width, bias=False)
            self.merge = nn.Linear(width, width)
            self.mlp = nn.Sequential(
                nn.LayerNorm(width),
                nn.Linear(width, 4 * width),
                nn.GELU(),
                nn.Linear(4 * width, width),
            )

        def forward(self, x):
            parts = self.qkv(self.norm(x)).split(width, 2)
            heads = [part.view(len(x), length, 2, -1).transpose(1, 2) for part in parts]
            mixed = nn.functional.scaled_dot_product_attention(*heads, is_causal=True)
            x = x + self.merge(mixed.transpose(1, 2).reshape(x.shape))
            return x + self.mlp(x)

    class Transformer(nn.Module):
        def __init__(self):
            super().__init__()
            self.tokens, self.places = nn.Embedding(vocabulary, width), nn.Embedding(length, width)
            self.blocks = nn.ModuleList([Block(), Block()])
            self.head = nn.Linear(width, vocabulary, bias=False)
            self.head.weight = self.tokens.weight

        def forward(self, ids):
            x = self.tokens(ids) + self.places(torch.arange(length, device=ids.device))
            for block in self.blocks:
                x = block(x)
            return self.head(x).flatten(0, 1)

    model, text = Transformer(), np.random.default_rng(0).integers(0, vocabulary, (4, length + 1))
    return model, torch.optim.AdamW(model.parameters(), 0.01), text[:, :-1], text[:, 1:].flatten()


RECIPES = [mlp, cnn, recurrent, transformer]


def train(torch, recipe, steps, device="cpu", **size):
    """The loss at each step in float64, from the same weights, and then the loss in eval mode."""
    model, optimizer, *arrays = recipe(torch, **size)
    model.to(device, torch.float64)
    inputs, labels = (torch.tensor(array, device=device) for array in arrays)
    random = np.random.default_rng(1)
    with torch.no_grad():
        for parameter in model.parameters():
            parameter.copy_(torch.tensor(random.normal(0, 0.4, tuple(parameter.shape))))
    criterion, losses = torch.nn.CrossEntropyLoss(), []
    for _ in range(steps):
        optimizer.zero_grad()
        loss = criterion(model(inputs), labels)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        losses.append(loss.item())
    return [*losses, criterion(model.eval()(inputs), labels).item()]
