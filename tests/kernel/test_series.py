"""Expansions, against known series and against the independent evaluator."""

import re
from fractions import Fraction
from random import Random

import pytest

from evoproof.kernel import ProofError
from evoproof.kernel.algebra import add, minus, mul
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import normal
from evoproof.kernel.rings import is_zero
from evoproof.kernel.scales import SignNeeded
from evoproof.kernel.series import _unrounded
from evoproof.language import parse_term
from evoproof.language.terms import EULER, substitute, variable
from evoproof.language.types import Sort
from evoproof.search.engine.oracle import Oracle
from evoproof.search.forms.display import written
from evoproof.search.forms.effort import Effort
from evoproof.search.methods.limits.expanding import Recorded, function_of
from evoproof.search.methods.table import METHODS
from tests.independent import truth
from tests.kernel.notation import lines

N = variable("n", Sort.INT)


# The length, the hypotheses, a term, and its whole expansion.
EXPANSIONS = """
7 | | harmonic(n) ~ log(n); euler; 1/(2*n); -1/(12*n^2); 1/(120*n^4); O 1/n^6
7 | | log(factorial(n)) ~ n*log(n); -n; log(n)/2; log(2)/2 + log(pi)/2; 1/(12*n); -1/(360*n^3); O 1/n^5
7 | | exp(harmonic(n) - log(n) - 1/(2*n) + 1/(12*n^2) - 1/(120*n^4)) ~ exp(euler); O 1/n^6
3 | | log(1 + 1/n) ~ 1/n; -1/(2*n^2); 1/(3*n^3); O 1/n^4
3 | | exp(1/n) ~ 1; 1/n; 1/(2*n^2); O 1/n^3
3 | | 1/(1 - n) ~ -1/n; -1/n^2; -1/n^3; O 1/n^4
3 | | (a*n + 1)^2 ~ a^2*n^2; 2*a*n; 1
3 | | abs(1 - n) ~ n; -1
3 | | abs(a*n^2 + n + 1) ~ abs(a)*n^2; O n
1 | | abs(a*n + a) ~ abs(a)*n; O 1
3 | | max(n, n^2) ~ n^2
3 | a > 0 | max(a*n, log(n)) + max(a*n, n^2) + max(a*n^3, n) + min(a*n^4, n^5) ~ a*n^4; a*n^3; n^2; O n
3 | a < 0 | max(a*n, log(n)) ~ log(n)
3 | | (-1)^n ~ 2*share - 1
3 | | (-1)^(2*n*(n + 1))*n ~ n
3 | | floor(n/2) ~ n/2; -share
3 | | floor(n + 3/2 + 1/n) ~ n; 1
3 | | floor(((n + 1)^2 - n^2)/2 + 1/2) ~ n; 1
3 | | floor(n + a/n) ~ n; -share; a/n
1 | | floor(sqrt(n^2 + 1)) ~ n; O 1
2 | | floor(n^2*log(1 + 1/n)) ~ n; -1
3 | | floor(2^n/4 + 1/3) ~ 2^n/4
3 | | floor(3^n/2) ~ 3^n/2; -share
3 | | floor(1/n)*log(n + 1) + exp(1/n)*floor(1/n) + n ~ n
3 | | sum(a*floor(n/i) + 1, i, 1, n) ~ a*n*log(n); (1 + K2 - a*share)*n; O 1
3 | | sum(i*floor(i/2), i, 1, n) ~ n^3/6; O n^2
3 | | sum(1/(n - i), i, 1, floor(n/2)) ~ log(2); O 1/n
3 | | sum(sum(1/j^3, j, i, inf), i, 1, n) ~ sum(sum(1/j^3, j, i, inf), i, 1, inf); -1/(2*n); O 1/n^2
3 | | floor(5*exp(1/n)/2) ~ 2
3 | a == 0 | floor(5*n^a/2) ~ (5/2 - share)*n^a
3 | | sum(1/i^2, i, 1, n) ~ sum(1/i^2, i, 1, inf); -1/n; O 1/n^2
3 | | sum(n*(i + 1)/i^3, i, 1, n) ~ n*sum(1/i^2 + 1/i^3, i, 1, inf); -1; O 1/n^2
3 | | sum(1/(i - n), i, n + 1, 3*n) ~ log(n); K + log(2); O 1/n
3 | | sum(n/(i*(i + n)), i, 1, n) ~ log(n); K - log(2); O 1/n
3 | | sum(1/(i - n)^2, i, n + 1, inf) ~ sum(1/(i + 1)^2, i, 0, inf)
3 | j > 1 | sum(exp(i)*(i + n), i, 1, j) ~ n*sum(exp(i), i, 1, j); sum(i*exp(i), i, 1, j)
7 | | exp(2*n^8/(n + 1)) ~ exp(2*(n^7 - n^6 + n^5 - n^4 + n^3 - n^2) + (15 + 2*share)*n/8)
4 | a == 0 | n^2 + n + 2*n^a + 3*n^(2*a) + 5 + 1/n ~ n^2; n; 10; 1/n
4 | a == 0 | 1/(a*n^2 + n) ~ 1/n
4 | a > 0; b > 0 | log(a*b*n) ~ log(n); log(a) + log(b)
4 | a > 0 | sqrt(a^2*n) ~ a*sqrt(n)
4 | a > 0 | 1/(n*(sqrt(a) + 1)^2/(a + 2*sqrt(a) + 1) - n - 1) ~ -1
"""
# The length, and a term that has no expansion of that length.
NO_EXPANSION = """
3: sqrt(1 - n) | 3: log(1 - n) | 3: 1/floor(1/n) | 3: harmonic(-n) | 3: factorial(floor(3 + 1/n) + 1/n)
6: exp(n^9/(n + 1)) | 1: exp(n + 1) | 7: exp(n^9*(log(n + 1) - log(n) - sum(-(-1/n)^i/i, i, 1, 7)))
3: sum(floor(n/i)/2^i, i, 1, inf) | 3: sum(1/(i^2 + n) + 1/i^2, i, 1, inf)
7: binomial(n + floor(1/n), n) | 3: sum(1/(i^2 + 1), i, -2*n, -n)
7: exp(n^8 + n^7 + n^6 + n^5 + n^4 + n^3 + a*n^2 + n)
"""


