"""Guesses at the values of integrals, derivatives and limits. A plan that uses one proves it."""

from __future__ import annotations

from contextlib import suppress

from evoproof.kernel.algebra import log, minus, negative, remembered, scaled
from evoproof.kernel.definedness import domain
from evoproof.kernel.errors import ProofError
from evoproof.kernel.formulas import at_least, both, positive
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import opened, put
from evoproof.kernel.rules.integrals import End, approaching, between, in_order
from evoproof.kernel.scales import UNIT, Series, TooShort
from evoproof.kernel.simplify import Simplifier
from evoproof.kernel.slopes import Along
from evoproof.language.operators import BINDERS, Op
from evoproof.language.terms import INFINITY, MINUS_INFINITY, ZERO, Term, fresh
from evoproof.language.types import NUMBERS, REAL, Sort
from evoproof.search.engine.oracle import Oracle
from evoproof.search.forms.integrating import primitive_of, slope_of
from evoproof.search.forms.shapes import is_scalar, parts
from evoproof.search.methods.limits.expanding import Recorded

OF_CALCULUS = (Op.INTEGRAL, Op.DIFF, Op.LIM)


@remembered
def has_calculus(term: Term) -> bool:
    return term.op in OF_CALCULUS or any(map(has_calculus, term.args))


@remembered
def outermost(term: Term) -> tuple[Term, ...]:
    """Its integrals, derivatives and limits of numbers, other than those inside a binder or an average."""
    if term.op in OF_CALCULUS:
        inner = [found for limit in term.args[2:] for found in outermost(limit)]
        return (*inner, term) if term.sort in NUMBERS and not term.random else ()
    if term.op in BINDERS or term.op.record.averages:
        return ()
    return tuple(dict.fromkeys(found for arg in term.args for found in outermost(arg)))


def about_numbers(goal: Goal) -> Goal:
    """With only the hypotheses that samples can test, which makes a question about signs cheap."""
    return Goal(tuple(filter(is_scalar, goal.given)), goal.show)


def plainly(oracle: Oracle, goal: Goal, formula: Term) -> bool:
    return oracle.holds(about_numbers(goal) if is_scalar(formula) else goal, formula)


def side_of(oracle: Oracle, goal: Goal, low: Term, high: Term) -> int:
    """0 if the order of the limits is not known."""
    return next(
        (side for side in (1, -1) if plainly(oracle, goal, in_order(low, high, side, strict=False))), 0
    )


def simpler(oracle: Oracle, goal: Goal, term: Term) -> Term:
    return Simplifier(lambda sign: plainly(oracle, goal, sign), apart=False, taken=goal.free).visit(term)


def series_near(
    oracle: Oracle, goal: Goal, term: Term, x: Term, place: Term, direction: int
) -> tuple[Recorded, Series]:
    """An expansion in t, as x approaches the place. Raises ProofError."""
    t = fresh("t", REAL, goal.free | term.free)
    near = put(term, {x: approaching(place, direction, t)})
    for length in (2, 4, 7):
        with suppress(TooShort):
            expansion = Recorded(oracle, about_numbers(goal), t, length)
            series = expansion.of(near)
            if series.terms or series.error is None or expansion.order(series.error, UNIT) < 0:
                return expansion, series
    raise ProofError("the leading terms cancel")


def limit_of(oracle: Oracle, goal: Goal, term: Term, x: Term, place: Term, direction: int) -> Term | None:
    """It may be infinite."""
    with suppress(ProofError):
        expansion, series = series_near(oracle, goal, term, x, place, direction)
        size = expansion.size(series)
        side = -1 if size is None else expansion.order(size, UNIT)
        if side > 0:
            return INFINITY if expansion.from_leading(series)[1] > 0 else MINUS_INFINITY
        value = ZERO if side < 0 else next((c for scale, c in series.terms if scale == size), None)
        return value if value is not None and expansion.is_fixed(value) else None
    return None


def end_of(oracle: Oracle, goal: Goal, term: Term, x: Term, place: Term, direction: int) -> End | None:
    if place.sort is not Sort.INFINITE:
        there = put(both(domain(term), Along(x, goal.given).continuous(term)), {x: place})
        if not direction or not is_scalar(there) or plainly(oracle, goal, there):
            return simpler(oracle, goal, put(term, {x: place})), True
    value = limit_of(oracle, goal, term, x, place, direction)
    return None if value is None else (value, False)


def ends_of(
    oracle: Oracle, goal: Goal, term: Term, x: Term, limits: tuple[Term, ...], side: int
) -> tuple[End, End] | None:
    first, last = (end_of(oracle, goal, term, x, p, d) for p, d in zip(limits, (side, -side), strict=True))
    return (first, last) if first and last else None


def potential_for(oracle: Oracle, inside: Goal, body: Term, x: Term) -> Term | None:
    """An antiderivative that is defined wherever the hypotheses of `inside` hold."""
    oracle.effort.spend(150 * body.size)
    body = closed(oracle, inside, body)
    if parts(body, ops=(Op.ABS, Op.MIN, Op.MAX, Op.INDICATOR, Op.CASES)):
        body = simpler(oracle, inside, body)
    found = None if has_calculus(body) else primitive_of(body, x)
    for logarithm in parts(found, ops=(Op.LOG,)) if found else ():
        argument = logarithm.args[0]
        if logarithm not in parts(body) and x in argument.free and found:
            is_negative = not plainly(oracle, inside, at_least(argument)) and plainly(
                oracle, inside, positive(negative(argument))
            )
            found = put(found, {logarithm: log(negative(argument))}) if is_negative else found
    return found


def value_of(oracle: Oracle, goal: Goal, term: Term) -> Term | None:
    """Of an integral, a derivative or a limit."""
    body, x = opened(term, goal.free)
    if term.op is Op.DIFF:
        return closed(oracle, goal, put(slope_of(body, x), {x: term.args[2]}))
    if term.op is Op.LIM:
        value = limit_of(oracle, goal, closed(oracle, near(goal, x, term.args[2]), body), x, term.args[2], 1)
        return value if value and value.sort in NUMBERS else None
    low, high = term.args[2:]
    side = side_of(oracle, goal, low, high)
    potential = potential_for(oracle, goal.assuming(between(x, low, high, side)), body, x)
    ends = potential and ends_of(oracle, goal, potential, x, (low, high), side)
    return minus(ends[1][0], ends[0][0]) if ends and all(value.sort in NUMBERS for value, _ in ends) else None


def near(goal: Goal, x: Term, place: Term) -> Goal:
    """With what plainly holds of an x that is close to an infinite place."""
    is_infinite = place.sort is Sort.INFINITE
    return goal.assuming(positive(scaled(1 if place is INFINITY else -1, x))) if is_infinite else goal


def closed(oracle: Oracle, goal: Goal, term: Term) -> Term:
    """With the guessed values put in."""
    values = {}
    for each in outermost(term):
        with suppress(ProofError):
            if (value := value_of(oracle, goal, each)) is not None:
                values[each] = value
    return put(term, values) if values else term
