"""A fault in checking or wording the search's own proof is said, not hidden behind `unknown`."""

import pytest

import evoproof
from evoproof.errors import ProofError
from evoproof.language import Claim
from evoproof.search import decide, decision
from tests import patches


def refuse(*_, **__):
    raise ProofError("planted")


def test_a_refused_proof_is_the_reason_for_unknown(patch_workers):
    patch_workers("evoproof.search.decision:verify", patches.refused)
    answer = evoproof.prove("x^2 >= 0")
    assert answer.verdict == "unknown"
    assert "the kernel refused the proof that the search found (planted)" in repr(answer)


def test_a_proof_without_words_keeps_its_verdict(monkeypatch, faults_fail):
    monkeypatch.setattr(faults_fail, "handlers", [])
    monkeypatch.setattr(decision, "narrate", refuse)
    found = decide(Claim.parse("x^2 >= 0"))
    assert found.verdict == "proved" and "planted" in found.fault and found.fault in found.argument[0]


@pytest.mark.parametrize("part", ["verify", "narrate"])
def test_a_fault_fails_any_test(monkeypatch, part):
    monkeypatch.setattr(decision, part, refuse)
    with pytest.raises(pytest.fail.Exception, match="planted"):
        decide(Claim.parse("x^2 >= 0"))


def test_an_absolute_value_that_cancels_gives_no_bound():
    cancelling = "abs(X)*(Y + 1) - Y*abs(X) - abs(X) + Y >= 0"
    claim = Claim.parse("E[X*Y]^2 <= E[Y]", assume=[cancelling], random=["X", "Y"])
    assert decide(claim, seconds=1, refuting=False).verdict == "unknown"
