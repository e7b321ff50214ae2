"""Steps that plans about integrals share."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from evoproof.kernel.algebra import (
    absolute,
    add,
    divide,
    expand,
    factors,
    minus,
    mul,
    negative,
    scaled,
    summands,
)
from evoproof.kernel.definedness import conditions, domain
from evoproof.kernel.errors import ProofError
from evoproof.kernel.formulas import INEQUALITIES, both, conjuncts, positive
from evoproof.kernel.goal import Goal, implicit
from evoproof.kernel.normal import bind, instance, put
from evoproof.kernel.rules.integrals import between, in_order
from evoproof.kernel.slopes import Along
from evoproof.language.operators import Op
from evoproof.language.terms import HALF, ONE, TWO, ZERO, Term, fresh, make
from evoproof.language.types import REAL, Sort
from evoproof.search.engine.best_first import Engine
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.antiderivatives import constant_ratio
from evoproof.search.forms.shapes import coefficients, formulas_of, is_scalar, parts
from evoproof.search.methods.calculus.guessing import (
    closed,
    ends_of,
    has_calculus,
    outermost,
    plainly,
    series_near,
    side_of,
)
from evoproof.search.methods.reductions import dropping

_EFFORT_FOR_A_SIDE_GOAL = 120_000


def new_name(goal: Goal) -> Term:
    return fresh("x", REAL, goal.free)


def is_settled(oracle: Oracle, goal: Goal) -> bool:
    if is_scalar(goal.show) and (others := tuple(h for h in goal.given if not is_scalar(h))):
        plan = by(goal, "drop", others)
        return (is_settled(oracle, plan.premises[0].goal) and oracle.settles(plan)) or oracle.proves(goal)
    if oracle.proves(goal) or oracle.is_false(goal) or ("side goal", goal) in oracle.dead_ends:
        return goal in oracle.proofs
    oracle.dead_ends.add(("side goal", goal))
    # That an unknown function is differentiable is either plain, or not worth a search.
    is_doubtful = bool(parts(goal.show, ops=(Op.DIFFERENTIABLE,))) and not any(
        h.op is Op.DIFFERENTIABLE for h in goal.given
    )
    return Engine(oracle, goal).run(_EFFORT_FOR_A_SIDE_GOAL // (8 if is_doubtful else 1)) is not None


def settled(oracle: Oracle, plan: Plan, rule: str, *arguments: object) -> Plan | None:
    """Go on after a step, if all its side goals can be proved at once. Otherwise the plan stays as it was."""
    with suppress(ProofError):
        trial = by(plan.goal, rule, *arguments)
        if all(is_settled(oracle, premise.goal) for premise in trial.premises[:-1]):
            return plan.apply(rule, *arguments)
    return None


def is_defined(goal: Goal, term: Term) -> bool:
    exists = make(Op.CONVERGES, [term])
    return exists in goal.given or exists in implicit(goal)


def _known_integrals(goal: Goal) -> list[Term]:
    found = (term for formula in formulas_of(goal) for term in outermost(formula))
    return [term for term in dict.fromkeys(found) if term.op is Op.INTEGRAL and is_defined(goal, term)]


def _covers(oracle: Oracle, goal: Goal, other: Term, total: Term) -> bool:
    """Whether its range holds that of the integral."""
    if {*other.args[2:]} == {*total.args[2:]}:
        return True
    first, last = other.args[2:][:: side_of(oracle, goal, *other.args[2:]) or 1]
    orders = (
        in_order(*pair, 1, strict=False)
        for end in total.args[2:]
        for pair in ((first, end), (end, last))
        if pair[0] is not pair[1]
    )
    return all(plainly(oracle, goal, order) for order in orders)


def _decay(oracle: Oracle, goal: Goal, body: Term, x: Term, place: Term, direction: int) -> Term:
    """For the rule `integral_converges`: half way between 1 and what the body's leading power allows."""
    is_finite = place.sort is not Sort.INFINITE
    there = filter(is_scalar, conjuncts(put(domain(body), {x: place}))) if is_finite else ()
    if is_finite and (not direction or plainly(oracle, goal, both(*there))):
        return ZERO
    body = closed(
        oracle, goal.assuming(positive(scaled(direction, minus(x, place)))) if is_finite else goal, body
    )
    expansion, series = series_near(oracle, goal, body, x, place, direction)
    size = expansion.size(series)
    rates = dict(size.pairs) if size else {}
    if size is None or any(not isinstance(growth, int) for growth in rates):
        return TWO
    degree = rates.get(1, ZERO)
    return scaled(HALF.value, add(ONE, minus(TWO, degree) if is_finite else negative(degree)))


def _majorants(body: Term, others: Sequence[Term], x: Term) -> Iterator[tuple[tuple[Term, ...], Term]]:
    """Other integrals whose bodies, times a constant, may bound this one in size."""
    for other in others:
        ratio = constant_ratio(absolute(body), absolute(instance(other, x)), x)
        if ratio is not None:
            yield (other,), ratio
    pieces = summands(expand(body.args[0] if body.op is Op.ABS else body))
    constants = [absolute(mul(*(f for f in factors(piece) if x not in f.free))) for piece in pieces]
    if others:
        yield tuple(others), add(*constants)


