"""Certificates of sums of squares. The tactic runs alone here, so that Z3 cannot stand in for it."""

import pytest
from flint import fmpq_mpoly_ctx

from evoproof.kernel.formulas import conjuncts
from evoproof.kernel.meaning import proof_goal
from evoproof.kernel.proofs import check
from evoproof.language import Claim
from evoproof.search import decide
from evoproof.search.engine.oracle import Oracle
from evoproof.search.forms.effort import Effort
from evoproof.search.methods.squares.certifying import EXACT, SMALL, certify
from evoproof.search.methods.squares.gram import Block, decompose
from evoproof.search.methods.table import METHODS

POSITIVE = ["a > 0", "b > 0", "c > 0"]


def rules_of(show, assume, level, *, pruning=True):
    goal = proof_goal(Claim.parse(show, assume=assume))
    goal = goal.then(conjuncts(goal.show)[-1])
    oracle = Oracle(Effort(60), METHODS, pruning=pruning)
    list(certify(oracle, goal, level=level, names=range(2, 10)))
    if goal not in oracle.proofs:
        return None
    assert oracle.proofs[goal].rule != "z3"
    return {step.rule for _, step in check(goal, oracle.proofs[goal])}


@pytest.mark.parametrize(
    ("show", "assume"),
    [
        ("a/(b + c) + b/(c + a) + c/(a + b) >= 3/2", POSITIVE),
        ("a^14 + b^14 >= a^13*b + a*b^13", POSITIVE),
        ("a + b + c >= 3", [*POSITIVE, "a*b*c == 1"]),
        ("a^4 + b^4 + c^4 >= 3", [*POSITIVE, "a*b + b*c + c*a >= 3"]),
        ("a^3 + b^3 + c^3 >= 3", [*POSITIVE, "a*b + b*c + c*a == 3"]),
        ("(a + b + c)^2 < 4*(a*b + b*c + c*a)", ["a + b > c", "b + c > a", "c + a > b"]),
        ("a*b + b*c + c*a <= 1 + 2*a*b*c", ["0 <= a <= 1", "0 <= b <= 1", "0 <= c <= 1"]),
    ],
)
def test_exact_certificates(show, assume):
    assert "factor" in rules_of(show, assume, EXACT)


@pytest.mark.parametrize(
    ("show", "assume"),
    [
        ("(a*x + b*y + c*z)^2 <= (a^2 + b^2 + c^2)*(x^2 + y^2 + z^2)", []),
        ("x^4 + y^4 + z^4 + 2 > 4*x*y*z", []),
        ("x^4*y^2 + x^2*y^4 + z^6 >= 3*x^2*y^2*z^2", []),
        ("x^4 + 4*y^4 + z^4 + 25*y^2*z^2 >= 4*x^2*y^2 + 10*y*z^3", []),
        ("a^3 + b^3 + c^3 >= a + b + c", [*POSITIVE, "a*b*c == 1"]),
        ("a*x + b*y <= 1", ["a^2 + b^2 <= 1", "x^2 + y^2 == 1"]),
    ],
)
def test_numerical_certificates(show, assume):
    assert "factor" in rules_of(show, assume, SMALL)


@pytest.mark.parametrize(
    "show",
    [
        "sqrt(a + 2*b) + sqrt(b + 2*c) + sqrt(c + 2*a) <= 3*sqrt(a + b + c)",
        "a/sqrt(a + 2*b) + b/sqrt(b + 2*c) + c/sqrt(c + 2*a) >= sqrt(a + b + c)",
        "(a + b)^(1/3) + (b + c)^(1/3) + (c + a)^(1/3) <= (18*(a + b + c))^(1/3)",
    ],
)
def test_roots_by_tangents(show):
    assert "estimate" in rules_of(show, POSITIVE, EXACT)


@pytest.mark.parametrize(
    ("show", "assume"),
    [
        ("a/(b + c) + b/(c + a) + c/(a + b) >= 3/2 + 10^(-12)", POSITIVE),
        ("a/(b + c) + b/(c + a) + c/(a + b) > 3/2", POSITIVE),
        ("(x^2 - 2*y^2)^2 + (y - z)^2*y^2 >= 10^(-14)*z^4", []),
        ("a^3 + b^3 + c^3 >= 3*a*b*c", ["a > 0", "b > 0"]),
        ("a + b + c >= 3", [*POSITIVE, "a*b*c <= 1"]),
    ],
)
def test_nearly_true_goals_get_no_certificate(show, assume):
    assert rules_of(show, assume, SMALL, pruning=False) is None


def test_a_singular_gram_matrix_is_made_exact():
    x, y, z = fmpq_mpoly_ctx.get(("x", 3), "lex").gens()
    target = (2 * x - 3 * y) ** 2 + 5 * (y - 7 * z) ** 2
    found = decompose(target, [Block(x**0, [x, y, z])], (), Effort(60), 100_000)
    assert all(weight > 0 for _, weight, _ in found.squares)
    assert sum(weight * base**2 for _, weight, base in found.squares) == target


def test_the_argument_is_short_and_the_certificate_repeats():
    show = "(a*b + b*c + c*a)*(1/(a + b)^2 + 1/(b + c)^2 + 1/(c + a)^2) >= 9/4"
    first, second = (decide(Claim.parse(show, assume=POSITIVE), seconds=60) for _ in range(2))
    assert first.verdict == "proved" and first.certificate == second.certificate
    assert len("".join(first.argument)) < 600
