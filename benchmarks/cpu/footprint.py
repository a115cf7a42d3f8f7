"""The time to import each library, and the peak memory of a process that trains a small MLP."""

import os
import subprocess
import sys

IMPORT = """
import time
start = time.perf_counter()
import {}
print(time.perf_counter() - start)
"""

TRAIN = """
import resource, sys
import {} as torch
nn = torch.nn
model = nn.Sequential(nn.Linear(64, 32), nn.ReLU(), nn.Linear(32, 10))
optimizer = torch.optim.SGD(model.parameters(), lr=1e-3, momentum=0.9)
inputs, labels = torch.randn(32, 64), torch.arange(32) % 10
for _ in range(1000):
    optimizer.zero_grad()
    nn.functional.cross_entropy(model(inputs), labels).backward()
    optimizer.step()
unit = 2**20 if sys.platform == "darwin" else 2**10
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit)
"""


def least(program, runs):
    """Bytecode is cached, as it is for an installed package."""
    command, env = [sys.executable, "-c", program], {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}
    return min(float(subprocess.check_output(command, env=env)) for _ in range(runs))


if __name__ == "__main__":
    for library in ("minitorch", "torch"):
        seconds, megabytes = least(IMPORT.format(library), 7), least(TRAIN.format(library), 1)
        print(f"{library:10} import {seconds * 1000:5.0f} ms   peak memory {megabytes:5.0f} MiB")
