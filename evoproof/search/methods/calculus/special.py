"""Gamma at shifted arguments, and the integrals whose values are textbook facts."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from evoproof.kernel.algebra import (
    add,
    base_and_exponent,
    divide,
    exp,
    expand,
    factors,
    minus,
    mul,
    negative,
    power,
    scaled,
    summands,
)
from evoproof.kernel.facts import fact_instance
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import instance, normal
from evoproof.language.operators import Op
from evoproof.language.terms import HALF, INFINITY, MINUS_INFINITY, ONE, PI, ZERO, Term, make, number
from evoproof.language.types import Sort
from evoproof.search.engine.oracle import Oracle, Proposals
from evoproof.search.engine.plan import Plan
from evoproof.search.forms.antiderivatives import constant_ratio
from evoproof.search.forms.factoring import factored
from evoproof.search.forms.shapes import coefficients, formulas_of, parts, polynomial_in
from evoproof.search.methods.calculus.guessing import outermost
from evoproof.search.methods.calculus.steps import defining, integrating, new_name, rewriting, settled
from evoproof.search.methods.reductions import names_for, naming

Citation = tuple[str, tuple[Term, ...]]
_MOST_SHIFT = 12


def _gamma_steps(goal: Goal) -> Iterator[tuple[Term, Citation, Term]]:
    """A value of Gamma, the fact that lowers or removes it, and what takes its place."""
    values = parts(*formulas_of(goal), ops=(Op.GAMMA,))
    has_factorials = bool(parts(*formulas_of(goal), ops=(Op.FACTORIAL, Op.BINOMIAL)))
    for value in values:
        z = value.args[0]
        below = minus(z, ONE)
        gaps = [expand(minus(z, other.args[0])) for other in values]
        gaps += [minus(z, HALF)] if z.op is Op.NUM else []
        if z is HALF:
            yield value, ("Gamma at one half", ()), normal(make(Op.SQRT, [PI]))
        elif z.sort is Sort.INT and (z.op is Op.NUM or has_factorials):
            yield value, ("Gamma extends the factorial", (below,)), normal(make(Op.FACTORIAL, [below]))
        elif any(gap.op is Op.NUM and gap.value in range(1, _MOST_SHIFT) for gap in gaps):
            yield value, ("the recurrence of Gamma", (below,)), mul(below, make(Op.GAMMA, [below]))


def align_gamma(oracle: Oracle, goal: Goal) -> Plan | None:
    """Lower each value of Gamma to the least one whose argument differs by a whole number."""
    for value, citation, lower in _gamma_steps(goal):
        plan = Plan(goal)
        cited = settled(oracle, plan, "cite", *citation)
        if cited and rewriting(oracle, goal, cited, value, lower):
            return plan
    return None


def _citation(body: Term, x: Term, limits: tuple[Term, ...]) -> Citation | None:
    """The fact about a product of powers and an exponential over this range, if there is one."""
    degrees, exponent = {x: ZERO, minus(ONE, x): ZERO}, ZERO
    for factor in (factor for factor in factors(body) if x in factor.free):
        base, degree = base_and_exponent(factor)
        if factor.op is Op.EXP:
            exponent = add(*(part for part in summands(expand(factor.args[0])) if x in part.free))
        elif base in degrees:
            degrees[base] = degree
        else:
            return None
    a, b = (add(degree, ONE) for degree in degrees.values())
    if limits == (ZERO, ONE) and exponent is ZERO:
        return "Euler's integral for Beta", (a, b)
    square = polynomial_in(exponent, x)
    if limits == (MINUS_INFINITY, INFINITY) and a is b is ONE and square and len(square) == 3:
        return "the Gaussian integral", (square[1], negative(square[2]))
    inner = [factor for factor in factors(exponent) if x in factor.free]
    if limits == (ZERO, INFINITY) and b is ONE and len(inner) == 1 and base_and_exponent(inner[0])[0] is x:
        return "Euler's integral for Gamma", (
            a,
            negative(divide(exponent, inner[0])),
            base_and_exponent(inner[0])[1],
        )
    return None


def _without_moments(body: Term, x: Term) -> tuple[Term, Term]:
    """By parts, a polynomial times a Gaussian is a derivative plus a multiple of the Gaussian."""
    potential, bells = ZERO, [part for part in parts(body, ops=(Op.EXP,)) if x in part.free]
    exponent = polynomial_in(bells[0].args[0], x) if len(bells) == 1 else None
    weights = polynomial_in(expand(mul(body, exp(negative(bells[0].args[0])))), x) if exponent else None
    if not exponent or len(exponent) != 3 or not weights:
        return ZERO, body
    for k in range(len(weights) - 1, 0, -1):
        share = divide(weights[k], scaled(2, exponent[2]))
        potential = add(potential, mul(share, power(x, number(k - 1)), bells[0]))
        weights[k - 1] = minus(weights[k - 1], mul(share, exponent[1]))
        weights[k - 2] = minus(weights[k - 2], scaled(k - 1, share))
    return potential, expand(mul(weights[0], bells[0]))


def by_textbook(oracle: Oracle, plan: Plan, total: Term) -> tuple[Plan, Term] | None:
    """Go on knowing the value of an integral that is a combination of textbook ones."""
    x, limits, onward = new_name(plan.goal), total.args[2:], plan
    potential, body = ZERO, expand(instance(total, x))
    if limits == (MINUS_INFINITY, INFINITY):
        potential, body = _without_moments(body, x)
    pieces = summands(body)
    citations = [_citation(piece, x, limits) for piece in pieces]
    if None in citations:
        return None
    weighted, value = [(ONE, total)], ZERO
    for piece, citation in zip(pieces, filter(None, citations), strict=True):
        equation = fact_instance(*citation)[1]
        known = next(iter(outermost(equation)), None)
        ratio = known and constant_ratio(piece, instance(known, x), x)
        linear = known and coefficients(equation.args[0], [known])
        if not (known and ratio and linear and (cited := settled(oracle, onward, "cite", *citation))):
            return None
        onward, value = cited, minus(value, mul(ratio, divide(linear[1], linear[0][known])))
        weighted.append((negative(ratio), known))
    defined = defining(oracle, onward, total)
    arguments = defined and integrating(oracle, defined, weighted, potential, Op.EQ, limits)
    last = settled(oracle, defined, "integrate", *arguments) if defined and arguments else None
    return (last, value) if last else None


def sines_of_multiples(oracle: Oracle, goal: Goal) -> Proposals:
    sizes = [bars.args[0] for bars in parts(goal.show, ops=(Op.ABS,)) if bars.args[0].op is Op.SIN]
    for large, small in permutations(sizes[:3], 2):
        count = factored(divide(large.args[0], small.args[0]))
        if count.sort is Sort.INT:
            plan = Plan(goal)
            onward = plan.apply("cite", "the sine of a multiple", (count, small.args[0]))
            waves = parts(onward.goal.show, *onward.goal.given, ops=(Op.SIN,))
            for wave in (w for w in waves if w is not large and expand(w.args[0]) is expand(large.args[0])):
                onward = onward.apply("rewrite", wave, large)
            naming(onward, names_for(onward.goal, [large, small], "s"))
            if onward.goal != goal:
                yield 0, plan
