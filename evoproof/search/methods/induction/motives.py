"""Induction, on the claim itself or on a stronger one."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, product

from evoproof.kernel.algebra import add, divide, expand, minus, mul, negative, summands
from evoproof.kernel.definedness import holds
from evoproof.kernel.formulas import COMPARISONS, at_least
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, instance, opened, put
from evoproof.language.operators import Op
from evoproof.language.terms import ONE, ZERO, Term, fresh, ordered, subterms
from evoproof.language.types import NUMBERS, Sort
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import by
from evoproof.search.forms.shapes import (
    coefficients,
    is_recurrence,
    mentions_functions,
    needs_whole,
    parts,
    scalar_names,
)
from evoproof.search.methods.base import Proposals, bounds_on, inequality
from evoproof.search.methods.induction.recurrences import Recurrence
from evoproof.search.methods.instances import matches
from evoproof.search.methods.ranges import totals


def induction(oracle: Oracle, goal: Goal) -> Proposals:
    """Induct on an integer of the conclusion, or only on the upper limit of its sums."""
    if goal.show.op not in (*COMPARISONS, Op.SAME):
        return
    k = fresh("k", Sort.INT, goal.free)
    strong = any(_reaches_back(h) for h in goal.given if h.op is Op.ALL)
    exponents = [part.args[-1] for part in parts(goal.show, ops=(Op.EXP, Op.POW))]
    extra = 0 if mentions_functions(goal.show) or goal.show.op is Op.EQ else 1.5
    recurring = any(len(parts(h.args[0], ops=(Op.APPLY, Op.SUM))) > 1 for h in goal.given if h.op is Op.ALL)
    ends = [total.args[3] for total in totals(goal.show)]
    ends += [index for h in goal.given if h.op is Op.ALL for index in matches(goal, h)]
    indices = frozenset().union(*(end.free for end in ends))
    known = {*parts(*(h for h in goal.given if h.op in COMPARISONS), ops=(Op.APPLY,))} - {*parts(goal.show)}
    for n in (name for name in scalar_names(goal.show) if name.sort is Sort.INT):
        if recurring and indices and n not in indices:
            continue
        if (
            mentions_functions(goal.show)
            and not recurring
            and not any(n in t.args[3].free for t in totals(goal.show))
        ):
            continue
        natural = needs_whole(goal.show, n) or any(n in exponent.free for exponent in exponents)
        for bound in (b for b in bounds_on(oracle, goal, n) if b.side and b.place.sort is Sort.INT):
            motives = [
                *([put(goal.show, {n: k})] if natural else []),
                *(_with_reserve(goal, n, k) if bound.side > 0 else ()),
            ]
            # A recurrence that reaches far back may need the statement below the range that is asked for.
            starts = [bound.place, *(_first_values(goal, bound.place) if strong and bound.side > 0 else ())]
            # Start from the end at which a function's value is given.
            is_anchored = not {*parts(put(goal.show, {n: bound.place}), ops=(Op.APPLY,))}.isdisjoint(known)
            downwards = -0.7 if is_anchored else 1
            cost = extra + downwards if bound.side < 0 else extra
            for motive, start in product(motives, starts):
                yield cost, by(goal, "induction", motive, k, start, n, bound.side, strong)
    for total in totals(goal.show):
        low, high = total.args[2:]
        if mentions_functions(total) and (total.op is Op.PROD or high.free & total.args[0].free):
            ending = [other for other in totals(goal.show) if other.args[3] is high]
            shorter = {t: bind(t.op, *opened(t, goal.free | {k}), t.args[2], k) for t in ending}
            yield 0.5, by(goal, "induction", put(goal.show, shorter), k, minus(low, ONE), high, 1, False)


def along_a_recurrence(oracle: Oracle, goal: Goal) -> Proposals:
    """Induct at once if a late term of a recurrence is compared with the first, or with a power."""
    recurring = {name for h in goal.given if is_recurrence(h) for name in h.free}
    calls = [call for call in subterms(goal.show) if call.op is Op.APPLY and call.args[0] in recurring]
    indices = [call.args[-1] for call in calls if call.args[-1].sort is Sort.INT and call.free <= goal.free]
    exponents = [part.args[-1] for part in parts(goal.show, ops=(Op.EXP, Op.POW))]
    late = frozenset().union(*(index.free for index in indices))
    firsts = (call for call in parts(*goal.given, ops=(Op.APPLY,)) if call.args[-1].op is Op.NUM)
    is_anchored = goal.show.op is Op.SAME and any(call.args[0] in goal.show.free for call in firsts)
    if late and (not all(index.free for index in indices) or any(late & each.free for each in exponents)):
        yield from induction(oracle, goal)
    elif any(late & total.args[3].free for total in totals(goal.show)) or is_anchored:
        yield from ((0.45 + extra, plan) for extra, plan in induction(oracle, goal))


def _first_values(goal: Goal, start: Term) -> list[Term]:
    given = {
        value.args[-1] for value in parts(*goal.given, ops=(Op.APPLY,)) if value.args[-1].sort is Sort.INT
    }
    return ordered(place for place in given if place.op is start.op is Op.NUM and place.value < start.value)[
        :1
    ]


def _with_reserve(goal: Goal, n: Term, k: Term) -> Iterator[Term]:
    """A bound by a potential's first value is easier to carry with its current value subtracted."""
    f = inequality(goal) or ZERO
    for value in (
        atom for atom in parts(f, ops=(Op.APPLY,)) if atom.args[-1].op is Op.NUM and len(atom.args) == 2
    ):
        first = add(*(piece for piece in summands(expand(f)) if value in parts(piece)))
        current = put(value, {value.args[-1]: add(k, value.args[-1])})
        if not any(n in atom.free for atom in parts(f, ops=(Op.APPLY,)) if atom.args[0] is value.args[0]):
            yield at_least(put(minus(f, put(first, {value: current})), {n: k}))


