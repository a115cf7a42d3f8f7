"""No operator can skip the table, and the table's samples do what it says."""

import pytest

import minitorch
from minitorch import functions
from tests.operator_table import OPERATORS, TABLE, tensors_in

NAMES = [entry.name for entry in TABLE]
WITH_IN_PLACE = {f"{entry.name}_" for entry in TABLE if entry.has_in_place}


def test_every_promised_operator_has_one_entry():
    assert [name for name in OPERATORS if NAMES.count(name) != 1] == []


def test_every_public_function_has_an_entry():
    public = {name for name in vars(functions) if not name.startswith("_")}
    assert public - {*NAMES, *WITH_IN_PLACE} == {"is_tensor", "return_types"}


@pytest.mark.parametrize("entry", TABLE, ids=str)
def test_every_sample_runs_for_every_dtype_and_gives_variables(entry):
    for dtype in entry.dtypes:
        samples = entry.samples(minitorch, dtype)
        assert samples
        for sample in samples:
            assert all(type(result) is minitorch.Variable for result in tensors_in(sample.run()))
