"""Twenty-five workloads in five groups: construct, small, autograd, train and large."""

import numpy as np


def normal(T, seed, *shape, std=1.0):
    values = np.random.default_rng(seed).normal(0, std, shape)
    return T.from_numpy(values.astype(np.float32))


def integers(T, seed, high, *shape):
    return T.from_numpy(np.random.default_rng(seed).integers(0, high, shape, dtype=np.int64))


def trainer(T, model, loss_fn, optimizer, x, y):
    """Seed the model's weights, and return a step that trains it on one batch."""
    with T.no_grad():
        for seed, parameter in enumerate(model.parameters(), start=100):
            parameter.copy_(normal(T, seed, *parameter.shape, std=0.2))

    def step():
        optimizer.zero_grad()
        loss = loss_fn(model(x), y)
        loss.backward()
        optimizer.step()
        return loss.detach()

    return step


def matrix_literal(T):
    return lambda: T.tensor([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]])


def token_list(T):
    tokens = np.random.default_rng(0).integers(0, 65, 500).tolist()
    return lambda: T.tensor(tokens, dtype=T.long)


def zero_weights(T):
    return lambda: T.zeros(64, 10, requires_grad=True)


def reshaped_range(T):
    return lambda: T.arange(24, dtype=T.float32).reshape(2, 3, 4)


def batch_from_arrays(T):
    samples = list(np.random.default_rng(0).random((16, 8, 8)))
    return lambda: T.stack([T.from_numpy(sample).float() for sample in samples])


def scale_and_shift(T):
    celsius = normal(T, 0, 7, std=10)
    return lambda: celsius * 1.8 + 32


def affine_map(T):
    x, w, b = normal(T, 0, 4, 3), normal(T, 1, 3, 2), normal(T, 2, 2)
    return lambda: x @ w + b


def column_mean(T):
    table = normal(T, 0, 6, 4)
    return lambda: table[:, 1].mean()


def class_probabilities(T):
    logits = normal(T, 0, 4, 10)
    return lambda: T.softmax(logits, dim=1)


def positive_entries(T):
    x = normal(T, 0, 4, 5)
    return lambda: x[x > 0]


def scalar_derivative(T):
    def step():
        x = T.tensor(2.0, requires_grad=True)
        y = 3 * x**2 + 2 * x + 1
        y.backward()
        return x.grad

    return step


def least_squares(T):
    x, y = normal(T, 0, 30, 3), normal(T, 1, 30)
    w, b = normal(T, 2, 3).requires_grad_(), T.zeros(1, requires_grad=True)

    def step():
        w.grad = b.grad = None
        ((x @ w + b - y) ** 2).mean().backward()
        return w.grad

    return step


def two_layers(T):
    x, y = normal(T, 0, 16, 4), integers(T, 1, 3, 16)
    w1, w2 = normal(T, 2, 4, 12).requires_grad_(), normal(T, 3, 12, 3).requires_grad_()

    def step():
        w1.grad = w2.grad = None
        T.nn.functional.cross_entropy(T.relu(x @ w1) @ w2, y).backward()
        return w1.grad

    return step


def rosenbrock(T):
    point = T.tensor([-1.2, 1.0], requires_grad=True)

    def step():
        point.grad = None
        x, y = point[0], point[1]
        ((1 - x) ** 2 + 100 * (y - x**2) ** 2).backward()
        return point.grad

    return step


def unrolled_recurrence(T):
    inputs, w = normal(T, 0, 6, 2, 8), normal(T, 1, 8, 8, std=0.3).requires_grad_()

    def step():
        w.grad = None
        h = T.zeros(2, 8)
        for x in inputs:
            h = T.tanh(x + h @ w)
        h.sum().backward()
        return w.grad

    return step


def linear_regression(T):
    model = T.nn.Linear(1, 1)
    optimizer = T.optim.SGD(model.parameters(), lr=0.01)
    x = normal(T, 0, 100, 1)
    y = 2 * x + 1 + normal(T, 1, 100, 1, std=0.1)
    return trainer(T, model, T.nn.MSELoss(), optimizer, x, y)


