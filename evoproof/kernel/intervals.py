"""Interval arithmetic on exact Arb end points, which may be infinite and open or closed."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

from flint import arb, fmpq

PRECISION = 128
_UP, _DOWN, _NIL, _UNIT = arb.pos_inf(), arb.neg_inf(), arb(0), arb(1)

# A later install can put an older python-flint in place, and false claims would then be proved.
if _UNIT.neg(exact=True) != -1:
    raise ImportError("this python-flint negates wrongly; install version 0.9 or later")


class Interval(NamedTuple):
    low: Any
    high: Any
    low_open: bool = False
    high_open: bool = False

    @property
    def is_empty(self) -> bool:
        return bool(self.low > self.high or (self.low == self.high and (self.low_open or self.high_open)))

    @property
    def signs(self) -> set[int]:
        """The signs that its members can have."""
        above, below = self.high > 0, self.low < 0
        zero = (below or (self.low == 0 and not self.low_open)) and (
            above or (self.high == 0 and not self.high_open)
        )
        return {side for side, possible in ((1, above), (-1, below), (0, zero)) if possible}


EVERYTHING = Interval(_DOWN, _UP, True, True)
NON_NEGATIVE = Interval(_NIL, _UP, False, True)
POSITIVE = Interval(_NIL, _UP, True, True)
UNIT_INTERVAL = Interval(_NIL, _UNIT)


def _below(ball: Any) -> Any:
    return ball if ball.is_exact() and not ball.is_nan() else ball.lower() if ball.is_finite() else _DOWN


def _above(ball: Any) -> Any:
    return ball if ball.is_exact() and not ball.is_nan() else ball.upper() if ball.is_finite() else _UP


def around(ball: Any) -> Interval:
    return Interval(_below(ball), _above(ball))


def exactly(x: Fraction | int) -> Interval:
    return around(arb(fmpq(x.numerator, x.denominator)))


def meet(a: Interval, b: Interval) -> Interval:
    low = a if a.low > b.low or (a.low == b.low and a.low_open) else b
    high = a if a.high < b.high or (a.high == b.high and a.high_open) else b
    return Interval(low.low, high.high, low.low_open, high.high_open)


def hull(a: Interval, b: Interval) -> Interval:
    low = b if a.low > b.low or (a.low == b.low and a.low_open) else a
    high = b if a.high < b.high or (a.high == b.high and a.high_open) else a
    return Interval(low.low, high.high, low.low_open, high.high_open)


def negative(a: Interval) -> Interval:
    return Interval(a.high.neg(exact=True), a.low.neg(exact=True), a.high_open, a.low_open)


def plus(a: Interval, b: Interval) -> Interval:
    return Interval(
        _below(a.low + b.low), _above(a.high + b.high), a.low_open or b.low_open, a.high_open or b.high_open
    )


def _corner(x: Any, x_open: bool, y: Any, y_open: bool) -> Interval:
    if x.is_zero() or y.is_zero():
        is_open = (x_open or not x.is_zero()) and (y_open or not y.is_zero())
        return Interval(_NIL, _NIL, is_open, is_open)
    unbounded = _UP if (x > 0) == (y > 0) else _DOWN
    product = x * y if x.is_finite() and y.is_finite() else unbounded
    return Interval(_below(product), _above(product), x_open or y_open, x_open or y_open)


def times(a: Interval, b: Interval) -> Interval:
    lows, highs = (
        _corner(a.low, a.low_open, b.low, b.low_open),
        _corner(a.high, a.high_open, b.high, b.high_open),
    )
    if a.low >= 0 and b.low >= 0:
        zero = (a.low.is_zero() and not a.low_open) or (b.low.is_zero() and not b.low_open)
        return Interval(lows.low, highs.high, lows.low_open and not zero, highs.high_open)
    crossed = _corner(a.low, a.low_open, b.high, b.high_open), _corner(a.high, a.high_open, b.low, b.low_open)
    return hull(hull(lows, highs), hull(*crossed))


def increasing(function: Callable[[Any], Any], a: Interval, image: Interval) -> Interval:
    """The image of `a` under a strictly increasing function whose values all lie in `image`."""
    low = _below(function(a.low)) if a.low.is_finite() else _DOWN
    high = _above(function(a.high)) if a.high.is_finite() else _UP
    return meet(Interval(low, high, a.low_open, a.high_open), image)


def absolute(a: Interval) -> Interval:
    if a.low >= 0 or a.high <= 0:
        return a if a.low >= 0 else negative(a)
    return meet(hull(a, negative(a)), NON_NEGATIVE)


def exp(a: Interval) -> Interval:
    return increasing(arb.exp, a, POSITIVE)


def log(a: Interval) -> Interval:
    return increasing(arb.log, meet(a, POSITIVE), EVERYTHING)


def reciprocal(a: Interval) -> Interval:
    if a.low >= 0:
        low = _below(1 / a.high) if a.high.is_finite() else _NIL
        return meet(Interval(low, _above(1 / a.low), a.high_open, a.low_open), POSITIVE)
    return negative(reciprocal(negative(a))) if a.high <= 0 else EVERYTHING


def power(a: Interval, exponent: Fraction) -> Interval:
    """For a constant exponent other than 0, over the members at which the power is defined."""
    if exponent < 0:
        return reciprocal(power(a, -exponent))
    if exponent.denominator > 1:
        q = fmpq(exponent.numerator, exponent.denominator)
        return increasing(lambda x: x if x.is_zero() else x**q, meet(a, NON_NEGATIVE), NON_NEGATIVE)
    if exponent % 2:
        return increasing(lambda x: x**exponent.numerator, a, EVERYTHING)
    return increasing(lambda x: x**exponent.numerator, absolute(a), NON_NEGATIVE)


def larger(a: Interval, b: Interval) -> Interval:
    low, high = meet(a, b), hull(a, b)
    return Interval(low.low, high.high, low.low_open, high.high_open)


def floor(a: Interval) -> Interval:
    low, high = (end.floor() if end.is_finite() else end for end in (a.low, a.high))
    return integers(meet(Interval(_below(low), _above(high)), Interval(_DOWN, a.high, True, a.high_open)))


def integers(a: Interval) -> Interval:
    """The least interval that holds the whole numbers in `a`."""

    def raised(b: Interval) -> Interval:
        least = b.low.floor() + 1 if b.low_open else b.low.ceil()
        return meet(b, Interval(_below(least), _UP, False, True)) if b.low.is_finite() else b

    return negative(raised(negative(raised(a))))
