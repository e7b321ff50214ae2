"""An expansion that finds its own signs and hints, and records them for the kernel."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from math import isfinite

from evoproof.kernel.algebra import add, divide, exp, log, minus, mul, negative, power, scaled
from evoproof.kernel.calculus import derivative
from evoproof.kernel.errors import ProofError, require
from evoproof.kernel.formulas import COMPARISONS
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import instance, opened, put
from evoproof.kernel.rules.growth import Recipe
from evoproof.kernel.scales import UNIT, Scale, Series, SignNeeded, TooShort
from evoproof.kernel.series import Expansion, Hints, difference, sign_goal
from evoproof.language.operators import Op
from evoproof.language.terms import INFINITY, ONE, ZERO, Term, number
from evoproof.search.engine.oracle import Oracle
from evoproof.search.forms.integrating import primitive_of
from evoproof.search.forms.shapes import SCALARS, coefficients, is_scalar, parts


def function_of(scale: Scale, x: Term) -> Term:
    def growing(growth: int | Scale) -> Term:
        if isinstance(growth, int):
            return log(growing(growth - 1)) if growth else x
        return function_of(growth, x)

    powers = (
        power(growing(growth - 1), rate) if isinstance(growth, int) else exp(mul(rate, growing(growth)))
        for growth, rate in scale.pairs
    )
    return mul(*powers)


def about_parameters(goal: Goal) -> Goal:
    """Without the hypotheses about large values, which no sample can be tested against."""
    return goal.without(*(h for h in goal.given if h.op in (Op.EVENTUALLY, Op.ASYMPTOTICALLY)))


def _bounds_by_record(op: Op) -> Iterator[tuple[int, Term]]:
    for side, end in zip((1, -1), op.record.within, strict=True):
        if isfinite(end):
            yield side, number(Fraction(end))


def _closed_form(total: Term, x: Term) -> Term | None:
    """At an infinite end, the antiderivative is taken to vanish."""
    body, s = opened(total, frozenset([x]))
    if (primitive := primitive_of(body, s)) is None:
        return None
    low, high = (put(primitive, {s: end}) if end.sort in SCALARS else ZERO for end in total.args[2:])
    return minus(high, low)


class Recorded(Expansion):
    def __init__(self, oracle: Oracle, goal: Goal, x: Term, length: int) -> None:
        super().__init__(x, self.holds, length, goal.free, Hints(self._potentials, self._bounds))
        self.oracle, self.goal, self.x = oracle, goal, x
        self._plain = about_parameters(goal)
        self._signs: dict[Term, None] = {}
        self._tables: tuple[dict[Term, tuple[Term, Term]], ...] = ({}, {})

    @property
    def recipe(self) -> Recipe:
        potentials, bounds = (tuple((key, *row) for key, row in table.items()) for table in self._tables)
        return tuple(self._signs), self._length, potentials, bounds

    @property
    def is_rough(self) -> bool:
        """Whether some term is only known to lie between two bounds, so that failure means nothing."""
        return bool(self._tables[1])

    def holds(self, formula: Term) -> bool:
        if not self.is_false(formula) and self.oracle.proves(sign_goal(self.goal, formula)):
            self._signs[formula] = None
        return formula in self._signs

    def is_false(self, formula: Term) -> bool:
        goal = sign_goal(self._plain, formula)
        return not self.oracle.is_evident(goal) and self.oracle.is_false(goal)

    def is_fixed(self, term: Term) -> bool:
        """Whether the term has none of the expansion's unknowns, so that a proof may mention it."""
        return term.free <= self.goal.free | {self.x}

    def _product(self, a: Series, b: Series) -> Series:
        self.oracle.effort.spend(40 + 25 * len(a.terms) * len(b.terms))
        return super()._product(a, b)

    def _potentials(self, body: Term) -> tuple[Term, Term]:
        """Sum the leading term, take its difference off the body, and repeat."""
        scratch, main = Recorded(self.oracle, self.goal, self.x, self._length), ZERO
        for step in range(self._length):
            series = scratch.of(minus(body, difference(main, self.x)))
            size = scratch.size(series)
            if size is None:
                slack = power(self.x, scaled(-self._length, ONE))
                break
            slack, rate = scratch._antidifference(size)
            coefficient = dict(series.terms).get(size)
            if coefficient is None or not scratch.is_fixed(coefficient) or step >= min(3, self._length // 2):
                break
            main = add(main, mul(divide(coefficient, rate), slack))
        require(scratch.is_fixed(slack), "series: the terms of the sum oscillate")
        return self._tables[0].setdefault(body, (main, slack))

    def _antidifference(self, scale: Scale) -> tuple[Term, Term]:
        """G and c such that G(x) - G(x - 1) is about c times the scale."""
        x, term = self.x, function_of(scale, self.x)
        guesses = [mul(term, x), mul(term, x, log(x)), mul(term, x, log(x), log(log(x)))]
        if not all(isinstance(growth, int) for growth, _ in scale.pairs):
            logarithm = add(*(mul(rate, log(function_of(Scale(((g, ONE),)), x))) for g, rate in scale.pairs))
            slope = self.size(self.of(derivative(logarithm, x))) or UNIT
            guesses = [term, put(term, {x: add(x, ONE)}), divide(term, function_of(slope, x)), *guesses]
        for guess in guesses:
            series, side = self.from_leading(self.of(difference(guess, x)))
            if side and self.order(series.terms[0][0], scale) == 0:
                return guess, series.terms[0][1]
        raise ProofError("series: no antidifference was found")

    def _bounds(self, term: Term) -> tuple[Term, Term]:
        if term.op is Op.INTEGRAL and (value := _closed_form(term, self.x)) is not None:
            return self._tables[1].setdefault(term, (value, value))
        scratch = Recorded(self.oracle, self.goal, self.x, self._length)
        best: dict[int, Term] = {}
        known = [*scratch.assumed_bounds(term), *scratch._bounds_of_sum(term), *_bounds_by_record(term.op)]
        for side, bound in known:
            with suppress(SignNeeded, TooShort):
                if side not in best or scratch.eventual_sign(minus(bound, best[side])) == side:
                    best[side] = bound
        require(len(best) == 2, f"series: cannot expand {term.op}")
        return self._tables[1].setdefault(term, (best[1], best[-1]))

    def assumed_bounds(self, atom: Term) -> Iterator[tuple[int, Term]]:
        """What the hypotheses put below (side 1) and above (side -1) the atom for large x."""
        bodies = [instance(h, self.x) for h in self.goal.given if h.op is Op.EVENTUALLY]
        for body in (body for body in bodies if body.op in COMPARISONS and body.op is not Op.NE):
            f = body.args[0]
            sizes = [part for part in parts(f, ops=(Op.ABS,)) if atom in parts(part)][:1]
            options = [f, negative(f)] if body.op is Op.EQ else [f]
            for size in sizes:
                linear = coefficients(f, [size])
                if linear and is_scalar(linear[0][size]) and self.eventual_sign(linear[0][size]) < 0:
                    options = [put(f, {size: scaled(side, size.args[0])}) for side in (1, -1)]
            for option in options:
                weights, rest = coefficients(option, [atom]) or ({}, ZERO)
                bound = negative(divide(rest, weights.get(atom, ONE)))
                if atom in weights and is_scalar(bound) and (side := self.eventual_sign(weights[atom])):
                    yield side, bound

    def _bounds_of_sum(self, total: Term) -> Iterator[tuple[int, Term]]:
        """A sum of monotone terms lies between their number times the first and times the last."""
        if total.op is Op.SUM and total.args[3] is not INFINITY and is_scalar(total):
            body, index = opened(total, frozenset([self.x]))
            low, high = total.args[2:]
            first, last = (mul(add(minus(high, low), ONE), put(body, {index: end})) for end in (low, high))
            side = self.eventual_sign(minus(last, first)) or 1
            yield from ((side, first), (-side, last))
