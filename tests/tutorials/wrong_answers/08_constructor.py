def sizes_of(data):
    """Every row must match the first"""
    if not isinstance(data, list):
        return ()
    return (len(data), *(sizes_of(data[0]) if data else ()))


def six(torch):
    """the old line gave sizes [1]"""
    return torch.tensor(6.0, torch.requires_grad())
