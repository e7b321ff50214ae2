"""Tactics for unknown functions that use instances of `all`, and for whole powers."""

from __future__ import annotations

from collections.abc import Iterator

from evoproof.kernel.algebra import (
    divide,
    factors,
    summands,
)
from evoproof.kernel.formulas import (
    COMPARISONS,
    at_least,
    conjuncts,
    in_range,
    negate,
)
from evoproof.kernel.goal import Goal
from evoproof.language.operators import Op
from evoproof.language.terms import fresh
from evoproof.language.types import Sort
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.shapes import (
    formulas_of,
    is_power,
    is_recurrence,
    mentions_functions,
    needs_lemmas,
    parts,
)
from evoproof.search.methods.base import Proposals, simplified
from evoproof.search.methods.instances import (
    MOST_INSTANCES,
    as_numbers,
    function_values,
    instantiated,
    usable,
)
from evoproof.search.methods.sums.rearranging import align


def to_numbers(oracle: Oracle, goal: Goal, *, rounds: int) -> Proposals:
    if goal.show.op not in (*COMPARISONS, Op.OR, Op.FALSE) or not mentions_functions(*formulas_of(goal)):
        return
    if rounds and next(usable(goal, new_values=True), None) is None:
        return
    oracle.effort.spend(50 * sum(formula.size for formula in goal.given))
    plan = Plan(goal)
    onward = (
        plan
        if not any(parts(value, ops=(Op.EXP,)) for value in function_values(goal))
        else simplified(oracle, plan, apart=True)
    )
    as_numbers(oracle, instantiated(oracle, onward, rounds))
    yield 0, plan


def short_plans(oracle: Oracle, goal: Goal) -> Iterator[Plan]:
    """What the sign oracle tries on unknown functions: doing without them, or instances."""
    if goal.show.op not in (*COMPARISONS, Op.OR) or not mentions_functions(*formulas_of(goal)):
        return
    if not mentions_functions(goal.show):
        yield by(goal, "drop", tuple(filter(mentions_functions, goal.given)))
        if all(name.sort is Sort.INT for name in goal.show.free):
            return
    if any(map(needs_lemmas, formulas_of(goal))):
        return
    if (aligned := align(oracle, goal)) is not None:
        yield aligned
        return
    for rounds in (0, 1):
        yield from (plan for _, plan in to_numbers(oracle, goal, rounds=rounds))


def index_cases(oracle: Oracle, goal: Goal) -> Proposals:
    """Split on whether an index is in the range of a hypothesis, or two arguments of a function are equal."""
    for formula, index in list(usable(goal, new_values=True))[:MOST_INSTANCES]:
        for condition in conjuncts(in_range(index, *formula.args[2:])):
            if index.sort is Sort.INT and not any(
                oracle.holds(goal, c) for c in (condition, negate(condition))
            ):
                yield 0.4 if is_recurrence(formula) else 0, by(goal, "cases", condition)


def whole_powers(oracle: Oracle, goal: Goal) -> Proposals:
    """2^n is whole, though no sort says so."""
    floors = parts(goal.show, ops=(Op.FLOOR,))
    for atom in (atom for atom in parts(*floors) if atom.op is Op.EXP or is_power(atom)):
        pairs = [atom.args] if atom.op is Op.POW else []
        for piece in summands(atom.args[0]) if atom.op is Op.EXP and len(summands(atom.args[0])) == 1 else ():
            pairs += [(f.args[0], divide(piece, f)) for f in factors(piece) if f.op is Op.LOG]
        for base, exponent in pairs:
            if base.sort is exponent.sort is Sort.INT and oracle.holds(goal, at_least(exponent)):
                plan = Plan(goal)
                name = fresh("m", Sort.INT, goal.free)
                plan.apply("generalise", name, atom)
                if plan.premises[0].goal.show.op is Op.EQ:
                    plan.premises[0].apply("cite", "whole powers are whole", (base, exponent))
                    yield 0, plan
