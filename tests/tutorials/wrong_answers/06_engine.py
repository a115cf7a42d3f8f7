def run_order(result):
    """has yet to send it a gradient"""
    order = [result.grad_fn]
    for node in order:
        order += [target for target, _ in node.next_functions if target and target not in order]
    return order


def count_paths(result):
    """Visit each Node once"""

    def count(node):
        return sum(count(target) for target, _ in node.next_functions if target) or 1

    return count(result.grad_fn)
