"""Eight programs from a deep-learning course, one iteration each; `scale` multiplies the batch."""

import numpy as np


def normal(T, seed, *shape, std=1.0):
    values = np.random.default_rng(seed).normal(0, std, shape)
    return T.from_numpy(values.astype(np.float32))


def integers(T, seed, high, *shape):
    return T.from_numpy(np.random.default_rng(seed).integers(0, high, shape, dtype=np.int64))


def trainer(T, model, optimizer, compute_loss):
    """Seed the model's weights, and return a step that descends the loss once."""
    with T.no_grad():
        for seed, (name, p) in enumerate(model.named_parameters(), start=100):
            is_gain = p.dim() == 1 and name.endswith("weight")
            p.copy_(normal(T, seed, *p.shape, std=0.1) + float(is_gain))

    def step():
        optimizer.zero_grad()
        loss = compute_loss()
        loss.backward()
        optimizer.step()
        return loss.detach()

    return step


def polynomial_fit(T, scale):
    x = T.linspace(-3, 3, 1000 * scale)
    y = T.sin(x)
    a, b, c, d = weights = [normal(T, seed, 1).requires_grad_() for seed in range(4)]

    def step():
        loss = (a + b * x + c * x**2 + d * x**3 - y).pow(2).mean()
        loss.backward()
        with T.no_grad():
            for weight in weights:
                weight -= 1e-3 * weight.grad
                weight.grad.zero_()
        return loss.detach()

    return step


def logistic_regression(T, scale):
    rng = np.random.default_rng(0)
    features = normal(T, 1, 5000, 30)
    labels = (features @ normal(T, 2, 30) + normal(T, 3, 5000) > 0).float()
    model, criterion = T.nn.Linear(30, 1), T.nn.BCEWithLogitsLoss()

    def loss():
        batch = T.from_numpy(rng.integers(0, 5000, 64 * scale))
        return criterion(model(features[batch]).squeeze(1), labels[batch])

    return trainer(T, model, T.optim.SGD(model.parameters(), lr=0.1, weight_decay=1e-4), loss)


def character_rnn(T, scale):
    nn, text = T.nn, integers(T, 0, 27, 16 * scale, 13)
    embed, cell, head = nn.Embedding(27, 16), nn.Linear(80, 64), nn.Linear(64, 27)
    model = nn.ModuleList([embed, cell, head])

    def loss():
        hidden, outputs = T.zeros(len(text), 64), []
        for t in range(12):
            hidden = T.tanh(cell(T.cat([embed(text[:, t]), hidden], dim=1)))
            outputs.append(head(hidden))
        logits = T.stack(outputs, dim=1)
        return nn.functional.cross_entropy(logits.view(-1, 27), text[:, 1:].reshape(-1))

    return trainer(T, model, T.optim.Adam(model.parameters(), lr=3e-3), loss)


def small_cnn(T, scale):
    nn = T.nn
    images, labels = normal(T, 0, 16 * scale, 1, 28, 28), integers(T, 1, 10, 16 * scale)
    first = [nn.Conv2d(1, 6, 5), nn.BatchNorm2d(6), nn.ReLU(), nn.MaxPool2d(2)]
    second = [nn.Conv2d(6, 16, 5), nn.BatchNorm2d(16), nn.ReLU(), nn.MaxPool2d(2)]
    model = nn.Sequential(*first, *second, nn.Flatten(), nn.Linear(256, 10))
    optimizer = T.optim.SGD(model.parameters(), lr=0.01, momentum=0.9)
    return trainer(T, model, optimizer, lambda: nn.functional.cross_entropy(model(images), labels))


