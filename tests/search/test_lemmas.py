"""Facts and hypotheses used by matching, and the choice among many assumptions."""

import pytest

from evoproof.audit.reading import read_claim
from evoproof.language import Claim
from evoproof.search import decide

TYPES = dict.fromkeys("fhF", "vector -> real") | {"p": "int -> vector", "m": "int, vector -> real"}
TYPES |= dict.fromkeys(("x", "y", "u", "best"), "vector") | dict.fromkeys(("L", "mu", "c"), "real")
TYPES |= {"n": "int", "k": "int"}
LEAST = "all(f(best) <= f(u), u)"


def decided(assume, show):
    return decide(Claim.parse(show, assume=assume, types=TYPES), seconds=20)


@pytest.mark.parametrize(
    ("assume", "show"),
    [
        (["L > 0", "smooth(f, L)", "y == x - grad(f, x)/L"], "f(y) <= f(x) - norm(grad(f, x))^2/(2*L)"),
        (
            ["mu > 0", "strongly_convex(f, mu)", "differentiable(f)", LEAST],
            "f(x) - f(best) <= norm(grad(f, x))^2/(2*mu)",
        ),
        (
            ["c > 0", "n >= 1", "all(p(i + 1) == p(i) - c*grad(f, p(i)), i, 1, n)"],
            "2*sum(dot(grad(f, p(i)), p(i) - y), i, 1, n)"
            " <= norm(p(1) - y)^2/c + c*sum(norm(grad(f, p(i)))^2, i, 1, n)",
        ),
        (["L > 0", "c > 0", "smooth(f, L)", "f(x - c*grad(f, x)) > f(x)"], "c > 2/L"),
        (["n >= 1", "convex(f)"], "f(sum(p(i), i, 1, n)/n) <= sum(f(p(i)), i, 1, n)/n"),
        (["convex(f)", "convex(h)", "all(F(u) == max(f(u), h(u)), u)"], "convex(F)"),
        (
            ["1 <= k <= n", "L > 0", "all(smooth(m(i, _), L), i, 1, n)"],
            "norm(grad(m(k, _), x) - grad(m(k, _), y)) <= L*norm(x - y)",
        ),
    ],
)
def test_a_step_of_descent_is_proved(assume, show):
    assert decided(assume, show).verdict == "proved"


@pytest.mark.parametrize(
    ("assume", "show"),
    [
        (["L > 0", "smooth(f, L)", "y == x - grad(f, x)/L"], "f(y) <= f(x) - norm(grad(f, x))^2/L"),
        (["mu > 0", "strongly_convex(f, mu)", LEAST], "f(x) - f(best) >= mu*norm(x - best)^2"),
        (["convex(f)", "all(F(u) == -f(u), u)"], "convex(F)"),
    ],
)
def test_a_counterexample_gives_the_function_in_closed_form(assume, show):
    decision = decided(assume, show)
    assert decision.verdict == "refuted"
    assert "u[1]" in decision.judgement.witness["f"]["otherwise"]


def among_many(show):
    others = [f"0 < w{i} < {i + 1}" for i in range(40)]
    return decide(read_claim(show, assume=[*others[:25], "a > b", *others[25:], "b > 1"]))


def test_only_the_assumptions_that_a_proof_needs_are_reported():
    assert among_many("a^2 > b").judgement.assumptions_used == [25, 41]


def test_a_counterexample_meets_the_irrelevant_assumptions_too():
    decision = among_many("a > b^2")
    assert decision.verdict == "refuted"
    assert len(decision.judgement.witness) == 42
