"""Claims about numbers: proofs, counterexamples, and what `unknown` tells."""

import re

import pytest

from evoproof.language import Claim, Lemma
from evoproof.search import decide
from tests.search.deciding import decided


def about_numbers(source, **options):
    return decided(source, int=sorted({*re.findall(r"\b[kmn]\b", source)}), **options)


@pytest.mark.parametrize(
    "source",
    [
        "x > -1 |- x/(1 + x) <= log(1 + x) <= x",
        "n >= 1 |- (1 - 1/n)^n <= 1/e",
        "n >= 2 |- (1 - 1/n)^(n - 1) >= 1/e",
        "|- cosh(x) <= exp(x^2/2)",
        "0 < p < 1; 0 < q < 1 |- p*log(p/q) + (1 - p)*log((1 - p)/(1 - q)) >= 2*(p - q)^2",
        "d >= 0 |- (1 + d)*log(1 + d) - d >= d^2/(2 + 2*d/3)",
        "x >= -1; n >= 1 |- (1 + x)^n >= 1 + n*x",
        "x >= 0; y >= 0 |- sqrt(x + y) <= sqrt(x) + sqrt(y)",
        "n >= 1 |- factorial(n) >= (n/e)^n",
        "1 <= k <= n |- binomial(n, k) <= n^k",
        "n >= 1 |- log(n) < harmonic(n) <= 1 + log(n)",
        "n >= 1 |- sum(1/sqrt(i), i, 1, n) <= 2*sqrt(n)",
        "n >= 0 |- sum(i^2, i, 1, n) == n*(n + 1)*(2*n + 1)/6",
        "n >= 1 |- prod(1 + 1/i, i, 1, n) == n + 1",
        "|- floor(n/2) + ceil(n/2) == n",
        "|- exp(pi) - pi < 20",
        "1 <= k <= n; 0 < p <= k/(2*e*n) |- binomial(n, k)*p^k <= 2^(-k)",
        "1 <= k <= n |- binomial(2*n, k)/binomial(n, k) >= (2/e)^k",
        "n >= 1; 0 <= p <= 1/n |- prod(1 - p*i, i, 1, n) >= 1 - p*n*(n + 1)/2",
        "n >= 1; 0 <= p <= 1/n |- prod(1 - p*i, i, 1, n) <= exp(-p*n*(n + 1)/2)",
        "n >= 1; c > 0 |- sum(exp(-c^2*i^2), i, 1, n) <= 0.9/c",
        "n >= 2 |- sum(n/(i*(n - i)), i, 1, n - 1) == 2*harmonic(n - 1)",
        "n >= 1 |- sum(sum(1/j, j, 1, i), i, 1, n) == (n + 1)*harmonic(n) - n",
        "n >= 0 |- sum(i*binomial(n, i), i, 0, n) == n*2^(n - 1)",
        "n >= 0 |- sum(binomial(n, i)/(i + 1), i, 0, n) == (2^(n + 1) - 1)/(n + 1)",
        "0 <= k <= n; 0 < x <= 1 |- x^k*sum(binomial(n, i), i, 0, k) <= (1 + x)^n",
        "c > 0 |- cosh(c*x) <= exp(c^2*x^2/2)",
        "0 < d < 1; c > 0; n >= log(2/d)/c^2 |- 2*exp(-n*c^2) <= d",
        "0 < x < 1; y > 0; log(y) <= -log(1 - x) |- y*(1 - x)^2 < 1",
        "|- x == 0 or 1/x != 0",
        "n >= 0; x != 1 |- sum(x^i, i, 0, n) == (1 - x^(n + 1))/(1 - x)",
        "n >= 0 |- sum((-1/3)^i, i, 0, n) == 3/4*(1 - (-1/3)^(n + 1))",
        "n >= 0 |- (x*y)^n == x^n*y^n",
        "n >= 0; 0 <= p <= 1 |- sum(i*binomial(n, i)*p^i*(1 - p)^(n - i), i, 0, n) == n*p",
        "n >= 1; 0 < p < 1 |- sum((i/n - p)^2*binomial(n, i)*p^i*(1 - p)^(n - i), i, 0, n) <= 1/(4*n)",
        "n >= 1 |- sum(i*binomial(n, i)^2, i, 0, n) == n*binomial(2*n, n)/2",
        "p >= 1 |- abs(x + y)^p <= 2^(p - 1)*(abs(x)^p + abs(y)^p)",
        "0 <= k <= m <= n |- sum(binomial(n, i), i, k, m) <= 2^n",
        "n >= 2; p > 0 |- sum(binomial(n, i)*p^i, i, 2, n) == (1 + p)^n - 1 - n*p",
        "|- floor(x) + floor(x + 1/3) + floor(x + 2/3) == floor(3*x)",
        "1 <= k < n |- x^2*(1 - 1/n)^(n - k) + k*(1 - 1/n)^(n - 1) >= (x^2 + k)/e",
    ],
)
def test_proved(source):
    decision = about_numbers(source)
    assert decision.verdict == "proved"
    assert decision.argument
    assert not any("`true`" in line for line in decision.argument)


