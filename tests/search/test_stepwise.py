"""The method for a paper's links: it cancels, enters sums and means, and chooses its hypotheses."""

import re

import pytest

from evoproof.language import Claim
from evoproof.search import decide

TYPES = {
    "v": "int -> random vector",
    "h": "int, int -> random vector",
    "z": "int -> vector",
    "u": "vector",
    "f": "int, vector -> real",
    "g": "vector -> real",
    "a": "int -> real",
    "R": "int -> real",
    "F": "sigma",
    "n": "int",
    "m": "int",
}
CLUTTER = ["all(a(i) <= a(i + 1) + norm(z(i)), i)", "g(u) <= norm(u - z(0))^2 + c"]
# Each show is true with 1 in place of the braces, and false with 1/2.
CASES = {
    "a sum in a mean": ("E[norm(1/n*sum(v(i), i, 1, n))^2] <= {}/n*sum(E[norm(v(i))^2], i, 1, n)",),
    "a property under both": (
        "sum(E[norm(grad(f(i, _), v(i)) - grad(f(i, _), u))^2], i, 1, n)"
        " <= {}*L^2*sum(E[norm(v(i) - u)^2], i, 1, n)",
        "all(smooth(f(i, _), L), i)",
    ),
    "given a sigma": (
        "sum(E[2*dot(v(i), u) | F], i, 1, n) <= {}*sum(E[norm(v(i))^2 + norm(u)^2 | F], i, 1, n)",
    ),
    "equal shares": (
        "1/n*sum(sum(E[norm(h(i, j))^2], j, 1, m), i, 1, n) <= {}*m*G^2",
        "m >= 1",
        "all(all(E[norm(h(i, j))^2] <= G^2, j), i)",
    ),
    "a hypothesis added up": (
        "sum(E[norm(v(t))^2], t, 0, n - 1) <= g(v(0)) - E[g(v(n))] + {}*n*s^2",
        "v(0) == u",
        "all(E[norm(v(t))^2] <= E[g(v(t))] - E[g(v(t + 1))] + s^2, t)",
    ),
    "a name for a sum": (
        "R(n) <= {}*sum(norm(z(t))^2, t, 1, n)",
        "R(n) == sum(f(t, u), t, 1, n)",
        "all(f(t, u) <= norm(z(t))^2, t)",
    ),
    "the bound before": (
        "E[g(v(1)) | F] <= g(v(0)) + {}*(norm(v(0))^2 + norm(u)^2)",
        "E[g(v(1)) | F] <= g(v(0)) + 2*dot(v(0), u)",
    ),
    "a recurrence": (
        "E[norm(v(n))^2] <= {}*r^n*norm(u)^2",
        "v(0) == u",
        "r > 0",
        "all(E[norm(v(t + 1))^2] <= r*E[norm(v(t))^2], t)",
    ),
}


def verdict(name, factor, seconds):
    show, *assume = CASES[name]
    show, assume = show.format(factor), [*assume, "n >= 1", *CLUTTER]
    used = set(re.findall(r"\w+", " ".join([show, *assume])))
    types = {name: kind for name, kind in TYPES.items() if name in used}
    claim = Claim.parse(show, others_real=True, assume=[f"defined({show})", *assume], types=types)
    return decide(claim, seconds=seconds, stepwise=True).verdict


@pytest.mark.parametrize("name", CASES)
def test_proved(name):
    assert verdict(name, "1", 10) == "proved"


@pytest.mark.parametrize("name", ["a sum in a mean", "a hypothesis added up", "the bound before"])
def test_not_with_a_smaller_constant(name):
    assert verdict(name, "(1/2)", 0.2) == "unknown"
