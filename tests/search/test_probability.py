"""Steps about events, conditioning, independence and laws. The independent evaluator checks each point."""

import tomllib

import pytest

from benchmarks.labelled import CLAIMS
from evoproof.kernel.facts import source
from evoproof.language import Claim
from evoproof.language.claim import CLAIM_KEYS
from evoproof.search import decide
from tests.independent import check

ENTRIES = {
    each["id"]: each for each in tomllib.loads((CLAIMS / "probability.toml").read_text("utf-8"))["claim"]
}
# One for each method.
CHOSEN = """
    cross-term-vanishes nested-tower past-iterate-is-known martingale-noise-sum orthogonal-increments
    fresh-noise-given-the-past union-over-rounds first-moment-method either-of-two-independent
    confidence-radius azuma-for-bounded-differences binomial-lower-tail subgaussian-tail memoryless
    gaussian-sample-mean mean-variance-over-n-squared geometric-variance maximum-of-exponentials
    conditioning-keeps-independence future-is-not-known sparsified-vector
    unrolled-contraction regret-on-the-bad-event additive-drift standardised-gaussian
    smooth-step-given-the-past three-way-total-probability
"""


def decided(name):
    keys = {key: ENTRIES[name][key] for key in ("show", *CLAIM_KEYS) if key in ENTRIES[name]}
    return decide(Claim.parse(**keys), seconds=20)


@pytest.mark.parametrize("name", CHOSEN.split())
def test_a_step_is_decided(name):
    decision = decided(name)
    assert decision.verdict == ENTRIES[name]["expect"]
    point = decision.judgement.example
    assert check(ENTRIES[name], point, ties=True) == (decision.judgement.reason or "holds")


def test_a_theorem_is_named_with_its_source():
    decision = decided("confidence-radius")
    assert "Hoeffding's inequality" in dict(decision.judgement.facts)
    assert any("Hoeffding's inequality" in line for line in decision.argument)
    assert "Probability inequalities" in source("Hoeffding's inequality")
