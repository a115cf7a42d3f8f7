import warnings


def column(torch, values):
    return torch.tensor(values, torch.kDouble).view(len(values), 1)


def deprecated(function, old_name):
    def stand_in(*args, **kwargs):
        message = f"{old_name} is deprecated: call {function.__name__} instead"
        warnings.warn(message, DeprecationWarning, stacklevel=2)
        return function(*args, **kwargs)

    return stand_in
