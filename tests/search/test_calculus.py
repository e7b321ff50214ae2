"""Integrals, derivatives, limits and Gamma, from the claim to the words."""

import pytest

from tests.search.deciding import decided

TYPES = {"f": "real -> real", "g": "real -> real"}


def decision(source):
    return decided(
        source, seconds=60, types={name: kind for name, kind in TYPES.items() if f"{name}(" in source}
    )


@pytest.mark.parametrize(
    "source",
    [
        "c > 0 |- integral(x*exp(-c*x), x, 0, inf) == 1/c^2",
        "|- integral(1/(x*(x + 1)), x, 1, 2) == log(4/3)",
        "|- integral(1/(1 + x^2), x, -inf, inf) == pi",
        "|- integral(exp(-x^2), x, -inf, inf) == sqrt(pi)",
        "|- integral(x*sin(x), x, 0, 1) == sin(1) - cos(1)",
        "|- integral(abs(x), x, -1, 2) == 5/2",
        "x > 0 |- diff(log(x), x) == 1/x",
        "x > 0 |- integral(1/sqrt(x), x, 0, x) == 2*sqrt(x)",
        "|- lim(sin(a*x)/x, x, 0) == a",
        "a > 0 |- Gamma(a + 2) == a*(a + 1)*Gamma(a)",
    ],
)
def test_closed_forms(source):
    assert decision(source).verdict == "proved"


@pytest.mark.parametrize(
    "source",
    [
        "continuous(f); a <= b |- abs(integral(f(x), x, a, b)) <= integral(abs(f(x)), x, a, b)",
        "continuous(f) |- integral(f(x), x, a, b) + integral(f(x), x, b, c) == integral(f(x), x, a, c)",
        "continuous(f) |- 2*integral(f(2*x), x, 0, a) == integral(f(x), x, 0, 2*a)",
        "increasing(f) |- integral(f(x), x, 0, 1) <= f(1)",
    ],
)
def test_unknown_integrands(source):
    assert decision(source).verdict == "proved"


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("|- integral(1/x^2, x, -1, 1) == -2", "undefined"),
        ("|- integral(1/x, x, 1, inf) >= 0", "undefined"),
        ("|- integral(log(x), x, x, 1) <= 0", "undefined"),
        ("continuous(f) |- integral(f(x)^2, x, a, b) >= 0", "false"),
        ("|- lim(x/log(x), x, inf) == 0", "undefined"),
        ("|- diff(x*exp(x), x) == exp(x)", "false"),
        ("|- lim((1 + 2/x)^x, x, inf) == e", "false"),
    ],
)
def test_slips_are_refuted(source, reason):
    assert decision(source).judgement.reason == reason


def test_the_argument_names_the_antiderivative():
    argument = decision("|- integral(log(x), x, 0, 1) == -1").argument
    assert argument[0] == "With the antiderivative `x*log(x) - x`, `integral(log(u), u, 0, 1) == -1`."
