"""Integrals, limits and derivatives, for the independent evaluator.

They come from samples, as intervals whose width is only an estimate of the error: evidence, not proof.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import pairwise
from typing import Any

from tests import independent_numbers as numbers
from tests.independent_numbers import Undefined, Unsure, iv, sign

Function = Callable[[Fraction], Any]
_STEP, _STEPS = 1 / 16, 64  # of the tanh-sinh rule, on each side of the middle
_BREAKS = (-1.0, 0.0, 1.0)
_FAR = 1e12


def _float(x: Any) -> float:
    if isinstance(x, tuple):
        raise Unsure
    try:
        rough = float(x) if isinstance(x, Fraction) else float(x.mid)
    except OverflowError:
        raise Unsure from None
    if not math.isfinite(rough):
        raise Unsure
    return rough


def _width(x: Any) -> float:
    return 0.0 if isinstance(x, Fraction) else float(x.delta.b)


def _around(value: float, error: float) -> Any:
    """A comparison that so narrow an interval leaves open counts as a tie."""
    if 1e3 * error < abs(value) < 1e-7:
        raise Unsure  # it is not 0, but would tie with 0
    error += 1e-11 * (1 + abs(value))
    if not error < 1e-3 * (1 + abs(value)):
        raise Unsure
    iv.tolerance = max(iv.tolerance, min(1e3 * error, 1e-5))
    return iv.mpf([value - error, value + error])


def _exact(x: Any) -> Fraction:
    return x if isinstance(x, Fraction) else Fraction(_float(x))


def _nodes(low: Fraction | None, high: Fraction | None) -> Iterable[tuple[int, Fraction, float]]:
    """Of the tanh-sinh rule. At most one end is infinite, and then None."""
    for k in range(-_STEPS, _STEPS + 1):
        u = math.pi * math.sinh(k * _STEP)
        speed = math.pi * math.cosh(k * _STEP) * _STEP
        if low is None or high is None:
            if (far := math.exp(u / 2)) < _FAR:
                end = high if low is None else low
                yield k, (end or 0) + Fraction(-far if low is None else far), far * speed / 2
        else:
            share = Fraction(1 / (1 + math.exp(abs(u))))
            place = low + share * (high - low) if k < 0 else high - share * (high - low)
            yield k, place, float(share * (1 - share) * (high - low)) * speed


def _require_decay(body: Function, end: Fraction | None, direction: int) -> None:
    """Towards an end, the size of the body times the distance, or times the place, must go to 0."""
    sizes = []
    for bits in (12, 24, 36):
        gap = Fraction(2) ** (bits if end is None else -bits)
        place = -direction * gap if end is None else end + direction * gap
        sizes.append(abs(_float(body(place))) * float(gap))
    if 0 < sizes[0] <= (1 + 1e-12) * sizes[1] <= (1 + 2e-12) * sizes[2]:
        raise Undefined
    if sizes[2] > 1e-2 * max(1.0, sizes[0]) or 0 < 0.9 * sizes[1] < sizes[2]:
        raise Unsure


def integral(body: Function, low: Any, high: Any, marks: Iterable[Any] = ()) -> Any:
    """A limit is a number, or the float inf or -inf. The range is cut at 0, at 1, at -1 and at the marks."""
    first, last = (end if isinstance(end, float) else _exact(end) for end in (low, high))
    if first == last:
        if not isinstance(low, float) and sign(numbers.subtract(low, high)):
            raise Unsure
        return Fraction(0)
    if first > last:
        return numbers.subtract(Fraction(0), integral(body, high, low, marks))
    inner = sorted({Fraction(x) for x in (*_BREAKS, *map(_exact, marks)) if first < x < last})
    for place in inner:
        body(place)
    cuts = [None if isinstance(end, float) else end for end in (first, *inner, last)]
    fine = rough = spread = 0.0
    for start, stop in pairwise(cuts):
        values = [(k, weight, body(place)) for k, place, weight in _nodes(start, stop)]
        _require_decay(body, start, 1)
        _require_decay(body, stop, -1)
        terms = [weight * _float(value) for _, weight, value in values]
        fine += sum(terms)
        rough += 2 * sum(term for term, (k, _, _) in zip(terms, values, strict=True) if k % 2 == 0)
        spread += abs(terms[0]) + abs(terms[-1]) + sum(weight * _width(value) for _, weight, value in values)
    return _around(fine, 10 * (abs(fine - rough) + spread))


def _settled(values: list[Any]) -> float | None:
    """The limit that three samples point to; None if they move apart."""
    first, second, third = map(_float, values)
    if max(map(_width, values)) > 1e-7:
        raise Unsure
    if abs(third - second) < 1e-8 * (1 + abs(third)):
        return third
    if abs(first) < abs(second) < abs(third) and abs(third - second) >= 0.99 * abs(second - first):
        return None
    raise Unsure


def limit(body: Function, place: Any) -> Any:
    gaps = [Fraction(1, 3**digits) for digits in (24, 36, 48)]
    if isinstance(place, float):
        paths = [[(1 if place > 0 else -1) / gap for gap in gaps]]
    else:
        paths = [[numbers.add(place, side * gap) for gap in gaps] for side in (1, -1)]
    values = [_settled([body(x) for x in path]) for path in paths]
    if values[0] is None or values[-1] is None or abs(values[0] - values[-1]) > 1e-5 * (1 + abs(values[0])):
        raise Undefined
    return _around(values[0], 1e-8 * (1 + abs(values[0])))


def derivative(body: Function, place: Any) -> Any:
    there = body(place)
    return limit(
        lambda x: numbers.divide(numbers.subtract(body(x), there), numbers.subtract(x, place)), place
    )
