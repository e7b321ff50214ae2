"""Tactics for unknown functions: instances of `all`, induction, and the way back to plain numbers."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from typing import TYPE_CHECKING

from evoproof.kernel.algebra import (
    add,
    divide,
    factors,
    minus,
    summands,
)
from evoproof.kernel.formulas import (
    COMPARISONS,
    at_least,
    both,
    conjuncts,
    in_range,
    is_whole,
    negate,
    positive,
)
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, instance, opened, put
from evoproof.kernel.rings import is_zero
from evoproof.language.operators import Op
from evoproof.language.terms import MINUS_ONE, ONE, ZERO, Term, fresh, number, subterms
from evoproof.language.types import Sort
from evoproof.search.plan import Plan, by
from evoproof.search.shapes import (
    coefficients,
    formulas_of,
    is_power,
    is_recurrence,
    parts,
    scalar_names,
)
from evoproof.search.tactics.base import Proposals, simplified
from evoproof.search.tactics.sums import align, inside

if TYPE_CHECKING:
    from evoproof.search.oracle import Oracle

_MOST_INSTANCES = 16


def has_functions(*terms: Term) -> bool:
    return any(name.sort is Sort.FUNCTION for term in terms for name in term.free)


def _values(goal: Goal) -> list[Term]:
    """The function values that the goal mentions outside binders, those of the conclusion first."""
    return parts(goal.show, *goal.given, ops=(Op.APPLY,))


def matches(goal: Goal, formula: Term) -> Iterator[Term]:
    """Indices at which a hypothesis `all` mentions one of the goal's function values."""
    body, k = opened(formula, goal.free)
    patterns = [atom for atom in subterms(body) if atom.op is Op.APPLY and k in atom.free]
    for value, pattern in product(_values(goal), patterns):
        for mine, theirs in zip(pattern.args[1:], value.args[1:], strict=False):
            linear = coefficients(mine, [k]) if pattern.args[0] is value.args[0] else None
            if linear and k in linear[0] and linear[0][k].op is Op.NUM and linear[1].free <= goal.free:
                yield divide(minus(theirs, linear[1]), linear[0][k])
            elif pattern.args[0] is value.args[0] and not linear:
                # As along the powers of a number.
                whole = (n for n in scalar_names(theirs) if n.sort is Sort.INT)
                near = (add(n, number(step)) for n in whole for step in (0, -1, 1))
                yield from (index for index in near if is_zero(minus(put(mine, {k: index}), theirs)))
    if not patterns:
        yield from (name for name in scalar_names(goal.show) if name.sort is Sort.INT)


def _usable(goal: Goal, *, new_values: bool) -> Iterator[tuple[Term, Term]]:
    known = set(_values(goal))
    for formula in (h for h in goal.given if h.op is Op.ALL):
        # With nothing to match, any one instance may still say something about the constants.
        fallback = formula.args[2:3] if new_values and scalar_names(formula.args[0])[1:] else ()
        for index in dict.fromkeys(matches(goal, formula)) or fallback:
            stated = instance(formula, index)
            if goal.assuming(stated) != goal and (
                new_values or known.issuperset(parts(stated, ops=(Op.APPLY,)))
            ):
                yield formula, index


def instantiated(oracle: Oracle, plan: Plan, rounds: int) -> Plan:
    """Use each `all` where it matches; `rounds` times, it may bring in function values that are new."""
    for new_values in [True] * rounds + [False] * 2:
        for formula, index in list(_usable(plan.goal, new_values=new_values))[:_MOST_INSTANCES]:
            if oracle.holds(plan.goal, both(is_whole(index), in_range(index, *formula.args[2:]))):
                plan = plan.apply("instantiate", formula, index)
    return plan


