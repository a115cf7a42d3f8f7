"""Layout: how a tensor's elements are arranged in memory. Upstream: ``c10/core/Layout.h``."""

from enum import Enum


class Layout(Enum):
    """Every element, found by strides; or the non-zero ones, listed with their coordinates."""

    Strided = "strided"
    Sparse = "sparse_coo"

    def __repr__(self) -> str:
        return f"minitorch.{self.value}"

    __str__ = __repr__
