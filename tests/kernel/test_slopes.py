"""Continuity and local bounds ask for all that they need."""

import pytest

from evoproof.kernel.normal import normal, put
from evoproof.kernel.slopes import Along
from evoproof.language import parse_term
from evoproof.language.terms import FALSE, TRUE, variable
from evoproof.language.types import INT, parse_type

X = variable("x")
NAMES = {"f": parse_type("int, real -> real"), "i": INT, "n": INT}


def term(source):
    return normal(parse_term(source, NAMES))


@pytest.mark.parametrize("condition", [Along.continuous, Along.bounded])
def test_a_property_of_one_member_is_not_one_of_each_term(condition):
    along = Along(X, [term("continuous(f(i, _))")])
    assert condition(along, term("f(i, x)")) is TRUE
    assert condition(along, term("sum(f(j, x), j, 1, n)")) is not TRUE


@pytest.mark.parametrize("condition", [Along.continuous, Along.bounded])
def test_two_ends_that_move_may_not_meet_at_a_pole(condition):
    def at_zero(source):
        return put(condition(Along(X, []), term(source)), {X: term("0")})

    assert at_zero("integral(1/s^2, s, x, 2*x)") is FALSE
    assert at_zero("integral(cos(s), s, x, 2*x)") is TRUE
    assert at_zero("integral(1/sqrt(s), s, 0, x)") is not FALSE