def with_potential(oracle: Oracle, goal: Goal) -> Proposals:
    """A sum that is bounded by a function of the first iterate is bounded by that function's fall."""
    f, k = inequality(goal) or ZERO, fresh("k", Sort.INT, goal.free)
    for total in [t for t in totals(f) if t not in parts(*goal.given)][:1]:
        low, high = total.args[2:]
        for n in (name for name in scalar_names(high) if minus(high, name).op is Op.NUM):
            potential = add(*(piece for piece in summands(f) if n not in piece.free))
            firsts = [x for x in parts(potential, ops=(Op.APPLY,)) if x.args[1:] == (low,)]
            if any(first.sort is Sort.VECTOR for first in firsts):
                at_k = {n: add(k, minus(n, high))}
                current = put(potential, {first: put(first, {low: add(k, ONE)}) for first in firsts})
                motive = at_least(put(f, at_k), current)
                yield 0, by(goal, "induction", motive, k, minus(low, ONE), high, 1, False)


def _reaches_back(formula: Term) -> bool:
    """Whether a recurrence needs more than the previous term."""
    arguments = [atom.args[-1] for atom in subterms(formula.args[0]) if atom.op is Op.APPLY]
    arguments = [argument for argument in arguments if argument.sort in NUMBERS]
    return any(
        minus(a, b).op is not Op.NUM or abs(minus(a, b).value) > 1 for a, b in combinations(arguments, 2)
    )


def with_leftover(oracle: Oracle, goal: Goal) -> Proposals:
    """If a sum's terms nearly telescope, perhaps with a recurrence, carry the last one's share along."""
    f, k = inequality(goal) or ZERO, fresh("k", Sort.INT, goal.free)
    for total in (t for t in totals(f) if t.op is Op.SUM and mentions_functions(t) and t.args[3].free):
        (low, high), linear = total.args[2:], coefficients(f, [total])
        ending = [
            n for n in scalar_names(high) if minus(high, n).op is Op.NUM and n not in total.args[0].free
        ]
        if linear is None or total not in linear[0] or not ending:
            continue
        at_k = {ending[0]: add(k, minus(ending[0], high))}
        term = mul(put(linear[0][total], at_k), instance(total, k))
        for left in dict.fromkeys([term, *_less_a_recurrence(goal, term, k)]):
            later = {*Recurrence(left, k, low, high).later}
            share = add(*(piece for piece in summands(expand(left)) if not later.isdisjoint(parts(piece))))
            if share is not ZERO:
                motive = at_least(put(f, at_k), share)
                starts_empty = oracle.holds(goal, holds(put(motive, {k: minus(low, ONE)})))
                yield (
                    0,
                    by(
                        goal, "induction", motive, k, minus(low, ONE) if starts_empty else low, high, 1, False
                    ),
                )


def _less_a_recurrence(goal: Goal, term: Term, k: Term) -> Iterator[Term]:
    """The term less the multiple of a recurrence that removes one of its function values."""
    for formula in (h for h in goal.given if is_recurrence(h) and h.args[0].op in (Op.GE, Op.GT, Op.EQ)):
        stated = instance(formula, k).args[0]
        for value in (value for value in parts(term, ops=(Op.APPLY,)) if value in parts(stated)):
            own, theirs = (coefficients(side, [value]) for side in (term, stated))
            if own and theirs and value in own[0] and value in theirs[0]:
                yield expand(minus(own[1], mul(divide(own[0][value], theirs[0][value]), theirs[1])))


def through_its_bound(oracle: Oracle, goal: Goal) -> Proposals:
    """If a value is bounded by the sum of the earlier ones, the claim about that bound can be carried."""
    k = fresh("k", Sort.INT, goal.free)
    for formula in (h for h in goal.given if is_recurrence(h) and totals(h.args[0])):
        for n in (index for index in dict.fromkeys(matches(goal, formula)) if index.op is Op.VAR):
            stated = instance(formula, n)
            for value in (v for v in parts(goal.show, ops=(Op.APPLY,)) if stated.op in COMPARISONS):
                if (linear := coefficients(stated.args[0], [value])) and value in linear[0]:
                    bound = divide(negative(linear[1]), linear[0][value])
                    motive = put(put(goal.show, {value: bound}), {n: k})
                    yield 0, by(goal, "induction", motive, k, formula.args[2], n, 1, False)
