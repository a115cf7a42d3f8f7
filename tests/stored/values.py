"""What release-0.1.0-objects.pickle holds. It was written by that release: never make it again."""

import minitorch as torch
from minitorch import nn
from minitorch.cpp import at


def model_and_optimizers():
    layers = nn.Conv2d(1, 2, 2), nn.BatchNorm2d(2), nn.ReLU(), nn.Flatten(), nn.Linear(8, 3)
    model = nn.Sequential(*layers)
    with torch.no_grad():
        for parameter in model.parameters():
            parameter.copy_(torch.arange(parameter.numel()).view(parameter.shape).sin())
    sgd = torch.optim.SGD(model[0].parameters(), lr=0.1, momentum=0.9)
    adam = torch.optim.Adam(model[4].parameters(), lr=0.1)
    step(model, sgd, adam)
    return model, sgd, adam


def step(model, *optimizers):
    model.zero_grad()
    loss = model(torch.arange(18.0).view(2, 1, 3, 3).cos()).square().mean()
    loss.backward()
    for optimizer in optimizers:
        optimizer.step()
    return loss.item()


def objects():
    generator, noted = torch.Generator().manual_seed(7), nn.Parameter(torch.ones(2))
    torch.rand(3, generator=generator)
    noted.handle, noted.offset, noted.storage = noted.register_hook(abs), 5, "mine"
    return {
        "training": model_and_optimizers(),
        "generator": generator,
        "noted": noted,
        "max": torch.tensor([[1, 3], [4, 2]]).max(1),
        "plain": at.ones([2]),
        "undefined": torch.Tensor(),
        "options": torch.TensorOptions(torch.int8).device("cuda", 1),
        "methods": [torch.Tensor.relu, torch.Tensor.add, torch.Tensor.sum, nn.functional.gelu],
    }
