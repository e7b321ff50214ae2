"""sin, cos, tan and atan in each part of the product."""

import math
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
import sympy
from flint import fmpq

from evoproof.advice import repairs
from evoproof.kernel import numeric
from evoproof.kernel.bounds import bounds_of
from evoproof.kernel.calculus import derivative, taylor_coefficients
from evoproof.kernel.formulas import conjuncts
from evoproof.kernel.normal import normal
from evoproof.language import Claim, Op, parse_formula, parse_term, text
from evoproof.language.terms import ZERO, number, variable
from evoproof.latex import parse_claim, typeset
from evoproof.report.sides import Failing, plot_of_sides
from evoproof.search import decide
from evoproof.search.forms.solving import zeros
from evoproof.search.sampling.multipliers import floats
from evoproof.symbolic import Bridge, taylor_bound
from tests.search.deciding import decided

X = variable("x")
TYPES = {"n": "int", "X": "random real", "a": "int -> real"}
each_function = pytest.mark.parametrize("name", ["sin", "cos", "tan", "atan"])


def at(term, x):
    return float(numeric.value(term, {X: fmpq(*Fraction(x).as_integer_ratio())}))


def growth(show, seconds=10):
    return decide(Claim.parse(show, types={"n": "int"}, limit="n", others_real=True), seconds=seconds).verdict


@pytest.mark.parametrize(
    "source",
    [
        "x >= 0 |- sin(x) <= x",
        "|- 1 - cos(x) <= x^2/2",
        "0 <= x <= pi/2 |- sin(x) >= 2*x/pi",
        "0 <= x < pi/2 |- tan(x) >= x",
        "|- abs(atan(x) - atan(y)) <= abs(x - y)",
        "|- sin(x) + cos(x) <= sqrt(2)",
        "|- sin(x)^2 + cos(x)^2 == 1",
        "|- cos(x - y) == cos(x)*cos(y) + sin(x)*sin(y)",
        "|- 1 - cos(x) == 2*sin(x/2)^2",
        "|- cos(3*x) == 4*cos(x)^3 - 3*cos(x)",
        "|- cos(pi/2 - x) == sin(x)",
        "|- cos(x + 2*n*pi) == cos(x)",
        "|- cos(n*pi) == (-1)^n",
        "|- sin(2*pi/3) == sqrt(3)/2",
        "|- tan(pi/4) == 1",
        "|- atan(sqrt(3)) == pi/3",
        "|- tan(atan(x)) == x",
        "n >= 1 |- sum(1 - cos(a(k)), k, 1, n) <= sum(a(k)^2, k, 1, n)/2",
        "|- E[cos(X)] >= 1 - E[X^2]/2",
        "|- E[sin(X)]^2 + E[cos(X)]^2 <= 1",
    ],
)
def test_true_claims_are_proved(source):
    assert decided(source, types=TYPES).verdict == "proved"


@pytest.mark.parametrize(
    "source",
    [
        "|- sin(x) <= x",
        "0 <= x <= pi/2 |- sin(x) >= 0.7*x",
        "0 <= x <= pi/2 |- tan(x) >= x",
        "|- cos(x + y) == cos(x)*cos(y) + sin(x)*sin(y)",
        "|- sin(x + n*pi) == sin(x)",
        "|- cos(y*pi)^2 == 1",
        "|- atan(x) <= 1.5",
        "n >= 1 |- sum(sin(k), k, 1, n) >= 0",
        "|- E[sin(X)] <= sin(E[X])",
    ],
)
def test_false_claims_are_refuted(source):
    assert decided(source, types=TYPES).verdict == "refuted"


@pytest.mark.parametrize(
    ("show", "verdict"),
    [
        ("sin(1/n) == O(1/n)", "proved"),
        ("sin(1/n) - 1/n + 1/(6*n^3) == Theta(1/n^5)", "proved"),
        ("sin(c + 1/n) - sin(c) == O(1/n)", "proved"),
        ("tan(1/n) == Theta(1/n)", "proved"),
        ("sin(n)/n == o(1)", "proved"),
        ("pi/2 - atan(n) == Theta(1/n)", "proved"),
        ("pi/2 + atan(1 - n) == Theta(1/n)", "proved"),
        ("cos(1/n)^(n^2) - exp(-1/2) == o(1)", "proved"),
        ("sum(sin(1/k), k, 1, n) == Theta(log(n))", "proved"),
        ("sin(1/n) == O(1/n^2)", "refuted"),
        ("n*cos(1/n) == O(1)", "refuted"),
        ("pi/2 - atan(1 - n) == o(1)", "refuted"),
    ],
)
def test_growth(show, verdict):
    assert growth(show) == verdict