def term(source):
    read = parse_term(source, {"n": Sort.INT, "i": Sort.INT, "j": Sort.INT})
    return normal(substitute(read, {variable("euler"): EULER}))


def expansion(length, given=""):
    goal = Goal.of([term(formula) for formula in given.split(";") if formula.strip()], term("a + b > j"))
    return Recorded(Oracle(Effort(60), METHODS), goal, N, length)


def total(terms):
    return add(*(mul(coefficient, function_of(scale, N)) for scale, coefficient in terms))


@pytest.mark.parametrize(
    ("source", "start"),
    [
        ("(1 + 1/n)^n", "e - e/(2*n) + 11*e/(24*n^2)"),
        ("n^(1/n)", "1 + log(n)/n + log(n)^2/(2*n^2)"),
        ("binomial(2*n, n)/4^n*sqrt(pi*n)", "1 - 1/(8*n) + 1/(128*n^2)"),
        ("harmonic(2*n) - harmonic(n)", "log(2) - 1/(4*n) + 1/(16*n^2)"),
        ("sum(1/(n + i), i, 1, n)", "log(2) - 1/(4*n)"),
        ("sum(1/i^2, i, n, inf)", "1/n + 1/(2*n^2)"),
        ("sum(i*2^i, i, 1, n)", "2*n*2^n - 2*2^n"),
        ("sum(n/(i*(n - i)), i, 1, n - 1)", "2*log(n)"),
        ("sum(sum(1/(j - i), j, i + 1, n), i, 1, n - 1)", "n*log(n)"),
        ("sum(floor(n/i), i, 1, n)", "n*log(n)"),
        ("floor(log2(2^n + 1))", "n"),
        ("floor(log2(2^n - 1))", "n - 1"),
        ("ceil(sqrt(n^2 + n))", "n + 1"),
        ("floor((2^n + 1)/2)", "2^n/2"),
        ("(-1)^(2*n + 1)*n", "-n"),
        ("binomial(n, 2*n) + min(n, n^2)", "n"),
    ],
)
def test_known_series(source, start):
    terms = expansion(7).of(term(source)).terms
    assert any(is_zero(minus(total(terms[:count]), term(start))) for count in range(1, 4))


