"""Generator: a seeded source of random numbers, for any device.

Upstream: ``ATen/core/Generator.h``. The streams differ from PyTorch's.
"""

from __future__ import annotations

import os
from copy import deepcopy
from functools import cached_property
from operator import index as as_index
from typing import Any, Self

import numpy as np

from minitorch.core.device import Device, DeviceLike


class Generator:
    """After ``manual_seed``, the same calls give the same numbers."""

    def __init__(self, device: DeviceLike = "cpu") -> None:
        self.device = Device(device)
        self.seed()

    def manual_seed(self, seed: int) -> Self:
        if not -(2**63) <= as_index(seed) < 2**64:
            raise ValueError(f"a seed must fit in 64 bits, got {seed}")
        self._seed = as_index(seed) % 2**64
        vars(self).pop("numpy", None)
        return self

    def seed(self) -> int:
        """Take a fresh seed from the operating system."""
        return self.manual_seed(int.from_bytes(os.urandom(8))).initial_seed()

    def initial_seed(self) -> int:
        return self._seed

    def get_state(self) -> dict[str, Any]:
        """Where the stream has got to. Upstream packs this into a tensor of bytes."""
        return {"seed": self._seed, "stream": self.numpy.bit_generator.state}

    def set_state(self, state: dict[str, Any]) -> Self:
        """Go on from where ``get_state`` was called."""
        if not isinstance(state, dict) or state.keys() != {"seed", "stream"}:
            raise TypeError("set_state takes what get_state() returned")
        self.numpy.bit_generator.state, self._seed = state["stream"], state["seed"]
        return self

    def __copy__(self) -> Self:
        return deepcopy(self)  # or the two would draw from one stream

    @cached_property
    def numpy(self) -> np.random.Generator:
        """The stream that the CPU draws from. It starts on first use, to keep import quick."""
        return np.random.Generator(np.random.SFC64(self._seed))

    def next_key(self) -> int:
        """Sixty-four bits from the stream, to key one launch of a counter-based generator."""
        return int(self.numpy.bit_generator.random_raw())


default_generator = Generator()


def manual_seed(seed: int) -> Generator:
    """Seed the default generator, which serves every device."""
    return default_generator.manual_seed(seed)


def initial_seed() -> int:
    """The default generator's last seed."""
    return default_generator.initial_seed()


def seed() -> int:
    """Give the default generator a fresh seed from the operating system."""
    return default_generator.seed()


def get_rng_state() -> dict[str, Any]:
    """The default generator's state."""
    return default_generator.get_state()


def set_rng_state(new_state: dict[str, Any]) -> None:
    """Return the default generator to a state that it had."""
    default_generator.set_state(new_state)
