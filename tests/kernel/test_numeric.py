"""Evaluation at a point, against the independent evaluator."""

from contextlib import suppress
from fractions import Fraction

import pytest
from flint import arb, fmpq

from evoproof.kernel import numeric
from tests import independent
from tests.kernel.notation import lines, seeded, term, written
from tests.kernel.samples import drawn, is_defined, points

EXACT = """
0^0 | 0^pi | 0^(1/2) | pi^0 | 1^pi | (-2)^(-3) | (-1)^(10^30 + 1) | (-1)^(10^30) | (8/27)^(-2/3) | 4096^(1/12)
log(1) | log(8, 2) | log(1/9, 3) | log2(2^70) | exp(0) | sinh(0) | cosh(0) | tanh(0) | floor(-7/2) | ceil(7/2)
floor(10^40*pi) | ceil(-e) | factorial(0) | factorial(20) | binomial(3, 4) | binomial(4, 4) | binomial(50, 48)
binomial(10^9, 10^9 - 1) | harmonic(0) | harmonic(30) | max(1, 3, 2) | min(2, 1, pi) | abs(-3)
sum(i, i, 3, 2) | prod(i, i, 3, 2) | sum(1/i, i, 1, 50) | prod(i, i, 2, 40) | sum(sum(i*j, j, i, 4), i, -1, 3)
sum(i, i, 2, 2) | sqrt(4/9) | 0^(0*pi) | prod(i, i, 1, 1000) | sum(i, i, 10^6, 10^6 + 1)
"""
INEXACT = """
pi^3 | (-pi)^9 | pi^(-2) | 2^(1/2) | (2/3)^(1/2) | (4/3)^(1/2) | 3^(10^6) | log(1 + 1/10^40) | log(1/3)
log(pi) | log2(2^70 - 1) | log(9, e) | sinh(1) | cosh(1) | tanh(1) | factorial(2500) | binomial(9000, 4000)
harmonic(2500) | max(exp(log(2)), 2) | min(2, exp(log(2))) | root(x^3 - 3*x + 1, 1) | root(x^3 - 3*x + 1, 3)
root(x^3 - 2, 1) | sum(1/i^9, i, 1, 400) | sum(exp(i), i, 1, 3) | (pi - pi)^2
"""
UNDEFINED = """
1/0 | 0^(-1) | 0^(-pi) | (-1)^(1/2) | (-2)^pi | sqrt(-1) | log(0) | log(-pi) | log(2, 1) | factorial(-1)
factorial(1/2) | factorial(pi) | binomial(-1, 2) | binomial(1/2, 1) | harmonic(-1) | sum(i, i, 1/2, 2)
sum(i, i, 1, 3/2) | root(x^2 + 1, 1) | root(x^2 - 2, 0) | root(x^2 - 2, 3) | (1/0)^0
"""
UNDECIDED = """
1/(pi - pi) | (pi - pi)^(-1) | sqrt(pi - pi) | log(pi - pi) | floor(exp(log(2))) | factorial(exp(log(2)))
factorial(9^9^9^9^9) | floor(exp(10^9)) | sum(1/2^i, i, 1, inf) | sum(i, i, 1, 10^12) | x | a(1)
sum(sum(j, j, 1, 1000), i, 1, 1000) | sum(sum(sum(j, j, 1, 100), i, 1, 100), k, 1, 100)
"""
TRUE = """
1 < 2 <= 2 | not 1 < 1 | 1 != 2 | not 2 < 1 < 3 | 1 > 0 or 1/0 > 0 | not (1 < 0 and 1/0 > 0)
not (1 > 0 and 1 < 0) | all(0 < i < 3, i, 1/2, 5/2) | not all(i > 1, i, 1/2, 3) | not all(i < 2, i, 0, 5/2)
1 + exp(-1000) > 1 | log(1 + 1/10^2000) > 0 | log(1/10^2000) < -1
"""


def _value(source, point=()):
    def compute():
        return numeric.value(written(source), {written(k): numeric.value(written(v), {}) for k, v in point})

    return numeric.precisely(compute)


def _encloses(ball, source, at=None):
    ends = [arb(ball).mid().man_exp(), arb(ball).rad().man_exp()]
    middle, radius = (f"({mantissa})*2^({exponent})" for mantissa, exponent in ends)
    return independent.truth(f"abs({source} - {middle}) <= {radius}", at) != "false"


def test_rational_values_are_exact():
    for source in lines(EXACT):
        result = _value(source)
        assert type(result) is fmpq and Fraction(str(result)) == independent.value(source, bits=400), source


def test_other_values_are_enclosed_tightly():
    for source in lines(INEXACT):
        ball = _value(source)
        assert type(ball) is arb and ball.rad() < 1e-15 * (1 + abs(ball)) and _encloses(ball, source), source


@pytest.mark.parametrize(
    ("table", "problem"),
    [(UNDEFINED, numeric.Undefined), (UNDECIDED, numeric.Undecided)],
    ids=["undefined", "undecided"],
)
def test_no_value(table, problem):
    for source in lines(table):
        with pytest.raises(problem):
            pytest.fail(f"{source} is {_value(source)}")
        assert numeric.constant_sign(written(source)) is None


def test_truth():
    for formula in [*map(written, lines(TRUE)), term("true")]:
        assert numeric.precisely(lambda formula=formula: numeric.truth(formula, {})) is True, formula
    at = {written("n"): fmpq(3)}
    assert numeric.truth(term("exists(i == 2, i, 1, n)"), dict(at)) is True
    assert numeric.truth(term("exists(i == 4, i, 1, n)"), dict(at)) is False
    assert numeric.truth(term("false"), {}) is False
    assert numeric.value(term("2*indicator(n > 0) + indicator(n < 0)"), dict(at)) == 2
    for source in ["2 < 1 < 1/0", "all(1/i > 0, i, -1, 1)"]:
        with pytest.raises(numeric.Undefined):
            numeric.truth(written(source), {})
    with pytest.raises(numeric.Undecided):
        numeric.truth(term("surely(X > 0)"), {})
    assert [numeric.constant_sign(written(s)) for s in ("e - pi", "0", "pi - e", "pi - pi")] == [
        -1,
        0,
        1,
        None,
    ]


@seeded(150)
def test_random_expressions(random):
    source = drawn(random)
    for at in points(random, 3):
        with suppress(numeric.Undecided):
            try:
                result = _value(source, at.items())
            except numeric.Undefined:
                assert not is_defined(source, at), (source, at)
            else:
                assert is_defined(source, at) is not False, (source, at)
                assert not arb(result).is_finite() or _encloses(result, source, at), (source, at)
