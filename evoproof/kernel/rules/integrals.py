"""Rules for integrals, derivatives and limits. Each adds what it finds to the hypotheses.

`side` is 1 if the lower limit of an integral is at most the upper one, and -1 if it is at least that.
An end is given by the value that a function has or approaches there, and whether it is attained.
"""

from __future__ import annotations

from fractions import Fraction
from itertools import pairwise
from typing import Any

from evoproof.kernel.algebra import absolute, add, divide, minus, mul, negative, power, scaled
from evoproof.kernel.bounds import Bounds
from evoproof.kernel.definedness import defined, domain
from evoproof.kernel.errors import require
from evoproof.kernel.formulas import (
    at_least,
    both,
    compare,
    conjuncts,
    either,
    equal,
    implies,
    in_range,
    negate,
    positive,
)
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import below, bind, instance, normal, opened, put
from evoproof.kernel.numeric import MOST_BITS
from evoproof.kernel.rules.registry import require_apart, rule
from evoproof.kernel.slopes import Along
from evoproof.language.operators import Op
from evoproof.language.terms import INFINITY, ONE, TWO, ZERO, Term, fresh, make, number
from evoproof.language.types import REAL, Sort

MOST_PIECES = 10_000
End = tuple[Term, bool]
_END = ("limit", bool)
_SIDE = {1, -1}


def between(x: Term, low: Term, high: Term, side: int) -> Term:
    """That x lies strictly between the limits, which may be in either order if `side` is 0."""
    orders = {1: (low, high), -1: (high, low)}
    return either(*(both(below(a, x), below(x, b)) for own, (a, b) in orders.items() if side in (0, own)))


def in_order(low: Term, high: Term, side: int, *, strict: bool) -> Term:
    first, last = (low, high)[::side]
    return below(first, last) if strict or Sort.INFINITE in (low.sort, high.sort) else at_least(last, first)


def approaching(place: Term, direction: int, t: Term) -> Term:
    """It tends to the place as t grows, from above (direction 1) or from below."""
    if place.sort is Sort.INFINITE:
        return t if place is INFINITY else negative(t)
    return add(place, divide(scaled(direction, ONE), t))


def _rate(op: Op, f: Term, g: Term, t: Term) -> Term:
    return bind(Op.ASYMPTOTICALLY, make(op, [f, g]), t)


def _tends(goal: Goal, term: Term, x: Term, place: Term, direction: int, value: Term) -> Goal:
    """That the term is defined near the place, on one side, and tends to the value there."""
    t = fresh("t", REAL, goal.free | {x})
    near, exists = (put(part, {x: approaching(place, direction, t)}) for part in (term, domain(term)))
    if value.sort is Sort.INFINITE:
        exists = both(exists, positive(near if value is INFINITY else negative(near)))
        rate = _rate(Op.LITTLE_O, ONE, near, t)
    else:
        rate = _rate(Op.LITTLE_O, minus(near, value), ONE, t)
    return goal.then(both(domain(value), bind(Op.EVENTUALLY, exists, t), rate))


def _at_end(goal: Goal, term: Term, x: Term, place: Term, direction: int, end: End) -> Goal:
    value, attained = end
    require_apart("an end", x, place, value)
    if not attained:
        return _tends(goal, term, x, place, direction, value)
    require(Sort.INFINITE not in (place.sort, value.sort), "infinity is not attained")
    there = both(domain(term), Along(x, goal.given).continuous(term), domain(value), equal(term, value))
    return goal.then(put(there, {x: place}))


def _opened(rule_name: str, total: Term, x: Term) -> tuple[Term, Term, Term]:
    require(total.op is Op.INTEGRAL and x.type is REAL, f"{rule_name}: not an integral and a real name")
    require_apart(rule_name, x, total)
    return instance(total, x), total.args[2], total.args[3]


def _converges(total: Term) -> Term:
    return normal(make(Op.CONVERGES, [total]))


