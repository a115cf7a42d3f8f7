def run_order(result):
    found, pending = set(), [result.grad_fn]
    while pending:
        node = pending.pop()
        if node is not None and node not in found:
            found.add(node)
            pending += [edge.function for edge in node.next_functions]
    return sorted(found, key=lambda node: -node.sequence_nr)


def count_paths(result):
    # The engine itself, with a count of paths in place of each gradient.
    waiting, total = {result.grad_fn: 1}, 0
    while waiting:
        node = max(waiting, key=lambda node: node.sequence_nr)
        paths = waiting.pop(node)
        if not node.next_functions:
            total += paths
        for edge in node.next_functions:
            if edge.is_valid():
                waiting[edge.function] = waiting.get(edge.function, 0) + paths
    return total