def binary_classifier(T):
    nn = T.nn
    model = nn.Sequential(nn.Linear(2, 16), nn.Tanh(), nn.Linear(16, 1), nn.Sigmoid())
    optimizer = T.optim.Adam(model.parameters(), lr=0.01)
    x = normal(T, 0, 200, 2)
    y = (x[:, :1] * x[:, 1:] > 0).float()
    return trainer(T, model, nn.BCELoss(), optimizer, x, y)


def image_mlp(T):
    nn = T.nn
    model = nn.Sequential(nn.Flatten(), nn.Linear(784, 128), nn.ReLU(), nn.Linear(128, 10))
    optimizer = T.optim.Adam(model.parameters(), lr=1e-3)
    x, y = normal(T, 0, 64, 1, 28, 28, std=0.3), integers(T, 1, 10, 64)
    return trainer(T, model, nn.CrossEntropyLoss(), optimizer, x, y)


def digit_convnet(T):
    nn = T.nn
    features = [nn.Conv2d(1, 8, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2)]
    model = nn.Sequential(*features, nn.Flatten(), nn.Linear(128, 10))
    optimizer = T.optim.SGD(model.parameters(), lr=0.01, momentum=0.9)
    x, y = normal(T, 0, 32, 1, 8, 8), integers(T, 1, 10, 32)
    return trainer(T, model, nn.CrossEntropyLoss(), optimizer, x, y)


def next_word(T):
    nn = T.nn
    model = nn.Sequential(nn.Embedding(200, 16), nn.Flatten(), nn.Linear(48, 200), nn.LogSoftmax(1))
    optimizer = T.optim.AdamW(model.parameters(), lr=1e-3)
    x, y = integers(T, 0, 200, 32, 3), integers(T, 1, 200, 32)
    return trainer(T, model, nn.NLLLoss(), optimizer, x, y)


def matrix_product(T):
    a, b = normal(T, 0, 1000, 1000, std=0.2), normal(T, 1, 1000, 1000, std=0.2)
    return lambda: a @ b


def normalize_images(T):
    images = normal(T, 0, 8, 3, 224, 224)
    mean = T.tensor([0.485, 0.456, 0.406]).view(3, 1, 1)
    std = T.tensor([0.229, 0.224, 0.225]).view(3, 1, 1)
    return lambda: (images - mean) / std


def activation(T):
    x = normal(T, 0, 1_000_000)
    return lambda: T.sigmoid(x)


def feature_means(T):
    data = normal(T, 0, 20_000, 100)
    return lambda: data.mean(dim=0)


def shuffle_rows(T):
    data = normal(T, 0, 2000, 784)
    order = T.from_numpy(np.random.default_rng(1).permutation(2000))
    return lambda: data[order]


WORKLOADS = {
    "construct/matrix literal": matrix_literal,
    "construct/token list": token_list,
    "construct/zero weights": zero_weights,
    "construct/reshaped range": reshaped_range,
    "construct/batch from arrays": batch_from_arrays,
    "small/scale and shift": scale_and_shift,
    "small/affine map": affine_map,
    "small/column mean": column_mean,
    "small/class probabilities": class_probabilities,
    "small/positive entries": positive_entries,
    "autograd/scalar derivative": scalar_derivative,
    "autograd/least squares": least_squares,
    "autograd/two layers": two_layers,
    "autograd/rosenbrock": rosenbrock,
    "autograd/unrolled recurrence": unrolled_recurrence,
    "train/linear regression": linear_regression,
    "train/binary classifier": binary_classifier,
    "train/image mlp": image_mlp,
    "train/digit convnet": digit_convnet,
    "train/next word": next_word,
    "large/matrix product": matrix_product,
    "large/normalize images": normalize_images,
    "large/activation": activation,
    "large/feature means": feature_means,
    "large/shuffle rows": shuffle_rows,
}
