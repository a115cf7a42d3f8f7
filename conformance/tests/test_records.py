"""The link between the clauses and what real releases did. It needs no compiler."""

import re

import pytest
from minitorch_conformance.changes import RELEASES, TODAY
from minitorch_conformance.clauses import CHAPTERS, CLAUSES
from minitorch_conformance.errors import UsageError
from minitorch_conformance.outcomes import COMPILE_ERROR, DoesNotCompile
from minitorch_conformance.witnesses import records, wheels


def each(condition=lambda clause: True):
    ids = [id for id, clause in CLAUSES.items() if condition(clause)]
    return pytest.mark.parametrize("clause", [CLAUSES[id] for id in ids], ids=ids)


def test_ids_are_distinct():
    assert len(CLAUSES) == sum(len(chapter.clauses) for chapter in CHAPTERS)


@each()
def test_a_clause_is_whole(clause):
    assert re.fullmatch(r"[a-z-]+\.[a-z-]+", clause.id)
    assert clause.sentence.endswith(".")
    assert clause.why
    assert bool(clause.cpp) != bool(clause.no_witness)
    assert (clause.kind == "break") == (clause.migration is not None)
    assert (clause.kind in ("break", "addition")) == (clause.before not in (None, clause.after))


@pytest.mark.parametrize("release", RELEASES)
def test_the_record_is_of_todays_snippets(release):
    snippets = records.snippets_of(CLAUSES.values())
    record = records.read(release)
    assert record["snippets"] == records.fingerprint(snippets), "run: minitorch-conformance record"
    assert record["outcomes"].keys() == snippets.keys()


@each(lambda clause: clause.cpp)
def test_the_release_on_each_side_agrees_unless_the_clause_says_why_not(clause):
    for side in ("before", "after"):
        release, expected = records.release_on(clause, side), getattr(clause, side)
        if release is None or expected is None:
            assert side not in clause.differs
            continue
        for name in records.witnesses_of(clause):
            if name != clause.id and isinstance(expected, DoesNotCompile):
                expected = COMPILE_ERROR  # another spelling lacks another name
            assert expected.accepts(records.recorded(name, release)) != (side in clause.differs)


@each(lambda clause: records.holds_today(clause) is False)
def test_a_clause_that_no_longer_holds_says_why(clause):
    assert clause.later or "after" in clause.differs


@each(lambda clause: clause.fix)
def test_a_fix_works_today(clause):
    assert TODAY in records.releases_fixed(clause)
    assert (
        not records.recorded(records.fix_name(clause), TODAY).warning or "type()" in clause.fix.cpp
    )


@each(lambda clause: clause.change in (5127, 10478, 12766) and clause.before)
def test_no_before_is_called_run_where_there_is_no_release(clause):
    assert records.evidence(clause, "before") == "read"


def test_a_wheel_with_the_wrong_hash_is_not_unpacked(tmp_path):
    wheel = tmp_path / "torch.whl"
    wheel.write_bytes(b"something else")
    with pytest.raises(UsageError, match="SHA-256"):
        wheels.unpack(wheel, wheels.OLD_WHEELS["1.4.0"], tmp_path)
    assert list(tmp_path.iterdir()) == [wheel]
