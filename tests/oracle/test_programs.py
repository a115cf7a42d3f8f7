"""One-line programs, right and wrong, as a learner writes them. Each must end as in PyTorch."""

import copy
import math
import pickle
from pathlib import Path

import numpy as np
import pytest
import torch

import minitorch
from tests.oracle.compare import difference, outcome

LINES = Path(__file__).with_name("programs.txt").read_text().splitlines()
SETUP = """
x, v = torch.arange(6.0).view(2, 3) - 2, torch.tensor([3.0, 1.0, 2.0])
w = torch.tensor([1.0, 2.0, 3.0], requires_grad=True)
i, b, c = torch.tensor([2, 0, 1]), torch.tensor([True, False, True]), torch.tensor([1 + 2j, 3 - 1j])
s = torch.sparse_coo_tensor([[0, 1, 1, 0], [2, 0, 2, 2]], [3.0, 4.0, 5.0, 1.0], (2, 3))
"""


def run(module, program):
    names = {"torch": module, "np": np, "copy": copy, "pickle": pickle, "math": math}
    statements, _, last = program.rpartition("; ")
    exec(SETUP + statements, names)
    result = eval(last, names)
    return result.replace("minitorch", "torch") if isinstance(result, str) else result


@pytest.mark.parametrize("program", [line for line in LINES if line and line[0] != "#"])
def test_program(program):
    assert not difference(outcome(run, minitorch, program), outcome(run, torch, program))
