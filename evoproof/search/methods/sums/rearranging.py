"""Tactics that rearrange sums: common ranges, shifts, first terms, and comparison term by term."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from evoproof.kernel.algebra import (
    add,
    base_and_exponent,
    expand,
    factors,
    floor,
    minus,
    negative,
    scaled,
)
from evoproof.kernel.errors import require
from evoproof.kernel.formulas import COMPARISONS, in_range
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, opened, put
from evoproof.kernel.rules.sums import Limits
from evoproof.language.operators import Op
from evoproof.language.terms import INFINITY, MINUS_ONE, ONE, TWO, ZERO, Term, make, number
from evoproof.language.types import Sort
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.shapes import formulas_of, is_scalar, parts, scalar_names
from evoproof.search.forms.solving import zeros
from evoproof.search.methods.base import Proposals, simplified
from evoproof.search.methods.ranges import cuts, inside, next_alignment, splits, totals

_MANY_TERMS = 100
_FIRST_TERMS = ((0, 1), (0.8, 3), (1.6, 8), (2.4, 20))  # extra cost, and how many


def align(oracle: Oracle, goal: Goal) -> Plan | None:
    split = next_alignment(oracle, goal)
    return split and by(goal, "split_range", *split)


def by_argument(oracle: Oracle, goal: Goal) -> Plan | None:
    """Count a sum of terms such as q^j*g(n - j) by the argument of g, so that a longer one adds terms."""
    for total in totals(*formulas_of(goal)):
        body, k = opened(total, goal.free)
        (low, high), calls = total.args[2:], [c for c in parts(body, ops=(Op.APPLY,)) if k in c.free]
        moving = high.free - low.free
        for shift in (high, add(high, ONE), minus(high, ONE)) if any(c.free & moving for c in calls) else ():
            reversed_calls = [put(call, {k: minus(shift, k)}) for call in calls]
            if not any(call.free & moving for call in reversed_calls) and not any(
                part.op is Op.ADD and k in part.args for part in parts(*reversed_calls)
            ):
                return by(goal, "reindex", total, -1, shift)
    return None


def common_ranges(oracle: Oracle, goal: Goal) -> Proposals:
    """Split, shift or reverse a sum so that its range or its terms match another's, or get simpler."""
    found = totals(*formulas_of(goal))
    for total, other in permutations(found[:4], 2):
        for middle, count in cuts(total, other):
            if total.op == other.op and count.op is not Op.NUM and splits(oracle, goal, total, middle):
                yield 0, _cancelling(Plan(goal), total, middle)
            elif count.op is Op.NUM and 0 < count.value < 4 and total.args[0] is not other.args[0]:
                yield 0.5, _after_split(oracle, goal, total, middle)
    for total in totals(goal.show):
        body, k = opened(total, goal.free)
        low, high = total.args[2:]
        moves = [
            (-1, high),
            (-1, add(high, ONE)),
            (-1, add(low, high)),
            (1, low),
            (1, minus(low, ONE)),
            (1, ONE),
            (1, negative(ONE)),
        ]
        for direction, shift in dict.fromkeys(moves):
            moved = put(body, {k: add(shift, scaled(direction, k))})
            terms = bind(total.op, moved, k, ZERO, INFINITY).args[:1]
            matches = any(other is not total and other.args[:1] == terms for other in found)
            if moved is not body and (matches or (len(moved.free), moved.size) < (len(body.free), body.size)):
                yield -0.6 + moved.size / 50, by(goal, "reindex", total, direction, shift)


def _cancelling(plan: Plan, total: Term, middle: Term) -> Plan:
    """Split, and multiply out if one of the two parts then cancels."""
    onward = plan.apply("split_range", total, middle)
    show = onward.goal.show
    if show.op in COMPARISONS and len(totals(plain := expand(show.args[0]))) < len(totals(show)):
        onward.apply("factor", ONE, plain)
    return plan


def _after_split(oracle: Oracle, goal: Goal, total: Term, middle: Term) -> Plan:
    """Split, with the short sums as a case of their own."""
    if splits(oracle, goal, total, middle):
        return by(goal, "split_range", total, middle)
    plan = Plan(goal)
    plan.apply("cases", in_range(middle, minus(total.args[2], ONE), total.args[3]))
    plan.premises[1].apply("split_range", total, middle)
    return plan


