"""Tactics that split a goal into cases."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from evoproof.kernel.algebra import add, affine, scaled
from evoproof.kernel.formulas import COMPARISONS, at_least, compare, positive
from evoproof.kernel.goal import Goal
from evoproof.language.operators import BINDERS, Op
from evoproof.language.terms import FALSE, ONE, ZERO, Term, subterms
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.shapes import (
    difficulty,
    is_power,
    is_recurrence,
    is_scalar,
    parts,
    transcendental,
)
from evoproof.search.methods.base import Proposals, is_open


def connectives(oracle: Oracle, goal: Goal) -> Proposals:
    show = goal.show
    if show.op is Op.OR:
        for place, part in enumerate(show.args):
            if part.op is not Op.ALL and oracle.samples(goal, part) and not oracle.is_false(goal.then(part)):
                plan = Plan(goal)
                alone = plan.apply("choose", part)
                alone.apply("drop", tuple(h for h in alone.goal.given if h not in goal.given))
                yield -0.5, plan
            yield (-2 if part.op is Op.ALL else 0.3 + 0.2 * place), by(goal, "choose", part)
    elif show.op is Op.NE:
        for side in oracle.seen_signs(goal, show.args[0]) or (1, -1):
            yield 0, by(goal, "cut", positive(scaled(side, show.args[0])))
    elif show.op is Op.EQ:
        yield 1, by(goal, "parts")
    for formula in goal.given:
        if formula.op is Op.OR:
            yield 0.7, by(goal, "alternatives", formula)
        elif formula.op is Op.NE and formula.free & show.free:
            yield 1, three_ways(goal, formula.args[0])


def three_ways(goal: Goal, term: Term) -> Plan:
    """The cases term > 0, term == 0 and term < 0."""
    plan = Plan(goal)
    rest = plan.apply("cases", positive(term))
    rest.apply("cases", at_least(term))
    if compare(Op.EQ, term).op is Op.EQ:
        rest.premises[1].apply("cut", compare(Op.EQ, term))
    return plan


def on_base(goal: Goal, power: Term) -> Plan | None:
    """Split on the sign of a power's base or, if that is 0, of its exponent."""
    base, exponent = power.args
    decisive = exponent if base is ZERO else base
    return three_ways(goal, decisive) if decisive.free and decisive.free <= goal.free else None


def wanted_signs(oracle: Oracle, goal: Goal) -> Proposals:
    """First prove a sign that a simplification needed, if it is plainly easier than the goal."""
    samples = oracle.samples(goal, goal.show)
    for formula in sorted(oracle.wanted.get(goal.given, ()), key=difficulty)[:3] if samples else ():
        core = affine(formula.args[0])[1]
        inside = any(
            affine(part)[1] is core for part in subterms(*goal.show.args[0:1]) if part.op is not Op.NUM
        )
        if (
            inside
            and core.op in (Op.ADD, Op.MUL)
            and formula.free <= goal.free
            and formula.size < goal.show.size - 3
            and formula.op is not Op.NE
        ):
            yield 0, by(goal, "cut", formula)


def contraposition(oracle: Oracle, goal: Goal) -> Proposals:
    """Refute a hypothesis instead, if that is where the difficulty lies."""
    for formula in goal.given:
        harder = _hard_parts(formula) > _hard_parts(goal.show)
        if (formula.op in (Op.GT, Op.GE) and harder) or (
            goal.show is FALSE and formula.op in (*COMPARISONS, Op.ALL, Op.NOT)
        ):
            yield (-1 if goal.show is FALSE else 0) + 3 / formula.size, by(goal, "contradict", formula)


def _hard_parts(formula: Term) -> int:
    return len(transcendental(formula)) + sum(part.op is Op.EXPECTATION for part in subterms(formula))


def corners(oracle: Oracle, goal: Goal) -> Proposals:
    """Split where a term changes its definition: abs, min, max, powers of 0, empty sums."""
    for formula in (goal.show, *goal.given):
        # An induction is better made with the corner in place.
        inductive = any(map(is_recurrence, goal.given)) or not all(
            map(is_scalar, parts(formula, ops=(Op.PROD,)))
        )
        extra = 1.0
        if formula is goal.show:
            extra = 0.5 if inductive else 0.0
        for part in parts(formula):
            for power in filter(is_power, subterms(part) if part.op in BINDERS else [part]):
                if (split := on_base(goal, power)) is not None:
                    yield extra, split
            for condition in _switches(part):
                if is_open(oracle, goal, condition):
                    yield extra, by(goal, "cases", condition)
                    extra += 0.5


def _switches(term: Term) -> Iterator[Term]:
    if term.op is Op.ABS:
        yield at_least(term.args[0])
    elif term.op in (Op.MIN, Op.MAX):
        yield from (at_least(a, b) for a, b in combinations(term.args, 2))
    elif term.op is Op.BINOMIAL:
        yield from (at_least(*term.args), at_least(term.args[1]))
    elif term.op is Op.INDICATOR:
        yield term.args[0]
    elif term.op in (Op.SUM, Op.PROD) and term.args[3].op is not Op.INFINITY:
        yield at_least(add(term.args[3], ONE), term.args[2])