def transformer_block(T, scale):
    nn, F = T.nn, T.nn.functional
    batch, length, width, heads, vocabulary = 8 * scale, 32, 64, 4, 65
    text = integers(T, 0, vocabulary, batch, length + 1)
    mask = T.tril(T.ones(length, length))
    token, position = nn.Embedding(vocabulary, width), nn.Embedding(length, width)
    qkv = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width, bias=False))
    project, head = nn.Linear(width, width), nn.Linear(width, vocabulary)
    mlp = nn.Sequential(
        nn.LayerNorm(width), nn.Linear(width, 4 * width), nn.GELU(), nn.Linear(4 * width, width)
    )
    model = nn.ModuleList([token, position, qkv, project, mlp, head])

    def loss():
        x = token(text[:, :-1]) + position(T.arange(length))
        q, k, v = (z.view(batch, length, heads, -1).transpose(1, 2) for z in qkv(x).chunk(3, -1))
        scores = q @ k.transpose(-2, -1) / (width // heads) ** 0.5
        attention = F.softmax(scores.masked_fill(mask == 0, float("-inf")), dim=-1)
        x = x + project((attention @ v).transpose(1, 2).reshape(batch, length, width))
        x = x + mlp(x)
        return F.cross_entropy(head(x).view(-1, vocabulary), text[:, 1:].reshape(-1))

    return trainer(T, model, T.optim.AdamW(model.parameters(), lr=1e-3), loss)


def variational_autoencoder(T, scale):
    nn, batch = T.nn, 64 * scale
    images, noise = (normal(T, 0, batch, 784) > 1).float(), normal(T, 1, batch, 10)
    encoder = nn.Sequential(nn.Linear(784, 128), nn.ReLU(), nn.Linear(128, 20))
    decoder = nn.Sequential(nn.Linear(10, 128), nn.ReLU(), nn.Linear(128, 784), nn.Sigmoid())
    model = nn.ModuleList([encoder, decoder])

    def loss():
        mean, log_variance = encoder(images).chunk(2, dim=1)
        decoded = decoder(mean + noise * T.exp(0.5 * log_variance))
        error = nn.functional.binary_cross_entropy(decoded, images, reduction="sum")
        divergence = -0.5 * T.sum(1 + log_variance - mean**2 - log_variance.exp())
        return (error + divergence) / batch

    return trainer(T, model, T.optim.Adam(model.parameters(), lr=1e-3), loss)


def k_means(T, scale):
    count = 500 * scale
    blobs = normal(T, 0, 5, 2, std=4)
    points = blobs[integers(T, 1, 5, count)] + normal(T, 2, count, 2)
    centers = blobs + normal(T, 3, 5, 2, std=0.5)

    def step():
        nearest = ((points[:, None] - centers[None]) ** 2).sum(dim=2).argmin(dim=1)
        for k in range(5):
            centers[k] = points[nearest == k].mean(dim=0)
        return centers.clone()

    return step


def oscillator_physics_loss(T, scale):
    nn = T.nn
    model = nn.Sequential(
        nn.Linear(1, 32), nn.Tanh(), nn.Linear(32, 32), nn.Tanh(), nn.Linear(32, 1)
    )
    times = T.linspace(0, 3, 100 * scale).view(-1, 1)

    def loss():
        t = times.clone().requires_grad_()
        u = model(t)
        (du,) = T.autograd.grad(u, t, T.ones_like(u), create_graph=True)
        (ddu,) = T.autograd.grad(du, t, T.ones_like(du), create_graph=True)
        residual = ddu + 0.5 * du + 4 * u
        return residual.pow(2).mean() + (u[0, 0] - 1) ** 2 + du[0, 0] ** 2

    return trainer(T, model, T.optim.Adam(model.parameters(), lr=1e-3), loss)


WORKLOADS = {
    "polynomial fit": polynomial_fit,
    "logistic regression": logistic_regression,
    "character rnn": character_rnn,
    "small cnn": small_cnn,
    "transformer block": transformer_block,
    "variational autoencoder": variational_autoencoder,
    "k-means": k_means,
    "oscillator physics loss": oscillator_physics_loss,
}
