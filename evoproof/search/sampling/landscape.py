"""Numerical exploration of a function of one name, and simple exact numbers near what it finds."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from math import floor
from typing import Any

from flint import arb, fmpq

from evoproof.kernel import numeric
from evoproof.kernel.algebra import add, exp, log, mul, power, scaled
from evoproof.kernel.bounds import bounds_of
from evoproof.kernel.errors import ProofError, require
from evoproof.kernel.goal import Goal
from evoproof.kernel.numeric import NoValue
from evoproof.language.terms import HALF, INFINITY, PI, Term, number
from evoproof.language.types import Sort
from evoproof.search.forms.effort import Effort
from evoproof.search.sampling.samples import cost
from evoproof.search.sampling.space import Space, rational

_GRID = [
    sign * size
    for sign in (1, -1)
    for size in (*(k / 4 + 0.11 for k in range(16)), 5, 6, 7, 9, 12, 16, 24, 40)
]


_FAR_GRID = [sign * size for sign in (1, -1) for size in (70, 150, 400, 1200, 4000)]


def fraction(x: Any) -> Fraction:
    require(type(x) is fmpq or (x.is_finite() and (x == 0 or 1e-300 < abs(x) < 1e300)), "no rational is near")
    exact = x if type(x) is fmpq else rational(x)
    return Fraction(int(exact.p), int(exact.q))


def constant_value(term: Term) -> Fraction | None:
    """Roughly the value of a term without names."""
    try:
        return fraction(numeric.value(term, {}))
    except (NoValue, ProofError):
        return None


def simplest(low: Fraction, high: Fraction) -> Fraction:
    """The rational with the smallest denominator from `low` to `high`."""
    if high < 0:
        return -simplest(-high, -low)
    if low <= 0:
        return Fraction(0)
    wholes = []
    while (whole := floor(low)) < low and whole + 1 > high:
        wholes.append(whole)
        low, high = 1 / (high - whole), 1 / (low - whole)
    result = Fraction(whole + 1 if whole < low else whole)
    for whole in reversed(wholes):
        result = whole + 1 / result
    return result


def simple_number(low: Any, high: Any) -> Term:
    return number(simplest(*sorted((fraction(low), fraction(high)))))


def closed_forms(x: Any, tolerance: float) -> Iterator[Term]:
    """Short exact numbers that lie within a relative tolerance of x."""
    ball = arb(x)

    def short(y: Any, most: int) -> Term | None:
        if not y.is_finite() or not abs(y) < 1e12 or not (y == 0 or abs(y) > 1e-30):
            return None
        margin = tolerance * (abs(y) + 1e-3)
        guess = simple_number(y - margin, y + margin)
        return guess if guess.value.denominator <= most else None

    if (guess := short(ball, int(tolerance**-0.4))) is not None:
        yield guess
    side = 1 if ball > 0 else -1
    if (guess := short(ball * ball, 100)) is not None and guess.value.numerator < 1000:
        yield scaled(side, power(guess, HALF))
    if (guess := short(abs(ball).log(), 12)) is not None:
        yield scaled(side, exp(guess))
    if abs(ball) < 5 and (guess := short(ball.exp(), 24)) is not None and guess.value > 0:
        yield log(guess)
    for shift in (Fraction(k, 2) for k in (1, -1, 2, -2, 3, -3, 4)):
        offset = ball - fmpq(shift.numerator, shift.denominator)
        if (guess := short(offset * offset, 4)) is not None and guess.value:
            yield add(number(shift), scaled(1 if offset > 0 else -1, power(guess, HALF)))
    for exponent in (1, -1):
        guess = short(ball / arb.pi() ** exponent, 12)
        if guess is not None and 0 < abs(guess.value.numerator) <= 12:
            yield mul(guess, power(PI, number(exponent)))


def value_at(term: Term, x: Term, place: Any) -> Any:
    return numeric.value(term, {x: place, INFINITY: 200})


def places_to_split(
    effort: Effort, goal: Goal, f: Term, x: Term, slope: Term
) -> Iterator[tuple[float, Term]]:
    """Places to split the range of x, each with an extra cost.

    They are a point inside where f touches 0 or, failing that, one between a hard end and the nearest turn
    of f. Bisection can do the rest.
    """
    effort.spend(len(_GRID) * (5 + cost(slope)))
    signed = []
    for place in grid(tuple(h for h in goal.given if h.free == {x}), x):
        with suppress(NoValue):
            if side := numeric.sign(value_at(slope, x, place)):
                signed.append((place, side))
    places = [place for place, _ in signed]
    turns = [(i, side) for i, ((_, side), (_, other)) in enumerate(pairwise(signed)) if side != other]
    if not turns:
        if len(places) > 8 and x.sort is Sort.REAL:
            # Even so, one end may be easier without the other.
            yield 2, simple_number(places[len(places) // 3], places[2 * len(places) // 3])
        return
    if x.sort is Sort.INT:
        yield 0, number(fraction(places[turns[-1][0] + 1]))
        return
    for i, side in turns[:4]:
        for zero in _touching(effort, f, x, slope, places[i], places[i + 1]) if side < 0 else ():
            yield 0, zero
            return
    first, last = turns[0][0], turns[-1][0] + 1
    near_low = simple_number(places[max(0, first - 3)], places[max(0, first - 1)])
    near_high = simple_number(places[min(len(places) - 1, last + 1)], places[min(len(places) - 1, last + 3)])
    within = bounds_of(goal.given).range(x)
    hard = [
        place for place, end in ((near_low, within.low), (near_high, within.high)) if is_hard(f, {x: end})
    ]
    yield from ((0, place) for place in hard[:1])
    yield from ((1.5, place) for place in (near_low, near_high) if place not in hard[:1])


def is_hard(f: Term, corner: dict[Term, Any]) -> bool:
    """Whether bisection has no hope next to this end of a range: it is infinite, singular or tight."""
    try:
        point = {x: rational(end) for x, end in corner.items()} | {INFINITY: 200}
        return not abs(arb(numeric.value(f, point))) > 1e-13
    except NoValue:
        return True


@lru_cache(maxsize=64)
def grid(given: tuple[Term, ...], x: Term, *, far: bool = False) -> list[Any]:
    """Points across the range of x, in order, closer together on a logarithmic scale near its ends."""
    space = Space(given, [x])
    points = (space.point([gene], terms=200) for gene in sorted([*_GRID, *(_FAR_GRID if far else ())]))
    return list(dict.fromkeys(point[x] for point in points if point and type(point[x]) is fmpq))


def _touching(effort: Effort, f: Term, x: Term, slope: Term, low: Any, high: Any) -> Iterator[Term]:
    """The exact place of a local minimum, if f vanishes there."""
    effort.spend(60 * cost(slope))
    try:
        for _ in range(50):
            middle = (low + high) / 2
            low, high = (middle, high) if value_at(slope, x, middle) < 0 else (low, middle)
        if abs(value_at(f, x, low)) * 10**18 < 1:
            yield from list(closed_forms(low, 1e-9))[:1]
    except NoValue:
        return