def _at(hypothesis: Term, x: Term) -> Term:
    """What a hypothesis about all reals says of x, but for its guards."""
    there = instance(hypothesis, x)
    return there.args[-1] if there.op is Op.OR else there


def bounds_on(goal: Goal, body: Term, x: Term) -> Iterator[Term]:
    """The body, with a value of an unknown function replaced by what a hypothesis compares it with."""
    for there in (_at(h, x) for h in goal.given if h.op is Op.EVERY and h.args[1].type is x.type):
        for atom in parts(there) if there.op in (*INEQUALITIES, Op.EQ) else ():
            inner = atom.args[0] if atom.op is Op.ABS else atom
            is_wanted = x in atom.free and not is_scalar(atom) and inner in parts(body)
            weights, rest = (coefficients(there.args[0], [atom]) if is_wanted else None) or ({}, ZERO)
            if atom in weights:
                bound = negative(divide(rest, weights[atom]))
                sides = (1, -1) if atom is not inner and atom not in parts(body) else (1,)
                yield from (put(body, {inner: scaled(side, bound)} | {atom: bound}) for side in sides)


def defining(oracle: Oracle, plan: Plan, total: Term, *, assumed_bounds: bool = True) -> Plan | None:
    """Go on knowing that the integral converges."""
    goal, x, (low, high) = plan.goal, new_name(plan.goal), total.args[2:]
    if is_defined(goal, total):
        return plan
    body, side = instance(total, x), side_of(oracle, goal, low, high)
    others = [other for other in _known_integrals(goal) if _covers(oracle, goal, other, total)]
    for chosen, most in _majorants(body, [other for other in others if other.args[0] is total.args[0]], x):
        if len(chosen) == 1 and (onward := settled(oracle, plan, "majorise", total, x, side, chosen, most)):
            return onward
    with suppress(ProofError):
        decays = tuple(_decay(oracle, goal, body, x, p, d) for p, d in ((low, side), (high, -side)))
        needs = conjuncts(Along(x, goal.given).bounded(body))
        inside = goal.assuming(between(x, low, high, side))
        is_tame = all(oracle.holds(inside, n) for n in needs if parts(n, ops=(Op.DIFFERENTIABLE,)))
        if is_tame and (onward := settled(oracle, plan, "integral_converges", total, x, side, decays)):
            return onward
    alike = [other for other in others if {*other.args[2:]} == {low, high}]
    for chosen, most in _majorants(body, alike or others, x):
        if onward := settled(oracle, plan, "majorise", total, x, side, chosen, most):
            return onward
    for bound in bounds_on(goal, add(*map(absolute, summands(expand(body)))), x) if assumed_bounds else ():
        majorant, trial = bind(Op.INTEGRAL, bound, x, low, high), Plan(goal)
        if majorant.op is not Op.INTEGRAL:  # that of 0 is 0
            continue
        there = defining(oracle, trial, majorant, assumed_bounds=False)
        if there and (onward := settled(oracle, there, "majorise", total, x, side, (majorant,), ONE)):
            plan.step, plan.premises = trial.step, trial.premises
            return onward
    return None


def integrating(
    oracle: Oracle,
    plan: Plan,
    weighted: Sequence[tuple[Term, Term]],
    potential: Term,
    op: Op,
    limits: tuple[Term, ...],
) -> tuple[Any, ...] | None:
    """The arguments for the rule `integrate`, with a potential in the goal's `new_name`."""
    goal, x = plan.goal, new_name(plan.goal)
    side = side_of(oracle, goal, *limits)
    ends = ends_of(oracle, goal, potential, x, limits, side)
    if ends is None or not (side or op is Op.EQ) or any(value.sort is Sort.INFINITE for value, _ in ends):
        return None
    return tuple(weighted), x, limits, side, potential, ends, op


def rewriting(oracle: Oracle, start: Goal, plan: Plan, old: Term, new: Term) -> Plan | None:
    """Go on with a value put in, and without the hypotheses that were added since `start` to find it."""
    onward = settled(oracle, plan, "rewrite", old, new)
    if onward is None:
        return None
    kept = {*start.put({old: new}).given, *conjuncts(onward.goal.show), *conditions(new)}
    added = tuple(h for h in onward.goal.given if h not in kept)
    return onward.apply("drop", added) if added else onward


def without_routine(plan: Plan, outer: Goal) -> Plan:
    """Go on without the hypotheses that only say that the integrals of the outer goal exist."""
    totals = [h.args[0] for h in outer.given if h.op is Op.CONVERGES]
    routine = {
        condition
        for total in totals
        for condition in conditions(total)
        if condition.op in (Op.EVERY, Op.CONVERGES)
    }
    # A body with an integral in it may need them.
    return (
        plan if has_calculus(plan.goal.show) else dropping(plan, (h for h in plan.goal.given if h in routine))
    )
