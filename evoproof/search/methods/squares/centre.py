"""The point at which a goal's linear hypotheses are all equally slack, and linear fits to terms there."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import log
from statistics import fmean

from flint import arb, fmpq, fmpq_mat

from evoproof.kernel import numeric
from evoproof.kernel.algebra import add, mul, power, scaled
from evoproof.kernel.errors import require
from evoproof.kernel.formulas import at_least
from evoproof.kernel.goal import Goal
from evoproof.language.terms import ONE, Term, number
from evoproof.search.engine.oracle import Oracle
from evoproof.search.forms.shapes import scalar_names
from evoproof.search.methods.squares.cones import first_cell
from evoproof.search.methods.squares.system import System

_STEP = 1e-7


def _near(value: float) -> Fraction:
    exact = Fraction(value).limit_denominator(200)
    return exact if abs(exact - value) < 1e-5 else Fraction(value).limit_denominator(12)


class Centre:
    """Raises ProofError or NoValue if the region has none, or a term has no positive value there."""

    def __init__(self, oracle: Oracle, goal: Goal) -> None:
        self._effort, self._names = oracle.effort, scalar_names(*goal.given, goal.show)
        product = mul(*self._names)
        system = System(oracle, goal.then(at_least(product, ONE)), oracle.proves)
        cell, unsigned = first_cell(system, system.ring.quotient(product)[0])
        require(not unsigned and len(cell.forms) == len(self._names) + 1, "squares: the region has no centre")
        self._forms = cell.forms
        rows = []
        for form in cell.forms:
            at = [
                numeric.value(form, {x: fmpq(1 if x is y else 0) for x in self._names})
                for y in (*self._names, None)
            ]
            rows.append([*(value - at[-1] for value in at[:-1]), at[-1]])
        self._inverse = fmpq_mat(rows).inv()
        self._moving = [place for place, form in enumerate(cell.forms) if form is not ONE]
        self._scale = 1.0
        for known in system.equations + system.inequalities if ONE in cell.forms else ():
            if known.polynomial.total_degree() > 1:
                self._scale = self._tight_scale(known.term) or self._scale

    def _value(self, term: Term, scale: float, moved: int | None = None) -> float:
        self._effort.spend(30 + 2 * term.size)
        slacks = [
            (scale if i in self._moving else 1) * (1 + _STEP if i == moved else 1)
            for i in range(len(self._forms))
        ]
        *values, one = (self._inverse * fmpq_mat([[fmpq(*y.as_integer_ratio())] for y in slacks])).entries()
        return float(arb(numeric.value(term, {x: v / one for x, v in zip(self._names, values, strict=True)})))

    def _tight_scale(self, term: Term) -> float | None:
        low, high = 2.0**-8, 2.0**8
        if (rising := self._value(term, high) > 0) == (self._value(term, low) > 0):
            return None
        for _ in range(40):
            middle = (low * high) ** 0.5
            low, high = (low, middle) if (self._value(term, middle) > 0) == rising else (middle, high)
        return low

    def _elasticities(self, term: Term, places: Sequence[int]) -> tuple[float, list[float]]:
        values = [self._value(term, self._scale, place) for place in (None, *places)]
        require(all(0 < value < 1e100 for value in values), "squares: a term is not positive at the centre")
        return values[0], [log(value / values[0]) / _STEP for value in values[1:]]

    def _form(self, places: Sequence[int], slopes: Sequence[float]) -> Term | None:
        """The linear form with mean 1 and these relative slopes, if it is plainly not negative."""
        weights = [_near(1 / len(places) + slope - fmean(slopes)) for slope in slopes]
        if min(weights) < 0:
            return None
        return add(*(scaled(w / sum(weights), self._forms[i]) for w, i in zip(weights, places, strict=True)))

    def proportional(self, terms: Sequence[Term], fit: Fraction | int) -> Iterator[list[Term]]:
        """Linear forms in the same proportion as the terms; with `fit` 1, to the first order."""
        everything = list(range(len(self._forms)))
        for places in (self._moving, everything) if fit and self._scale == 1 else (self._moving,):
            values, slopes = zip(*(self._elasticities(term, places) for term in terms), strict=True)
            common = list(map(fmean, zip(*slopes, strict=True)))
            own = ([fit * (a - b) for a, b in zip(row, common, strict=True)] for row in slopes)
            forms = [self._form(places, row) for row in own]
            kept = [form for form in forms if form is not None]
            if kept and None not in forms:
                kept = kept if len(set(kept)) > 1 else [ONE] * len(kept)
                yield [scaled(_near(v / min(values)), form) for v, form in zip(values, kept, strict=True)]

    def tangent(self, term: Term) -> Term | None:
        """A rational term that agrees with this one to the first order, if its value here is rational."""
        value, slopes = self._elasticities(term, self._moving)
        degree = sum(slopes)
        value /= self._scale ** round(degree)
        if abs(degree - round(degree)) > 1e-4 and self._scale == 1:
            form, degree = self._form([*self._moving, self._forms.index(ONE)], [*slopes, 1 - degree]), 1
        else:
            form = self._form(self._moving, slopes)
        if form is None or not _near(value):
            return None
        mean = add(*(scaled(Fraction(1, len(self._moving)), self._forms[i]) for i in self._moving))
        return mul(number(_near(value)), form, power(mean, number(round(degree) - 1)))
