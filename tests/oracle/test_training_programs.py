"""Random programs that train, copy, cast, patch and resume a model. Each line must match PyTorch.

For a longer run, give the count: `python -m tests.oracle.test_training_programs 20000`.
"""

import random
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

import pytest
import torch

import minitorch
from tests.oracle.compare import TOLERANCES, difference, failed, name_of, outcome, translate
from tests.oracle.training_parts import functions, namespace

LAYERS = [
    *["nn.Linear(4, 4)", "nn.Linear(4, 4, bias=False)", "nn.Conv1d(4, 4, 3, padding=1)"],
    *["nn.BatchNorm1d(4)", "nn.BatchNorm1d(4, momentum=None)", "nn.LayerNorm(4)", "nn.Tanh()"],
    *["Counter()", "Renamed(4, 4)", "Cached()", "Standardized(4, 4, 1)", "Attend(4, 4)"],
    *["Batched(4, 4)", "Lookup(3, 4)", "Lookup(3, 4, padding_idx=0)", "first", "tied(first)"],
    *(f"Apply({name!r})" for name in functions(torch)),
]
SPARSE = "Lookup(3, 4, sparse=True)"
TAKE_SPARSE = ["SGD({}, lr=0.05)", "SGD({}, lr=0.05, momentum=0.9)"]
RULES = [
    *TAKE_SPARSE,
    "SGD({}, lr=0.05, momentum=0.5, nesterov=True, weight_decay=0.1)",
    "SGD({}, lr=0.05, momentum=0.5, dampening=0.2, maximize=True)",
    "Adam({}, lr=0.05, eps=1e-2)",
    "Adam({}, lr=0.05, eps=1e-2, weight_decay=0.1, amsgrad=True)",
    "AdamW({}, lr=0.05, eps=1e-2)",
]
START = """
def tied(layer):
    twin = nn.Linear(4, 4)
    twin.weight = layer.weight
    return twin
def has_ties(m):
    return len([*m.parameters()]) < len([*m.named_parameters(remove_duplicate=False)])
def build():
    first = nn.Linear(4, 4)
    return filled(nn.Sequential(first, {layers}).to(dtype))
def rule(m):
    first, *others = m.parameters()
    return optim.{rule}
def forward():
    return (m(batch(m)).tanh() - batch(m)).square().mean()
dtype, loss = torch.float64, None
m = build()
o, other = rule(m), build()
"""
RESUME = """
state = {{"m": m.state_dict(), "o": o.state_dict(), "rng": torch.get_rng_state()}}
state, drawn = through_a_file(state), torch.rand(2)
other, m, loss = m, build(), None
m.load_state_dict(state["m"], assign={flag} and not has_ties(m)), torch.set_rng_state(state["rng"])
o = rule(m)
o.load_state_dict(state["o"])
assert torch.rand(2).equal(drawn)
"""
IN_16_BITS = """
h = copy.deepcopy(m).to(torch.float16 if {flag} else torch.bfloat16)
small = rule(h)
for _ in range(2):
    for p in h.parameters():
        p.grad = like(p).relu()
    small.step()
other.load_state_dict(h.state_dict())
"""
CAST = "; o.load_state_dict(o.state_dict()); other.to(dtype); loss = None"
#: Each line, and how often it is chosen.
LINES = {
    "o.zero_grad(); forward().backward(); o.step()": 6,
    "forward().backward()": 4,
    "loss = forward()": 4,
    "loss is None or loss.backward(); loss = None": 5,
    "o.step()": 4,
    "o.step(lambda: forward().backward())": 1,
    "o.zero_grad({flag})": 1,
    "m.zero_grad({flag})": 1,
    "forward().backward(inputs=[nth(m, {n})])": 1,
    "m.train({flag})": 1,
    "nth(m, {n}).requires_grad_({flag})": 1,
    "o.param_groups[-1]['lr'] *= 0.5": 1,
    "m[0].register_forward_hook(Doubler)": 1,
    # Copies
    "other = copy.deepcopy(m)": 1,
    "other, (m, o) = m, copy.deepcopy((m, o))": 2,
    "other, (m, o) = m, pickled((m, o))": 1,
    "other, m = m, copy.deepcopy(m); o = rule(m)": 1,
    "m.load_state_dict(other.state_dict())": 1,
    "other.load_state_dict(dict(m.state_dict()))": 1,
    "for a, b in zip(other.parameters(), m.parameters()): a.data.lerp_(b.data, 0.25)": 1,
    RESUME: 4,
    # Casts
    "dtype = torch.float32; m.float()" + CAST: 1,
    "dtype = torch.float64; m.double()" + CAST: 1,
    "m.to('cpu')": 1,
    IN_16_BITS: 1,
    # .data
    "p = nth(m, {n}); p.data = like(p)": 1,
    "p = nth(m, {n}); p.data = like(p.transpose(0, -1)).transpose(0, -1)": 1,
    "nth(m, {n}).data.clamp_(-0.5, 0.5)": 1,
    "nth(m, {n}).data = nth(other, {n}).data": 1,
    "p = m[0].weight; real = p.data; p.data = real.sign(); loss = forward(); p.data = real": 2,
    "p = nth(m, {n}); p.grad = like(p)": 1,
}
#: With a sparse gradient PyTorch cannot do these, or rounds each repeated value apart.
DENSE_LINES = {
    "m.half().to(dtype); loss = None": 1,
    "m.bfloat16().to(dtype); loss = None": 1,
    "nn.utils.clip_grad_norm_(m.parameters(), 0.1)": 1,
    "x = batch(m).requires_grad_(); (g,) = torch.autograd.grad(m(x).sin().sum(), x, None, None, "
    "True); g.square().mean().tanh().backward()": 2,
}


