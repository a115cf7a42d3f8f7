"""These tests run on a GPU if there is one, else on the emulator, and else are skipped."""

import os
import warnings

import pytest

import minitorch


@pytest.fixture(autouse=True, scope="session")
def cuda_device():
    if not minitorch.cuda.is_available():
        if "STANDIN_CUDA_HOME" in os.environ:
            minitorch.cuda.get_device_name()  # raises the reason: this run is meant for PyCUDA
        try:
            minitorch.cuda.emulate()
        except RuntimeError as error:
            # A warning reaches the summary, where the reason for a skip does not.
            warnings.warn(f"The CUDA tests are left out: {error}", stacklevel=1)
            pytest.skip(f"there is no GPU, and {error}")
