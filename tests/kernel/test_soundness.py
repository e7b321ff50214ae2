"""Short seeded runs of the fuzzers, and proof that they notice a kernel that is wrong."""

from collections import Counter

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from evoproof.kernel import rules
from evoproof.kernel.rules.registry import Rule
from tests.fuzzer.claims import KINDS, MIXED, TRUTHS, claim_keys
from tests.fuzzer.forgery import forged
from tests.fuzzer.trial import judged, trial


def troubles(results):
    return [
        (result.seed, *result.faults, *result.crashes)
        for result in results
        if result.faults or result.crashes
    ]


@pytest.mark.parametrize("kind", KINDS)
def test_no_verdict_is_disputed(kind):
    count = 50 if kind in (*MIXED, "descent") else 16 if kind.startswith("O-terms") else 31
    results = [trial(seed, kind) for seed in range(1, count)]
    assert troubles(results) == []
    verdicts = Counter(verdict for result in results if result.confirmed for verdict in set(result.verdicts))
    assert verdicts["proved"] >= 2 and verdicts["refuted"] >= 2


@settings(
    max_examples=60, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
@given(random=st.randoms(), kind=st.sampled_from(list(TRUTHS)))
def test_no_false_claim_is_proved_with_or_without_pruning(random, kind):
    """Hypothesis makes the generator's choices, so it favours edge cases and shrinks a failure."""
    keys = claim_keys(random, kind)
    result = judged(keys, kind, seed=1, scale=3)
    assert not result.faults and not result.crashes, keys


def test_a_planted_fault_is_noticed(monkeypatch):
    """A kernel that accepts anything as evident, and a search that makes use of it."""
    monkeypatch.setitem(rules.RULES, "evident", Rule(lambda goal: [], ()))
    monkeypatch.setattr("evoproof.kernel.judgement._cross_check", lambda *_, **__: None)
    monkeypatch.setattr("evoproof.search.decision._Search.run", _claim_evident)
    assert len([kind for kind in KINDS if any(trial(seed, kind).faults for seed in range(12))]) == len(KINDS)


def _claim_evident(search, hint):
    search.best = {"format": 1, "verdict": "proved", "proof": {"terms": [], "steps": [["evident", [], []]]}}


def test_no_certificate_can_be_forged():
    results = [forged(seed) for seed in range(20)]
    assert troubles(results) == []
    assert len({rule for result in results for rule in result.verdicts[1:]}) >= len(rules.RULES) // 2


def test_a_new_rule_that_is_wrong_is_noticed(monkeypatch):
    """It goes through the cases of a condition, but forgets that it may be false."""
    careless = Rule(lambda goal, condition: [goal.assuming(condition)], ("formula",))
    monkeypatch.setitem(rules.RULES, "careless", careless)
    assert any('"careless"' in fault for seed in range(5) for fault in forged(seed).faults)
