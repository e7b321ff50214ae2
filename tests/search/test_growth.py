"""Limit claims, from the text to the verdict."""

import pytest

from evoproof.language import Claim
from evoproof.search import decide
from tests.independent import check, truth


def keys(show, *assume):
    names = {"real": [name for name in "abc" if name in "".join(assume) or f"^{name}" in show]}
    names["function"] = ["f"] * ("f(" in show)
    return {**names, "int": ["n"], "limit": "n", "assume": list(assume), "show": show}


def decided(show, *assume):
    return decide(Claim.parse(**keys(show, *assume)), seconds=60, share=0.05)


@pytest.mark.parametrize(
    "claim",
    [
        ["binomial(n, floor(n/2)) = Theta(2^n/sqrt(n))"],
        ["2^ceil(log2(n)) <= 2*n"],
        ["n = O((-1)^n*n)"],
        ["sum(binomial(n, i), i, 0, floor(a)) = O(n^a)", "a >= 1"],
        ["sum(ceil(n/i), i, 1, n) = Theta(n*log(n))"],
        ["exp(-f(n)) = o(1)", "f(n) >= log(n)"],
        ["(1 - 1/log(n))^n = o(n^a)", "a < 0"],
        ["floor(n/2) > n/2 - 1"],
        ["sum(i^a, i, 1, n) = Theta(n^(a + 1))", "a > -1"],
        ["prod(1 + 1/i^2, i, 1, n) = Theta(1)"],
        ["sum(1/i^2, i, n, inf) = O(1/n)"],
        ["a*n^2 + n = O(n^2)", "a < 5"],
        ["f(n)^2 + n = O(n^2)", "f(n) = O(n)"],
        ["f(n)/n = o(1)", "f(n) = o(n)"],
    ],
)
def test_proved(claim):
    decision = decided(*claim)
    assert decision.verdict == "proved"
    assert decision.judgement.example is not None


@pytest.mark.parametrize(
    ("claim", "values"),
    [
        (["2^ceil(log2(n)) <= 1.5*n"], {"n": {"index": "k", "along": "2^k + 1"}}),
        (["(1 + (-1)^n)*n + 1 = Omega(n)"], {"n": {"index": "k", "along": "2*k + 1"}}),
        (["(a - 7/3)^2*n^2 + n = Theta(n^2)", "a > 0"], {"a": "7/3"}),
        (["sum(i^a, i, 1, n) = O(n^(a + 1))", "a >= -1"], {"a": "-1"}),
        (["(1 - 1/log(n))^n = Omega(exp(-n/log(n)))"], {}),
        (["n^a = O(n^17)", "a > 0"], {}),
        (["2^f(n) = O(2^n)", "f(n) = O(n)"], {}),
    ],
)
def test_refuted(claim, values):
    decision = decided(*claim)
    assert decision.verdict == "refuted"
    assert values.items() <= decision.judgement.witness.items()
    assert check(keys(*claim), decision.judgement.witness) in ("false", "unsure")


def test_undefined_for_large_n():
    decision = decided("sqrt(100 - n) = O(n)")
    assert (decision.verdict, decision.judgement.reason) == ("refuted", "undefined")


def test_an_assumption_that_fails_for_large_n_is_vacuous():
    assert decided("n = O(1)", "n <= 10").verdict == "vacuous"


def test_the_argument_gives_a_constant_and_a_threshold_that_are_right():
    argument = decided("3*n + 100 = O(n)").argument
    constant, threshold = (line.split("`")[-2] for line in argument[:2])
    assert argument[0].startswith("Take the constant") and threshold.startswith("n >= ")
    assert truth(f"3*n + 100 <= {constant}*n", {"n": threshold.removeprefix("n >= ")}) == "true"


def test_a_threshold_is_for_the_claim_as_written():
    (line, *_) = decided("max(n, 1000) <= 2*n").argument
    assert int(line.split("`")[-2].removeprefix("n >= ")) >= 500
