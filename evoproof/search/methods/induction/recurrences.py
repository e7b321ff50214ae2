"""Recurrences among the hypotheses: adding them up, solving them, and what they preserve."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from evoproof.kernel.algebra import add, divide, exp, expand, minus, mul, negative, power, scaled, summands
from evoproof.kernel.formulas import COMPARISONS, INEQUALITIES, at_least, compare, in_range
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, instance, opened, put
from evoproof.kernel.simplify import Simplifier
from evoproof.language.operators import Op
from evoproof.language.terms import INFINITY, ONE, ZERO, Term, fresh, number
from evoproof.language.types import Sort
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.antiderivatives import antidifference, shifted
from evoproof.search.forms.shapes import (
    coefficients,
    formulas_of,
    is_recurrence,
    mentions_functions,
    parts,
    scalar_names,
)
from evoproof.search.methods.base import Proposals, bounds_on, simplified
from evoproof.search.methods.instances import matches
from evoproof.search.methods.ranges import totals
from evoproof.search.methods.sums.rearranging import added_up


class Recurrence(NamedTuple):
    """`body` holds for k from `start` to `stop`."""

    body: Term
    k: Term
    start: Term
    stop: Term

    def before(self, term: Term) -> Term:
        return _plainly(shifted(term, self.k, -1))

    @property
    def values(self) -> list[Term]:
        return [atom for atom in parts(self.body, ops=(Op.APPLY,)) if self.k in atom.free]

    @property
    def later(self) -> list[Term]:
        return [value for value in self.values if self.before(value) in self.values]


def _plainly(term: Term) -> Term:
    return Simplifier(lambda _: False, apart=True).visit(term)


def _recurrences(oracle: Oracle, goal: Goal, formula: Term) -> Iterator[Recurrence]:
    body, k = opened(formula, goal.free)
    low, high = formula.args[2:]
    indices = list(dict.fromkeys(matches(goal, formula)))
    starts = dict.fromkeys([low, *(total.args[2] for total in totals(goal.show))])
    stops = dict.fromkeys([*(total.args[3] for total in totals(goal.show)), *indices, high])
    for start, stop in product(starts, (stop for stop in stops if stop.sort is Sort.INT and stop.free)):
        if all(
            oracle.holds(goal, c) for c in (at_least(start, low), in_range(stop, minus(start, ONE), high))
        ):
            yield Recurrence(body, k, start, stop)
    # Along a subsequence such as the powers of two.
    for index in (index for index in indices if index.sort is not Sort.INT and high is INFINITY):
        for n in (name for name in scalar_names(index) if name.sort is Sort.INT):
            for bound in (b for b in bounds_on(oracle, goal, n) if b.side > 0 and b.place.sort is Sort.INT):
                yield Recurrence(_plainly(instance(formula, put(index, {n: k}))), k, add(bound.place, ONE), n)


def unroll(oracle: Oracle, goal: Goal) -> Proposals:
    """Add up a recurrence so that it telescopes, or solve it if it is linear with a constant rate."""
    if goal.show.op not in COMPARISONS:
        return
    for formula in (h for h in goal.given if h.op is Op.ALL and h.args[0].op in (Op.GE, Op.GT, Op.EQ)):
        # Adding up drops the hypothesis, and a sum may need to know that its terms are monotone.
        in_sums = any(mentions_functions(total) for total in totals(goal.show))
        extra = 1.0 if in_sums and _direction(formula, fresh("k", Sort.INT, goal.free)) else 0
        for recurrence in _recurrences(oracle, goal, formula):
            for plan in filter(None, (_telescoped(goal, recurrence), _solved(goal, recurrence))):
                simplified(oracle, plan.last().apply("drop", (formula,)), apart=True)
                yield extra, plan


def _telescoped(goal: Goal, recurrence: Recurrence) -> Plan | None:
    (body, k, start, stop), later = recurrence, recurrence.later
    pieces = summands(expand(body.args[0]))
    potential = add(*(piece for piece in pieces if not {*later}.isdisjoint(parts(piece))))
    rest = expand(add(body.args[0], negative(potential), recurrence.before(potential)))
    total = bind(Op.SUM, rest, k, start, stop)
    # What is left over may still hold the recurrence's function, if the conclusion sums that too.
    summed = {name for other in totals(goal.show) for name in other.free}
    if not later or any(value.args[0] in rest.free - summed for value in later):
        return None
    weighted = () if total is ZERO else ((ONE, total),)
    return by(
        goal, "termwise", weighted, k, start, stop, negative(potential), Op.EQ if body.op is Op.EQ else Op.GE
    )


def _solved(goal: Goal, recurrence: Recurrence) -> Plan | None:
    body, k, start, stop = recurrence
    own = [
        value
        for value in recurrence.values
        for later in recurrence.later[:1]
        if value.args[0] is later.args[0]
    ]
    linear = coefficients(body.args[0], own)
    if linear is None or not len(linear[0]) == len(own) == 2:
        return None
    new, old = recurrence.later[0], recurrence.before(recurrence.later[0])
    rate, push = (negative(divide(part, linear[0][new])) for part in (linear[0][old], linear[1]))
    op = Op.EQ if body.op is Op.EQ else Op.GE
    if k in rate.free and push is ZERO and linear[0][new].op is Op.NUM:
        j = fresh("j", Sort.INT, goal.free | {k})
        growth = bind(Op.PROD, put(rate, {k: j}), j, start, k)
        if ONE in summands(rate) and parts(goal.show, ops=(Op.EXP,)) and not parts(goal.show, ops=(Op.PROD,)):
            growth = exp(bind(Op.SUM, put(minus(rate, ONE), {k: j}), j, start, k))
        elif not parts(goal.show, ops=(Op.PROD,)):
            return None
        motive = compare(op, mul(linear[0][new], minus(new, mul(put(old, {k: start}), growth))))
        return by(goal, "induction", motive, k, minus(start, ONE), stop, 1, False)
    if k in rate.free or rate is ONE:
        return None
    level: Term | None = divide(push, minus(ONE, rate))
    if k in push.free:
        pushed = antidifference(_plainly(divide(push, power(rate, k))), k, _plainly)
        level = pushed and _plainly(mul(pushed, power(rate, k)))
    if level is None:
        return None
    excess = minus(put(old, {k: start}), put(level, {k: minus(start, ONE)}))
    solution = add(level, mul(power(rate, add(k, negative(start), ONE)), excess))
    motive = compare(op, mul(linear[0][new], minus(new, solution)))
    return by(goal, "induction", motive, k, minus(start, ONE), stop, 1, False)


def _direction(formula: Term, k: Term) -> tuple[Term, int] | None:
    """a(k), and 1 or -1, if the hypothesis says just that a(k) is at least, or at most, a(k - 1)."""
    body = instance(formula, k)
    for value in Recurrence(body, k, *formula.args[2:]).later if body.op in INEQUALITIES else ():
        for side in (1, -1):
            if body.args[0] is scaled(side, minus(value, shifted(value, k, -1))):
                return value, side
    return None


def monotone_terms(oracle: Oracle, goal: Goal) -> Proposals:
    """Terms that follow a monotone sequence lie between the first and the last of them."""
    k, j = (fresh(stem, Sort.INT, goal.free) for stem in "kj")
    monotone = [found for h in goal.given if is_recurrence(h) and (found := _direction(h, k))]
    sums = [
        total for total in totals(*formulas_of(goal)) if total.op is Op.SUM and goal.show.op in COMPARISONS
    ]
    for (value, rising), total in product(monotone, sums):
        body, (low, high) = instance(total, k), total.args[2:]
        calls = [
            call for call in parts(body, ops=(Op.APPLY,)) if call.args[0] is value.args[0] and k in call.free
        ]
        for call, (end, step) in product(calls[:1], ((low, 1), (high, -1))):
            extreme = put(call, {k: end})
            if extreme not in parts(goal.show):
                continue
            inner = goal.assuming(in_range(k, low, high))
            motive = at_least(scaled(rising * step, minus(call, extreme)))
            bound = bind(Op.SUM, put(body, {call: extreme}), k, low, high)
            for side in (1, -1):
                gap = scaled(side, minus(body, put(body, {call: extreme})))
                if oracle.holds(inner.assuming(motive), at_least(gap)):
                    plan = Plan(goal)
                    onward = plan.apply("cut", bind(Op.ALL, motive, k, low, high))
                    plan.premises[1].apply("introduce", j).apply("induction", motive, k, end, j, step, False)
                    onward = added_up(onward, {total: number(side), bound: number(-side)}, ZERO, k)
                    simplified(oracle, onward, apart=False)
                    yield 0, plan
                    break
