"""The textbook theorems apply to statements as papers make them, and some follow from the kernel's rules."""

import pytest

from evoproof.errors import ProofError
from evoproof.kernel import facts
from evoproof.language import Claim
from evoproof.search import decide

TYPES = {"X": "int -> random real", "L": "int -> random int", "T": "random int", "F": "int -> sigma"}
TYPES |= {"n": "int", "c": "int -> real", "A": "matrix", "B": "matrix"}


def always(*formulas):
    return [f"all({formula}, t, 0, inf)" for formula in formulas]


def running(*formulas):
    return always("known(T > t, F(t))", *(f"implies(t < T, {formula})" for formula in formulas))


def potential(loss):
    bounds = ["n >= 1", "X(0) <= n", *always("X(t) >= 0", "known(X(t), F(t))")]
    return bounds + running("X(t) >= 1", f"E[X(t) - X(t+1) | F(t)] >= {loss}")


ADAPTED = ["n >= 1", "s > 0", "filtration(F)", *always("known(X(t), F(t))")]
AZUMA, LEVELS = "Azuma's inequality for a supermartingale", "the fitness-level theorem"
STEPS = {
    "both tails of a martingale": (
        AZUMA,
        ADAPTED + always("c(t) > 0", "E[X(t+1) | F(t)] == X(t)", "abs(X(t+1) - X(t)) <= c(t)"),
        "Pr[abs(X(n) - X(0)) >= s] <= 2*exp(-s^2/(2*sum(c(t)^2, t, 0, n - 1)))",
    ),
    "a submartingale from 0": (
        AZUMA,
        [*ADAPTED, "X(0) == 0", *always("E[X(t+1) | F(t)] >= X(t)", "abs(X(t+1) - X(t)) <= 1")],
        "Pr[X(n) <= -s] <= exp(-s^2/(2*n))",
    ),
    "drift upwards": (
        "the additive drift theorem",
        ["d > 0", *always("0 <= X(t) <= n"), *running("E[X(t+1) - X(t) | F(t)] >= d")],
        "E[T] <= n/d",
    ),
    "drift in proportion": (
        "the multiplicative drift theorem",
        ["X(0) >= 1", *potential("X(t)/n")],
        "E[T] <= n*(1 + log(n))",
    ),
    "drift by the square": ("the variable drift theorem", potential("X(t)^2/n^2"), "E[T] <= 2*n^2"),
    "levels that rise": (
        LEVELS,
        always("c(t) > 0", "1 <= L(t) <= L(t+1)")
        + running("L(t) < n", "Pr[L(t+1) > L(t) | F(t)] >= c(L(t))"),
        "E[T] <= sum(1/c(k), k, 1, n - 1)",
    ),
    "levels that fall": (
        LEVELS,
        ["n >= 1", *always("L(t+1) <= L(t) <= n"), *running("L(t) > 0", "Pr[L(t+1) < L(t) | F(t)] >= 1/n")],
        "E[T] <= n^2",
    ),
    "a perturbed eigenvalue": (
        "Weyl's inequality",
        ["symmetric(A)", "symmetric(B)"],
        "eigmin(A + B) >= eigmin(A) - norm(B)",
    ),
}
# Each of these is cited only to keep proofs short. docs/trust.md names them.
DERIVED = [
    "Markov's inequality",
    "Markov's inequality for the square",
    "Chebyshev's inequality",
    "Cantelli's inequality",
    "Chernoff's method",
    "Chernoff's method for the lower tail",
    "the Sherman-Morrison formula",
]


def cited(claim):
    decision = decide(claim, refuting=False)
    assert decision.verdict == "proved"
    return dict(decision.judgement.facts)


@pytest.mark.parametrize("step", STEPS)
def test_a_theorem_is_applied(step):
    theorem, assume, show = STEPS[step]
    claim = Claim.parse(show, assume=assume, types=TYPES, others_real=True)
    assert theorem in cited(claim.with_only(range(len(assume)))) and facts.source(theorem)


def test_young_needs_only_facts_about_numbers():
    claim = Claim.parse("a*b <= a^p/p + b^q/q", assume=["a >= 0", "b >= 0", "p > 1", "1/p + 1/q == 1"])
    assert {facts.FACTS[name]["theory"] for name in cited(claim)} <= {"numbers"}


@pytest.fixture
def without_the_derived(monkeypatch):
    withheld, instance = {facts.readings(name)[0] for name in DERIVED}, facts._instance

    def others_only(claim, *arguments, **options):
        if claim in withheld:
            raise ProofError("withheld")
        return instance(claim, *arguments, **options)

    monkeypatch.setattr(facts, "_instance", others_only)
    facts.fact_instance.cache_clear()


@pytest.mark.parametrize("name", DERIVED)
@pytest.mark.usefixtures("without_the_derived")
def test_the_kernel_proves_a_fact(name):
    assert cited(facts.readings(name)[0]).keys().isdisjoint(DERIVED)
