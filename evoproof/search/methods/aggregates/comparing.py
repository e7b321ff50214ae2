"""Tactics that compare unknown sums term by term."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, islice
from typing import NamedTuple

from evoproof.kernel.algebra import (
    add,
    base_and_exponent,
    divide,
    expand,
    factors,
    minus,
    mul,
    negative,
    power,
    scaled,
    split,
    summands,
)
from evoproof.kernel.arrays import combination
from evoproof.kernel.formulas import (
    COMPARISONS,
    INEQUALITIES,
    at_least,
    compare,
    equal,
    positive,
)
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, instance
from evoproof.language.operators import Op
from evoproof.language.terms import INFINITY, MINUS_ONE, ONE, ZERO, Term, fresh
from evoproof.language.types import ARRAYS, INT, NUMBERS
from evoproof.search.engine.oracle import Oracle, Proposals
from evoproof.search.engine.plan import Plan
from evoproof.search.forms.factoring import factored
from evoproof.search.forms.shapes import coefficients, is_scalar, parts
from evoproof.search.methods.aggregates.monotone import multiple_of
from evoproof.search.methods.aggregates.plausible import if_plausible
from evoproof.search.methods.aggregates.steps import calls_at, known_about, without_endless
from evoproof.search.methods.lemmas.gathering import Instance, taking
from evoproof.search.methods.reductions import dropping
from evoproof.search.methods.sums.rearranging import added_up

Weights = dict[Term, Term]
_LINEAR = (Op.GE, Op.GT, Op.EQ, Op.SAME)
_MOST_CONSTRAINTS = 3


def sums_in(*terms: Term) -> list[Term]:
    return [total for total in parts(*terms, ops=(Op.SUM,)) if not total.random]


def _linear(gap: Term, sums: list[Term]) -> tuple[Weights, Term] | None:
    """The gap as multiples of the sums and a rest. A sum that multiplies another counts as a constant."""
    if gap.sort in ARRAYS:
        weights = {atom: weight for atom, weight in combination(gap).items() if atom in sums}
        return weights, expand(minus(gap, add(*map(mul, weights.values(), weights))))
    sums = [total for total in sums if total.sort in NUMBERS]
    choices = [sums, *([other for other in sums if other is not total] for total in sums if sums[1:])]
    return next(filter(None, (coefficients(gap, chosen) for chosen in choices)), None)


def _cleared(oracle: Oracle, plan: Plan) -> Plan:
    """Go on with no sum in a denominator, if that leaves the goal linear in its sums."""
    goal = plan.goal
    f = goal.show.args[0]
    powers = (base_and_exponent(factor) for part in summands(f) for factor in factors(part))
    divisors = [*{base for base, exponent in powers if exponent is MINUS_ONE and sums_in(base)}]
    if len(divisors) != 1 or f.sort in ARRAYS or not oracle.holds(goal, positive(divisor := divisors[0])):
        return plan
    product = add(*(mul(divisor, part) for part in summands(f)))
    is_linear = coefficients(product, sums_in(product)) is not None
    return plan.apply("factor", power(divisor, MINUS_ONE), product) if is_linear else plan


def term_by_term(oracle: Oracle, goal: Goal) -> Proposals:
    """Compare the sums over one range term by term. A sum that the hypotheses know may carry the rest."""
    sums = sums_in(goal.show) if goal.show.op in _LINEAR else []
    is_explicit = all(is_scalar(total.args[0]) for total in sums)
    if is_explicit and len({total.args[2:] for total in sums}) == len(sums):
        return
    cleared = _cleared(oracle, Plan(goal)).goal
    gap, k = cleared.show.args[0], fresh("i", INT, goal.free)
    for limits in dict.fromkeys(total.args[2:] for total in sums_in(gap)):
        linear = _linear(gap, [total for total in sums_in(gap) if total.args[2:] == limits])
        if linear is None or not linear[0]:
            continue
        for extra, shares in islice(_sharings(oracle, cleared, *linear, k), 1 if is_explicit else None):
            plan = Plan(goal)
            holes = _compared(_cleared(oracle, plan), *linear, k, shares)
            proposals = list(if_plausible(oracle, extra, plan, *holes))
            yield from proposals
            if any(extra == 0 for extra, _ in proposals):
                return


class Constraint(NamedTuple):
    """What is known of one sum: `stated` compares weight*total + constant with 0."""

    stated: Instance
    total: Term
    weight: Term
    constant: Term


Shares = list[tuple[Constraint, Term]]  # each with the part of the rest that it carries


def as_constraint(stated: Instance, total: Term) -> Constraint | None:
    linear = coefficients(stated.formula.args[0], [total]) if stated.formula.op in (Op.GE, Op.EQ) else None
    if linear and total in linear[0] and linear[1] is not ZERO:
        return Constraint(stated, total, linear[0][total], linear[1])
    return None


def constraints(oracle: Oracle, goal: Goal, sums: list[Term], k: Term) -> list[Constraint]:
    """What the hypotheses say of one sum of values that these sums have, as that weights add up to 1."""
    limits = sums[0].args[2:]
    calls = [call for call in calls_at(k, *(instance(total, k) for total in sums)) if call.sort in NUMBERS]
    wanted = [bind(Op.SUM, call, k, *limits) for call in calls]
    found = []
    for each in known_about(oracle, goal, *wanted) if wanted else ():
        own = sums_in(each.formula)
        if len(own) == 1 and own[0].args[2:] == limits and {*calls_at(k, instance(own[0], k))} <= {*calls}:
            found.append(as_constraint(each, own[0]))
    return list(islice(filter(None, found), _MOST_CONSTRAINTS))


def _sharings(
    oracle: Oracle, goal: Goal, weights: Weights, rest: Term, k: Term
) -> Iterator[tuple[float, Shares]]:
    """What may carry the rest: nothing, sums that the hypotheses know, or the number of terms."""
    yield 0, []
    low, high = limits = next(iter(weights)).args[2:]
    if goal.show.op is Op.SAME:
        return
    known = constraints(oracle, goal, [*weights], k)
    yield from ((0, [(each, rest)]) for each in known if rest is not ZERO)
    if rest is not ZERO and high is not INFINITY and (ones := bind(Op.SUM, ONE, k, *limits)).op is Op.SUM:
        count = as_constraint(Instance(compare(Op.EQ, ones, add(high, negative(low), ONE))), ones)
        if count is not None:
            # To share equally is a guess, unless the rest is a multiple of the number of terms.
            is_even = factored(divide(rest, count.constant)).free.isdisjoint(high.free)
            if is_even or not sums_in(rest):
                yield 0 if is_even else 0.2, [(count, rest)]
    for first, second in combinations(known, 2):
        unit = min(weights.values(), key=lambda weight: (weight.size, abs(split(weight)[0])))
        for part in dict.fromkeys([scaled(Fraction(1, 2), rest), unit, negative(unit)]):
            yield from [(0, [(first, minus(rest, part)), (second, part)])] if part is not ZERO else []


def _compared(plan: Plan, weights: Weights, rest: Term, k: Term, shares: Shares) -> list[Plan]:
    """The holes for what is left afterwards, and for one term."""
    show, used = plan.goal.show, []
    for (stated, total, weight, constant), carried in shares:
        multiple = factored(divide(carried, constant))
        plan, rest = taking(plan, [stated]), ZERO
        weights = weights | {total: minus(weights.get(total, ZERO), mul(multiple, weight))}
        used.append((multiple, stated.formula))
    op = Op.GE if show.op in INEQUALITIES else Op.EQ
    onward = added_up(plan, weights, ZERO, k, op)
    gap = add(*map(mul, weights.values(), weights))
    added = at_least(gap) if op is Op.GE else equal(gap, ZERO)
    if added is not show and added.args:
        used.insert(0, (multiple_of(added, expand(gap) if gap.sort in ARRAYS else gap), added))
        news = [h for h in onward.goal.given if h not in plan.goal.given]
        onward = dropping(onward.apply("combine", tuple(used), rest), news)
    each = without_endless(plan.premises[1].last())
    if not sums_in(each.goal.show):
        each = dropping(each, [h for h in each.goal.given if h.op in COMPARISONS and sums_in(h)])
    return [
        onward,
        each if each.goal.show.op is not Op.AND else Plan(each.goal.then(each.goal.show.args[-1])),
    ]
