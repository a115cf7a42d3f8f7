from unittest.mock import patch

import minitorch as torch
from minitorch.autograd import Node
from minitorch.explain import graph


def tower(blocks):
    h = torch.tensor(1.0, requires_grad=True)
    for _ in range(blocks):
        h = h + h.sin()
    return h


def check_run_order(run_order):
    """Find them all first, and then sort by `sequence_nr`. An Edge's `function` may be None."""
    h = torch.tensor(1.0, requires_grad=True) * 3
    for result in (h.exp(), h + h.sin().cos(), h.sin().cos() + h, tower(3)):
        order, picture = list(run_order(result)), graph(result)
        assert len(order) == len(picture.nodes) and set(order) == set(picture.nodes), (
            f"expected each of these {len(picture.nodes)} Nodes once, and nothing else, but got "
            f"{len(order)} entries:\n{picture}"
        )
        for place, node in enumerate(order):
            for target, _ in node.next_functions:
                assert target not in order[:place], (
                    f"{picture.title(target)} runs before {picture.title(node)}, which has yet to "
                    f"send it a gradient:\n{picture}"
                )


def check_count_paths(count_paths):
    """Do as the engine does: run the youngest Node, and add its count to those that it leads to."""
    x = torch.tensor(1.0, requires_grad=True)
    for text, result, wanted in [("x * 2", x * 2, 1), ("x * x + x", x * x + x, 3)]:
        got = count_paths(result)
        assert got == wanted, f"{text} has {wanted} paths to x, but you counted {got}"

    edges_of, visits = Node.next_functions.fget, iter(range(100_000))

    def counted(node):
        assert next(visits, None) is not None, (
            "this walks every path, and 60 diamonds have 2**60 of them. Visit each Node once."
        )
        return edges_of(node)

    with patch.object(Node, "next_functions", property(counted)):
        got = count_paths(tower(60))
    assert got == 2**60, f"each diamond doubles the paths, so expected 2**60 but got {got}"
