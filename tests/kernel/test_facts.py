"""Each fact about numbers is defined and true wherever its assumptions are, edges included."""

from itertools import product
from random import Random

import pytest

from evoproof.kernel.facts import FACTS, fact_instance, parameters, readings
from evoproof.language.terms import FALSE, HALF
from evoproof.language.types import INT, REAL
from tests.independent import check

EDGES = {REAL: ["0", "1", "-1", "1/2", "2"], INT: ["0", "1", "-1", "2", "3"]}
OTHERS = {
    REAL: ["1/10^9", "-1/10^9", "1 + 1/10^6", "1 - 1/10^6", "1/7", "-7/3", "9/2", "60", "-60", "pi"],
    INT: ["4", "5", "9", "16", "-4", "25"],
}
NAMES = {name: tuple(parameters(readings(name)[0])) for name in FACTS}
# Quadrature needs moderate values, so test_integrals.py has these.
INTEGRALS = [
    name for name in FACTS if FACTS[name]["theory"] == "calculus" and "integral(" in FACTS[name]["show"]
]
ON_NUMBERS = [n for n in FACTS if n not in INTEGRALS and all(each.type in EDGES for each in NAMES[n])]
SERIES = [name for name in ON_NUMBERS if FACTS[name]["theory"] == "series"]


@pytest.mark.parametrize("name", SERIES)
def test_a_series_has_its_value(name):
    """The evaluator only encloses a series, so a long partial sum stands for it."""
    series, value = FACTS[name]["show"].replace(", inf)", ", 200)").split(" == ")
    near = {**FACTS[name], "show": f"abs({series} - ({value})) < 1/150"}
    points = [{"x": x, "m": m} for x in [*EDGES[REAL], "-1/3", "-2"] for m in ("0", "-2")]
    assert {"holds"} <= {check(near, point) for point in points} <= {"holds", "excluded"}


@pytest.mark.parametrize("name", [name for name in ON_NUMBERS if name not in SERIES])
def test_a_fact_holds(name):
    names, random = NAMES[name], Random(0)
    choices = [*product(*(EDGES[each.type] for each in names))]
    choices = random.sample(choices, min(len(choices), 125))
    choices += [[random.choice(EDGES[n.type] + OTHERS[n.type]) for n in names] for _ in range(40)]
    seen = set()
    for values in dict.fromkeys(map(tuple, choices)):
        point = {each.value: value for each, value in zip(names, values, strict=True)}
        seen.add(outcome := check(FACTS[name], point, ties=True))
        assert outcome in ("holds", "excluded"), point
    assert "holds" in seen


@pytest.mark.parametrize("name", [name for name in FACTS if any(each.type is INT for each in NAMES[name])])
def test_a_fact_does_not_apply_to_half_an_integer(name):
    names = NAMES[name]
    assert fact_instance(name, names)[0] is not FALSE
    for whole in (each for each in names if each.type is INT):
        assert fact_instance(name, tuple(HALF if each is whole else each for each in names))[0] is FALSE
