"""Tactics for infinite sums: convergence, and bounds that come from the partial sums."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from evoproof.kernel.algebra import (
    absolute,
    add,
    divide,
    minus,
    negative,
    scaled,
    split,
    summands,
)
from evoproof.kernel.definedness import domain
from evoproof.kernel.formulas import INEQUALITIES, at_least, both, positive
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, instance, put
from evoproof.language.operators import Op
from evoproof.language.terms import INFINITY, ONE, ZERO, Term, fresh, number
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.antiderivatives import antidifference, shifted
from evoproof.search.forms.shapes import coefficients, is_scalar, parts
from evoproof.search.methods.base import Proposals, simplified
from evoproof.search.methods.numbers.estimates import replaced
from evoproof.search.methods.ranges import inside
from evoproof.search.methods.sums.bounds import (
    by_known_sum,
    closed,
    gain,
    other_terms,
    potentials,
    simplest_form,
)
from evoproof.search.methods.sums.rearranging import added_up


def _infinite_sums(goal: Goal) -> tuple[Term, ...]:
    return tuple(total for total in parts(goal.show, ops=(Op.SUM,)) if total.args[3] is INFINITY)


def partial_sums(oracle: Oracle, goal: Goal) -> Proposals:
    """Infinite sums: bound the partial sums for convergence, and pass to them for an inequality."""
    if goal.show.op is Op.CONVERGES and goal.show.args[0].op is Op.SUM:
        for extra, bound in _bounds_for_convergence(oracle, goal, goal.show.args[0], 2):
            yield extra, by(goal, "bounded_series", bound)
    infinite = _infinite_sums(goal)
    if infinite and goal.show.op is Op.GE:
        yield 0, by(goal, "partial_sums", infinite)
        if len(infinite) == 1 and is_scalar(infinite[0].args[0]):
            yield from _straight_to_telescoping(oracle, goal, infinite)
    elif infinite and goal.show.op is Op.EQ:
        yield 0, by(goal, "parts")
    elif infinite and goal.show.op is Op.GT:
        for margin in (divide(ONE, number(10**digits)) for digits in (1, 3, 6)):
            yield 1, by(goal, "estimate", margin, False)
    if goal.show.op is Op.EVENTUALLY:
        body, growing = growing_sums(goal)
        if growing:
            yield 0.5 if is_scalar(body) else 0, at_every_length(goal, body, growing)
        yield from _by_telescoping(oracle, goal)


def closed_series(oracle: Oracle, goal: Goal) -> Proposals:
    """If the partial sums have a closed form, only its limit is left to find."""
    series = _infinite_sums(goal)
    if len(series) != 1 or goal.show.op not in (Op.GE, Op.EQ) or not is_scalar(series[0].args[0]):
        return
    inner, terms, k = inside(goal, series[0])
    oracle.effort.spend(200 * terms.size)
    potential = antidifference(terms, k, partial(simplest_form, oracle, inner))
    if potential is None or oracle.is_false(inner.then(domain(shifted(potential, k, -1)))):
        return
    plan = Plan(goal)
    for side in list((_in_parts(plan) if goal.show.op is Op.EQ else plan).leaves()):
        limit = side.apply("partial_sums", series)
        for leaf in list((_in_parts(limit) if limit.goal.show.op is Op.AND else limit).leaves()):
            body, growing = growing_sums(leaf.goal) if leaf.goal.show.op is Op.EVENTUALLY else (ZERO, [])
            for total in growing[:1]:
                low, last = total.args[2:]
                condition = both(at_least(last, low), put(body, {total: gain(potential, k, total)}))
                closed(leaf.apply("for_large", last, condition), total, potential, k)
    yield 0, plan


def _in_parts(plan: Plan) -> Plan:
    plan.apply("parts")
    return plan


def growing_sums(goal: Goal) -> tuple[Term, list[Term]]:
    """What is to hold eventually, and the partial sums in it if it is an inequality."""
    last = fresh("m", goal.show.args[1].sort, goal.free)
    body = instance(goal.show, last)
    sums = parts(body, ops=(Op.SUM,)) if body.op in INEQUALITIES else []
    return body, [t for t in sums if t.args[3] is last and last not in t.args[0].free]


def _straight_to_telescoping(oracle: Oracle, goal: Goal, series: tuple[Term, ...]) -> Proposals:
    """The statement about partial sums looks so much harder that the search would leave it for long."""

    def start() -> tuple[Plan, Plan]:
        plan = Plan(goal)
        return plan, simplified(oracle, plan.apply("partial_sums", series), apart=False)

    if (limit := start()[1].goal).show.op is Op.EVENTUALLY:
        for extra, rest in _by_telescoping(oracle, limit):
            plan, onward = start()
            onward.step, onward.premises = rest.step, rest.premises
            yield extra, plan


def _by_telescoping(oracle: Oracle, goal: Goal) -> Proposals:
    """Put a telescoping sum in place of the partial sum, and take the limit of what is left of it."""
    body, growing = growing_sums(goal)
    if len(growing) != 1 or not is_scalar(body):
        return
    (total,) = growing
    low, last = total.args[2:]
    at_length = goal.assuming(at_least(last, low)).then(body)
    linear = coefficients(body.args[0], [total])
    side = oracle.sign(at_length, linear[0][total]) if linear and total in linear[0] else None
    if side is None:
        return
    for estimate in by_known_sum(oracle, at_length, total, side):
        plan, condition = Plan(goal), both(at_least(last, low), put(body, {total: estimate.bound}))
        if not oracle.is_false(at_length.then(at_least(scaled(side, minus(total, estimate.bound))))):
            replaced(plan.apply("for_large", last, condition), total, estimate)
            yield -0.5, plan
    inner, terms, k = inside(at_length, total)
    for extra, potential in potentials(oracle, inner, terms, k, bind(Op.SUM, terms, k, low, INFINITY)):
        before = shifted(potential, k, -1)
        needs = (domain(before), at_least(scaled(side, minus(terms, minus(potential, before)))))
        if any(oracle.is_false(inner.then(need)) for need in needs):
            continue
        plan = Plan(goal)
        condition = both(at_least(last, low), put(body, {total: gain(potential, k, total)}))
        added_up(plan.apply("for_large", last, condition), {total: number(side)}, scaled(side, potential), k)
        if oracle.proves(plan.premises[0].goal):
            yield extra - 0.5, plan


def at_every_length(goal: Goal, body: Term, growing: list[Term]) -> Plan:
    """A bound on a series often holds for each partial sum, with no margin to spare."""
    last = growing[0].args[3]
    plan = Plan(goal)
    onward = plan.apply("for_large", last, both(*(at_least(last, total.args[2]) for total in growing)))
    for _, margin in map(split, summands(body.args[0])) if body.op is Op.GT else ():
        if margin.op is Op.VAR and [h for h in goal.given if margin in h.free] == [positive(margin)]:
            onward = onward.apply("estimate", put(onward.goal.show.args[0], {margin: ZERO}), True)
            onward = onward.apply("drop", (positive(margin),))
            break
    return plan


def _bounds_for_convergence(
    oracle: Oracle, goal: Goal, total: Term, fuel: int
) -> Iterator[tuple[float, Term]]:
    inner, body, k = inside(goal, total)
    size, low = simplest_form(oracle, inner, absolute(body)), total.args[2]
    if total in oracle.ceilings and not is_scalar(total.args[0]):
        yield 0, oracle.ceilings[total]
    for formula in goal.given:
        for other in (other for other in parts(formula, ops=(Op.SUM,)) if other.args[3] is INFINITY):
            yield 1, other
    for skipped in (0, 1, 4) if is_scalar(size) else ():
        later = inner.assuming(at_least(k, add(low, number(skipped))))
        head = add(*(put(size, {k: add(low, number(j))}) for j in range(skipped)))
        for extra, potential in potentials(oracle, later, size, k, total):
            before = shifted(potential, k, -1)
            needs = (domain(before), at_least(negative(potential)), at_least(minus(potential, before), size))
            if not any(oracle.is_false(later.then(need)) for need in needs):
                yield extra + skipped / 4, minus(head, put(before, {k: add(low, number(skipped))}))
    for extra, other in other_terms(oracle, inner, size, k, -1) if fuel else ():
        larger = bind(Op.SUM, other, k, low, INFINITY)
        if larger.op is Op.SUM and not oracle.is_false(inner.then(at_least(other, size))):
            yield from ((extra + more, b) for more, b in _bounds_for_convergence(oracle, goal, larger, 0))
