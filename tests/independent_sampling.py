"""What the independent evaluator judges on samples: whole types, gradients and properties of functions.

A failure at a sample is sure. A pass is evidence.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import Any

from tests import independent_numbers as numbers
from tests.independent_numbers import Undefined, Unsure, add, iv, mul, sign, subtract

Function = Callable[[Any], Any]
_TINY, _FAR = Fraction(1, 10**4), Fraction(10**4)
_INTEGERS = list(map(Fraction, [*range(-4, 9), 33, -33, 1000, -1000]))
# Neighbours are compared, so some lie close together: where functions tend to bend most, and far out.
_CLOSE = [x + gap for x in (-_FAR, Fraction(0), Fraction(11, 7), _FAR) for gap in (0, _TINY)]
_ON_AN_AXIS = sorted([*_CLOSE, Fraction(-1), Fraction(1), Fraction(3)])
_REALS = sorted([*_ON_AN_AXIS, -_TINY, *map(Fraction, ["-3", "-2", "-1/2", "1/3", "1/2", "3/2", "2", "10"])])
_OFF_THE_AXES = [(1, 1, 0), (-1, -1, 0), (1, -1, 0), (-1, 1, 0), (2, 1, -1), (1, 1, 1)]
_KINK = Fraction(1, 2**16)


def dimension(point: Mapping[str, Any]) -> int:
    """The length of the point's vectors, or what a function says of its argument's."""

    def lengths(given: Any) -> Iterator[int]:
        if isinstance(given, list):
            yield len(given)
        elif isinstance(given, dict) and "dimension" in given:
            yield int(given["dimension"])
        elif isinstance(given, dict):
            yield from lengths(given["values"][0] if "weights" in given else given.get("otherwise"))

    return next((length for given in point.values() for length in lengths(given)), 1)


def of_type(kind: str, size: int, own: list[Any]) -> list[Any]:
    """`own` holds values of any type that are worth a try."""
    scalars = [x for x in own if not isinstance(x, tuple)]
    if kind == "real":
        return [*_REALS, *scalars, *(mul(x, share) for x in scalars for share in (1 - _TINY, 1 + _TINY))]
    if kind in ("int", "item"):
        return _INTEGERS + [x for x in scalars if isinstance(x, Fraction) and x.denominator == 1]
    axes = [mul(length, unit) for unit in _units(size) for length in _ON_AN_AXIS]
    others = [tuple(map(Fraction, (*point, *[0] * size)[:size])) for point in _OFF_THE_AXES[: 6 * (size - 1)]]
    far = [add(mul(_FAR, other), step) for other in others[:4] for step in (Fraction(0), other)]
    return [*axes, *others, *far, *(x for x in own if isinstance(x, tuple))]


def _units(size: int) -> list[tuple[Fraction, ...]]:
    return [tuple(Fraction(1 if i == j else 0) for i in range(size)) for j in range(size)]


def beside(x: Any) -> list[Any]:
    """A vector's neighbours, which show that it is no minimiser."""
    places = range(len(x)) if isinstance(x, tuple) and all(isinstance(entry, Fraction) for entry in x) else ()
    return [(*x[:at], x[at] + step, *x[at + 1 :]) for at in places for step in (_KINK, -_KINK)]


def between(samples: list[Any], low: Any, high: Any, kind: str) -> list[Any]:
    """Samples of a closed interval, above all at and near its ends. An infinite end is None."""
    ends = [end for end in (low, high) if end is not None]
    if kind == "int":
        near = [numbers.FUNCTIONS["floor"](end) - step for end in ends for step in range(8)]
    else:
        near = [add(end, step) for end in ends for step in (_TINY, -_TINY, Fraction(1), Fraction(-1))]
        if len(ends) == 2:
            near += [add(low, mul(Fraction(i, 12), subtract(high, low))) for i in range(1, 12)]
    if len(ends) == 2 and sign(subtract(high, low)) < 0:
        return []
    inside = ends if kind == "real" else []
    for x in [*near, *samples]:
        with suppress(Unsure):
            if (low is None or sign(subtract(x, low)) >= 0) and (
                high is None or sign(subtract(high, x)) >= 0
            ):
                inside.append(x)
    return inside


def sure(judge: Callable[[Any], Any], places: Iterable[Any]) -> list[Any]:
    """The results that are sure, if they are not too few."""
    results, tried = [], list(places)
    for place in tried:
        with suppress(Unsure):
            results.append(judge(place))
    if 2 * len(results) < len(tried):
        raise Unsure
    return results


