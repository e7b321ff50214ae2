"""Each textbook fact is defined and true wherever its assumptions are, edges included."""

from itertools import product
from random import Random

import pytest

from evoproof.kernel.facts import FACTS, fact, fact_instance
from evoproof.language.terms import FALSE, HALF
from evoproof.language.types import Sort
from tests.independent import check

EDGES = {Sort.REAL: ["0", "1", "-1", "1/2", "2"], Sort.INT: ["0", "1", "-1", "2", "3"]}
OTHERS = {
    Sort.REAL: ["1/10^9", "-1/10^9", "1 + 1/10^6", "1 - 1/10^6", "1/7", "-7/3", "9/2", "60", "-60", "pi"],
    Sort.INT: ["4", "5", "9", "16", "-4", "25"],
}


@pytest.mark.parametrize("name", FACTS)
def test_a_fact_holds(name):
    names, random = fact(name).names, Random(0)
    choices = [*product(*(EDGES[each.sort] for each in names))]
    choices = random.sample(choices, min(len(choices), 125))
    choices += [[random.choice(EDGES[n.sort] + OTHERS[n.sort]) for n in names] for _ in range(40)]
    seen = set()
    for values in dict.fromkeys(map(tuple, choices)):
        point = {each.value: value for each, value in zip(names, values, strict=True)}
        seen.add(outcome := check(FACTS[name], point, ties=True))
        assert outcome in ("holds", "excluded"), point
    assert "holds" in seen


@pytest.mark.parametrize("name", [name for name in FACTS if Sort.INT in fact(name).sorts.values()])
def test_a_fact_does_not_apply_to_half_an_integer(name):
    names = fact(name).names
    assert fact_instance(name, names)[0] is not FALSE
    for whole in (each for each in names if each.sort is Sort.INT):
        assert fact_instance(name, tuple(HALF if each is whole else each for each in names))[0] is FALSE
