"""The rules for unknown functions of a name that grows: each asks for all that it assumed, or refuses."""

import pytest

from evoproof.kernel import ProofError
from evoproof.kernel.goal import Goal
from evoproof.kernel.meaning import proof_goal
from evoproof.kernel.rules import apply_rule
from evoproof.language import Claim, Op
from evoproof.language.terms import ONE, variable
from evoproof.language.types import INT
from tests.kernel.test_growth_rules import N, eventually, rate, term


def absorbed(show, signs=(), products=(), bounds=(), length=2):
    """The rule calls the name that grows `i`."""
    rows = tuple(
        (term(product), tuple((op, *map(term, rest)) for op, *rest in rates)) for product, *rates in products
    )
    between = tuple((term(atom), (term(low), term(high))) for atom, low, high in bounds)
    record = length, tuple(map(term, signs)), rows, between, ()
    return {goal.show for goal in apply_rule("absorb", Goal((), show), (record,))}


def test_each_rate_and_sign_is_asked_for():
    small = ("-f(i)/i", (Op.BIG_O, "f(i)", "1", "1"), (Op.LITTLE_O, "1/i", "1", "1"))
    needs = absorbed(eventually("n > f(n)"), ["i > 0"], [small])
    assert {rate("f(n)", Op.BIG_O, "1"), rate("1/n", Op.LITTLE_O, "1"), eventually("n > 0")} <= needs


def test_bounds_are_asked_for():
    needs = absorbed(eventually("f(n) > 0"), bounds=[("f(i)", "1", "2")])
    assert needs == {eventually("f(n) >= 1"), eventually("f(n) <= 2")}


@pytest.mark.parametrize(
    ("show", "signs", "products"),
    [
        (eventually("n > f(n)"), ["i > 0"], [("-f(i)/i", (Op.BIG_O, "f(i)/i", "1", "1"))]),
        (eventually("f(n)^2 > 0"), [], []),
        (eventually("f(n) > 0"), ["f(i) >= 0"], []),
        (rate("f(n)", Op.BIG_O, "1"), [], [("f(i)", (Op.BIG_O, "f(i)^2", "1", "1"))]),
        (rate("f(n)", Op.BIG_O, "1"), [], [("f(i)", (Op.BIG_O, "1/f(i)", "1", "-1"))]),
        (rate("f(n)", Op.BIG_O, "1"), [], [("f(i)", (Op.BIG_O, "f(i)", "i", "1"))]),
        (rate("f(n)", Op.BIG_O, "1"), [], [("f(i)",)]),
        (rate("f(n)", Op.LITTLE_O, "1"), [], [("f(i)", (Op.BIG_O, "f(i)", "1", "1"))]),
        (rate("1/f(n)", Op.BIG_O, "1"), [], [("1/f(i)", (Op.BIG_O, "0", "f(i)", "1"))]),
        (rate("log(1 + f(n))", Op.BIG_O, "1"), [], [("f(i)", (Op.BIG_O, "f(i)", "1", "1"))]),
        (rate("exp(f(n)) - 1", Op.LITTLE_O, "1"), [], [("f(i)", (Op.BIG_O, "f(i)", "1", "1"))]),
        (rate("f(n)", Op.BIG_O, "f(n) - n"), ["f(i) > 0", "i > 0"], []),
    ],
)
def test_too_little_advice_is_refused(show, signs, products):
    with pytest.raises(ProofError):
        absorbed(show, signs, products)


def test_a_composition_needs_an_inner_term_that_grows():
    y, goal = variable("y"), Goal((), eventually("f(n) > 5"))
    needs = [subgoal.show for subgoal in apply_rule("compose", goal, (N, y, term("f(n)"), term("y > 5")))]
    assert needs[:2] == [eventually("f(n) > 0"), rate("1", Op.LITTLE_O, "f(n)")]
    with pytest.raises(ProofError):
        apply_rule("compose", goal, (N, y, term("f(n)"), term("y > 4")))


def test_a_chosen_function_must_be_defined_and_have_its_growth():
    goal = proof_goal(Claim.parse("n <= O(n)", int=["n"], limit="n"))
    exists, shown = (subgoal.show for subgoal in apply_rule("exhibit_function", goal, ((N,), term("log(n)"))))
    assert exists is eventually("n > 0")
    assert rate("log(n)", Op.BIG_O, "1") in shown.args
    with pytest.raises(ProofError):
        apply_rule("exhibit_function", goal, ((N, variable("j", INT)), ONE))
