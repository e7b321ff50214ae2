"""Tactics for integrals without closed forms: compare their bodies."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import permutations, product

from evoproof.kernel.algebra import (
    absolute,
    add,
    divide,
    exp,
    expand,
    minus,
    mul,
    negative,
    power,
    scaled,
    summands,
)
from evoproof.kernel.errors import ProofError
from evoproof.kernel.formulas import COMPARISONS, INEQUALITIES, at_least, both
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, instance, normal, put
from evoproof.kernel.rules.integrals import between, in_order
from evoproof.language.operators import Op
from evoproof.language.terms import INFINITY, ONE, TWO, ZERO, Term, fresh, make, subterms
from evoproof.language.types import INT, NUMBERS, Sort
from evoproof.search.engine.oracle import Oracle, Proposals
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.antiderivatives import constant_ratio
from evoproof.search.forms.integrating import line, primitive_of
from evoproof.search.forms.shapes import coefficients, formulas_of, is_scalar, parts, scalar_names
from evoproof.search.methods.calculus.guessing import (
    has_calculus,
    outermost,
    plainly,
    potential_for,
    side_of,
)
from evoproof.search.methods.calculus.steps import (
    bounds_on,
    defining,
    integrating,
    new_name,
    settled,
    without_routine,
)
from evoproof.search.methods.reductions import as_names, dropping

_RELATIONS = (*INEQUALITIES, Op.EQ)


def integrals_of(goal: Goal) -> list[Term]:
    """Those that the conclusion compares."""
    is_suited = goal.show.op in COMPARISONS and has_calculus(goal.show)
    return [term for term in outermost(goal.show) if term.op is Op.INTEGRAL] if is_suited else []


def _potentials(
    oracle: Oracle, inside: Goal, body: Term, rest: Term, x: Term, limits: tuple[Term, ...]
) -> Iterator[Term | None]:
    """Functions F such that the body may be at least F', while the rest makes up for the increase of F."""
    low, high = limits
    if rest is ZERO:
        yield ZERO
    yield potential_for(oracle, inside, body, x)
    for end, sign in ((high, -1), (low, 1)):
        for name in (name for name in end.free if name in rest.free and name.sort in NUMBERS):
            if len(end.free) == 1 and (found := line(end, name)):
                yield scaled(sign, put(rest, {name: divide(minus(x, found[1]), found[0])}))
    explicit = [piece for piece in summands(expand(body)) if primitive_of(piece, x) is not None]
    yield potential_for(oracle, inside, add(*explicit), x)
    if Sort.INFINITE not in (low.sort, high.sort) and not has_calculus(rest):
        share = divide(minus(x, low), minus(high, low))
        even, rising = (
            divide(mul(negative(rest), x), minus(high, low)),
            mul(negative(rest), power(share, TWO)),
        )
        yield from (rising, even) if put(body, {x: low}) is ZERO else (even, rising)
    yield from (potential_for(oracle, inside, bound, x) for bound in bounds_on(inside, body, x))
    yield ZERO


def compare_bodies(oracle: Oracle, goal: Goal) -> Proposals:
    """Linearity, monotonicity, the fundamental theorem and parts, for the integrals over one range."""
    totals = integrals_of(goal) if goal.show.op in _RELATIONS else []
    for limits in dict.fromkeys(total.args[2:] for total in totals):
        own = [total for total in totals if total.args[2:] == limits]
        linear = coefficients(goal.show.args[0], own) or coefficients(expand(goal.show.args[0]), own)
        if linear is None or (len(own) < len(totals) and len(own) < 2):
            continue
        side, x = side_of(oracle, goal, *limits), new_name(goal)
        if not side and goal.show.op is not Op.EQ:
            yield 0.3, by(goal, "cases", at_least(limits[1], limits[0]))
            continue
        flip = side if goal.show.op is not Op.EQ else 1
        weighted = [(scaled(flip, weight), total) for total, weight in linear[0].items()]
        body = add(*(mul(weight, instance(total, x)) for weight, total in weighted))
        inside = goal.assuming(between(x, limits[0], limits[1], side))
        potentials = filter(None, _potentials(oracle, inside, body, scaled(flip, linear[1]), x, limits))
        for place, potential in enumerate(dict.fromkeys(potentials)):
            with suppress(ProofError):
                yield from _integrated(oracle, goal, weighted, potential, limits, 0.15 * place)


