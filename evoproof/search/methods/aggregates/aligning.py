"""Tactics that give unknown sums the same range: by shifting, reversing, splitting or exchanging them."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations, product

from evoproof.kernel.algebra import (
    add,
    factors,
    minus,
    mul,
)
from evoproof.kernel.formulas import (
    COMPARISONS,
    INEQUALITIES,
    at_least,
    both,
    in_range,
)
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, instance, opened, put
from evoproof.kernel.rules.extrema import set_of
from evoproof.language.operators import Op
from evoproof.language.terms import INFINITY, MINUS_ONE, ONE, ZERO, Term, fresh, subterms
from evoproof.language.types import INT, NUMBERS
from evoproof.search.engine.oracle import Oracle, Proposals
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.shapes import is_scalar, parts, polynomial_in
from evoproof.search.methods.aggregates.comparing import sums_in
from evoproof.search.methods.aggregates.monotone import direction, replacing
from evoproof.search.methods.aggregates.plausible import if_plausible
from evoproof.search.methods.aggregates.steps import calls_at, citing, function
from evoproof.search.methods.base import simplified
from evoproof.search.methods.lemmas.rewriting import linearised
from evoproof.search.methods.ranges import splits
from evoproof.search.methods.sums.rearranging import exchanges

_MOST_SUMS = 6


def _moves(total: Term, other: Term, k: Term) -> Iterator[tuple[int, Term]]:
    """Directions and shifts that give a value of the one sum the same argument as one of the other."""
    for own, theirs in product(*(calls_at(k, instance(each, k)) for each in (total, other))):
        for mine, wanted in zip(own.args[1:], theirs.args[1:], strict=False):
            if own.args[0] is theirs.args[0] and mine.sort in NUMBERS and k in mine.free & wanted.free:
                lines = [polynomial_in(argument, k) or [] for argument in (mine, wanted)]
                if all(len(line) == 2 and line[1] in (ONE, MINUS_ONE) for line in lines):
                    (start, slope), (end, other_slope) = lines
                    yield int(slope.value * other_slope.value), mul(slope, minus(end, start))


def one_range(oracle: Oracle, goal: Goal) -> Proposals:
    """Shift or reverse a sum to have the values of another, then cut it down to the other's range."""
    found = parts(goal.show, ops=(Op.SUM, Op.PROD)) if goal.show.op in (*COMPARISONS, Op.SAME) else []
    sums = [total for total in found if not total.random][:_MOST_SUMS]
    k = fresh("i", INT, goal.free)
    pairs = [(a, b) for a, b in permutations(sums, 2) if a.op is b.op and not (set_of(a) or set_of(b))]
    for total, other in pairs:
        moves = dict.fromkeys(_moves(total, other, k))
        is_first = (total.args[0].size, total.order) > (other.args[0].size, other.order)
        if moves and (1, ZERO) not in moves:
            way, shift = next(iter(moves))
            if _is_plainer(other, total, k, is_first) and (way > 0 or total.args[3] is not INFINITY):
                yield 0, by(goal, "reindex", total, way, shift)
        elif (moves or total.args[0] is other.args[0]) and total.args[2:] != other.args[2:]:
            yield from _cut_down(oracle, goal, total, other, k)


def _is_plainer(total: Term, other: Term, k: Term, otherwise: bool) -> bool:
    own, theirs = (sum(call.size for call in calls_at(k, instance(each, k))) for each in (total, other))
    return own < theirs or (own == theirs and otherwise)


def _cut_down(oracle: Oracle, goal: Goal, total: Term, other: Term, k: Term) -> Proposals:
    (low, high), (first, last) = total.args[2:], other.args[2:]
    is_near = INFINITY in (high, last) or not (minus(first, low).free or minus(high, last).free)
    if not is_near and (shortened := list(_shortened(oracle, goal, total, other, k))):
        yield from shortened
        return
    ends = [] if last is high or last is INFINITY else [last]
    ends += [] if first is low else [minus(first, ONE)]
    if (middle := next((end for end in ends if splits(oracle, goal, total, end)), None)) is not None:
        yield 0, by(goal, "split_range", total, middle)
    elif is_near and INFINITY not in (high, last):
        yield from _shortened(oracle, goal, total, other, k)


