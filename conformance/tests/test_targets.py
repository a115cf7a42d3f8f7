"""The clauses on minitorch, and on each model of what it might have been."""

import pytest
from minitorch_conformance import targets
from minitorch_conformance.clause import run
from minitorch_conformance.clauses import CLAUSES
from minitorch_conformance.outcomes import expect
from minitorch_conformance.runner import check

each_clause = pytest.mark.parametrize("clause", CLAUSES.values(), ids=CLAUSES)


def result_on(name, clause):
    result = check(clause, targets.load(name))
    if result.status == "not-run":
        pytest.skip(result.detail)
    return result


@each_clause
def test_minitorch(clause):
    result = result_on("minitorch", clause)
    assert result.status == "pass", result
    if clause.kind == "break":
        assert not clause.before.accepts(run(clause.test, targets.load().module))


@each_clause
@pytest.mark.parametrize("model", targets.MODELS)
def test_a_model_differs_where_it_should_and_nowhere_else(model, clause):
    result = result_on(model, clause)
    if model in clause.on:
        assert result.status == "fail"
        assert expect(clause.on[model]).accepts(run(clause.test, targets.load(model).module))
    elif model == f"before:{clause.change}" and clause.kind in ("break", "addition"):
        assert (result.status, result.as_before) == ("fail", True), result
    else:
        assert result.status == "pass", result
