"""A few seeds of the paper fuzzer; `python -m benchmarks.reader` runs many."""

import pytest

from evoproof.reviewing.finding import Finding
from evoproof.reviewing.judging import Reviewer
from tests.paper_fuzzer import trial


@pytest.mark.parametrize("seed", range(4))
def test_a_generated_paper_gets_no_wrong_status_however_it_is_written(seed):
    assert trial.generated(seed).faults == []


def test_damage_causes_no_crash_and_no_hang():
    assert [(seed, fault) for seed in range(16) for fault in trial.broken(seed).faults] == []


@pytest.mark.parametrize(("status", "fault"), [("follows", "is False"), ("suspect", "is True")])
def test_the_fuzzer_notices_a_wrong_status(monkeypatch, status, fault):
    monkeypatch.setattr(Reviewer, "judge", lambda *_: Finding(status))
    assert fault in str(trial.generated(3).faults)
