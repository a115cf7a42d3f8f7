def sizes_of(data):
    if not isinstance(data, list):
        return ()
    rows = {sizes_of(row) for row in data} or {()}
    if len(rows) > 1:
        raise ValueError(f"the rows have different sizes: {sorted(rows)}")
    return (len(data), *rows.pop())


def six(torch):
    return torch.tensor([6], torch.dtype(torch.kFloat).requires_grad(True))
