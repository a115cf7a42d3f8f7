"""Tests compile kernels into pytest's cache, which its workers share, and not into the user's."""

import os


def pytest_sessionstart(session):
    os.environ.setdefault("MINITORCH_KERNEL_CACHE", str(session.config.cache.mkdir("kernels")))