def _integrated(
    oracle: Oracle,
    goal: Goal,
    weighted: list[tuple[Term, Term]],
    potential: Term,
    limits: tuple[Term, ...],
    cost: float,
) -> Proposals:
    for op in dict.fromkeys([Op.EQ if goal.show.op is Op.EQ else Op.GE, goal.show.op]):
        plan = Plan(goal)
        if (arguments := integrating(oracle, plan, weighted, potential, op, limits)) is None:
            return
        onward = plan.apply("integrate", *arguments)
        if onward.goal == goal:
            continue
        without_routine(plan.premises[-2], goal)
        # What is left is algebra, and mostly shows at once whether this potential can do.
        if oracle.is_evident(onward.goal) or oracle.proves(as_names(onward).goal):
            yield cost, plan
        elif not oracle.is_false(onward.last().goal):
            yield cost + 0.8, plan


def through_bounds(oracle: Oracle, goal: Goal) -> Proposals:
    """Replace an integral by that of what a hypothesis puts above or below its body."""
    x = new_name(goal)
    for total in integrals_of(goal) if goal.show.op in INEQUALITIES else ():
        weights, rest = coefficients(goal.show.args[0], [total]) or ({}, ZERO)
        for bound in bounds_on(goal, instance(total, x), x) if total in weights else ():
            plan, other = Plan(goal), bind(Op.INTEGRAL, bound, x, *total.args[2:])
            if other.op is Op.INTEGRAL and is_scalar(bound) and (onward := defining(oracle, plan, other)):
                onward.apply("estimate", add(rest, mul(weights[total], other)), False)
                yield 0, plan


def with_stated_integrals(oracle: Oracle, goal: Goal) -> Proposals:
    """Subtract a hypothesis about another integral over the same range, so that their bodies are compared."""
    totals = integrals_of(goal) if goal.show.op in INEQUALITIES else []
    for total, formula in product(totals[:2], (h for h in goal.given if h.op in _RELATIONS)):
        stated = [other for other in outermost(formula) if other.op is Op.INTEGRAL]
        if len(stated) != 1 or (other := stated[0]) in totals or other.args[2:] != total.args[2:]:
            continue
        ours, theirs = coefficients(goal.show.args[0], [total]), coefficients(formula.args[0], stated)
        is_related = any(name.sort is Sort.FUNCTION for name in total.free & other.free)
        if is_related and ours and theirs and total in ours[0] and other in theirs[0]:
            weight = divide(ours[0][total], theirs[0][other])
            if formula.op is Op.EQ or plainly(oracle, goal, at_least(weight)):
                plan, rest = Plan(goal), minus(goal.show.args[0], mul(weight, formula.args[0]))
                plan.apply("combine", ((weight, formula),), expand(rest))
                yield 0, plan


def on_a_part(oracle: Oracle, goal: Goal) -> Proposals:
    """Bound the integral of what is not negative from below, by that up to a name of the goal or from it."""
    totals, x = integrals_of(goal) if goal.show.op in INEQUALITIES else [], new_name(goal)
    weights, rest = (coefficients(goal.show.args[0], totals) if len(totals) == 1 else None) or ({}, ZERO)
    for total in weights:
        body, (low, high) = instance(total, x), total.args[2:]
        inside = goal.assuming(between(x, low, high, 1))
        for middle in (name for name in scalar_names(rest) if name not in total.free):
            orders = both(*(in_order(*pair, 1, strict=False) for pair in ((low, middle), (middle, high))))
            if plainly(oracle, goal, orders) and plainly(oracle, inside, at_least(mul(weights[total], body))):
                for ends in ((middle, high), (low, middle)):
                    plan, part = Plan(goal), bind(Op.INTEGRAL, body, x, *ends)
                    if onward := defining(oracle, plan, part):
                        onward.apply("estimate", add(rest, mul(weights[total], part)), False)
                        yield 0, plan


def triangle(oracle: Oracle, goal: Goal) -> Proposals:
    """Move the bars inside an integral that is to be bounded above."""
    x = new_name(goal)
    for bars in (
        parts(goal.show, ops=(Op.ABS,)) if goal.show.op in INEQUALITIES and integrals_of(goal) else ()
    ):
        total = bars.args[0]
        weights, rest = coefficients(goal.show.args[0], [bars]) or ({}, ZERO)
        if (
            total.op is not Op.INTEGRAL
            or bars not in weights
            or not plainly(oracle, goal, at_least(ZERO, weights[bars]))
        ):
            continue
        body, limits, plan = instance(total, x), total.args[2:], Plan(goal)
        larger = bind(Op.INTEGRAL, absolute(body), x, *limits)
        if all(end.sort in NUMBERS for end in limits) and side_of(oracle, goal, *limits) > 0:
            onward = settled(oracle, plan, "majorise", larger, x, 1, (total,), ONE)
            values = *limits, bind(Op.FUN, body, x)
            if onward and (
                onward := settled(oracle, onward, "cite", "the triangle inequality for integrals", values)
            ):
                lower = onward.apply("estimate", add(rest, mul(weights[bars], larger)), False)
                as_names(onward.premises[1])
                dropping(lower, [h for h in lower.goal.given if h not in goal.given and h.op in COMPARISONS])
                yield 0, plan


