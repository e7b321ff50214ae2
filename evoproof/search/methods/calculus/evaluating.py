"""Find the values of integrals, derivatives and limits, and show that they exist."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction

from evoproof.kernel.algebra import divide, minus, negative
from evoproof.kernel.errors import ProofError
from evoproof.kernel.formulas import COMPARISONS, conjuncts, either, negate
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, instance, put
from evoproof.kernel.rules.integrals import between, in_order
from evoproof.language.operators import Op
from evoproof.language.terms import ONE, PI, TRUE, ZERO, Term, fresh, number, subterms
from evoproof.language.types import NUMBERS, REAL, Sort
from evoproof.search.engine.oracle import Oracle, Proposals
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.integrating import slope_of
from evoproof.search.forms.shapes import coefficients, formulas_of, mentions_functions, parts
from evoproof.search.forms.solving import zeros
from evoproof.search.methods.calculus.guessing import (
    closed,
    has_calculus,
    limit_of,
    near,
    outermost,
    plainly,
    potential_for,
    side_of,
    simpler,
)
from evoproof.search.methods.calculus.special import by_textbook
from evoproof.search.methods.calculus.steps import (
    defining,
    integrating,
    is_defined,
    new_name,
    rewriting,
    settled,
)
from evoproof.search.methods.reductions import as_names

Found = tuple[Plan, Term] | None  # where to go on, and the value that is known there


def _of_integral(oracle: Oracle, plan: Plan, total: Term) -> Found:
    goal, x, limits = plan.goal, new_name(plan.goal), total.args[2:]
    inside = goal.assuming(between(x, limits[0], limits[1], side_of(oracle, goal, *limits)))
    potential = potential_for(oracle, inside, instance(total, x), x)
    if potential is None or any(x in bars.free for bars in parts(potential, ops=(Op.ABS,))):
        return by_textbook(oracle, plan, total) or _in_pieces(oracle, plan, total)
    arguments = integrating(oracle, plan, [(ONE, total)], potential, Op.EQ, limits)
    defined = arguments and defining(oracle, plan, total)
    if not arguments or not defined or not (onward := settled(oracle, defined, "integrate", *arguments)):
        return None
    (first, _), (last, _) = arguments[5]
    return onward, minus(last, first)


def _in_pieces(oracle: Oracle, plan: Plan, total: Term) -> Found:
    """Split the range at a corner or a jump of the body."""
    goal, x, (low, high) = plan.goal, new_name(plan.goal), total.args[2:]
    body = instance(total, x)
    turning = [part.args[0] for part in parts(body, ops=(Op.ABS, Op.GE, Op.GT))]
    turning += [minus(*part.args[:2]) for part in parts(body, ops=(Op.MIN, Op.MAX))]
    for middle in (
        simpler(oracle, goal, zero) for term in turning if x in term.free for zero in zeros(term, x)
    ):
        orders = in_order(low, middle, 1, strict=False), in_order(middle, high, 1, strict=False)
        if middle in (low, high) or not all(plainly(oracle, goal, order) for order in orders):
            continue
        first, second = (bind(Op.INTEGRAL, body, x, *ends) for ends in ((low, middle), (middle, high)))
        onward = defining(oracle, plan, first)
        onward = onward and defining(oracle, onward, second)
        onward = onward and settled(oracle, onward, "join_ranges", first, 1, second, 1)
        return (onward, minus(first, negative(second))) if onward else None
    return None


def _of_limit(oracle: Oracle, plan: Plan, term: Term) -> Found:
    goal, x, place = plan.goal, new_name(plan.goal), term.args[2]
    body = instance(term, x)
    others = [t for f in formulas_of(goal) for t in outermost(f) if t.op is Op.LIM and t.args[2] is place]
    for inner in [
        bind(Op.LIM, x, x, place),
        *(t for t in others if t.size < term.size and is_defined(goal, t)),
    ]:
        inside = instance(inner, x)
        is_shaped = (
            x not in put(body, {inside: PI}).free if inside is not x else place.sort is not Sort.INFINITE
        )
        shape = put(body, {inside: x})
        if is_shaped and (onward := settled(oracle, plan, "continuity", term, x, shape, inner)):
            return onward, put(shape, {x: place if inside is x else inner})
    plain = rough = closed(oracle, near(goal, x, place), body)
    onward = plan
    for other in dict.fromkeys(others) if mentions_functions(body) else ():
        is_usable = other is not term and (other.size < term.size or other not in outermost(goal.show))
        replaced = _with_limit(rough, instance(other, x), other, x) if is_usable else rough
        if replaced is not rough and is_defined(goal, other):
            onward, rough = onward.apply("use_limit", other, x), replaced
    value = limit_of(oracle, goal, rough, x, place, 1)
    if value is None or value.sort not in NUMBERS:
        return None
    last = settled(oracle, onward, "take_limit", term, x, plain, value)
    return (last, value) if last else None


def _with_limit(term: Term, body: Term, limit: Term, x: Term) -> Term:
    """The term with a limit in place of its body, or solved for a value of a function in that."""
    if body in subterms(term):
        return put(term, {body: limit})
    for call in (part for part in parts(body, ops=(Op.APPLY,)) if x in part.free):
        weights, rest = coefficients(body, [call]) or ({}, ZERO)
        if call in weights and call in subterms(term):
            return put(term, {call: divide(minus(limit, rest), weights[call])})
    return term


def _of_derivative(oracle: Oracle, plan: Plan, term: Term) -> Found:
    x = new_name(plan.goal)
    onward = settled(oracle, plan, "take_derivative", term, x)
    return (onward, put(slope_of(instance(term, x), x), {x: term.args[2]})) if onward else None


_FINDERS = {Op.INTEGRAL: _of_integral, Op.LIM: _of_limit, Op.DIFF: _of_derivative}


def _evaluated(oracle: Oracle, goal: Goal, term: Term) -> Plan | None:
    """A plan that puts its value in."""
    if (key := ("no value", goal.given, term)) in oracle.dead_ends:
        return None
    # A side goal may have the same term in it.
    oracle.dead_ends.add(key)
    plan = Plan(goal)
    with suppress(ProofError):
        found = _FINDERS[term.op](oracle, plan, term)
        if found and rewriting(oracle, goal, found[0], term, found[1]):
            oracle.dead_ends.discard(key)
            return plan
    return None


def _terms(goal: Goal) -> list[Term]:
    """None while the conclusion only says that something is defined, unless that is one of them."""
    if not any(map(has_calculus, formulas_of(goal))):
        return []
    shown = [part for part in conjuncts(goal.show) if part not in goal.given]
    is_plain = [
        part.op in (*COMPARISONS, Op.FALSE) or (part.op is Op.OR and bool(outermost(part))) for part in shown
    ]
    if not any(is_plain) and all(part.op is not Op.CONVERGES for part in shown):
        return []
    given = (term for h in goal.given if h.op is not Op.CONVERGES for term in outermost(h))
    return list(dict.fromkeys([*outermost(goal.show), *given]))


def _is_to_be_compared(oracle: Oracle, goal: Goal, total: Term) -> bool:
    """Whether another integral over its range has no closed form, so that their bodies should be compared."""
    others = (t for t in outermost(goal.show) if t.op is Op.INTEGRAL and t.args[2:] == total.args[2:])
    return total.op is Op.INTEGRAL and any(
        other is not total and closed(oracle, goal, other) is other for other in others
    )


def evaluate(oracle: Oracle, goal: Goal) -> Plan | None:
    terms = (term for term in _terms(goal) if not _is_to_be_compared(oracle, goal, term))
    return next(filter(None, (_evaluated(oracle, goal, term) for term in terms)), None)


def evaluate_any(oracle: Oracle, goal: Goal) -> Proposals:
    yield from ((0, plan) for term in _terms(goal) if (plan := _evaluated(oracle, goal, term)))


def enclosures(oracle: Oracle, goal: Goal) -> Proposals:
    """Bound the integrals that have neither names nor closed forms."""
    totals = [t for t in outermost(goal.show) if t.op is Op.INTEGRAL] if goal.show.op in COMPARISONS else []
    if not totals or any(t.free or any(end.op is not Op.NUM for end in t.args[2:]) for t in totals):
        return
    for count in (20, 400):
        onward = plan = Plan(goal)
        for total in totals:
            oracle.effort.spend(15 * count * total.size)
            onward = onward.apply("enclose", total, new_name(onward.goal), count)
        if oracle.proves(as_names(onward).goal):
            yield 0, plan
            return


def convergence(oracle: Oracle, goal: Goal) -> Plan | None:
    """Show that the integrals converge which the conclusion says do, and keep that for its other parts."""
    onward = plan = Plan(goal)
    for part in conjuncts(goal.show):
        total = part.args[0] if part.op is Op.CONVERGES else ZERO
        if (
            total.op is Op.INTEGRAL
            and total in outermost(part)
            and ("diverges", goal.given, total) not in oracle.dead_ends
        ):
            oracle.dead_ends.add(("diverges", goal.given, total))
            if defined := defining(oracle, onward, total):
                oracle.dead_ends.discard(("diverges", goal.given, total))
                onward = defined
    return None if onward is plan else plan


def divergence(oracle: Oracle, goal: Goal) -> Proposals:
    for denied in goal.show.args if goal.show.op is Op.OR else [goal.show]:
        total = denied.args[0].args[0] if denied.op is Op.NOT and denied.args[0].op is Op.CONVERGES else ZERO
        if total.op is Op.INTEGRAL and (side := side_of(oracle, goal, *total.args[2:])):
            yield from (
                (0, by(goal, "integral_diverges", total, new_name(goal), side, end)) for end in (0, 1)
            )
        if total.op is Op.LIM:
            with suppress(ProofError):
                yield 0, _without_limit(goal, denied, total)


def _without_limit(goal: Goal, denied: Term, term: Term) -> Plan:
    """Suppose that the limit exists. Then the body stays near it from each side, which may be impossible."""
    plan = Plan(goal)
    onward = plan if denied is goal.show else plan.apply("choose", denied)
    onward = onward.apply("contradict", TRUE)
    onward = onward.apply("use_limit", term, new_name(onward.goal))
    for rate in [h for h in onward.goal.given if h.op is Op.ASYMPTOTICALLY and h not in goal.given]:
        onward = onward.apply("use_growth", rate, number(Fraction(1, 8)))
    onward = onward.apply("generalise", fresh("L", REAL, onward.goal.free), term)
    t = fresh("t", REAL, onward.goal.free)
    near_it = [instance(h, t) for h in onward.goal.given if h.op is Op.EVENTUALLY and h not in goal.given]
    onward.apply("for_large", t, either(*(negate(part) for part in near_it if parts(part, ops=(Op.ABS,)))))
    return plan
