"""Interval bisection: an inequality with slack holds on each of finitely many boxes."""

from __future__ import annotations

from collections import deque
from typing import Any

from flint import arb, ctx

from evoproof.kernel import intervals
from evoproof.kernel.bounds import Bounds, bounds_of
from evoproof.kernel.calculus import derivative, smooth
from evoproof.kernel.errors import ProofError
from evoproof.kernel.formulas import negate
from evoproof.kernel.goal import Goal
from evoproof.kernel.intervals import Interval
from evoproof.kernel.numeric import SIGNS
from evoproof.language.operators import Op
from evoproof.language.terms import Term, ordered
from evoproof.language.types import INT, REAL, Sort

Box = dict[Term, Interval]
MOST_DEPTH = 60


def boxes_needed(goal: Goal, most: int) -> int | None:
    """How many boxes it takes to show the goal's inequality, or None if `most` are not enough."""
    term, allowed = goal.show.args[0], SIGNS[goal.show.op]
    names = [name for name in ordered(term.free) if name.type in (REAL, INT)]
    outer = bounds_of(goal.given)
    known = {core: within for core, within in outer.known.items() if core.op is not Op.VAR}
    excluded = [negate(h) for h in goal.given if h.free <= term.free and h.op in SIGNS and h.args[0].size > 5]
    try:
        slopes = [(x, derivative(term, x), smooth(term, x)) for x in names]
    except ProofError:
        slopes = []
    pending = deque([({name: outer.range(name) for name in names}, 0)])
    with ctx.workprec(intervals.PRECISION):
        for count in range(most + 1):
            if not pending:
                return count
            box, depth = pending.popleft()
            if Bounds(known=known | box).range(term).signs <= allowed:
                continue
            # Without `known`, which would take the excluded hypothesis itself for granted.
            if any(map(Bounds(known=box).shows, excluded)):
                continue
            if slopes and _mean_value(term, slopes, box).signs <= allowed:
                continue
            wide = [name for name in names if box[name].low < box[name].high]
            if not wide or depth > MOST_DEPTH * len(names):
                return None
            name = wide[depth % len(wide)]
            pending += [({**box, name: half}, depth + 1) for half in _halves(box[name], name.sort)]
    return None


def _mean_value(term: Term, slopes: list[tuple[Term, Term, Term]], box: Box) -> Interval:
    """f(box) lies in f(c) + f'(box)*(box - c), if f is smooth on the whole closed box."""
    if not all(side.low.is_finite() and side.high.is_finite() for side in box.values()):
        return intervals.EVERYTHING
    # The segment to the centre passes through real points that need not satisfy the hypotheses.
    if any(name.sort is Sort.INT for name in box):
        return intervals.EVERYTHING
    bounds = Bounds(known={name: Interval(side.low, side.high) for name, side in box.items()})
    if not all(bounds.shows(condition) for _, _, condition in slopes):
        return intervals.EVERYTHING
    centre, spread = {}, intervals.around(arb(0))
    for name, slope, _ in slopes:
        side, steep = box[name], bounds.range(slope)
        # Where the function is monotone, its lower end is the best centre.
        point = side.low if steep.low >= 0 else side.high if steep.high <= 0 else _middle(side)
        centre[name] = Interval(point, point)
        offset = intervals.plus(Interval(side.low, side.high), intervals.negative(centre[name]))
        spread = intervals.plus(spread, intervals.times(steep, offset))
    return intervals.plus(Bounds(known=centre).range(term), spread)


def _middle(side: Interval) -> Any:
    if not side.high.is_finite():
        point = (2 * side.low + 1 if side.low < 16 else side.low**2) if side.low >= 0 else arb(0)
    elif not side.low.is_finite():
        return _middle(intervals.negative(side)).neg(exact=True)
    elif side.low > 0 and side.high > 16 * side.low:
        point = (side.low * side.high).sqrt()
    else:
        point = (side.low + side.high) / 2
    point = point.mid()
    return point if side.low <= point <= side.high else side.low


def _halves(side: Interval, sort: Sort) -> list[Interval]:
    middle = _middle(side)
    halves = [Interval(side.low, middle, side.low_open), Interval(middle, side.high, True, side.high_open)]
    return [
        half
        for half in (map(intervals.integers, halves) if sort is Sort.INT else halves)
        if not half.is_empty
    ]
