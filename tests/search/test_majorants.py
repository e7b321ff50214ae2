"""Convergence by comparison with an assumed bound."""

from evoproof.language import Claim
from evoproof.search import decide


def test_a_bound_of_zero_is_passed_over():
    claim = Claim.parse("integral(Omega(1), x, 0, 1) == Omega(1)", int=["n"], limit="n")
    assert decide(claim, seconds=1).verdict in ("proved", "unknown")
