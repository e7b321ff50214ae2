"""A step cannot bring in a name that normal forms bind, as a rule would take the one for the other."""

import pytest

from evoproof.kernel import ProofError, verify
from evoproof.kernel.judgement import FORMAT
from evoproof.kernel.meaning import proof_goal
from evoproof.kernel.normal import normal, put
from evoproof.kernel.proofs import Proof, encode
from evoproof.kernel.rules import apply_rule
from evoproof.language import Claim, parse_term, parse_type
from evoproof.language.terms import ONE, variable
from evoproof.language.types import INT

TYPES = {"D": "int -> random real", "F": "sigma", "n": "int"}
NAMES = {name: parse_type(kind) for name, kind in (TYPES | {"a": "int -> real", "c": "real"}).items()}
BOUND, EVIDENT = variable("#1", INT), Proof("evident")


def term(source):
    return put(normal(parse_term(source, NAMES)), {variable("n", INT): BOUND})


def forged(claim, rest):
    """Call n by the name of a bound index, and go on from there."""
    assert proof_goal(claim).show.op == "and"
    proof = Proof("generalise", (BOUND, variable("n", INT)), (EVIDENT, Proof("parts", (), (EVIDENT, rest))))
    return {"format": FORMAT, "verdict": "proved", "proof": encode(proof)}


def at_one(hypothesis):
    return Proof("instantiate", (term(hypothesis), ONE), (EVIDENT, EVIDENT))


CASES = [
    (
        "all(E[i*D(i)] >= 0, i, 1, inf)",
        "E[n*D(1)] >= 0",
        Proof(
            "name_means",
            (term("a"), term("fun(E[n*D(k)], k: int)")),
            (EVIDENT, at_one("all(a(i) >= 0, i, 1, inf)")),
        ),
    ),
    (
        "all(E[D(i) | F] >= 1/i, i, 1, inf)",
        "E[D(n) | F] >= 1",
        Proof("pointwise", (), (at_one("all(c >= 1/i, i, 1, inf)"),)),
    ),
]


@pytest.mark.parametrize(("assume", "show", "rest"), CASES, ids=["name_means", "pointwise"])
def test_a_new_name_is_not_spelt_like_a_bound_one(assume, show, rest):
    claim = Claim.parse(show, assume=[assume], types=TYPES)
    with pytest.raises(ProofError, match="#1 is not fresh"):
        verify(claim, forged(claim, rest))


@pytest.mark.parametrize("rate", ["O", "o"])
def test_nor_is_the_constant_of_a_growth_rate(rate):
    claim = Claim.parse("a(n) <= n", assume=[f"a(n) = {rate}(1)"], function=["a"], int=["n"], limit="n")
    goal = proof_goal(claim)
    (hypothesis,) = goal.given
    assert apply_rule("use_growth", goal, (hypothesis, variable("c")))
    with pytest.raises(ProofError, match="#1 is not fresh"):
        apply_rule("use_growth", goal, (hypothesis, variable("#1")))