def Doubler(module, args, output):
    return output * 2


def program_of(seed):
    rng = random.Random(seed)
    layers, sparse = rng.choices(LAYERS, k=rng.randint(1, 4)), rng.random() < 0.15
    groups = rng.choice(["m.parameters()", "[{'params': first, 'lr': 0.1}, {'params': others}]"])
    rule = rng.choice(TAKE_SPARSE if sparse else RULES).format(groups)
    lines = LINES if sparse else LINES | DENSE_LINES
    chosen = rng.choices(list(lines), list(lines.values()), k=rng.randint(5, 20))
    start = START.format(layers=", ".join(layers + [SPARSE] * sparse), rule=rule)
    return [start, *(x.format(n=rng.randrange(20), flag=rng.random() < 0.5) for x in chosen)]


def everything(names):
    """All the state that a later line could depend on, by name."""
    found = {}
    for role in ("m", "other"):
        for name, value in names[role].state_dict(keep_vars=True).items():
            found[role, name] = value if hasattr(value, "shape") else value["calls"]
        for name, parameter in names[role].named_parameters():
            found[role, name, "grad"] = None if parameter.grad is None else parameter.grad
            found[role, name, "requires_grad"] = parameter.requires_grad
    saved = names["o"].state_dict()
    for number, state in saved["state"].items():
        for name, value in state.items():
            found["o", number, name] = int(value) if name == "step" else value
    return found | {("lr", n): group["lr"] for n, group in enumerate(saved["param_groups"])}


def compare_and_align(ours, theirs, tolerance):
    """Then give minitorch PyTorch's very values, so that rounding cannot build up."""
    assert ours.keys() == theirs.keys()
    for name, expected in theirs.items():
        is_float = torch.is_tensor(expected) and expected.is_floating_point()
        slack = tolerance / TOLERANCES[name_of(expected.dtype)] if is_float else 1
        assert not difference(ours[name], expected, slack=slack), name
    for name, expected in theirs.items():
        if torch.is_tensor(expected):
            ours[name].data.copy_(translate(expected.detach().clone()))


def is_a_known_difference(got, expected):
    """docs/differences.md: they save different tensors, so only one may refuse a stale graph."""
    errors = [result for result in (got, expected) if failed(result)]
    return len(errors) == 1 and "modified by an inplace operation" in str(errors[0])


def run_alike(seed, folder):
    """How many lines were compared, and why the program ended."""
    program = program_of(seed)
    both = [
        namespace(library, seed, folder) | {"Doubler": Doubler} for library in (minitorch, torch)
    ]
    for count, line in enumerate(program):
        got, expected = (outcome(exec, line, names) for names in both)
        if is_a_known_difference(got, expected):
            return count, "one refused a stale graph"
        try:
            assert not difference(got, expected)
            if failed(expected):
                return count + 1, "both refused"
            tolerance = 2e-3 if both[1]["dtype"] is torch.float32 or "double" in line else 1e-8
            tolerance = TOLERANCES["bfloat16"] if re.search("half|float16", line) else tolerance
            compare_and_align(*map(everything, both), tolerance)
        except AssertionError as error:
            error.add_note(
                "\n".join([f"seed {seed}", *program[: count + 1], repr((got, expected))])
            )
            raise
    return len(program), "finished"


@pytest.mark.parametrize("batch", range(10))
def test_random_programs(batch, tmp_path):
    endings = [run_alike(seed, tmp_path)[1] for seed in range(batch * 50, (batch + 1) * 50)]
    assert endings.count("finished") > len(endings) / 2


if __name__ == "__main__":
    totals = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for seed in range(int(sys.argv[1])):
            lines, ending = run_alike(seed, Path(scratch))
            totals.update({"lines": lines, ending: 1})
    print(dict(totals))
