"""Induction along a recurrence with matrices: a form that decays, and a matrix that stays definite."""

from __future__ import annotations

from itertools import product

from evoproof.kernel.algebra import affine, mul, negative, power
from evoproof.kernel.arrays import dot, matmul
from evoproof.kernel.formulas import INEQUALITIES, at_least
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, put
from evoproof.language.operators import Op
from evoproof.language.terms import INFINITY, ZERO, Term, fresh, make, subterms
from evoproof.language.types import INT, Sort
from evoproof.search.engine.oracle import Oracle, Proposals
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.shapes import coefficients, is_recurrence, parts
from evoproof.search.forms.words import bases
from evoproof.search.methods.sums.rearranging import added_up


def _recurrences(goal: Goal, function: Term) -> list[Term]:
    return [h for h in goal.given if function in h.free and is_recurrence(h) and h.args[0].op is Op.SAME]


def lyapunov(oracle: Oracle, goal: Goal) -> Proposals:
    """For a bound on x(t) with a factor c^t, show that a given form of x(k) falls by c at each step."""
    forms = [h.args[0] for h in goal.given if h.op is Op.PD] if goal.show.op in INEQUALITIES else []
    for matrix, x in product(forms, parts(goal.show, ops=(Op.APPLY,))):
        function, t, *others = x.args
        if others or t.op is not Op.VAR or t.kind is not INT or x.kind.sizes != matrix.kind.sizes[1:]:
            continue
        energy, k = dot(x, matmul(matrix, x)), fresh("k", INT, goal.free)
        if _recurrences(goal, function) and energy not in parts(goal.show, *goal.given):
            for base in bases(t, goal.show):
                bound = mul(power(base, k), put(energy, {t: ZERO}))
                yield 0, by(goal, "induction", at_least(bound, put(energy, {t: k})), k, ZERO, t, 1, False)


def stays_definite(oracle: Oracle, goal: Goal) -> Proposals:
    """A sequence that begins definite, and whose later terms are inverted, is shown to stay so."""
    for first in (h for h in goal.given if h.op in (Op.PD, Op.PSD) and h.args[0].op is Op.APPLY):
        function, start, *others = first.args[0].args
        calls = (p for p in subterms(goal.show) if p.op is Op.APPLY and p.args[0] is function)
        if others or start.op is not Op.NUM or all(call is first.args[0] for call in calls):
            continue
        for recurrence in _recurrences(goal, function):
            j = fresh("j", INT, goal.free)
            k = fresh("k", INT, {j, *goal.free})
            motive, last = (
                put(first, {first.args[0]: make(Op.APPLY, [function, k])}),
                _last(recurrence, function),
            )
            lemma = bind(Op.ALL, motive, k, start, last)
            if lemma.op is Op.ALL and lemma not in goal.given and goal.show.op not in (Op.PD, Op.PSD):
                plan = Plan(goal)
                plan.apply("cut", lemma)
                plan.premises[1].apply("introduce", j).apply("induction", motive, k, start, j, 1, False)
                yield 0, plan


def _last(recurrence: Term, function: Term) -> Term:
    """The last index for which it gives a value."""
    body, index, _, high = recurrence.args
    if high is INFINITY:
        return high
    places = [p.args[1] for p in subterms(body) if p.op is Op.APPLY and p.args[0] is function]
    return put(max(places, key=lambda place: affine(place)[2]), {index: high})


def telescoping(oracle: Oracle, goal: Goal) -> Proposals:
    """Compare each term of a sum with the change in what the rest says of the last matrix."""
    totals = parts(goal.show, ops=(Op.SUM,)) if goal.show.op in (Op.GE, Op.EQ) else []
    linear = coefficients(goal.show.args[0], totals) if len(totals) == 1 else None
    if linear is None or not linear[0] or (last := totals[0].args[3]).op is not Op.VAR:
        return
    calls = parts(linear[1], ops=(Op.APPLY,))
    if any(x.sort is Sort.MATRIX and last in x.free and _recurrences(goal, x.args[0]) for x in calls):
        k, plan = fresh("i", INT, goal.free), Plan(goal)
        added_up(plan, linear[0], negative(put(linear[1], {last: k})), k, goal.show.op)
        yield 0, plan
