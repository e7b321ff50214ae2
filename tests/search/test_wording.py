"""The argument says what each rule about lemmas did."""

import pytest

from evoproof.language import Claim
from evoproof.search import decide

TYPES = {"f": "vector -> real", "h": "vector -> real", "F": "vector -> real", "x": "vector", "y": "vector"}
TYPES |= {"g": "real -> real", "a": "int -> vector", "b": "int -> vector", "n": "int"}


@pytest.mark.parametrize(
    ("assume", "show", "lines"),
    [
        (
            ["lipschitz(f, G)", "G >= 0", "norm(x - y) <= r"],
            "f(x) <= f(y) + G*r",
            [
                "Use the fact: a Lipschitz function changes slowly.",
                "The conclusion follows by adding up these:",
                "  `f(y) + G*norm(x - y) >= f(x)`",
                "  `r >= norm(x - y)`, times `G`",
            ],
        ),
        (
            ["all(f(u) == norm(u)^2/2, u: vector)"],
            "grad(f, x) == x",
            ["Differentiating `f(u) = norm(u)^2/2` gives `grad(f, u) = u`."],
        ),
        (
            ["convex(f)", "convex(h)", "all(F(u) == f(u) + h(u), u: vector)"],
            "convex(F)",
            ["By definition, `convex(F)` means "],
        ),
        (
            ["all(implies(u > 0, g(u) > 1), u: real)", "t > 2"],
            "g(t) + g(2*t) > 2",
            ["The condition of a hypothesis is met, so `g(2*t) > 1`."],
        ),
        (
            ["n >= 1", "all(a(k) == 2*b(k), k, 1, n)"],
            "sum(norm(a(k))^2, k, 1, n) == 4*sum(norm(b(k))^2, k, 1, n)",
            ["Inside `sum(norm("],
        ),
        (
            ["n >= 1", "x == sum(a(k), k, 1, n)/n"],
            "sum(norm(a(k) - x)^2, k, 1, n) == sum(norm(a(k))^2, k, 1, n) - n*norm(x)^2",
            ["Substitute `x = sum(a(i), i, 1, n)/n`.", "Expand by linearity."],
        ),
        (["g(t) > 1"], "exists(g(u) > 0, u: real)", ["Take the value `t`"]),
    ],
)
def test_the_argument_has_its_steps(assume, show, lines):
    argument = "\n".join(decide(Claim.parse(show, assume=assume, types=TYPES, others_real=True)).argument)
    assert [line for line in lines if line not in argument] == [], argument


def test_a_gap_that_rearranges_to_1_is_put_into_words():
    decision = decide(Claim.parse("sqrt(x + 1) - sqrt(x) > 0", assume=["x >= 0"]))
    assert decision.verdict == "proved" and decision.argument and not decision.fault


def test_a_counterexample_to_a_rate_along_even_numbers_is_put_into_words():
    given = ["a(n) = Omega(1)", "n == 2*floor(n/2)"]
    decision = decide(Claim.parse("a(n) = o(a(n))", assume=given, function=["a"], int=["n"], limit="n"))
    assert decision.verdict == "refuted" and not decision.fault