def exchanges(goal: Goal, total: Term) -> Iterator[tuple[Term, Term, Term, Limits, Limits]]:
    """For a double sum over a rectangle or a triangle: the inner sum, both indices, and their new limits."""
    row, i = opened(total, goal.free)
    for inner in (factor for factor in factors(row) if factor in totals(row) and factor.op is Op.SUM):
        _, j = opened(inner, goal.free | {i})
        (low, high), (first, last) = total.args[2:], inner.args[2:]
        limits = [[low], [high]]
        ends = []
        for side, end in enumerate((first, last)):
            slope = minus(put(end, {i: add(i, ONE)}), end)
            # A rising lower limit of j, or a falling upper one, is an upper limit of i.
            is_upper = (side == 0) == (slope is ONE)
            ends.append(put(end, {i: low if is_upper else high}))
            if slope is not ZERO:
                limits[1 if is_upper else 0] = list(zeros(minus(end, j), i)[:1])
        if all(limits):
            yield inner, i, j, (ends[0], ends[1]), (limits[0][0], limits[1][0])


def absorbed(oracle: Oracle, goal: Goal) -> Proposals:
    """k/k! is 1/(k - 1)!, so set the term for k = 0 aside and count from the next."""
    for total in (total for total in parts(goal.show, ops=(Op.SUM,)) if total.args[2] is ZERO):
        body, k = opened(total, goal.free)
        exponents = dict(map(base_and_exponent, factors(body)))
        if exponents.get(make(Op.FACTORIAL, [k])) is MINUS_ONE and exponents.get(k) in (ONE, TWO):
            plan = _after_split(oracle, goal, total, ZERO)
            rest = plan.last() if plan.step and plan.step[0] == "split_range" else plan.premises[1].last()
            shifted = rest.apply("reindex", bind(Op.SUM, body, k, ONE, total.args[3]), 1, ONE)
            simplified(oracle, shifted, apart=False)
            yield 0, plan


def first_terms(oracle: Oracle, goal: Goal) -> Proposals:
    """Write out the first terms, which a bound on the rest would treat too roughly; or the last."""
    for total in parts(goal.show, ops=(Op.SUM, Op.PROD))[:2]:
        low, high = total.args[2:]
        if not goal.show.free and high is INFINITY and low.op is Op.NUM and low.value < _MANY_TERMS:
            yield -0.9, by(goal, "split_range", total, add(low, number(_MANY_TERMS)))
        is_plain = not low.free and is_scalar(total.args[0])
        for extra, count in _FIRST_TERMS if is_plain else ((1, 1),):
            yield extra, _after_split(oracle, goal, total, add(low, number(count - 1)))
        if high is not INFINITY and high.free & total.args[0].free:
            yield 0.5, _after_split(oracle, goal, total, minus(high, ONE))


def crossovers(oracle: Oracle, goal: Goal) -> Proposals:
    """Split a sum at the index where a min, a max or an absolute value in its terms changes sides."""
    for total in filter(is_scalar, totals(goal.show)):
        inner, body, k = inside(goal, total)
        for atom in (atom for atom in parts(body, ops=(Op.MIN, Op.MAX, Op.ABS)) if len(atom.args) < 3):
            gap = minus(*atom.args) if atom.args[1:] else atom.args[0]
            for place in zeros(gap, k)[:1] if oracle.seen_signs(inner, gap) == {1, -1} else ():
                yield 0, _after_split(oracle, goal, total, floor(place))


def named_cuts(oracle: Oracle, goal: Goal) -> Proposals:
    """An index that the conclusion mentions beside a sum is likely where its terms change character."""
    for total in (total for total in totals(goal.show)[:2] if total.op is Op.SUM):
        for x in (x for x in scalar_names(goal.show) if x.sort is Sort.INT and x not in total.free):
            for extra, middle in ((0, minus(x, ONE)), (0.4, x)):
                if splits(oracle, goal, total, middle):
                    yield extra, by(goal, "split_range", total, middle)


def added_up(plan: Plan, weighted: dict[Term, Term], potential: Term, k: Term, op: Op = Op.GE) -> Plan:
    """Go on knowing that the weighted sums are at least the potential's gain over their range."""
    first = next(iter(weighted))
    require(first.op is Op.SUM, "a short sum has been written out, and has no range left")
    low, high = first.args[2:]
    pairs = tuple((weight, total) for total, weight in weighted.items())
    onward = plan.apply("termwise", pairs, k, low, high, potential, op)
    each = plan.premises[1]
    if not totals(each.goal.show) and (
        idle := tuple(h for h in each.goal.given if is_scalar(h) and totals(h))
    ):
        each.apply("drop", idle)
    return onward