def as_numbers(oracle: Oracle, plan: Plan) -> Plan:
    """Go on with a fresh real for each function value and each sum of them, keeping only the sums' signs."""
    for total in filter(has_functions, parts(*formulas_of(plan.goal), ops=(Op.SUM, Op.PROD))):
        lower = [at_least(total, ONE), positive(total), at_least(total)][total.op is Op.SUM :]
        for options in (lower, [at_least(ONE if total.op is Op.PROD else ZERO, total)]):
            if known := next((fact for fact in options if oracle.is_evident(plan.goal.then(fact))), None):
                plan = plan.apply("cut", known)
        if total.op is Op.PROD and not oracle.is_evident(plan.goal.then(at_least(total, MINUS_ONE))):
            plan = _with_small_product(oracle, plan, total)
    readable = (*COMPARISONS, Op.AND, Op.OR)
    plan = plan.apply("drop", tuple(h for h in plan.goal.given if h.op not in readable or _quantifies(h)))
    while atoms := [
        a for a in parts(*formulas_of(plan.goal), ops=(Op.APPLY, Op.SUM, Op.PROD)) if has_functions(a)
    ]:
        stem = atoms[-1].args[0].value if atoms[-1].op is Op.APPLY else "S"
        plan = plan.apply("generalise", fresh(f"{stem}_", Sort.REAL, plan.goal.free), atoms[-1])
    return plan


def _with_small_product(oracle: Oracle, plan: Plan, total: Term) -> Plan:
    """Factors between -1 and 1 keep their product there."""
    inner, body, k = inside(plan.goal, total)
    j, (low, high) = fresh("j", Sort.INT, inner.free | {k}), total.args[2:]
    each, so_far = (
        both(at_least(t, MINUS_ONE), at_least(ONE, t)) for t in (body, bind(Op.PROD, body, k, low, j))
    )
    if not oracle.is_evident(inner.then(each)):
        return plan
    return plan.apply("induction", so_far, j, minus(low, ONE), high, 1, False)


def _quantifies(formula: Term) -> bool:
    return any(
        part.sort is Sort.FORMULA and part.op not in (*COMPARISONS, Op.AND, Op.OR) for part in parts(formula)
    )


def to_numbers(oracle: Oracle, goal: Goal, *, rounds: int) -> Proposals:
    if goal.show.op not in (*COMPARISONS, Op.OR, Op.FALSE) or not has_functions(*formulas_of(goal)):
        return
    if rounds and next(_usable(goal, new_values=True), None) is None:
        return
    oracle.effort.spend(50 * sum(formula.size for formula in goal.given))
    plan = Plan(goal)
    onward = (
        plan
        if not any(parts(value, ops=(Op.EXP,)) for value in _values(goal))
        else simplified(oracle, plan, apart=True)
    )
    as_numbers(oracle, instantiated(oracle, onward, rounds))
    yield 0, plan


def short_plans(oracle: Oracle, goal: Goal) -> Iterator[Plan]:
    """What the sign oracle tries on unknown functions: doing without them, or instances."""
    if goal.show.op not in (*COMPARISONS, Op.OR) or not has_functions(*formulas_of(goal)):
        return
    if not has_functions(goal.show):
        yield by(goal, "drop", tuple(filter(has_functions, goal.given)))
        if all(name.sort is Sort.INT for name in goal.show.free):
            return
    if (aligned := align(oracle, goal)) is not None:
        yield aligned
        return
    for rounds in (0, 1):
        yield from (plan for _, plan in to_numbers(oracle, goal, rounds=rounds))


def index_cases(oracle: Oracle, goal: Goal) -> Proposals:
    """Split on whether an index is in the range of a hypothesis, or two arguments of a function are equal."""
    for formula, index in list(_usable(goal, new_values=True))[:_MOST_INSTANCES]:
        for condition in conjuncts(in_range(index, *formula.args[2:])):
            if index.sort is Sort.INT and not any(
                oracle.holds(goal, c) for c in (condition, negate(condition))
            ):
                yield 0.4 * is_recurrence(formula), by(goal, "cases", condition)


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
