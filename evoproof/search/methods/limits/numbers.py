"""Guesses at constants and thresholds, from values at a few large arguments."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from flint import arb, fmpq

from evoproof.kernel import numeric
from evoproof.kernel.algebra import absolute, divide
from evoproof.kernel.goal import Goal
from evoproof.kernel.numeric import NoValue, Point
from evoproof.language.operators import Op
from evoproof.language.terms import INFINITY, Term, number
from evoproof.search.engine.oracle import Oracle
from evoproof.search.forms.shapes import is_scalar, parts
from evoproof.search.sampling.landscape import simple_number
from evoproof.search.sampling.samples import cost

_NEAR = (1, 2, 3, 4, 5, 6, 8, 10, 16, 20, 30, 50, 100)
_FAR = tuple(10**k for k in (3, 4, 5, 6, 8, 10, 15, 20, 30, 50, 100, 200, 300, 500, 1000))


def _points(oracle: Oracle, goal: Goal, term: Term, x: Term) -> Iterator[tuple[int, list[Point]]]:
    """Values of x from the largest down, each with some values of the parameters."""
    names = term.free - {x}
    samples = oracle.samples(goal, *names) if all(map(is_scalar, term.args)) else None
    bases = [{name: point[name] for name in names} for point in islice(samples or (), 8)]
    summed = bool(parts(term, ops=(Op.SUM, Op.PROD)))
    for size in reversed(_NEAR if summed else _NEAR + _FAR) if bases else ():
        oracle.effort.spend(len(bases) * cost(term) * (1 + size // 8 if summed else 1))
        yield size, [{**base, x: fmpq(size), INFINITY: 400} for base in bases]


def thresholds(oracle: Oracle, goal: Goal, formula: Term, x: Term) -> list[Term]:
    """Round numbers from which on the formula seems to hold: the least, and one with room to spare."""
    good: list[int] = []
    for size, points in _points(oracle, goal, formula, x):
        try:
            if not all(numeric.truth(formula, point) for point in points):
                break
        except numeric.Undefined:
            break
        except NoValue:
            pass
        good.append(size)
    return [number(size) for size in good[::-5][:2]] if good[1:] else []


def largest_ratio(oracle: Oracle, goal: Goal, relation: Term, x: Term) -> Term | None:
    """For f = O(g), a round number near the largest |f/g| seen."""
    ratio, largest = absolute(divide(*relation.args)), arb(0)
    for _, points in islice(_points(oracle, goal, ratio, x), 4):
        for point in points:
            try:
                largest = largest.max(arb(numeric.value(ratio, point)))
            except NoValue:
                continue
    return simple_number(largest, 2 * largest) if 0 < largest < 10**6 else None
