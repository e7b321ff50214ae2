"""The independent evaluator against values worked out by hand."""

import pytest

from tests.independent import check, truth

STEP = {"arguments": ["t"], "values": {"1": "2"}, "otherwise": "1/(1 + t^2)"}
LAW = {"weights": ["1/3", "2/3"], "values": ["0", "3"]}
POINT = {"x": "-2", "n": "4", "a": STEP, "X": LAW, "u": ["3", "4"], "v": ["1", "0"]}
OUTCOMES = {
    "true": """
        -2^2 == -4; 2^3^2 == 512; 2^-1 == 0.5; 2**n! == 2^24; 0^0 == 1; x^3 == -8; 8^(1/3) == 2; 1e-6 < 1
        binomial(2, 5) == 0; binomial(2, -1) == 0
        harmonic(3) == 11/6; sum(i, i, 5, 2) == 0; prod(i, i, 5, 2) == 1; log(8, 2) == 3
        floor(log2(2^61 - 1)) == 60; ceil(-pi) == -3; x < 0 or log(x) > 0; not (x > 0 and log(x) > 0)
        1.1673 < root(x^5 - x - 1, 1) < 1.1674; 0.76 < tanh(1) < 0.77; cosh(1) > sinh(1) > 1.17
        a(1) == 2; a(2) == 1/5; all(a(t) > 0, t, 0, inf); 1.99 < sum(2^-i, i, 0, inf) < 2.01
        norm(u) == 5; dot(u - 2*v, v) == 1; u - u == 0; u != v; E[X] == 2; Var[X] == 2; Pr[X > 0] == 2/3
        X >= 0; factorial(10^6) > 10^5565708; 14.39 < harmonic(10^6) < 14.40; min(e, pi, 3) < 2.72""",
    "false": "1 < 2 < 2; X > 0; all(a(t) < 2, t, 1/2, 3); exp(pi) < pi^e; 1 + 1e-30 <= 1",
    "undefined": """
        0/0 == 0; 0^-1 > 0; x^(1/3) < 0; sqrt(x) > 0; log(0) < 0; log(2, 1) > 0; factorial(1/2) > 0
        binomial(-1, 0) > 0; sum(1, i, 1/2, 3) > 0; log(x) > 0 or x < 0; 2 < 1 < log(x); E[1/X] > 0
        0*log(x) == 0; sum(1/i, i, 1, inf) > 0; root(x^2 + 1, 1) > 0; log(X) < 5""",
    "unsure": "exp(log(2)) == 2; floor(sqrt(2)^2) == 2; 9^9^9^9 > 0; sum(i, i, 1, 10^9) > 0",
}


@pytest.mark.parametrize("outcome", OUTCOMES)
def test_formulas(outcome):
    formulas = [part.strip() for line in OUTCOMES[outcome].strip().splitlines() for part in line.split(";")]
    assert {formula: truth(formula, POINT) for formula in formulas} == dict.fromkeys(formulas, outcome)


def test_options():
    assert truth("tanh(10^4) >= 1", ties=True) == "unsure"
    assert truth("exp(log(2)) == 2 and floor(sqrt(2)^2) == 2", ties=True) == "true"
    assert truth("log(x) > 0 or x < 0", POINT, strict_order=False) == "true"
    assert truth("sum(p, n, 1, 2) == 8", POINT, let={"p": "n"}) == "true"


@pytest.mark.parametrize(
    ("n", "outcome"), [("0", "excluded"), ("3/2", "excluded"), ("1", "false"), ("2", "holds")]
)
def test_claims(n, outcome):
    assert check({"int": ["n"], "assume": ["1/n > 0"], "show": "n^2 > n"}, {"n": n}) == outcome


@pytest.mark.parametrize(
    ("show", "along", "outcome"),
    [
        ("binomial(2*n, n) = Theta(4^n/sqrt(n))", "k", "holds"),
        ("log(n)^3 = o(n^(1/10))", "k", "holds"),
        ("sum(1/sqrt(i), i, 1, n) = Theta(sqrt(n))", "k", "holds"),
        ("harmonic(n) = log(n) + O(1)", "k", "holds"),
        ("harmonic(n) - log(n) = o(1)", "k", "false"),
        ("n*log(log(n)) = O(n)", "k", "false"),
        ("n = Omega(n*log(n))", "k", "false"),
        ("2^ceil(log2(n)) <= 1.5*n", "2^k + 1", "false"),
        ("sqrt(100 - n) = O(1)", "k", "undefined"),
        ("n > 10^40", "k", "holds"),
        ("-1/n = Omega(1/n)", "k", "false"),
        ("-n = Theta(1 - n)", "k", "holds"),
        ("1 - 1/n = 1 - Omega(1/n)", "k", "holds"),
        ("1 + 1/n = 1 - Omega(1/n)", "k", "false"),
        ("1 + 1/n = 1 - O(1/n)", "k", "holds"),
    ],
)
def test_limits(show, along, outcome):
    assert check({"int": ["n"], "limit": "n", "show": show}, {"n": {"index": "k", "along": along}}) == outcome


@pytest.mark.parametrize(
    ("assume", "along", "outcome"),
    [
        (["n == 2*floor(n/2)"], "2*k", "false"),
        (["n == 2*floor(n/2)"], "2*k + 1", "excluded"),
        (["a(n) > 0"], "2*k", "excluded"),
        (["a(n) > 0", "n == 2*floor(n/2)"], "2*k", "false"),
    ],
)
def test_only_an_assumption_about_the_limit_alone_restricts_it(assume, along, outcome):
    claim = {"int": ["n"], "function": ["a"], "limit": "n", "assume": assume, "show": "a(n) < 0"}
    point = {"n": {"index": "k", "along": along}, "a": {"arguments": ["t"], "otherwise": "(-1)^floor(t)"}}
    assert check(claim, point) == outcome
