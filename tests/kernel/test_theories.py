"""Each fact about functions, vectors or random values holds at samples, and needs each of its assumptions."""

from functools import cache
from random import Random

import pytest

from evoproof.kernel.facts import FACTS, readings
from evoproof.language.types import INT, REAL
from tests.fuzzer.coins import THEORIES
from tests.fuzzer.points import of_types
from tests.independent import check
from tests.kernel.test_facts import INTEGRALS

STRUCTURED = [
    name
    for name in FACTS
    if FACTS[name]["theory"] not in (*THEORIES, "matrices", "norms")
    and any(each.type not in (INT, REAL) for each in readings(name)[0].names)
]
STRUCTURED = [name for name in STRUCTURED if name not in INTEGRALS]
POINTS = 40
MOST_POINTS = 1_500
CONSTANTS = ["0", "1", "1", "1/2", "2", "-1"]


def claims(name):
    """The keys of a claim, for each type that a `point` may be."""
    for kind, reading in zip(("vector", "real"), readings(name), strict=False):
        bound = {own: text.replace("point", kind) for own, text in FACTS[name]["types"].items()}
        free = {each.value: str(each.type) for each in reading.names}
        yield {**FACTS[name], "types": bound | free}, free


@cache
def drawn(name, seed):
    random = Random(seed)
    keys, free = random.choice(list(claims(name)))
    values = of_types(random, free, keys)
    # Assumptions tie constants to functions, so round ones pass more often.
    values |= {own: random.choice(CONSTANTS) for own in free if free[own] in ("real", "int") and seed % 2}
    return keys, values | {own: "1" for own in free if free[own] == "int" and values[own] == "1/2"}


def outcomes(name, count, without=None):
    for seed in range(count):
        keys, values = drawn(name, seed)
        assume = [formula for formula in keys.get("assume", []) if formula != without]
        yield check({**keys, "assume": assume}, values, ties=True), values


@pytest.mark.parametrize("name", STRUCTURED)
def test_a_fact_holds(name):
    held = 0
    for tried, (outcome, values) in enumerate(outcomes(name, MOST_POINTS)):
        assert outcome in ("holds", "excluded", "unsure"), values
        if outcome == "holds":
            held += 1
        if tried >= POINTS and held >= 3:
            return
    pytest.fail("hardly any sample meets the assumptions")


def tried_without(name):
    """The assumptions beside which there is no equation, which samples would too seldom meet."""
    assume = FACTS[name].get("assume", [])
    return [formula for formula in assume if not any("==" in other for other in assume if other != formula)]


@pytest.mark.parametrize(
    ("name", "formula"), [(name, formula) for name in STRUCTURED for formula in tried_without(name)]
)
def test_an_assumption_is_needed(name, formula):
    """This also shows that the samples would notice a fact that lacks one."""
    assert any(outcome in ("false", "undefined") for outcome, _ in outcomes(name, MOST_POINTS, formula))
