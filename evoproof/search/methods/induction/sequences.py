"""Tactics for unknown functions: instances of `all`, induction, and the way back to plain numbers."""

from __future__ import annotations

from collections.abc import Iterator

from evoproof.kernel.algebra import (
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
from evoproof.kernel.normal import bind, instance
from evoproof.language.operators import Op
from evoproof.language.terms import MINUS_ONE, ONE, ZERO, Term, fresh, subterms
from evoproof.language.types import Sort
from evoproof.search.engine.lemmas import indices
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.shapes import (
    SCALARS,
    formulas_of,
    is_power,
    is_recurrence,
    mentions_functions,
    needs_lemmas,
    parts,
    scalar_names,
)
from evoproof.search.methods.base import Proposals, simplified
from evoproof.search.methods.reductions import as_names
from evoproof.search.methods.sums.rearranging import align, inside

_MOST_INSTANCES = 16


def _values(goal: Goal) -> list[Term]:
    """The function values that the goal mentions outside binders, those of the conclusion first."""
    return parts(goal.show, *goal.given, ops=(Op.APPLY,))


def matches(goal: Goal, formula: Term) -> Iterator[Term]:
    """Indices at which a hypothesis `all` mentions one of the goal's function values."""
    yield from (index for index in indices(formula, _values(goal)) if not index.random)
    if not any(part.op is Op.APPLY and formula.args[1] in part.free for part in subterms(formula.args[0])):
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
    for total in filter(mentions_functions, parts(*formulas_of(plan.goal), ops=(Op.SUM, Op.PROD))):
        if total.sort not in SCALARS or total.random:
            continue
        lower = [at_least(total, ONE), positive(total), at_least(total)][total.op is Op.SUM :]
        for options in (lower, [at_least(ONE if total.op is Op.PROD else ZERO, total)]):
            if known := next((fact for fact in options if oracle.is_evident(plan.goal.then(fact))), None):
                plan = plan.apply("cut", known)
        if total.op is Op.PROD and not oracle.is_evident(plan.goal.then(at_least(total, MINUS_ONE))):
            plan = _with_small_product(oracle, plan, total)
    return as_names(plan)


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


def to_numbers(oracle: Oracle, goal: Goal, *, rounds: int) -> Proposals:
    if goal.show.op not in (*COMPARISONS, Op.OR, Op.FALSE) or not mentions_functions(*formulas_of(goal)):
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