@pytest.mark.parametrize("entry", EXPANSIONS.strip().splitlines())
def test_whole_expansions(entry):
    length, given, source, expected = re.split("[|~]", entry)
    known, _, error = expected.partition("; O ")
    series = expansion(int(length), given).of(term(source))
    for found, wanted in zip(series.terms, known.split(";"), strict=True):
        assert is_zero(minus(total([found]), term(wanted))), (found, wanted)
    assert (series.error and function_of(series.error, N)) is (term(error) if error else None)


@pytest.mark.parametrize("entry", lines(NO_EXPANSION))
def test_no_expansion(entry):
    length, source = entry.split(":")
    with pytest.raises(ProofError):
        expansion(int(length)).of(term(source))


def test_a_sign_is_1_or_minus_1():
    assert [expansion(3, "a > 0").sign(term(source)) for source in ("a", "-a")] == [1, -1]


def test_rounding_errors_add_up_only_under_a_weight_of_one_sign():
    assert _unrounded(term("sum((-1)^i*floor(i/3), i, 1, n)"), N) is None


def test_a_coefficient_that_is_0_in_disguise():
    assert expansion(3).sign(term("1/(a + 1) + a/(a + 1) - 1")) == 0


def test_a_sign_that_is_needed_is_named():
    with pytest.raises(SignNeeded) as error:
        expansion(3).of(term("1/(a*n + 1)"))
    assert error.value.term is term("a")


def expression(random, depth):
    if depth == 0:
        return random.choice(
            ["n", "n", "1/n", "2", "1/2", "sqrt(n)", "n^2", "(-1)^n", "harmonic(n)", "3*n/2"]
        )
    shape = random.choice(
        [
            *("A + B", "A - B", "A - B", "A*B", "A/B", "A^2", "abs(A)", "max(A, B)", "min(A, B)"),
            *("floor(A)", "ceil(A)", "sqrt(A)", "log(A)", "exp(1/A)", "log(1 + A/n^3)", "(1 + 1/A)^3"),
        ]
    )
    inner = {name: f"({expression(random, random.randrange(depth))})" for name in "AB"}
    return "".join(inner.get(letter, letter) for letter in shape)


@pytest.mark.parametrize("seed", range(4))
def test_eventual_signs_agree_with_evaluation(seed):
    random, confirmed = Random(seed), 0
    for _ in range(60):
        source = expression(random, 4)
        try:
            side = expansion(4).eventual_sign(term(source))
        except ProofError:
            continue
        for n in (10**60, 10**60 + 1, 10**60 - 1, 7**70 + 3):
            outcome = truth(f"{source} {['==', '>', '<'][side]} 0", {"n": Fraction(n)})
            assert outcome != "false", (source, n)
            confirmed += outcome == "true"
    assert confirmed > 80


@pytest.mark.parametrize(
    "source",
    ["sum(sqrt(i), i, n, 2*n)", "sum(log(i)/i, i, n, 3*n)", "sum(3^i/i, i, 1, n)", "sum(i/(i + n), i, 1, n)"],
)
def test_the_error_term_of_a_sum_covers_what_is_left(source):
    series = expansion(4).of(term(source))
    known, error = written(total(series.terms)), written(function_of(series.error, N))
    assert len(series.terms) >= 2
    for n in ("50", "800"):
        assert truth(f"abs({source} - ({known})) < 10*{error}", {"n": n}) == "true"