@rule(
    [("number", "number")],
    "new name",
    ("limit", "limit"),
    {1, 0, -1},
    "number",
    (_END, _END),
    {Op.GT, Op.GE, Op.EQ},
)
def integrate(
    goal: Goal,
    weighted: tuple[tuple[Term, Term], ...],
    x: Term,
    limits: tuple[Term, Term],
    side: int,
    potential: Term,
    ends: tuple[End, End],
    op: Op,
) -> list[Goal]:
    """Integrate a comparison: if c1*f1 + c2*f2 + ... >= F' between the limits, the same combination of the
    integrals is at least the increase of F. Likewise with > and ==; for ==, `side` may be 0."""
    (low, high), weights, totals = (
        limits,
        [weight for weight, _ in weighted],
        [total for _, total in weighted],
    )
    require_apart("integrate", x, *limits, *weights)
    require(
        all(_opened("integrate", total, x)[1:] == limits for total in totals), "integrate: the limits differ"
    )
    require(all(value.sort is not Sort.INFINITE for value, _ in ends), "integrate: the increase is infinite")
    is_closed = all(attained for _, attained in ends) or x not in potential.free
    require(side or (is_closed and op is Op.EQ), "integrate: the order of the limits is needed")
    order = in_order(low, high, side, strict=op is Op.GT or not is_closed) if side else both()
    slope, exists = Along(x, goal.given).slope(potential)
    body = add(*(mul(weight, instance(total, x)) for weight, total in weighted))
    each = both(domain(potential), exists, domain(slope), compare(op, body, slope))
    gap = minus(add(*map(mul, weights, totals)), minus(ends[1][0], ends[0][0]))
    return [
        goal.side(defined(*limits, *weights, *totals), order),
        _at_end(goal, potential, x, low, side, ends[0]),
        _at_end(goal, potential, x, high, -side, ends[1]),
        goal.assuming(between(x, low, high, side)).then(each),
        goal.assuming(compare(op, scaled(side or 1, gap))),
    ]


@rule("number", "new name", {1, 0, -1}, ("number", "number"))
def integral_converges(goal: Goal, total: Term, x: Term, side: int, decays: tuple[Term, Term]) -> list[Goal]:
    """An integral converges if its body is bounded near each point of its range.

    An end with a decay p other than 0 is left out of the range. There p > 1, and the body is O(|x|^-p) at
    infinity, or O(d^(p - 2)) at the distance d from a finite end.
    """
    body, low, high = _opened("integral_converges", total, x)
    require_apart("integral_converges", x, *decays)
    tame = both(domain(body), Along(x, goal.given).bounded(body))
    t, at_ends = fresh("t", REAL, goal.free | {x}), []
    for place, direction, p in zip((low, high), (side, -side), decays, strict=True):
        if p is ZERO:
            require(place.sort is not Sort.INFINITE, "integral_converges: infinity needs a decay")
            at_ends.append(put(tame, {x: place}))
        else:
            require(side, "integral_converges: the order of the limits is needed")
            bound = power(t, negative(p) if place.sort is Sort.INFINITE else minus(TWO, p))
            near = put(body, {x: approaching(place, direction, t)})
            at_ends += [domain(p), at_least(p, ONE, strict=True), _rate(Op.BIG_O, near, bound, t)]
    return [
        goal.side(defined(low, high), in_order(low, high, side, strict=False) if side else both()),
        goal.then(both(*at_ends)),
        goal.assuming(between(x, low, high, side)).then(tame),
        goal.assuming(domain(total)),
    ]


@rule("number", "new name", _SIDE, {0, 1})
def integral_diverges(goal: Goal, total: Term, x: Term, side: int, end: int) -> list[Goal]:
    """An integral diverges if, towards one end, its body keeps up with 1/|x| or with 1/distance."""
    body, *limits = _opened("integral_diverges", total, x)
    t, place = fresh("t", REAL, goal.free | {x}), limits[end]
    near, exists = (
        put(part, {x: approaching(place, -side if end else side, t)}) for part in (body, domain(body))
    )
    rate = _rate(Op.BIG_O, divide(ONE, t) if place.sort is Sort.INFINITE else t, near, t)
    return [
        goal.side(defined(*limits), in_order(limits[0], limits[1], side, strict=True)),
        goal.then(both(bind(Op.EVENTUALLY, exists, t), rate)),
        goal.assuming(negate(_converges(total))),
    ]


