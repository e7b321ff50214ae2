"""Tactics that change the ranges of integrals: joining them, substitution, and periods."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import permutations, product

from evoproof.kernel.algebra import (
    add,
    divide,
    exp,
    expand,
    factors,
    minus,
    mul,
    negative,
    power,
    scaled,
)
from evoproof.kernel.errors import ProofError
from evoproof.kernel.formulas import COMPARISONS, compare
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, instance, put
from evoproof.kernel.rings import is_zero
from evoproof.language.operators import Op
from evoproof.language.terms import INFINITY, ONE, ZERO, Term
from evoproof.language.types import NUMBERS, Sort
from evoproof.search.engine.oracle import Oracle, Proposals
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.antiderivatives import constant_ratio
from evoproof.search.forms.factoring import factored
from evoproof.search.forms.integrating import line, slope_of
from evoproof.search.forms.shapes import parts
from evoproof.search.methods.calculus.comparing import integrals_of
from evoproof.search.methods.calculus.guessing import (
    ends_of,
    outermost,
    side_of,
)
from evoproof.search.methods.calculus.steps import (
    defining,
    new_name,
    rewriting,
    settled,
)


def join(oracle: Oracle, goal: Goal) -> Proposals:
    """Two integrals of one body whose ranges meet, if that leaves fewer integrals."""
    totals = integrals_of(goal)
    for (first, second), one, other in product(permutations(totals, 2), (1, -1), (1, -1)):
        (start, middle), (again, stop) = first.args[2:][::one], second.args[2:][::other]
        if first.args[0] is not second.args[0] or middle is not again:
            continue
        whole = bind(Op.INTEGRAL, *first.args[:2], start, stop)
        new = scaled(one, minus(whole, scaled(other, second)))
        left = put(goal.show, {first: new})
        left = compare(left.op, expand(left.args[0])) if left.op in COMPARISONS else left
        is_reversed = whole not in totals and whole is not ZERO and side_of(oracle, goal, start, stop) < 0
        if len(outermost(left)) < len(totals) and not is_reversed:
            plan = Plan(goal)
            onward = settled(oracle, plan, "join_ranges", first, one, second, other)
            if onward and (onward := rewriting(oracle, goal, onward, first, new)):
                yield 0, plan
                return


def _maps(total: Term, other: Term, x: Term) -> Iterator[Term]:
    """Substitutions that may turn one integral into one over the other's range."""
    (a, b), (c, d) = total.args[2:], other.args[2:]
    body, target = instance(total, x), instance(other, x)
    if all(end.sort is not Sort.INFINITE for end in (a, b, c, d)):
        for first, last in ((a, b), (b, a)):
            stretch = factored(divide(minus(last, first), minus(d, c)))
            yield add(first, mul(stretch, minus(x, c)))
    elif b is d is INFINITY and c.sort is a.sort is not Sort.INFINITE:
        yield from ([mul(divide(a, c), x)] if ZERO not in (a, c) else [])
        yield add(x, minus(a, c))
    yield negative(x)
    ours, theirs = (
        [arg for call in parts(t, ops=(Op.APPLY, Op.EXP)) for arg in call.args if x in arg.free]
        for t in (body, target)
    )
    for inner, wanted in product(ours[:2], theirs[:2]):
        if found := line(inner, x):
            yield divide(minus(wanted, found[1]), found[0])
        elif (ratio := constant_ratio(wanted, inner, x)) and (
            degree := constant_ratio(mul(x, slope_of(inner, x)), inner, x)
        ):
            yield mul(power(ratio, divide(ONE, degree)), x)


def change_variable(oracle: Oracle, goal: Goal) -> Proposals:
    """Bring an integral to the range of another, or at least its body to the other's."""
    totals, x, cost = integrals_of(goal), new_name(goal), 0.0
    for total, other in permutations(totals[:3], 2):
        for inner in dict.fromkeys(_maps(total, other, x)):
            with suppress(ProofError):
                if inner is not x and (plan := _substituted(oracle, goal, total, other, inner)):
                    yield cost, plan
                    cost += 0.3


def _substituted(oracle: Oracle, goal: Goal, total: Term, other: Term, inner: Term) -> Plan | None:
    x, plan = new_name(goal), Plan(goal)
    body = mul(instance(total, inner), slope_of(inner, x))
    calls = (
        {call for call in parts(t, ops=(Op.APPLY,)) if x in call.free} for t in (body, instance(other, x))
    )
    is_alike = constant_ratio(_opened_up(body), _opened_up(instance(other, x)), x) is not None
    if not is_alike and not (next(calls) & next(calls)):
        return None
    side = side_of(oracle, goal, *other.args[2:])
    ends = ends_of(oracle, goal, inner, x, other.args[2:], side)
    values = [value for value, _ in ends or ()]
    for way in (1, -1) if ends else ():
        pairs = zip(values[::way], total.args[2:], strict=True)
        if ends and all(
            p is q or (Sort.INFINITE not in (p.sort, q.sort) and is_zero(minus(p, q))) for p, q in pairs
        ):
            limits, attained = other.args[2:][::way], tuple(is_attained for _, is_attained in ends)[::way]
            break
    else:
        if (
            not is_alike
            or not (found := line(inner, x))
            or any(end.sort is Sort.INFINITE for end in total.args[2:])
        ):
            return None
        limits, attained, side, way = (
            tuple(divide(minus(end, found[1]), found[0]) for end in total.args[2:]),
            (True, True),
            1,
            1,
        )
    onward = settled(oracle, plan, "substitute", total, x, inner, limits, (side or 1) * way, attained, False)
    new = bind(Op.INTEGRAL, body, x, *limits)
    if onward and way < 0:
        turned = bind(Op.INTEGRAL, body, x, *limits[::-1])
        onward = defining(oracle, onward, turned)
        onward = onward and settled(oracle, onward, "join_ranges", new, 1, turned, 1)
        new = negative(turned)
    return plan if onward and rewriting(oracle, goal, onward, total, new) else None


def _opened_up(term: Term) -> Term:
    return mul(*(exp(expand(factor.args[0])) if factor.op is Op.EXP else factor for factor in factors(term)))


def periods(oracle: Oracle, goal: Goal) -> Proposals:
    x = new_name(goal)
    for first, second in permutations(integrals_of(goal), 2):
        (a, b), (c, d) = first.args[2:], second.args[2:]
        is_finite = all(end.sort in NUMBERS for end in (a, b, c, d))
        if first.args[0] is second.args[0] and is_finite and is_zero(minus(minus(b, a), minus(d, c))):
            values = a, c, bind(Op.FUN, instance(first, x), x), expand(minus(b, a))
            yield 0, by(goal, "cite", "an integral over a period does not depend on where it starts", values)
            return