def without_bars(oracle: Oracle, goal: Goal) -> Proposals:
    """The triangle inequality comes from comparing bodies, once for each sign."""
    for bars in parts(goal.show, ops=(Op.ABS,)) if integrals_of(goal) else ():
        if outermost(bars):
            plan = by(goal, "cases", at_least(bars.args[0]))
            for branch, side in zip(plan.premises[1:], (1, -1), strict=True):
                branch.apply("simplify", (at_least(scaled(side, bars.args[0])),), False)
            yield 0, plan
            return


def cauchy_schwarz(oracle: Oracle, goal: Goal) -> Proposals:
    """An integral is squared, or compared with roots of others."""
    totals, x = integrals_of(goal), new_name(goal)
    if (
        goal.show.op not in INEQUALITIES
        or coefficients(goal.show.args[0], totals)
        or len(totals) not in (2, 3)
    ):
        return
    for mixed, first, *others in permutations(totals):
        limits = mixed.args[2:]
        h, f = instance(mixed, x), instance(first, x)
        g = divide(mul(h, h), f)
        if any(t.args[2:] != limits or t.args[3].sort is Sort.INFINITE for t in totals):
            return
        g = instance(others[0], x) if others and constant_ratio(g, instance(others[0], x), x) is ONE else g
        second = bind(Op.INTEGRAL, g, x, *limits)
        if second in others or (not others and is_scalar(g)):
            plan = Plan(goal)
            functions = [bind(Op.FUN, body, x) for body in (f, g, h)]
            if onward := defining(oracle, plan, second):
                onward.apply("cite", "the Cauchy-Schwarz inequality for integrals", (*limits, *functions))
                yield 0, plan
                return


def sum_and_integral(oracle: Oracle, goal: Goal) -> Proposals:
    """Compare each term of a sum with the piece that it adds to an integral."""
    totals = integrals_of(goal) if goal.show.op in INEQUALITIES else []
    sums = (
        [t for t in parts(goal.show, ops=(Op.SUM,)) if t.args[3] is not INFINITY] if len(totals) == 1 else []
    )
    for total in sums:
        (low, high), k = total.args[2:], fresh("k", INT, goal.free)
        linear = coefficients(goal.show.args[0], [total, *totals])
        names = [
            name for name in high.free if name in totals[0].args[3].free and minus(high, name).op is Op.NUM
        ]
        if linear and len(linear[0]) == 2 and names:
            end = put(totals[0].args[3], {names[0]: add(k, minus(names[0], high))})
            potential = mul(negative(linear[0][totals[0]]), bind(Op.INTEGRAL, *totals[0].args[:3], end))
            yield 0, by(goal, "termwise", ((linear[0][total], total),), k, low, high, potential, Op.GE)


def integrating_factor(oracle: Oracle, goal: Goal) -> Proposals:
    """Integrate a given linear differential inequality between two places where the goal has the function."""
    stated = [
        h for h in goal.given if h.op is Op.EVERY and h.args[1].kind is not INT and h.args[1].sort in NUMBERS
    ]
    x = new_name(goal)
    for there in (
        instance(h, x)
        for h in stated
        if goal.show.op in _RELATIONS and Op.GRAD in (t.op for t in subterms(h))
    ):
        there = there.args[-1] if there.op is Op.OR else there
        gradients = (
            [g for g in parts(there, ops=(Op.GRAD,)) if g.args[1] is x] if there.op in _RELATIONS else []
        )
        if len(gradients) != 1:
            continue
        value = normal(make(Op.APPLY, gradients[0].args))
        weights, rest = coefficients(there.args[0], [gradients[0], value]) or ({}, ZERO)
        if gradients[0] not in weights or x in weights[gradients[0]].free:
            continue
        exponent = primitive_of(divide(weights.get(value, ZERO), weights[gradients[0]]), x)
        source = exponent and primitive_of(mul(exp(exponent), rest), x)
        if exponent is None or source is None:
            continue
        potential = negative(add(mul(weights[gradients[0]], exp(exponent), value), source))
        calls = parts(*formulas_of(goal), ops=(Op.APPLY,))
        places = [arg for call in calls for arg in call.args[1:] if put(value, {x: arg}) is call]
        for limits in permutations(dict.fromkeys(places), 2):
            plan, op = Plan(goal), Op.EQ if there.op is Op.EQ else Op.GE
            arguments = side_of(oracle, goal, *limits) > 0 and integrating(
                oracle, plan, [], potential, op, limits
            )
            if arguments and plan.apply("integrate", *arguments).goal != goal:
                yield 0, plan
