"""Scales of growth, and the arithmetic of series in them with an explicit O-term."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cmp_to_key
from typing import NamedTuple

from evoproof.kernel.algebra import add, expand, mul, negative
from evoproof.kernel.errors import ProofError, require
from evoproof.kernel.formulas import compare, positive
from evoproof.kernel.numeric import constant_sign
from evoproof.kernel.rings import is_zero
from evoproof.kernel.simplify import Oracle
from evoproof.language.operators import Op
from evoproof.language.terms import MINUS_ONE, ONE, ZERO, Term


class Scale(NamedTuple):
    """The function exp(c1*g1 + c2*g2 + ...), as pairs (g, c) in a fixed order.

    Each g tends to infinity: an integer k is the k-fold logarithm, and otherwise g is itself a Scale.
    So the growing name is ((1, 1),).
    """

    pairs: tuple[tuple[int | Scale, Term], ...]


class Series(NamedTuple):
    """A sum of coefficients times scales, the largest first, plus O(error) unless that is None."""

    terms: tuple[tuple[Scale, Term], ...]
    error: Scale | None = None


class SignNeeded(ProofError):
    def __init__(self, term: Term) -> None:
        super().__init__(f"series: the sign of {term!r} is not known")
        self.term = term


class TooShort(ProofError):
    """Everything cancelled within the terms kept; a longer expansion may succeed."""


UNIT = Scale(())


def _position(growth: int | Scale) -> tuple[object, ...]:
    return (0, growth) if isinstance(growth, int) else (1, [(_position(g), c.order) for g, c in growth.pairs])


def scale_of(pairs: Iterable[tuple[int | Scale, Term]]) -> Scale:
    totals: dict[int | Scale, Term] = {}
    for growth, coefficient in pairs:
        totals[growth] = add(totals.get(growth, ZERO), expand(coefficient))
    return Scale(tuple((g, totals[g]) for g in sorted(totals, key=_position) if totals[g] is not ZERO))


def _times(a: Scale, b: Scale) -> Scale:
    return scale_of(a.pairs + b.pairs) if a.pairs and b.pairs else a if a.pairs else b


def raised(a: Scale, exponent: Term) -> Scale:
    return scale_of((growth, mul(coefficient, exponent)) for growth, coefficient in a.pairs)


def as_scale(growth: int | Scale) -> Scale:
    return Scale(((growth + 1, ONE),)) if isinstance(growth, int) else growth


def as_growth(scale: Scale) -> int | Scale:
    (growth, coefficient), *others = scale.pairs
    return (
        growth - 1 if not others and isinstance(growth, int) and growth > 1 and coefficient is ONE else scale
    )


def constant(term: Term) -> Series:
    return Series(() if term is ZERO else ((UNIT, term),))


class Arithmetic:
    """Keeps `length` terms of each series. The oracle's answers become subgoals, so it is not trusted."""

    def __init__(self, oracle: Oracle, length: int) -> None:
        self._oracle, self._length = oracle, length
        self._orders: dict[tuple[Scale, Scale], int] = {}

    def sign(self, term: Term) -> int:
        if (side := constant_sign(term)) is not None:
            return side
        if is_zero(term):
            return 0
        for side, formula in ((1, positive(term)), (-1, positive(negative(term))), (0, compare(Op.EQ, term))):
            if self._oracle(formula):
                return side
        raise SignNeeded(term)

    def order(self, a: Scale, b: Scale) -> int:
        """1 if a/b tends to infinity, -1 if to 0, and 0 if they are equal."""
        if a == b:
            return 0
        if (a, b) not in self._orders:
            rates = dict(_times(a, raised(b, MINUS_ONE)).pairs)
            side = 0
            while rates and not side:
                fastest = max(rates, key=cmp_to_key(self._faster))
                side = self.sign(rates.pop(fastest))
            self._orders[a, b] = side
        return self._orders[a, b]

    def _faster(self, a: int | Scale, b: int | Scale) -> int:
        side = b - a if isinstance(a, int) and isinstance(b, int) else self.order(as_scale(a), as_scale(b))
        require(side, "series: two scales coincide")
        return side

    def _collect(self, terms: Iterable[tuple[Scale, Term]], *errors: Scale | None) -> Series:
        by_size = cmp_to_key(self.order)
        error = max((scale for scale in errors if scale is not None), key=by_size, default=None)
        grouped: dict[Scale, list[Term]] = {}
        for scale, coefficient in terms:
            grouped.setdefault(scale, []).append(coefficient)
        totals = {scale: expand(add(*parts)) for scale, parts in grouped.items()}
        scales = [
            s for s, c in totals.items() if c is not ZERO and (error is None or self.order(s, error) > 0)
        ]
        kept: list[tuple[Scale, Term]] = []
        for scale in sorted(scales, key=by_size, reverse=True):
            if kept and self.order(kept[-1][0], scale) == 0:
                kept[-1] = (kept[-1][0], add(kept[-1][1], totals[scale]))
            else:
                kept.append((scale, totals[scale]))
        return Series(tuple(kept[: self._length]), kept[self._length][0] if kept[self._length :] else error)

    def size(self, series: Series) -> Scale | None:
        """A scale s with series = O(s); None if the series is 0."""
        kept = (scale for scale, c in series.terms if not self._vanishes(c))
        return next(kept, series.error)

    def _vanishes(self, term: Term) -> bool:
        return is_zero(term) or (bool(term.free) and self._oracle(compare(Op.EQ, term)))

    def _sum(self, *parts: Series) -> Series:
        return self._collect((term for part in parts for term in part.terms), *(part.error for part in parts))

    def _product(self, a: Series, b: Series) -> Series:
        sizes = [part.terms[0][0] if part.terms else part.error for part in (a, b)]
        if sizes[0] is None or sizes[1] is None:
            return Series(())
        errors = [_times(e, size) for e, size in ((a.error, sizes[1]), (b.error, sizes[0])) if e is not None]
        return self._collect(((_times(s, t), mul(c, d)) for s, c in a.terms for t, d in b.terms), *errors)

    def from_leading(self, series: Series) -> tuple[Series, int]:
        """The series from its first coefficient that is not 0, and that coefficient's sign."""
        for place, (_, coefficient) in enumerate(series.terms):
            if side := self.sign(coefficient):
                return Series(series.terms[place:], series.error), side
        if series.error is not None:
            raise TooShort("series: the leading terms cancel")
        return Series(()), 0

    def _compose(self, coefficients: list[Term], small: Series) -> Series:
        """A function that is analytic at 0, given its first Taylor coefficients, at a series tending to 0."""
        powers = [constant(ONE)]
        for _ in coefficients:
            powers.append(self._product(powers[-1], small))
        last = powers.pop()
        parts = [self._product(constant(c), part) for c, part in zip(coefficients, powers, strict=True)]
        return self._sum(*parts, Series((), last.terms[0][0] if last.terms else last.error))
