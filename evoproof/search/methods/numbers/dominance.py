"""Near an infinite or singular end, one term of an inequality may outweigh the others."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import accumulate
from typing import Any

from flint import arb

from evoproof.kernel.algebra import add, divide, expand, minus, primitive, scaled, summands
from evoproof.kernel.bounds import bounds_of
from evoproof.kernel.formulas import at_least
from evoproof.kernel.goal import Goal
from evoproof.kernel.numeric import NoValue
from evoproof.language.terms import Term, number
from evoproof.language.types import Sort
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import Plan
from evoproof.search.forms.shapes import is_scalar, transcendental
from evoproof.search.methods.base import Proposals, inequality
from evoproof.search.sampling.landscape import grid, is_hard, simple_number, simplest, value_at

_LEAST_MARGIN = 0.03


def outweighed(oracle: Oracle, goal: Goal) -> Proposals:
    """Divide by the largest term, and bound each of the others by a constant."""
    f = inequality(goal)
    if f is None or len(f.free) != 1 or not transcendental(f) or not all(map(is_scalar, (f, *goal.given))):
        return
    (x,), pieces = f.free, summands(expand(f))
    if x.sort is Sort.INT or not 3 <= len(pieces) <= 16:
        return
    within = bounds_of(goal.given).range(x)
    places = grid(tuple(h for h in goal.given if h.free == {x}), x, far=True)
    for side, end in ((1, within.high), (-1, within.low)):
        if is_hard(f, {x: end}):
            oracle.effort.spend(2 * len(places) * f.size)
            yield from _towards(goal, x, pieces, places[::side], side)


def _rows(pieces: tuple[Term, ...], x: Term, places: list[Any]) -> Iterator[tuple[Any, list[Any]]]:
    for place in places:
        with suppress(NoValue):
            values = [arb(value_at(piece, x, place)) for piece in pieces]
            if all(value.rel_accuracy_bits() > 20 for value in values):
                yield place, values


def _towards(goal: Goal, x: Term, pieces: tuple[Term, ...], places: list[Any], side: int) -> Proposals:
    rows = list(_rows(pieces, x, places))[::-1]
    if len(rows) < 8:
        return
    top = max(range(len(pieces)), key=lambda i: rows[0][1][i].mid())
    ratios = [
        [max(-1e9, min(1e9, float(v / row[top]))) if row[top] > 0 else -1e9 for v in row] for _, row in rows
    ]
    # The least value of each ratio from each place out to the end.
    lows = list(accumulate(ratios, lambda a, b: list(map(min, a, b))))
    good = [i for i, low in enumerate(lows) if sum(low) > _LEAST_MARGIN + sum(lows[0]) / 4]
    if len(good) < 4:
        return
    plan = onward = Plan(goal)
    if good[-1] < len(rows) - 1:
        start = simple_number(rows[good[-1]][0], rows[good[-1] - 1][0])
        plan.apply("cases", at_least(scaled(side, minus(x, start))))
        onward = plan.premises[1]
    least, spare = lows[good[-1]], Fraction(sum(lows[good[-1]]) / (len(pieces) + 1))
    terms = [divide(piece, pieces[top]) for piece in pieces]
    onward = onward.apply("factor", pieces[top], add(*terms))
    for i, low in enumerate(map(Fraction, least)):
        if terms[i].free and onward.goal.show.args:
            # The goal holds the sum scaled to whole coefficients.
            content = primitive(add(*terms))[0]
            terms[i] = number(0 if 0 <= low < spare else simplest(low - spare, low - spare / 2))
            onward = onward.apply("estimate", scaled(1 / content, add(*terms)), False)
    yield 0, plan