@rule("number", "new name", {1, 0, -1}, ["number"], "number")
def majorise(goal: Goal, total: Term, x: Term, side: int, others: tuple[Term, ...], most: Term) -> list[Goal]:
    """An integral converges if its body is bounded by those of others, whose ranges hold its own."""
    body, low, high = _opened("majorise", total, x)
    require_apart("majorise", x, most)
    bodies = [_opened("majorise", other, x) for other in others]
    covered = both(*(between(x, first, last, 0) for _, first, last in bodies))
    bound = mul(most, add(*(absolute(other) for other, _, _ in bodies)))
    return [
        goal.side(
            defined(low, high, most, *others), in_order(low, high, side, strict=False) if side else both()
        ),
        goal.assuming(between(x, low, high, side)).then(
            both(covered, domain(body), at_least(bound, absolute(body)))
        ),
        goal.assuming(domain(total)),
    ]


@rule("number", "new name", int)
def enclose(goal: Goal, total: Term, x: Term, count: int) -> list[Goal]:
    """Between rational limits, bound the body by interval arithmetic on each of `count` equal pieces."""
    body, low, high = _opened("enclose", total, x)
    require(low.op is high.op is Op.NUM and low.value < high.value, "enclose: the limits are not rational")
    require(0 < count <= MOST_PIECES, "enclose: too many pieces")
    width = (high.value - low.value) / count
    ends = pairwise(number(low.value + k * width) for k in range(count + 1))
    ranges = [Bounds(conjuncts(in_range(x, *piece))).range(body) for piece in ends]
    require(all(r.low.is_finite() and r.high.is_finite() for r in ranges), "enclose: the body is unbounded")
    least = width * sum(_fraction(r.low.lower()) for r in ranges)
    most = width * sum(_fraction(r.high.upper()) for r in ranges)
    return [goal.side(domain(total)), goal.assuming(in_range(total, number(least), number(most)))]


def _fraction(exact: Any) -> Fraction:
    mantissa, exponent = exact.mid().man_exp()
    require(exact.is_exact() and -MOST_BITS < exponent < MOST_BITS, "enclose: a bound is out of range")
    return Fraction(int(mantissa)) * Fraction(2) ** int(exponent)


@rule("number")
def integrate_terms(goal: Goal, total: Term) -> list[Goal]:
    """A sum or an integral of integrals over one range is the integral of the sum, or of the integral.

    Unless the sum is finite, that is Fubini's theorem: both orders must be defined, and converge absolutely.
    """
    require(total.op in (Op.SUM, Op.INTEGRAL), "integrate_terms: not a sum or an integral")
    each, i = opened(total, goal.free)
    require(each.op is Op.INTEGRAL, "integrate_terms: the terms are no integrals")
    require_apart("integrate_terms", i, *each.args[2:])
    body, x = opened(each, goal.free | {i})
    whole = bind(Op.INTEGRAL, bind(total.op, body, i, *total.args[2:]), x, *each.args[2:])
    size = bind(total.op, bind(Op.INTEGRAL, absolute(body), x, *each.args[2:]), i, *total.args[2:])
    further = () if total.op is Op.SUM and total.args[3] is not INFINITY else (whole, size)
    needs = goal.side(defined(total, *each.args[2:], *further))
    return [needs, goal.assuming(domain(whole), equal(whole, total))]


@rule("number", _SIDE, "number", _SIDE)
def join_ranges(goal: Goal, first: Term, one: int, second: Term, other: int) -> list[Goal]:
    """Two integrals of one body, each run through forwards (1) or backwards, where the second starts at the
    end of the first, add up to the integral over the whole way."""
    require(
        first.op is second.op is Op.INTEGRAL and first.args[:2] == second.args[:2],
        "join_ranges: other bodies",
    )
    (start, middle), (again, stop) = first.args[2:][::one], second.args[2:][::other]
    require(middle is again, "join_ranges: the ranges do not meet")
    whole = bind(Op.INTEGRAL, *first.args[:2], start, stop)
    x = fresh("x", REAL, goal.free)
    is_no_hole = implies(between(x, start, stop, 0), domain(instance(first, x)))
    at_middle = both() if middle.sort is Sort.INFINITE else put(is_no_hole, {x: middle})
    return [
        goal.side(defined(first, second), at_middle),
        goal.assuming(domain(whole), equal(whole, add(scaled(one, first), scaled(other, second)))),
    ]


