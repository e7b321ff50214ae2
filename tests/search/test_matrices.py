"""Matrices and norms: each method proves its kind of step, and the near misses get exact counterexamples."""

import tomllib
from pathlib import Path

import pytest

from evoproof.language import Claim
from evoproof.search import decide
from tests.independent import check

STEPS = tomllib.loads((Path(__file__).parents[2] / "benchmarks/claims/matrices.toml").read_text("utf-8"))
CLAIMS = {entry["id"]: entry for entry in STEPS["claim"]}
PROVED = """
energy-norm-expansion resolvent-identity woodbury-in-a-filter exact-line-search householder-reflection
powers-in-a-walk mixing-keeps-the-mean consensus-contraction perturbed-kernel-step contraction-of-a-quadratic
confidence-width more-data-narrows trace-against-top-eigenvalue frobenius-product-difference
least-eigenvalue-of-a-sum congruence-keeps-the-order design-matrix-is-definite holder-and-young
sum-of-actions coordinate-of-a-product coordinatewise-bound bellman-residual skew-field-is-orthogonal
"""


def decided(entry, **more):
    keys = {key: entry[key] for key in ("show", "assume", "types") if key in entry} | more
    return keys, decide(Claim.parse(**keys), seconds=30)


@pytest.mark.parametrize("name", PROVED.split())
def test_a_step_is_proved(name):
    keys, decision = decided(CLAIMS[name])
    assert decision.verdict == "proved"
    assert check(keys, decision.judgement.example, ties=True) == "holds"


@pytest.mark.parametrize("name", [name for name in CLAIMS if CLAIMS[name]["expect"] == "refuted"])
def test_a_false_step_is_refuted(name):
    keys, decision = decided(CLAIMS[name])
    assert decision.verdict == "refuted"
    assert check(keys, decision.judgement.witness, ties=True) == decision.judgement.reason


def test_the_argument_names_the_equation_and_only_the_facts_that_it_needs():
    _, decision = decided(CLAIMS["consensus-contraction"])
    assert "W*J == J" in " ".join(decision.argument)
    assert [name for name, _ in decision.judgement.facts] == ["the spectral norm bounds a matrix's action"]


@pytest.mark.parametrize(("assume", "verdict"), [(["psd(R)"], "proved"), (["symmetric(R)"], "refuted")])
def test_a_mean_is_semidefinite_if_what_it_averages_is(assume, verdict):
    _, decision = decided({"show": "psd(E[R])", "assume": assume, "types": {"R": "random matrix"}})
    assert decision.verdict == verdict
