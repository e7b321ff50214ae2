"""That a body is defined between its limits, or near a place."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from evoproof.kernel.algebra import absolute, add, divide, extreme, minus, negative, scaled
from evoproof.kernel.formulas import conjuncts, either, negate, positive
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import instance
from evoproof.language.operators import Op
from evoproof.language.terms import HALF, ONE, TRUE, ZERO, Term, ordered
from evoproof.language.types import NUMBERS, REAL
from evoproof.search.engine.oracle import Oracle, Proposals
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.integrating import line
from evoproof.search.forms.shapes import is_scalar, parts
from evoproof.search.methods.calculus.steps import (
    new_name,
)
from evoproof.search.methods.reductions import dropping


def inside_range(oracle: Oracle, goal: Goal) -> Plan | None:
    """To show something between two limits, take them in each order; one order is mostly impossible."""
    options = goal.show.args if goal.show.op is Op.OR else ()
    outside = options[0].args if options and options[0].op is Op.AND else ()
    if len(outside) != 2 or any(part.op is not Op.OR or len(part.args) != 2 for part in outside):
        return None
    plan = Plan(goal)
    onward = plan.apply("choose", options[-1])
    onward.apply("alternatives", negate(options[0]))
    is_mirrored = {*map(negate, outside[0].args)} == {positive(part.args[0]) for part in outside[1].args}
    return plan if is_mirrored else None


def is_about_slopes(formula: Term) -> bool:
    """Whether it only says that functions are differentiable."""
    if formula.op in (Op.AND, Op.OR):
        return all(map(is_about_slopes, formula.args))
    return formula.op is Op.DIFFERENTIABLE


def from_range(oracle: Oracle, goal: Goal) -> Plan | None:
    """A gradient exists if a body that has it is given to be defined."""
    if goal.show.op is Op.AND or not is_about_slopes(goal.show):
        return None
    totals = [h.args[0] for h in goal.given if h.op is Op.CONVERGES and h.args[0].op is Op.INTEGRAL]
    middles = [
        scaled(HALF.value, add(*t.args[2:])) for t in totals if all(e.sort in NUMBERS for e in t.args[2:])
    ]
    names = [name for name in ordered(goal.show.free) if name.type is REAL]
    stated = [h for h in goal.given if h.op is Op.EVERY and h.args[1].type is REAL and h.args[0].op is Op.OR]
    for hypothesis, place in product(stated, dict.fromkeys([*names, *middles])):
        there = instance(hypothesis, place)
        is_guarded = there.op is Op.OR and is_scalar(there.args[0])
        if goal.show in conjuncts(either(*there.args[1:]) if is_guarded else there):
            plan = Plan(goal)
            onward = plan.apply("instantiate", hypothesis, place)
            if is_guarded:
                onward.apply("alternatives", there)
                dropping(onward.premises[0], [h for h in goal.given if not is_scalar(h)]).apply(
                    "contradict", TRUE
                )
            if oracle.settles(plan):
                break
    return None


def neighbourhood(oracle: Oracle, goal: Goal) -> Proposals:
    """For a body to be defined near a place: stay half way to each point where a condition turns."""
    show = goal.show
    inner = conjuncts(show.args[0]) if show.op is Op.SOME and show.args[1].type is REAL else ()
    if (
        len(inner) == 2
        and inner[0].op is Op.GT
        and inner[0].args[0] is show.args[1]
        and inner[1].op is Op.EVERY
    ):
        yield from (
            (0.1 * place, by(goal, "exhibit", reach)) for place, reach in enumerate(_reaches(goal, inner[1]))
        )


def _reaches(goal: Goal, nearby: Term) -> Iterator[Term]:
    x = new_name(goal)
    comparisons = parts(instance(nearby, x), ops=(Op.GE, Op.GT, Op.NE))
    lines = [found for part in comparisons if (found := line(part.args[0], x))]
    roots = [negative(divide(offset, slope)) for slope, offset in lines]
    others = [zero for zero in roots if zero.free <= goal.free]
    edges = [zero for zero in roots if zero not in others]
    place = scaled(HALF.value, minus(edges[0], negative(edges[1]))) if len(edges) == 2 else ZERO
    gaps = [absolute(minus(place, zero)) for zero in others if zero is not place]
    yield extreme(Op.MIN, *gaps) if gaps and place.free <= goal.free else ONE