@pytest.mark.parametrize(
    "show", ["sin(n) == o(1)", "1 + sin(n) == Theta(1)", "sin(n) - sin(n + 1) == o(1)", "tan(n) == O(1)"]
)
def test_what_oscillates_is_not_taken_to_settle(show):
    assert growth(show, seconds=1) != "proved"


@each_function
def test_normal_forms_keep_the_value_at_every_shift(name):
    for sign, sixths in product((1, -1), range(-14, 15)):
        term = normal(parse_term(f"{name}({sign}*x + {sixths}*pi/6)"))
        assert normal(term) is term
        assert at(term, 0.375) == pytest.approx(getattr(math, name)(sign * 0.375 + sixths * math.pi / 6))


@each_function
def test_intervals_and_floats_agree_with_the_function(name):
    term, places = normal(parse_term(f"{name}(x)")), np.linspace(0.25, 0.5, 9)
    values = [getattr(math, name)(x) for x in places]
    assert floats(term, {X: places}) == pytest.approx(values)
    within = bounds_of(tuple(conjuncts(normal(parse_formula("1/4 <= x <= 1/2"))))).range(term)
    assert min(values) - 0.1 < float(within.low) <= min(values) + 1e-15
    assert max(values) + 0.1 > float(within.high) >= max(values) - 1e-15


@each_function
def test_the_derivative_is_the_slope(name):
    function = getattr(math, name)
    slope = (function(0.500001**2) - function(0.499999**2)) / 2e-6
    assert at(derivative(normal(parse_term(f"{name}(x^2)")), X), 0.5) == pytest.approx(slope)


def test_the_gradient_of_a_function_that_a_formula_gives():
    assume, types = ["all(f(u) == sin(u) + atan(u), u: real)"], {"f": "real -> real", "x": "real"}
    claim = Claim.parse("grad(f, x) == cos(x) + 1/(1 + x^2)", assume=assume, types=types)
    assert decide(claim).verdict == "proved"


def test_taylor_coefficients():
    expected = [number(Fraction(c)) for c in ("0", "1", "0", "-1/3", "0", "1/5")]
    assert taylor_coefficients(Op.ATAN, ZERO, 6) == expected


def test_a_zero_is_found_from_the_record():
    (place,) = zeros(normal(parse_term("cos(2*x)")), X)
    assert at(place, 0) == pytest.approx(math.pi / 4)


@each_function
def test_sympy_both_ways(name):
    bridge, term = Bridge(), parse_term(f"{name}(x)")
    assert bridge.to_sympy(term) == getattr(sympy, name)(sympy.Symbol("x", real=True))
    assert Bridge().to_term(bridge.to_sympy(term)) is term


def test_a_function_that_sympy_brings_in_comes_back():
    bridge = Bridge()
    assert text(bridge.to_term(bridge.to_sympy(parse_term("tan(pi/2 - x)")))) == "1/tan(x)"


def test_a_taylor_bound_on_the_whole_line():
    bound = taylor_bound("cos(x)", order=1, low="-inf", high="inf")
    assert (text(bound.claim.show), bound.proved) == ("1 - x^2/2 <= cos(x) <= 1 + x^2/2", True)


@pytest.mark.parametrize(
    ("show", "assume", "repair"),
    [
        ("sin(x) <= x", [], "assume `x >= 0`"),
        ("1 - cos(x) <= x^2/3", [], "write `x^2/2` for `x^2/3`"),
        ("sin(x) >= 0.7*x", ["0 <= x <= pi/2"], "write `2/pi*x` for `7/10*x`"),
        ("tan(x) >= x", ["0 <= x <= pi/2"], "assume `cos(x) != 0`"),
    ],
)
def test_repairs(show, assume, repair):
    claim = Claim.parse(show, assume=assume, others_real=True)
    assert repair in [found.description for found in repairs(claim, decide(claim))]


@each_function
def test_the_plot_has_the_function(name):
    plot = plot_of_sides(Failing(Claim.parse(f"{name}(x) <= 1/2", others_real=True), {"x": "1"}))
    curve = plot.series[0]
    assert list(curve.y) == pytest.approx([getattr(math, name)(x) for x in curve.x], rel=1e-3)


@pytest.mark.parametrize(
    ("name", "latex"), [("sin", r"\sin"), ("cos", r"\cos"), ("tan", r"\tan"), ("atan", r"\arctan")]
)
def test_latex_out_and_in(name, latex):
    assert typeset(parse_term(f"{name}(x)")) == f"{latex}(x)"
    assert text(parse_claim(rf"{latex}^2 x \le {latex}(2y)").show) == f"{name}(x)^2 <= {name}(2*y)"
