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


@pytest.mark.parametrize(
    ("assume", "show"),
    [
        # A bound on a norm is needed for its square.
        (
            ["L > 0", "0 <= c <= 1", "smooth(f, L)", "norm(u - x) <= mu", "y == x + c*(u - x)"],
            "f(y) <= f(x) + c*dot(grad(f, x), u - x) + c^2*L*mu^2/2",
        ),
        # A fact about each member of a family, added up.
        (
            ["n >= 1", "L > 0", "all(smooth(m(i, _), L), i, 1, n)"],
            "norm(sum(grad(m(i, _), p(i)) - grad(m(i, _), x), i, 1, n))^2"
            " <= n*L^2*sum(norm(p(i) - x)^2, i, 1, n)",
        ),
        # The three-point property of a proximal step.
        (
            ["c > 0", "convex(h)", "all(h(y) + norm(y - x)^2/c <= h(u) + norm(u - x)^2/c, u)"],
            "h(y) + norm(y - x)^2/c + norm(best - y)^2/c <= h(best) + norm(best - x)^2/c",
        ),
        # Induction, where a function takes a vector.
        (
            ["n >= 0", "0 < c < 1", "all(f(p(i + 1)) <= c*f(p(i)), i, 0, inf)"],
            "f(p(n)) <= c^n*f(p(0))",
        ),
    ],
)
def test_a_step_with_several_ingredients_is_proved(assume, show):
    assert decided(assume, show).verdict == "proved"


def test_a_counterexample_follows_two_coupled_recurrences():
    assume = [
        "n >= 0",
        "0 < c < 1",
        "q(0) == p(0)",
        "all(p(i + 1) == q(i)/2, i, 0, inf)",
        "all(q(i + 1) == p(i + 1) + c*(p(i + 1) - p(i)), i, 0, inf)",
    ]
    types = TYPES | {"q": "int -> vector"}
    decision = decide(Claim.parse("norm(p(n + 1)) <= norm(p(n))", assume=assume, types=types), seconds=20)
    assert decision.verdict == "refuted"
    assert all("recurrence" in decision.judgement.witness[name] for name in "pq")


def test_a_counterexample_may_be_a_rotation():
    types = TYPES | {"V": "vector -> vector"}
    claim = Claim.parse("norm(x - V(x)) <= norm(x)", assume=["all(dot(V(u), u) == 0, u)"], types=types)
    decision = decide(claim, seconds=20)
    assert decision.verdict == "refuted"
    assert len(decision.judgement.witness["x"]) == 2


@pytest.mark.parametrize(
    ("assume", "show"),
    [
        (
            ["n >= 1", "c > 0", "all(implies(c != 0, a(i) <= (b(i) - b(i + 1))/c), i)"],
            "sum(a(i), i, 1, n) <= (b(1) - b(n + 1))/c",
        ),
        (["n >= 0", "0 < c < 1", "all(a(i + 1) <= c*a(i) + 1, i)"], "a(n) <= c^n*a(0) + 1/(1 - c)"),
        (["0 <= k <= n", "c > 0", "all(implies(0 <= i <= n, a(i + 1) <= c*a(i)), i)"], "a(k) <= c^k*a(0)"),
    ],
)
def test_a_recurrence_may_be_stated_for_every_integer_and_under_a_guard(assume, show):
    types = TYPES | dict.fromkeys("ab", "int -> real")
    assert decide(Claim.parse(show, assume=assume, types=types), seconds=20).verdict == "proved"