@pytest.mark.parametrize(
    "source", ["n >= 0 |- sum(binomial(n, i), i, 0, n) == 2^n", "n >= 1 |- sum(1/i^2, i, 1, n) <= 2 - 1/n"]
)
def test_an_argument_does_not_go_in_a_circle(source):
    lines = about_numbers(source).argument
    assert lines and not any(line.lstrip().startswith(("To show", "Multiply", "Divide")) for line in lines)


def test_an_argument_introduces_its_names():
    lines = decide(Claim.parse("sum(1/(i*(i + 1)), i, 1, inf) == 1")).argument
    assert "any `margin > 0`" in next(line for line in lines if "margin" in line)


@pytest.mark.parametrize(
    ("assumed", "show"),
    [
        ("abs(x) < 1", "sum(x^i, i, 0, inf) == 1/(1 - x)"),
        ("x > 0", "sum(i*exp(-x)*x^i/factorial(i), i, 0, inf) == x"),
    ],
)
def test_the_value_of_a_series(assumed, show):
    assert decide(Claim.parse(show, assume=[assumed])).verdict == "proved"


def test_a_quantified_hypothesis_keeps_the_sign_that_simplifies_it():
    shrinks = "all(abs(f(t + 1)) <= abs(q)*abs(f(t)), t, 0, inf)"
    claim = Claim.parse(
        "abs(f(n)) <= abs(q)^n*abs(f(0))", assume=["n >= 0", shrinks], int=["n"], real=["q"], function=["f"]
    )
    assert decide(claim).verdict == "proved"


def test_a_tail_that_leaves_out_one_term_does_not_crash_the_search():
    source = "2 <= n <= 5 |- sum(binomial(n, i), i, 1, n) <= 2^n*exp(-1/100)"
    assert about_numbers(source).verdict == "proved"


def test_a_sum_of_reciprocal_binomials_does_not_crash_the_search():
    assert about_numbers("n >= 1 |- sum(1/binomial(n, i), i, 0, n) <= 8/3", seconds=7).verdict != "refuted"


def test_a_bound_that_is_the_claim_ends_the_argument():
    assert about_numbers("x > -1 |- log(1 + x) <= x").argument == [
        "This is a textbook bound (log lies below its tangents)."
    ]


@pytest.mark.parametrize(
    ("source", "reason", "witness"),
    [
        ("|- exp(x) > 1 + x", "false", {"x": "0"}),
        ("|- x/x == 1", "undefined", {"x": "0"}),
        ("n >= 1 |- 2^n > n^2", "false", {"n": "2"}),
        ("n >= 1 |- harmonic(n) <= 2*log(n + 1/2)", "false", {"n": "1"}),
        ("x > 0 |- (x^2 - 2)^2 > 0", "false", {"x": "sqrt(2)"}),
        ("x > 0 |- (x - 1/3)^2 > 1e-13", "false", {"x": "1/3"}),
        ("x > 0 |- log(x) <= 100", "false", None),
        ("|- (-2)^x != 3", "undefined", None),
    ],
)
def test_refuted_at_the_simplest_point(source, reason, witness):
    judgement = about_numbers(source).judgement
    assert (judgement.verdict, judgement.reason) == ("refuted", reason)
    assert witness in (None, judgement.witness)


@pytest.mark.parametrize("source", ["x^2 < 0 |- x > 5", "exp(x) < x |- x == 1", "0 < n < 1 |- n > 5"])
def test_contradictory_assumptions_are_no_proof(source):
    assert about_numbers(source).verdict == "vacuous"


@pytest.mark.parametrize("change", ["t", "(t - 7)", "(3*t)", "(t/1000)", "(1/t)", "(2 - t)", "(a*t)"])
@pytest.mark.parametrize(
    "source",
    [
        "x > 0 |- log(x) <= x - 1",
        "x >= 0 |- log(1 + x) >= 2*x/(2 + x)",
        "0 <= x <= 1 |- exp(-x) <= 1 - x/2",
        "0 < x <= 1/2 |- 1 - x >= exp(-x - x^2)",
    ],
)
def test_a_proof_survives_a_change_of_variable(source, change):
    assert about_numbers(re.sub(r"\bx\b", change, source)).verdict == "proved"


def test_the_same_claim_gets_the_same_proof_whatever_came_before():
    source = "n >= 2 |- (1 + 1/n)^n < e < (1 + 1/n)^(n + 1)"
    first = about_numbers(source)
    about_numbers("n >= 2 |- (1 + 1/n)^n > 2")
    again = about_numbers(source)
    assert (again.verdict, again, again.effort) == ("proved", first, first.effort)


def test_unknown_shows_what_is_left_and_a_lemma_gets_past_it():
    assume = ["0 < p < 1/2"]
    hard = "p*exp(t*(1 - p)) + (1 - p)*exp(-t*p) <= exp((1 - 2*p)*t^2/(4*log((1 - p)/p)))"
    claim = Claim.parse(hard, assume=assume)
    decision = decide(claim, share=0.1)
    assert decision.verdict == "unknown"
    assert "exp" in decision.left and decision.slack and "Z3" in decision.tried
    weaker = Claim.parse(f"{hard} + p", assume=assume)
    lemma = Lemma.parse(claim, into=weaker, name="cited")
    assert decide(weaker, lemmas=[lemma]).certificate["lemmas"] == ["cited"]
