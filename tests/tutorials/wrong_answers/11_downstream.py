import warnings


def column(torch, values):
    """lost a dimension"""
    return torch.tensor([[value] for value in values])


def deprecated(function, old_name):
    """Pass stacklevel=2"""

    def stand_in(*args, **kwargs):
        warnings.warn(f"{old_name} is now {function.__name__}", DeprecationWarning, stacklevel=1)
        return function(*args, **kwargs)

    return stand_in
