"""Simple numbers on the safe side of a threshold."""

from __future__ import annotations

import math
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction

from evoproof.advice.survey import FARTHEST
from evoproof.kernel import ProofError
from evoproof.language import parse_term, text
from evoproof.language.operators import Op
from evoproof.language.terms import Term, number
from evoproof.search.forms.display import written
from evoproof.search.sampling.landscape import closed_forms, simplest

# How far past the threshold a number may lie, as a share of its size, and what that slack costs.
_SLACKS = ((0.03, 0.0), (0.25, 0.06), (0.9, 0.15))
_LEAST_SCALE = 6  # from here on a number is written with a power of ten


def constant(value: Fraction) -> Term:
    """A number as one would type it."""
    decimal = Decimal(f"{float(value):.6g}").normalize()
    exponent = int(decimal.as_tuple().exponent)
    if value != Fraction(decimal) or abs(decimal.adjusted()) < _LEAST_SCALE:
        return parse_term(text(number(value)))
    return parse_term(f"{decimal.scaleb(-exponent)}*10^({exponent})".removeprefix("1*"))


def _short(low: Fraction, high: Fraction) -> Fraction:
    """A fraction with a small denominator, or else a decimal with few digits."""
    plain = simplest(low, high)
    if not plain or (plain.denominator <= (12 if abs(plain.numerator) == 1 else 4) and abs(plain) < 10):
        return plain
    unit = Fraction(10) ** math.ceil(math.log10(max(abs(low), abs(high))))
    while math.ceil(low / unit) * unit > high:
        unit /= 10
    return math.ceil(low / unit) * unit


def beyond(
    threshold: float, side: int, *, whole: bool = False, printed: float = math.inf
) -> Iterator[tuple[float, Term]]:
    """Numbers at the threshold or past it, upwards if `side` is 1, each with the cost of its slack.

    Where the `printed` constant missed only in its last digits, the first ones keep about as many.
    """
    if not abs(threshold) < FARTHEST:
        return
    start = Fraction(threshold)
    if whole:
        yield 0, constant(Fraction(round(start)))
    elif -0.01 < side * threshold <= 1e-12:
        yield 0, number(0)
    elif math.isclose(rounded := Fraction(f"{threshold:.2g}"), threshold, rel_tol=1e-6):
        yield 0, constant(rounded)
    else:
        try:
            for form in list(closed_forms(threshold, 1e-6))[:1]:
                if form.op is not Op.NUM or form.value.denominator <= 100:
                    yield 0, parse_term(written(form))
        except ProofError:
            pass
    miss = 5 * abs(printed / threshold - 1) if threshold else math.inf
    is_near_miss = 1e-7 < miss < _SLACKS[0][0]
    for slack, cost in ((miss, 0.0), *_SLACKS) if is_near_miss else _SLACKS:
        room = side * max(abs(start), Fraction(1, 10**12)) * Fraction(slack)
        chosen = _short(*sorted((start + room / (4 if cost else 1000), start + room)))
        if chosen and abs(scale := math.floor(math.log10(abs(chosen)))) >= _LEAST_SCALE and not is_near_miss:
            chosen = _rounded(chosen, Fraction(10) ** scale, side)  # one digit and a power of ten
        yield cost, constant(_rounded(chosen, Fraction(1), side) if whole else chosen)


def _rounded(value: Fraction, unit: Fraction, side: int) -> Fraction:
    return side * math.ceil(side * value / unit) * unit
