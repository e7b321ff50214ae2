"""A goal that speaks of all real numbers, at a few of them. What is found there is a guess."""

from __future__ import annotations

from fractions import Fraction
from math import prod

from evoproof.kernel.algebra import add, minus, mul, negative, scaled
from evoproof.kernel.formulas import INEQUALITIES, at_least, both, either, equal, in_range, negate
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, instance, opened
from evoproof.kernel.rings import factorise
from evoproof.language.operators import Op
from evoproof.language.terms import ZERO, Term, fresh, number, ordered, subterms
from evoproof.language.types import INT, NUMBERS, Sort
from evoproof.search.forms.shapes import polynomial_in

# Values for nested bound names, the outermost first.
_POINTS = (
    ("1", "0", "1/2", "0"),
    ("-1", "1", "1/2", "1"),
    ("0", "-1", "1", "1/2"),
    ("2", "1", "-1", "1/2"),
    ("1/2", "1/2", "0", "2"),
    ("10000", "9999", "1/2", "-1"),
    ("-10000", "-9999", "1/2", "0"),
    ("1/100", "-1/100", "1/2", "1"),
)
_REACH = 30
_STEPS = (Fraction(1, 100), Fraction(-1, 100))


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
        if formula.op is Op.ALL and any(part.op is Op.EVERY for part in subterms(formula)):
            body, index = opened(formula, frozenset(taken))
            return bind(Op.ALL, sampled(body, point), index, *formula.args[2:])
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
        if point is None and formula.args[0].op in INEQUALITIES and formula.args[1].kind is not INT:
            # Such a bound is most often tight at one of the goal's own points.
            own = [
                name for name in ordered(formula.free) if name.sort is Sort.REAL and name.value.endswith(".0")
            ]
            instances += [instance(formula, add(name, number(step))) for name in own for step in _STEPS]
        return both(*instances)

    given = [sampled(formula, None) for formula in goal.given]
    if given == list(goal.given):
        return Goal.of(given, negate(sampled(negate(goal.show), None)))
    # The far points of the grid stand for infinity, so everything else stays well inside them.
    unknowns = [name for name in ordered(goal.free) if name.sort in NUMBERS]
    inside = [in_range(name, number(-_REACH), number(_REACH)) for name in unknowns]
    return Goal.of([*given, *inside], negate(sampled(negate(goal.show), None)))


def _of_a_quadratic(formula: Term) -> Term | None:
    """When a polynomial of degree two at most is never negative."""
    body, x = opened(formula)
    polynomial = polynomial_in(body.args[0], x) if body.op is Op.GE and x.kind is not INT else None
    if polynomial is None or len(polynomial) > 3:
        return None
    c, b, a = [*polynomial, ZERO, ZERO][:3]
    if a is ZERO:
        return both(equal(b, ZERO), at_least(c))
    discriminant = minus(mul(b, b), scaled(4, mul(a, c)))
    pieces = factorise(discriminant)
    if prod(factor.value for factor, _ in pieces if factor.op is Op.NUM) > 0 and all(
        factor.op is Op.NUM or count % 2 == 0 for factor, count in pieces
    ):
        # It touches 0, as at a minimiser, and that is an equation.
        return both(
            at_least(a), at_least(c), equal(mul(*(factor for factor, count in pieces if count > 0)), ZERO)
        )
    return both(at_least(a), at_least(c), at_least(negative(discriminant)))