@rule("number", "new name", "number", ("limit", "limit"), _SIDE, (bool, bool), bool)
def substitute(
    goal: Goal,
    total: Term,
    y: Term,
    inner: Term,
    limits: tuple[Term, Term],
    side: int,
    attained: tuple[bool, bool],
    backwards: bool,
) -> list[Goal]:
    """Put x = inner(y), where y runs through the limits and the derivative is never 0 between them.

    The old integral must be defined, or with `backwards` the new one; then both are, and they are equal.
    """
    body, *values = _opened("substitute", total, y)
    slope, exists = Along(y, goal.given).slope(inner)
    new = bind(Op.INTEGRAL, mul(put(body, {y: inner}), slope), y, *limits)
    # An affine map takes a point to a point, so its range may be empty or run either way.
    is_affine = y not in slope.free and all(attained)
    each = both(domain(inner), exists, domain(slope), compare(Op.NE, slope), put(domain(body), {y: inner}))
    ends = zip(limits, (side, -side), zip(values, attained, strict=True), strict=True)
    order = both() if is_affine else in_order(*limits, side, strict=not all(attained))
    return [
        goal.side(defined(*limits, *values, new if backwards else total), order),
        *(_at_end(goal, inner, y, *end) for end in ends),
        goal.assuming(between(y, *limits, 0 if is_affine else side)).then(each),
        goal.assuming(defined(total, new), equal(total, new)),
    ]


@rule("number", "new name")
def take_derivative(goal: Goal, term: Term, x: Term) -> list[Goal]:
    """The rules for sums, products and compositions, and the fundamental theorem."""
    require(term.op is Op.DIFF, "take_derivative: not a derivative")
    body, place = instance(term, x), term.args[2]
    require_apart("take_derivative", x, term)
    slope, exists = Along(x, goal.given).slope(body)
    there = put(both(domain(body), exists, domain(slope)), {x: place})
    return [goal.side(domain(place), there), goal.assuming(domain(term), equal(term, put(slope, {x: place})))]


def _sides_of(rule_name: str, term: Term, x: Term) -> list[int]:
    require(term.op is Op.LIM and x.type is REAL, f"{rule_name}: not a limit and a real name")
    require_apart(rule_name, x, term)
    return [1] if term.args[2].sort is Sort.INFINITE else [1, -1]


@rule("number", "new name", "number", "number")
def take_limit(goal: Goal, term: Term, x: Term, simpler: Term, value: Term) -> list[Goal]:
    """Near the place the body equals a simpler term, which tends to the value from each side."""
    sides, body, place = _sides_of("take_limit", term, x), instance(term, x), term.args[2]
    require_apart("take_limit", x, value)
    t = fresh("t", REAL, goal.free | {x})
    same = both(defined(body, simpler), equal(body, simpler))
    alike = (bind(Op.EVENTUALLY, put(same, {x: approaching(place, side, t)}), t) for side in sides)
    return [
        goal.side(domain(place), *alike),
        *(_tends(goal, simpler, x, place, side, value) for side in sides),
        goal.assuming(domain(term), equal(term, value)),
    ]


@rule("number", "new name")
def use_limit(goal: Goal, term: Term, x: Term) -> list[Goal]:
    """The body of a limit that exists tends to it."""
    sides = _sides_of("use_limit", term, x)
    known = (_tends(goal, instance(term, x), x, term.args[2], side, term).show for side in sides)
    return [goal.side(domain(term)), goal.assuming(*known)]


@rule("number", "new name", "number", "number")
def continuity(goal: Goal, term: Term, y: Term, shape: Term, inner: Term) -> list[Goal]:
    """A limit passes inside a shape that is continuous at the inner limit; that of the name is the place."""
    _sides_of("continuity", term, y)
    require_apart("continuity", y, inner)
    require(inner.op is Op.LIM and inner.args[2] is term.args[2], "continuity: not a limit at that place")
    x = fresh("x", REAL, goal.free | {y})
    inside = instance(inner, x)
    require(put(shape, {y: inside}) is instance(term, x), "continuity: the body has another shape")
    value = term.args[2] if inside is x else inner
    require(value.sort is not Sort.INFINITE, "continuity: the place is infinite")
    there = put(Along(y, goal.given).continuous_near(shape), {y: value})
    return [goal.side(domain(value), there), goal.assuming(domain(term), equal(term, put(shape, {y: value})))]