def _shortened(oracle: Oracle, goal: Goal, total: Term, other: Term, k: Term) -> Proposals:
    """Do without the terms outside the other's range, if they are not negative."""
    (low, high), (first, last) = total.args[2:], other.args[2:]
    is_longer = goal.show.op in INEQUALITIES and oracle.holds(
        goal, both(at_least(first, low), at_least(high, last))
    )
    if is_longer and total.op is Op.SUM and direction(oracle, goal, goal.show.args[0], total) == 1:
        plan, body = Plan(goal), instance(total, k)
        compared, onward = replacing(oracle, plan, total, bind(Op.SUM, body, k, first, last), 1)
        name = "further terms that are not negative enlarge a sum"
        citing(compared, name, a=function(body, k), k=first, l=last, m=low, n=high)
        each = Plan(goal.assuming(in_range(k, low, high)).then(at_least(body)))
        yield from if_plausible(oracle, 0, plan, each, onward)


def triangles(oracle: Oracle, goal: Goal) -> Proposals:
    """Exchange two sums over a triangle, if that frees an unknown value or gives the order of another sum."""
    if not any(_inner_sums(goal, total) for total in sums_in(goal.show)):
        return
    linear = simplified(oracle, plan := Plan(goal), apart=True)
    sums = sums_in(linear.goal.show)
    shapes = {(t.args[2:], nested.args[2:]) for t in sums for nested in _inner_sums(goal, t)}
    for total in (total for total in sums if total.args[3] is not INFINITY):
        for inner, i, j, outside, inside in exchanges(linear.goal, total):
            row = instance(total, i)
            is_freed = calls_at(j, instance(inner, j)) and not _has_calls_at(i, row)
            is_window = all(i in end.free for end in inner.args[2:])
            if is_window:
                continue
            if is_freed or (outside, tuple(put(end, {j: i}) for end in inside)) in shapes:
                linear.apply("exchange", total, inner, i, j, outside, inside)
                yield 0, plan
                return


def _has_calls_at(i: Term, term: Term) -> bool:
    return any(part.op is Op.APPLY and i in part.free for part in subterms(term))


def _inner_sums(goal: Goal, total: Term) -> list[Term]:
    """If it is unknown, the sums in its terms whose limits move with its index."""
    body, i = opened(total, goal.free)
    return [s for s in sums_in(body) if not is_scalar(total) and any(i in end.free for end in s.args[2:])]


def windows(oracle: Oracle, goal: Goal) -> Proposals:
    """Count a window that slides with the outer index from its start; the sums can then be exchanged."""
    for total in sums_in(goal.show) if goal.show.op in INEQUALITIES else ():
        row, i = opened(total, goal.free)
        for inner in (inner for inner in _inner_sums(goal, total) if inner in factors(row)):
            term, j = opened(inner, goal.free | {i})
            first, last = inner.args[2:]
            if INFINITY not in (last, total.args[3]) and i not in (length := minus(last, first)).free:
                plan, fixed = Plan(goal), bind(Op.SUM, put(term, {j: add(first, j)}), j, ZERO, length)
                onward = plan.apply("congruence", total, i, moved := put(row, {inner: fixed}))
                plan.premises[1].apply("introduce", i).apply("reindex", inner, 1, first)
                outer = bind(Op.SUM, moved, i, *total.args[2:])
                onward.apply("exchange", outer, fixed, i, j, (ZERO, length), total.args[2:])
                yield 0, plan


def telescopes(oracle: Oracle, goal: Goal) -> Proposals:
    """Make the sums linear if some of their unknown values then cancel."""
    k = fresh("i", INT, goal.free)

    def functions(show: Term) -> set[Term]:
        return {call.args[0] for call in calls_at(k, *(instance(total, k) for total in sums_in(show)))}

    calls = calls_at(k, *(instance(total, k) for total in sums_in(goal.show)))
    if goal.show.op in INEQUALITIES and len(calls) > len(before := functions(goal.show)):
        plan = Plan(goal)
        if functions(linearised(oracle, plan).goal.show) < before:
            yield 0, plan
