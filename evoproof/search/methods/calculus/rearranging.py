"""Linearity as a rewriting of integrals and limits, wherever they stand."""

from __future__ import annotations

from evoproof.kernel.algebra import add, divide, expand, factors, mul, negative, summands
from evoproof.kernel.formulas import COMPARISONS, in_range
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, instance, opened
from evoproof.language.operators import Op
from evoproof.language.terms import ONE, ZERO, Term
from evoproof.search.engine.oracle import Oracle, Proposals
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.shapes import coefficients, formulas_of, parts
from evoproof.search.methods.calculus.guessing import closed, has_calculus, outermost
from evoproof.search.methods.calculus.steps import (
    defining,
    integrating,
    is_defined,
    new_name,
    rewriting,
    settled,
)
from evoproof.search.methods.limits.known import at_large
from evoproof.search.methods.reductions import dropping


def _compared(goal: Goal, op: Op) -> list[Term]:
    if goal.show.op not in COMPARISONS:
        return []
    stated = (f for f in formulas_of(goal)[::-1] if f.op in COMPARISONS and has_calculus(f))
    return list(dict.fromkeys(term for formula in stated for term in outermost(formula) if term.op is op))


def _pieces(total: Term, x: Term) -> dict[Term, Term]:
    """The integrals of the products in its body, each with its constant factor."""
    found: dict[Term, Term] = {}
    for part in summands(expand(instance(total, x))):
        core = mul(*(factor for factor in factors(part) if x in factor.free))
        piece = bind(Op.INTEGRAL, core, x, *total.args[2:])
        found[piece] = add(found.get(piece, ZERO), divide(part, core))
    return found


def take_apart(oracle: Oracle, goal: Goal, *, unless_linear: bool) -> Proposals:
    """Split an integral whose body shares a product with that of another, over whatever range.

    The pieces may not converge, so where bodies can be compared at once, that should be tried first.
    """
    totals, x = _compared(goal, Op.INTEGRAL), new_name(goal)
    is_linear = goal.show.op in COMPARISONS and coefficients(goal.show.args[0], totals) is not None
    if unless_linear and is_linear and len({total.args[2:] for total in totals}) == 1:
        return
    for total in sorted(totals, key=lambda total: -total.size) if totals[1:] else ():
        pieces = _pieces(total, x)
        others = {piece.args[0] for other in totals if other is not total for piece in _pieces(other, x)}
        if total in pieces or all(piece.args[0] not in others for piece in pieces):
            continue
        plan = Plan(goal)
        onward: Plan | None = plan
        for piece in sorted(pieces, key=lambda piece: piece.size):
            onward = onward and defining(oracle, onward, piece)
        weighted = [(ONE, total), *((negative(weight), piece) for piece, weight in pieces.items())]
        arguments = onward and integrating(oracle, onward, weighted, ZERO, Op.EQ, total.args[2:])
        onward = settled(oracle, onward, "integrate", *arguments) if onward and arguments else None
        if onward and rewriting(oracle, goal, onward, total, add(*map(mul, pieces, pieces.values()))):
            yield 0, plan
            return


def sum_and_integral_exchanged(oracle: Oracle, goal: Goal) -> Proposals:
    """Integrate a sum term by term, or a double integral in the other order."""
    x = new_name(goal)
    for total in _compared(goal, Op.INTEGRAL):
        inner = instance(total, x)
        if inner.op in (Op.SUM, Op.INTEGRAL) and all(x not in end.free for end in inner.args[2:]):
            body, i = opened(inner, goal.free | {x})
            termwise = bind(inner.op, bind(Op.INTEGRAL, body, x, *total.args[2:]), i, *inner.args[2:])
            if inner.op is Op.INTEGRAL and termwise not in _compared(goal, Op.INTEGRAL):
                continue
            plan = Plan(goal)
            onward = settled(oracle, plan, "integrate_terms", termwise)
            if onward and rewriting(oracle, goal, onward, total, termwise):
                yield 0, plan


def inside_sums(oracle: Oracle, goal: Goal) -> Proposals:
    """Evaluate the integrals or derivatives in the terms of a sum."""
    for total in parts(goal.show, ops=(Op.SUM,)) if goal.show.op in COMPARISONS else ():
        body, i = opened(total, goal.free)
        if has_calculus(body):
            plain = closed(oracle, goal.assuming(in_range(i, *total.args[2:])), body)
            if not has_calculus(plain):
                yield 0, by(goal, "congruence", total, i, plain)


def alike_limits(oracle: Oracle, goal: Goal) -> Proposals:
    """An equation that is linear in limits at one place follows from that equation of their bodies."""
    limits = [term for term in outermost(goal.show) if term.op is Op.LIM] if goal.show.op is Op.EQ else []
    linear = coefficients(goal.show.args[0], limits) if len({term.args[2] for term in limits}) == 1 else None
    if linear is None or len(linear[0]) < 2:
        return
    (weights, rest), x = linear, new_name(goal)
    target, *others = sorted(weights, key=lambda term: is_defined(goal, term))
    onward = plan = Plan(goal)
    for other in others:
        onward = onward.apply("use_limit", other, x)
    body = add(rest, *(mul(weights[other], instance(other, x)) for other in others))
    value = add(rest, *(mul(weights[other], other) for other in others))
    body, value = (divide(term, negative(weights[target])) for term in (body, value))
    onward.apply("take_limit", target, x, body, value)
    alike = onward.premises[0]
    if alike.goal.show.op is Op.AND:
        alike.apply("parts")
    for leaf in [leaf for leaf in alike.leaves() if leaf.goal.show.op is Op.EVENTUALLY]:
        t = opened(leaf.goal.show, leaf.goal.free)[1]
        there = at_large(leaf, t)
        dropping(there, [h for h in there.goal.given if h.op is Op.CONVERGES or h.op is Op.EVENTUALLY])
    yield 0, plan
