"""Rules that follow an inequality f >= 0 along one name, the others being fixed.

An end of the path is `(place, attained)`. If it is attained, f must be defined there; otherwise f is
followed to its limit. The place `inf` stands for plus or minus infinity, whichever the end's side implies.
"""

from __future__ import annotations

from evoproof.kernel.algebra import add, divide, minus, negative, scaled
from evoproof.kernel.calculus import derivative, smooth
from evoproof.kernel.definedness import domain
from evoproof.kernel.errors import require
from evoproof.kernel.formulas import INEQUALITIES, at_least, both, compare, equal, is_whole, positive
from evoproof.kernel.goal import Goal
from evoproof.kernel.gradients import gradient
from evoproof.kernel.normal import bind, normal, put
from evoproof.kernel.rules.logic import projected
from evoproof.kernel.rules.registry import require_apart, rule
from evoproof.language.operators import Op
from evoproof.language.terms import INFINITY, ONE, TRUE, Term, fresh, make
from evoproof.language.types import REAL, Sort

End = tuple[Term, bool]
END = ("end", bool)


def _beyond(x: Term, place: Term, side: int, *, strict: bool) -> Term:
    """That x lies above `place` (side 1) or below it (side -1)."""
    return TRUE if place is INFINITY else at_least(scaled(side, minus(x, place)), strict=strict)


def _at_end(goal: Goal, x: Term, end: End, side: int, *, strict: bool, apart: bool) -> list[Goal]:
    """That x lies on `side` of the end (strictly, if `apart`), and that the inequality holds at that end."""
    require(goal.show.op in INEQUALITIES, "the conclusion is not an inequality")
    f, (place, attained) = goal.show.args[0], end
    require(x not in place.free, "an end depends on the name that moves")
    require(place is not INFINITY or not attained, "infinity is not attained")
    whole = TRUE
    if x.sort is Sort.INT and place is not INFINITY:
        require(attained, "an integer has no finite limit")
        whole = is_whole(place)
    position = goal.side(domain(place), whole, _beyond(x, place, side, strict=apart or not attained))
    rest = projected(goal, x)
    if attained:
        return [position, rest.then(put(both(domain(f), at_least(f, strict=strict)), {x: place}))]
    t = fresh("t", x.sort, goal.free | place.free)
    near = put(f, {x: scaled(-side, t) if place is INFINITY else add(place, divide(scaled(side, ONE), t))})
    if not strict:
        # The lower limit is at least 0: for every margin, f + margin is positive near the end.
        margin = fresh("margin", Sort.REAL, goal.free | place.free | {t})
        rest, near = rest.assuming(positive(margin)), add(near, margin)
    return [position, rest.then(bind(Op.EVENTUALLY, positive(near), t))]


@rule("name", END, {1, -1}, bool)
def monotone(goal: Goal, x: Term, end: End, side: int, strict_slope: bool) -> list[Goal]:
    """The inequality holds at one end, and f does not fall on the way from there to x.

    The slope is the derivative for a real x and the difference for an integer. For f > 0,
    `strict_slope` says whether the slope or the end is strict.
    """
    steep = goal.show.op is Op.GT and strict_slope
    ends = _at_end(goal, x, end, side, strict=goal.show.op is Op.GT and not steep, apart=steep)
    f, t = goal.show.args[0], fresh("t", x.sort, goal.free | end[0].free)
    between = both(_beyond(t, end[0], side, strict=x.sort is Sort.REAL), _beyond(x, t, side, strict=True))
    path = Goal.of((put(h, {t: x}) for h in projected(goal.assuming(between), x).given), TRUE)
    if x.sort is Sort.INT:
        regular, slope = domain(f), minus(put(f, {x: add(x, scaled(side, ONE))}), f)
    else:
        regular, slope = smooth(f, x), scaled(side, derivative(f, x))
    return [*ends, path.then(regular), path.then(at_least(slope, strict=steep))]


def _inside(goal: Goal, x: Term, low: End, high: End) -> Goal:
    """The hypotheses for any point strictly between the ends; its conclusion is that f is smooth there."""
    require(x.sort is Sort.REAL, "the name that moves must be real")
    between = both(_beyond(x, low[0], 1, strict=True), _beyond(x, high[0], -1, strict=True))
    return projected(goal, x).assuming(between).then(smooth(goal.show.args[0], x))


@rule("name", END, END, bool)
def concave(goal: Goal, x: Term, low: End, high: End, strictly: bool) -> list[Goal]:
    """The inequality holds at both ends, and f is concave between them.

    For f > 0, `strictly` says whether the concavity or the ends are strict.
    """
    bent = goal.show.op is Op.GT and strictly
    strict = goal.show.op is Op.GT and not bent
    ends = [
        *_at_end(goal, x, low, 1, strict=strict, apart=bent),
        *_at_end(goal, x, high, -1, strict=strict, apart=bent),
    ]
    inside = _inside(goal, x, low, high)
    bend = negative(derivative(derivative(goal.show.args[0], x), x))
    return [*ends, inside, inside.then(at_least(bend, strict=bent))]


@rule("name", END, END)
def minimum(goal: Goal, x: Term, low: End, high: End) -> list[Goal]:
    """f is not negative at the ends, and the inequality holds at every local minimum between them."""
    strict = goal.show.op is Op.GT
    ends = [
        *_at_end(goal, x, low, 1, strict=False, apart=strict),
        *_at_end(goal, x, high, -1, strict=False, apart=strict),
    ]
    inside = _inside(goal, x, low, high)
    slope = derivative(goal.show.args[0], x)
    return [
        *ends,
        inside,
        inside.assuming(compare(Op.EQ, slope), at_least(derivative(slope, x))).then(goal.show),
    ]


@rule("function", "new variable", "number")
def differentiate(goal: Goal, function: Term, u: Term, formula: Term) -> list[Goal]:
    """A function that equals a differentiable formula in u everywhere has that formula's gradient."""
    require(u.type is (*function.kind.parameters, REAL)[0], "differentiate: the name has another type")
    require(u.sort in (Sort.REAL, Sort.VECTOR), "differentiate: the name is no point")
    require_apart("differentiate", u, function)
    slope, condition = gradient(formula, u)
    value, found = (make(op, [function, u]) for op in (Op.APPLY, Op.GRAD))
    is_right = both(domain(formula), equal(normal(value), formula), condition, domain(slope))
    known = make(Op.DIFFERENTIABLE, [function]), bind(Op.EVERY, equal(found, slope), u)
    return [goal.side(domain(function)), goal.then(bind(Op.EVERY, is_right, u)), goal.assuming(*known)]
