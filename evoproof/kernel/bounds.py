"""What a goal's hypotheses say about the range of each term, by interval arithmetic."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, reduce

from flint import arb, ctx

from evoproof.kernel import intervals
from evoproof.kernel.algebra import affine, minus, scaled, split, summands
from evoproof.kernel.formulas import COMPARISONS, INEQUALITIES, at_least, conjuncts, in_range
from evoproof.kernel.intervals import (
    EVERYTHING,
    NON_NEGATIVE,
    POSITIVE,
    UNIT_INTERVAL,
    Interval,
    exactly,
    meet,
)
from evoproof.kernel.normal import instance
from evoproof.kernel.numeric import SIGNS, NoValue, value
from evoproof.language.operators import BINDERS, Op
from evoproof.language.terms import FALSE, INFINITY, TRUE, ZERO, Captured, Term, subterms
from evoproof.language.types import NUMBERS, Sort

_RANGES = {Op.GT: POSITIVE, Op.GE: NON_NEGATIVE, Op.EQ: exactly(Fraction(0))}
_FROM_ONE = Interval(arb(1), arb.pos_inf(), False, True)
_ROUNDS = 2
_SMALL_BODY = 16


class Contradiction(Exception):
    """No point satisfies the hypotheses."""


class Bounds:
    """Ranges that hold wherever the hypotheses are true and the term in question is defined."""

    def __init__(self, given: Iterable[Term] = (), known: dict[Term, Interval] | None = None) -> None:
        self.given = tuple(given)
        self.known = dict(known or {})
        self.contradictory = FALSE in self.given
        self._ranges: dict[Term, Interval] = {}
        comparisons = [formula for formula in self.given if formula.op in _RANGES]
        try:
            with ctx.workprec(intervals.PRECISION):
                for formula in comparisons:
                    self._narrow(formula.args[0], _RANGES[formula.op])
                for formula in [f for f in comparisons if affine(f.args[0])[1].op is not Op.VAR] * _ROUNDS:
                    self._narrow_parts(formula.args[0], _RANGES[formula.op])
        except Contradiction:
            self.contradictory = True

    def _narrow(self, term: Term, within: Interval) -> None:
        """Record that `term` is defined and lies within an interval."""
        slope, core, offset = affine(term)
        within = intervals.times(intervals.plus(within, exactly(-offset)), exactly(1 / slope))
        within = meet(within, self.known.get(core, EVERYTHING))
        self.known[core] = within = intervals.integers(within) if core.sort is Sort.INT else within
        self._ranges.clear()
        if within.is_empty:
            raise Contradiction
        if core.op is Op.ABS and within.high.is_finite():
            size = meet(within, NON_NEGATIVE)
            self._narrow(core.args[0], intervals.hull(size, intervals.negative(size)))

    def _narrow_parts(self, term: Term, within: Interval) -> None:
        parts = summands(term)
        ranges = [self._range(part) for part in parts]
        for place, part in enumerate(parts if len(parts) < 10 else ()):
            others = map(intervals.negative, ranges[:place] + ranges[place + 1 :])
            narrowed = meet(ranges[place], reduce(intervals.plus, others, within))
            if narrowed.is_empty:
                raise Contradiction
            if part.free and narrowed != ranges[place]:
                self._narrow(part, narrowed)

    def range(self, term: Term) -> Interval:
        with ctx.workprec(intervals.PRECISION):
            return self._range(term)

    def _range(self, term: Term) -> Interval:
        result = self._ranges.get(term)
        if result is None:
            result = self._computed(term)
            if self.known and (term.free or term.op is Op.DIMENSION):
                slope, core, offset = affine(term) if term.op in (Op.ADD, Op.MUL) else (1, term, 0)
                if (known := self.known.get(core)) is not None:
                    if core is not term:
                        known = intervals.plus(intervals.times(known, exactly(slope)), exactly(offset))
                    result = result if meet(result, known).is_empty else meet(result, known)
            # Empty means that the term is undefined throughout, so any range will do.
            result = self._ranges[term] = EVERYTHING if result.is_empty else result
        return result

    def _computed(self, term: Term) -> Interval:
        op, args = term.op, term.args
        if not term.free and (constant := _constant_range(term)) is not None:
            return constant
        if op in (Op.SUM, Op.PROD):
            return self._of_binder(term)
        if op is Op.APPLY:
            return self._of_value(term)
        if op is Op.CASES:
            return intervals.hull(self._range(args[1]), self._range(args[2]))
        if op in (Op.SUP, Op.INF):
            known = {core: within for core, within in self.known.items() if args[1] not in core.free}
            return Bounds(known=known)._closed_range(args[0])
        if op in (Op.EXPECTATION, Op.CONDITIONAL):
            return self._at_every_outcome()._range(args[0])
        if op is Op.DOT:
            return NON_NEGATIVE if args[0] is args[1] else EVERYTHING
        if op not in _KNOWN_FUNCTIONS:
            return _by_record(op, self._range(args[0]) if op.record.ball and args else EVERYTHING)
        ranges = [self._range(arg) for arg in args]
        match op:
            case Op.ADD | Op.MUL:
                return reduce(intervals.plus if op is Op.ADD else intervals.times, ranges)
            case Op.POW if args[1].op is Op.NUM and args[1] is not ZERO:
                return intervals.power(ranges[0], args[1].value)
            case Op.POW:
                return _general_power(*ranges)
            case Op.MAX:
                return reduce(intervals.larger, ranges)
            case Op.MIN:
                return intervals.negative(reduce(intervals.larger, map(intervals.negative, ranges)))
            case Op.FACTORIAL | Op.HARMONIC:
                return _of_natural(op, ranges[0])
            case Op.BINOMIAL:
                is_inside = ranges[1].low >= 0 and self._range(minus(*args)).low >= 0
                return _FROM_ONE if is_inside else NON_NEGATIVE
        return _IMAGES[op](ranges[0])

    def _closed_range(self, term: Term) -> Interval:
        within = self._range(term)
        return Interval(within.low, within.high, not within.low.is_finite(), not within.high.is_finite())

    def _at_every_outcome(self) -> Bounds:
        """Without what holds only at the outcome at hand, as that an index is below a random limit."""
        if not any(term.random for term in (*self.given, *self.known)):
            return self
        known = {core: within for core, within in self.known.items() if not core.random}
        return Bounds((formula for formula in self.given if not formula.random), known)

    def _of_value(self, term: Term) -> Interval:
        """The range of f(t), from the hypotheses `all` that speak of f at their own index."""
        function = term.args[0]
        place = next((arg for arg in term.args[:0:-1] if arg.sort in NUMBERS), term.args[-1])
        place = place.args[1] if place.op is Op.ELEMENT else place
        # A limit may mention the value itself.
        self._ranges[term] = EVERYTHING
        about = [
            h for h in self.given if h.op is Op.ALL and function in h.free and h.args[0].size < _SMALL_BODY
        ]
        usable = [h for h in about if place.sort is Sort.INT and self.shows(in_range(place, *h.args[2:]))]
        stated = []
        for formula in usable:
            with suppress(Captured):
                if term in subterms(there := instance(formula, place)):
                    stated.append(there)
        return Bounds(stated, self.known)._range(term) if stated else EVERYTHING

    def _of_binder(self, term: Term) -> Interval:
        body, index, low, high = term.args
        last = EVERYTHING if high is INFINITY else self._range(high)
        known = {core: within for core, within in self.known.items() if index not in core.free}
        unknown = any(name.sort is Sort.FUNCTION for name in body.free)
        if unknown and index not in low.free | high.free:
            # A binder in a hypothesis, or in the limits of an `all`, may lead back here.
            given = [
                h
                for h in self.given
                if index not in h.free and not any(map(_has_binder, h.args[2:] if h.op is Op.ALL else [h]))
            ]
            inner = Bounds([*given, *conjuncts(in_range(index, low, high))], known)._range(body)
        else:
            inner = Bounds(known={**known, index: Interval(self._range(low).low, last.high)})._range(body)
        if term.op is Op.PROD:
            if inner.low >= 1 or not inner.low >= 0:
                return _FROM_ONE if inner.low >= 1 else EVERYTHING
            return meet(UNIT_INTERVAL if inner.high <= 1 else NON_NEGATIVE, _sign_range(inner))
        # A hypothesis about this very sum would lead back here.
        plain = tuple(h for h in self.given if not _has_binder(h))
        outer = self if plain == self.given else Bounds(plain, self.known)
        has_terms = high is INFINITY or outer.shows(at_least(high, low))
        if unknown and has_terms and inner.low >= 0 and not low.random:
            first = self._range(instance(term, low))
            inner = meet(Interval(first.low, arb.pos_inf(), first.low_open, True), NON_NEGATIVE)
        return intervals.times(inner, _FROM_ONE if has_terms else NON_NEGATIVE)

    def shows(self, formula: Term) -> bool:
        """Whether the formula is plainly never false under the hypotheses."""
        if formula is TRUE or self.contradictory or formula in self.given:
            return True
        if formula.op in (Op.AND, Op.OR):
            return (all if formula.op is Op.AND else any)(map(self.shows, formula.args))
        if formula.op in BINDERS or formula.op not in COMPARISONS:
            return False
        term = formula.args[0]
        if self.range(term).signs <= SIGNS[formula.op]:
            return True
        if formula.op is Op.NE:
            return self._exceeds_hypothesis(term, True) or self._exceeds_hypothesis(scaled(-1, term), True)
        return formula.op is not Op.EQ and self._exceeds_hypothesis(term, formula.op is Op.GT)

    def _exceeds_hypothesis(self, term: Term, strict: bool) -> bool:
        """Whether `term` is a positive multiple of a hypothesis plus something plainly non-negative."""
        own = {rest: c for c, rest in map(split, summands(term)) if rest.free}
        for formula in self.given:
            if formula.op in INEQUALITIES:
                ratios = {own[rest] / c for c, rest in map(split, summands(formula.args[0])) if rest in own}
                enough = SIGNS[Op.GT if strict and formula.op is Op.GE else Op.GE]
                for ratio in ratios:
                    if ratio > 0 and self.range(minus(term, scaled(ratio, formula.args[0]))).signs <= enough:
                        return True
        return False


_IMAGES = {
    Op.EXP: intervals.exp,
    Op.LOG: intervals.log,
    Op.ABS: intervals.absolute,
    Op.FLOOR: intervals.floor,
}
_KNOWN_FUNCTIONS = {Op.ADD, Op.MUL, Op.POW, Op.MAX, Op.MIN, *_IMAGES}
_KNOWN_FUNCTIONS |= {Op.FACTORIAL, Op.HARMONIC, Op.BINOMIAL}


@lru_cache(maxsize=4096)
def _constant_range(term: Term) -> Interval | None:
    try:
        ball = arb(value(term, {}))
    except NoValue:
        return None
    return intervals.around(ball) if ball.is_finite() and (term is ZERO or not ball.contains(0)) else None


def _by_record(op: Op, argument: Interval) -> Interval:
    low, high = map(arb, op.record.within)
    within = Interval(low, high, not low.is_finite(), not high.is_finite())
    if not op.record.ball:
        return within
    function = getattr(arb, op.record.ball)
    if op.record.is_increasing:
        return intervals.increasing(function, argument, within)
    if not (argument.low.is_finite() and argument.high.is_finite()):
        return within
    return meet(intervals.around(function(argument.low.union(argument.high))), within)


def _has_binder(term: Term) -> bool:
    return any(part.op in BINDERS for part in subterms(term))


def _sign_range(within: Interval) -> Interval:
    return POSITIVE if within.signs == {1} else NON_NEGATIVE


def _general_power(base: Interval, exponent: Interval) -> Interval:
    if not base.low >= 0:
        size = intervals.absolute(base)
        return (
            Interval(arb(-1), arb(1))
            if size.high <= 1 and (size.low >= 1 or exponent.low >= 0)
            else EVERYTHING
        )
    if base.high == 0:
        return UNIT_INTERVAL
    result = intervals.exp(intervals.times(exponent, intervals.log(base)))
    if 0 in base.signs:
        return intervals.hull(result, UNIT_INTERVAL if 0 in exponent.signs else _RANGES[Op.EQ])
    return result


def _of_natural(op: Op, argument: Interval) -> Interval:
    whole = intervals.integers(meet(argument, NON_NEGATIVE))
    closed = Interval(whole.low, whole.high)
    # On the whole numbers both functions never fall, so the ends bound them.
    if op is Op.FACTORIAL:
        return intervals.increasing(lambda n: (n + 1).gamma(), closed, _FROM_ONE)
    return intervals.increasing(lambda n: (n + 1).digamma() + arb.const_euler(), closed, NON_NEGATIVE)


@lru_cache(maxsize=512)
def bounds_of(given: tuple[Term, ...]) -> Bounds:
    return Bounds(given)
