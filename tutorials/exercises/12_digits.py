"""Exercises of tutorial 12. Check them with: python tutorials/check.py 12"""


def train_step(model, optimizer, images, labels):
    """Without looking back, take one step of training on this batch with the cross entropy. Return
    the loss as a Python number.
    """
    raise NotImplementedError


def confusion(model, images, labels):
    """Return a 10 by 10 tensor whose element `[i, j]` counts the images of digit `i` that the model
    takes for `j`. The model comes in training mode, and must leave as it came.
    """
    raise NotImplementedError
