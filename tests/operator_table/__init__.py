"""The one table of operators, from which every operator test is driven. It needs no PyTorch.

    from tests.operator_table import DTYPES, TABLE, as_array, tensors_in

    for entry in TABLE:                  # entry.name is the operator's, such as "add"
        for dtype in entry.dtypes:       # names, such as "float32"; DTYPES has all twelve
            for sample in entry.samples(minitorch, dtype, device="cpu", seed=0):
                result = sample.run()    # a tensor, a tuple of them, or a Python value
                arrays = [as_array(tensor) for tensor in tensors_in(result)]

The first argument of ``samples`` is any module with PyTorch's names. The same dtype and seed give
the same values, shapes and strides in every module and on every device, so two lists of samples
can be zipped and compared. Each call makes new tensors. The seed also decides which inputs are
contiguous, permuted, or spaced out from an offset.

- Every sample runs for every dtype in ``entry.dtypes``. For the others most are refused.
- ``special=True`` mixes in zeros, ties, extremes, infinities, NaN and expanded inputs. A sample
  may then raise, as integer division by zero does.
- ``requires_grad=True`` makes the inputs leaves that require it, and lists them in
  ``sample.leaves``. ``sample.run(*others)`` puts other tensors in their places.
- ``entry.repeatable`` is False where the values are random or uninitialised.
- ``entry.differentiable`` is False where the result has no gradient.
- ``sample.run_in_place()`` is for entries with ``has_in_place``, and ``sample.run(out=...)`` for
  those with ``has_out``.

To add an operator, name it in ``operators.txt`` and give it an entry in the file for its family.
"""

from pathlib import Path

from tests.operator_table import making, moving, pointwise, reducing
from tests.operator_table.entry import Entry, Sample, as_array, tensors_in
from tests.operator_table.inputs import DTYPES, Inputs

__all__ = ["DTYPES", "OPERATORS", "TABLE", "Entry", "Inputs", "Sample", "as_array", "tensors_in"]

TABLE = [*making.ENTRIES, *pointwise.ENTRIES, *reducing.ENTRIES, *moving.ENTRIES]

_LINES = Path(__file__).with_name("operators.txt").read_text().splitlines()
OPERATORS = [name for line in _LINES if not line.startswith(("#", "[")) for name in line.split()]