def _slope(f: Function, x: Any, direction: Any) -> Any:
    """By differences over so short a step that only a kink tells the two sides apart."""
    bits = iv.prec
    step = Fraction(1, 2 ** (bits + 20))
    with numbers.precision(4 * bits):
        far_back, back, here, ahead, far_ahead = (f(add(x, mul(k * step, direction))) for k in range(-2, 3))
        slope = mul(subtract(ahead, back), 1 / (2 * step))
        bend = mul(subtract(add(ahead, back), add(here, here)), 1 / step)
        wider = mul(subtract(far_ahead, far_back), 1 / (4 * step))
        if sign(subtract(abs(bend), _KINK)) > 0:
            raise Undefined
        if isinstance(slope, Fraction) and isinstance(wider, Fraction) and slope == wider:
            return slope
        error = add(mul(Fraction(8), abs(subtract(slope, wider))), step)
    return add(slope, mul(iv.mpf([-1, 1]), error))


def gradient(f: Function, x: Any) -> Any:
    """Raises Undefined at a kink."""
    if not isinstance(x, tuple):
        return _slope(f, x, Fraction(1))
    slopes = tuple(_slope(f, x, unit) for unit in _units(len(x)))
    if len(x) > 1 and not any(part for part in x):
        # A kink at the origin need not show along the axes.
        _slope(f, x, (Fraction(1),) * len(x))
    return slopes


def _square(x: Any) -> Any:
    return numbers.dot(x, x) if isinstance(x, tuple) else numbers.power(x, Fraction(2))


def _pairs(items: list[Any]) -> list[tuple[Any, Any]]:
    """Each with its neighbour, and with one further off."""
    return [(item, items[(i + gap) % len(items)]) for gap in (1, 5) for i, item in enumerate(items)]


def _strongly_convex(f: Function, samples: list[Any], mu: Any = Fraction(0)) -> bool:
    def rest(x: Any) -> Any:
        return subtract(f(x), mul(Fraction(1, 2), mu, _square(x)))

    def lies_below(pair: Any) -> bool:
        (x, at_x), (y, at_y) = pair
        return sign(subtract(add(at_x, at_y), mul(Fraction(2), rest(mul(Fraction(1, 2), add(x, y)))))) >= 0

    return all(sure(lies_below, _pairs(sure(lambda x: (x, rest(x)), samples))))


def _lipschitz(f: Function, samples: list[Any], bound: Any) -> bool:
    def is_near(pair: Any) -> bool:
        (x, at_x), (y, at_y) = pair
        allowed = mul(_square(bound), _square(subtract(x, y)))
        return sign(subtract(allowed, _square(subtract(at_x, at_y)))) >= 0

    return sign(bound) >= 0 and all(sure(is_near, _pairs(sure(lambda x: (x, f(x)), samples))))


def _smooth(f: Function, samples: list[Any], bound: Any = None) -> bool:
    """Without a bound, just differentiable."""
    try:
        if bound is None:
            return bool(sure(partial(gradient, f), samples))
        return _lipschitz(partial(gradient, f), samples, bound)
    except Undefined:
        return False


def _increasing(f: Function, samples: list[Any]) -> bool:
    def keeps_order(pair: Any) -> bool:
        (x, at_x), (y, at_y) = pair
        return sign(subtract(x, y)) * sign(subtract(at_x, at_y)) >= 0

    return all(sure(keeps_order, _pairs(sure(lambda x: (x, f(x)), samples))))


def _continuous(f: Function, samples: list[Any]) -> bool:
    """A jump shows at a sample, or at a small whole number, which is where tables have their exceptions."""
    step = Fraction(1, 2**80)
    places = samples if isinstance(samples[0], tuple) else [*samples, *map(Fraction, range(-1, 5))]
    for x in places:
        for side in (step, -step):
            near = tuple(numbers.add(c, side) for c in x) if isinstance(x, tuple) else numbers.add(x, side)
            allowed = mul(Fraction(1, 10**12), numbers.add(Fraction(1), _square(f(x))))
            if sign(subtract(_square(subtract(f(near), f(x))), allowed)) > 0:
                return False
    return True


def _is_norm(f: Function, samples: list[Any]) -> bool:
    def is_like_a_length(x: Any) -> bool:
        scales = (sign(subtract(f(mul(t, x)), mul(abs(t), f(x)))) for t in (Fraction(-1), Fraction(3)))
        return sign(f(x)) == sign(_square(x)) and not any(scales)

    return all(sure(is_like_a_length, samples)) and _strongly_convex(f, samples)


PROPERTIES: dict[str, Callable[..., bool]] = {
    "is_norm": _is_norm,
    "convex": _strongly_convex,
    "concave": lambda f, samples: _strongly_convex(lambda x: -f(x), samples),
    "strongly_convex": _strongly_convex,
    "increasing": _increasing,
    "decreasing": lambda f, samples: _increasing(lambda x: -f(x), samples),
    "lipschitz": _lipschitz,
    "continuous": _continuous,
    "differentiable": _smooth,
    "smooth": _smooth,
}
