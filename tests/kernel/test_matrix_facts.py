"""Each fact about matrices and norms holds at samples of all shapes, and needs each of its assumptions."""

from random import Random

import pytest

from evoproof.kernel.facts import FACTS, fact_instance, readings
from evoproof.language import parse_term, parse_type
from evoproof.language.operators import Op
from evoproof.language.terms import subterms
from tests.fuzzer.matrices import with_matrices
from tests.independent import check

NAMES = [name for name in FACTS if FACTS[name]["theory"] in ("matrices", "norms")]
POINTS, MOST_POINTS = 15, 1_500


def outcomes(name, without=None):
    types = {each.value: str(each.type) for each in readings(name)[0].names}
    assume = [formula for formula in FACTS[name].get("assume", []) if formula != without]
    for seed in range(MOST_POINTS):
        values = with_matrices(Random(seed), types)
        yield (
            check({"show": FACTS[name]["show"], "assume": assume, "types": types}, values, ties=True),
            values,
        )


@pytest.mark.parametrize("name", NAMES)
def test_a_fact_holds(name):
    held = 0
    for outcome, values in outcomes(name):
        assert outcome in ("holds", "excluded", "unsure"), values
        if outcome == "holds" and (held := held + 1) == POINTS:
            return
    assert held >= 5, "hardly any sample meets the assumptions"


@pytest.mark.parametrize(("name", "formula"), [(n, f) for n in NAMES for f in FACTS[n].get("assume", [])])
def test_an_assumption_is_needed(name, formula):
    assert any(outcome in ("false", "undefined") for outcome, _ in outcomes(name, formula))


def test_a_size_in_a_fact_is_that_of_its_values():
    types = {"A": parse_type("matrix[k,k]"), "n": parse_type("int"), "k": parse_type("int")}
    matrix, n = parse_term("A", types), parse_term("n", types)
    consequence = fact_instance("the determinant of a multiple", (matrix, n))[1]
    assert [part.value for part in subterms(consequence) if part.op is Op.DIMENSION] == [("k",)]
