"""A goal that speaks of all real numbers, at a few of them. What is found there is a guess."""

from __future__ import annotations

from fractions import Fraction

from evoproof.kernel.algebra import minus, mul, scaled
from evoproof.kernel.formulas import at_least, both, either, negate
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import instance, opened
from evoproof.language.operators import Op
from evoproof.language.terms import ZERO, Term, fresh, number
from evoproof.language.types import INT
from evoproof.search.forms.shapes import polynomial_in

# Values for nested bound names, the outermost first.
_POINTS = (
    ("1", "0", "1/2", "0"),
    ("-1", "1", "1/2", "1"),
    ("0", "-1", "1", "1/2"),
    ("2", "1", "-1", "1/2"),
    ("1/2", "1/2", "0", "2"),
    ("100", "99", "1/2", "-1"),
    ("-100", "-99", "1/2", "0"),
    ("1/100", "-1/100", "1/2", "1"),
)


def on_a_grid(goal: Goal) -> Goal:
    """A hypothesis is taken at each point of the grid; a value that merely exists becomes an unknown."""
    taken = set(goal.free)

    def sampled(formula: Term, point: tuple[str, ...] | None) -> Term:
        if formula.op in (Op.AND, Op.OR):
            return (both if formula.op is Op.AND else either)(
                *(sampled(part, point) for part in formula.args)
            )
        if formula.op is Op.SOME:
            taken.add(unknown := fresh("some.", formula.args[1].kind, taken))
            return sampled(instance(formula, unknown), point)
        if formula.op is not Op.EVERY:
            return formula
        if point is None and (exact := _of_a_quadratic(formula)) is not None:
            return exact
        instances = []
        for values in _POINTS if point is None else [point]:
            # The name that is bound last is often a weight between 0 and 1.
            is_weight = formula.args[0].op is Op.OR and formula.args[0].args[-1].op is not Op.EVERY and point
            value = Fraction(1, 2) if is_weight else Fraction(values[0])
            place = number(value // 1 if formula.args[1].kind is INT else value)
            instances.append(sampled(instance(formula, place), (*values[1:], values[0])))
        return both(*instances)

    given = [sampled(formula, None) for formula in goal.given]
    return Goal.of(given, negate(sampled(negate(goal.show), None)))


def _of_a_quadratic(formula: Term) -> Term | None:
    """When a polynomial of degree two at most is never negative."""
    body, x = opened(formula)
    polynomial = polynomial_in(body.args[0], x) if body.op is Op.GE and x.kind is not INT else None
    if polynomial is None or len(polynomial) > 3:
        return None
    c, b, a = [*polynomial, ZERO, ZERO][:3]
    return both(at_least(a), at_least(c), at_least(minus(scaled(4, mul(a, c)), mul(b, b))))
