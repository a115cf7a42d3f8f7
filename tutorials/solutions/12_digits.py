import minitorch as torch
from minitorch.nn import functional as F


def train_step(model, optimizer, images, labels):
    optimizer.zero_grad()
    loss = F.cross_entropy(model(images), labels)
    loss.backward()
    optimizer.step()
    return loss.item()


def confusion(model, images, labels):
    model.eval()
    with torch.no_grad():
        guesses = model(images).argmax(1)
    model.train()
    return (labels * 10 + guesses).bincount(minlength=100).view(10, 10)
