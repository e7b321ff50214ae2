"""Unknown sums, extrema, finite sets and series: the benchmark's steps, and how their proofs read."""

import tomllib
from pathlib import Path

import pytest

from evoproof.kernel import ProofError
from evoproof.kernel.meaning import proof_goal
from evoproof.kernel.rules import apply_rule
from evoproof.language import Claim, Op
from evoproof.language.terms import subterms, variable
from evoproof.language.types import INT
from evoproof.search import decide
from tests.independent import check

ENTRIES = tomllib.loads((Path(__file__).parents[2] / "benchmarks/claims/sets.toml").read_text("utf-8"))[
    "claim"
]
CLAIMS = {
    entry["id"]: {key: entry[key] for key in ("types", "assume", "show") if key in entry} for entry in ENTRIES
}


@pytest.mark.parametrize(
    "entry", [entry for entry in ENTRIES if "note" not in entry], ids=lambda entry: entry["id"]
)
def test_a_step_is_decided(entry):
    keys = CLAIMS[entry["id"]]
    decision = decide(Claim.parse(**keys), seconds=60, share=0.1, refuting=entry["expect"] == "refuted")
    assert decision.verdict == entry["expect"]
    if decision.verdict == "refuted":
        assert check(keys, decision.judgement.witness, ties=True) == decision.judgement.reason


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("constants-out-of-a-supremum", "be attained at"),
        ("member-below-supremum", "supremum is an upper bound"),
        ("supremum-of-a-difference", "exists and is at most"),
        ("sum-over-a-subset", "a sum over a subset"),
        ("pinsker", "Pinsker's inequality"),
    ],
)
def test_the_argument_names_its_idea(name, words):
    assert words in " ".join(decide(Claim.parse(**CLAIMS[name]), seconds=60, refuting=False).argument)


def test_an_extremum_over_an_interval_need_not_be_attained():
    goal = proof_goal(Claim.parse("sup(h(x), x, 0, 1) >= 0", types={"h": "real -> real", "x": "real"}))
    (extremum,) = {part for part in subterms(goal.show) if part.op is Op.SUP}
    with pytest.raises(ProofError, match="not finite"):
        apply_rule("attained", goal, (extremum, variable("k", INT)))
