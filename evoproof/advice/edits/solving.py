"""Edits that are solved for: the constant, factor or term that makes two sides equal in every model."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from flint import fmpq

from evoproof.advice.edits import writing
from evoproof.advice.edits.catalogue import applied
from evoproof.advice.edits.edit import Change, Edit, Slip
from evoproof.advice.edits.places import Place, Stock
from evoproof.errors import ProofError
from evoproof.kernel import numeric
from evoproof.language.operators import RELATIONS, Op
from evoproof.language.terms import ONE, TWO, Term, links, make, number, subterms
from evoproof.language.types import NUMBERS, Sort
from evoproof.search.forms.display import plain
from evoproof.search.sampling.landscape import closed_forms

Values = Callable[[Term], Sequence[float] | None]
_Column = dict[int, float]  # by the model's number, where there is a value

_TOLERANCE = 1e-8
_LEAST_MODELS = 3  # with fewer, almost any product of names fits


def solved_edits(show: Term, context: Sequence[Term], values: Values) -> Iterator[Edit]:
    """Cheapest first. `values` gives a number's values in the same few models, NaN where it has none."""
    stock = Stock(show, context)
    found: dict[Term, Edit] = {}
    for comparison in stock.places:
        if comparison.term.op in (*RELATIONS, Op.CHAIN) and comparison.is_asserted and not comparison.bound:
            for first in range(len(comparison.term.args) - 1):
                for edit in _Equation(stock, comparison, first, values).edits():
                    if edit.show not in found or edit.cost < found[edit.show].cost:
                        found[edit.show] = edit
    return iter(sorted(found.values(), key=lambda edit: edit.cost))


class _Monomial(NamedTuple):
    """A constant times some pieces, divided by others."""

    cost: float
    constant: Term
    above: tuple[Term, ...] = ()
    below: tuple[Term, ...] = ()

    def times(self, term: Term) -> Term:
        for piece in self.above:
            term = writing.times(piece, term)
        for piece in self.below:
            term = writing.over(term, piece)
        ratio = writing.numeral_value(self.constant)
        if ratio is None:
            return writing.times(self.constant, term)
        return term if ratio == 1 else writing.scaled(ratio, term)


class _Equation:
    """Two neighbouring sides of a comparison, as an equation for what stands at one of their places."""

    def __init__(self, stock: Stock, comparison: Place, first: int, values: Values) -> None:
        self.stock, self.comparison, self.first, self.values = stock, comparison, first, values
        self.link = links(comparison.term)[first]

    def column(self, term: Term | None) -> _Column:
        found = None if term is None else self.values(term)
        return {model: value for model, value in enumerate(found or ()) if math.isfinite(value)}

    def as_number(self, side: Term) -> Term | None:
        """Vectors are compared along one of the vectors that they are made of."""
        if side.sort is Sort.VECTOR:
            parts = subterms(*self.link.args)
            along = next(part for part in parts if part.kind is side.kind and part.free <= self.link.free)
            return make(Op.DOT, [side, along])
        return side if side.sort in NUMBERS else None

    def gaps(self, place: Place | None = None, new: Term = ONE) -> _Column:
        """The left side less the right, with `new` at `place`. What is only rounding counts as 0."""
        comparison = self.comparison.term
        if place is not None:
            try:
                comparison = writing.rewritten(comparison, place.path[len(self.comparison.path) :], new)
            except ProofError:
                return {}
        left, right = (self.column(self.as_number(s)) for s in comparison.args[self.first : self.first + 2])
        return {
            model: 0 if _agree(value, right[model]) else value - right[model]
            for model, value in left.items()
            if model in right
        }

    def edits(self) -> Iterator[Edit]:
        depth, printed = len(self.comparison.path), self.gaps()
        for place in self.stock.places:
            side = place.path[depth : depth + 1]
            if place.path[:depth] != self.comparison.path or side not in ((self.first,), (self.first + 1,)):
                continue
            found = list(self.exact_value(place))
            if any(printed.values()):
                found += (each for each in self.solutions(place, printed) if self.fits(place, each[2]))
            for cost, slip, new in found:
                # Whatever its slip, it must not work by cancelling or copying what is there.
                edited = applied(self.stock.show, [Change(place.path, place.term, new)], Slip.TERM)
                if edited is not None and edited is not self.stock.show:
                    yield Edit.between(self.stock.show, edited, slip, cost)

    def fits(self, place: Place, new: Term) -> bool:
        gaps = self.gaps(place, new)
        return bool(gaps) and not any(gaps.values())

    def exact_value(self, place: Place) -> Iterator[tuple[float, Slip, Term]]:
        """A computed value may have more digits than a float."""
        if place.outer is not self.comparison or writing.numeral_value(place.term) is None:
            return
        other = self.link.args[place.term is self.link.args[0]]
        with suppress(numeric.NoValue):
            if not other.free and type(value := numeric.value(other, {})) is fmpq:
                yield 0.2, Slip.CONSTANT, writing.numeral(Fraction(int(value.p), int(value.q)))

    def solutions(self, place: Place, printed: _Column) -> Iterator[tuple[float, Slip, Term]]:
        term = place.term
        is_number = term.op is Op.NUM and place.is_value
        is_sum = term.op is Op.ADD or place.outer is self.comparison
        if place.is_whole_product and not is_number:
            trials = (make(Op.MUL, [number(ratio), term]) for ratio in (2, 3))
            steps = _roots(printed, *(self.gaps(place, trial) for trial in trials))
            for factor in self.monomials({model: 1 + step for model, step in steps.items()}):
                slip = Slip.FACTOR if factor.above or factor.below else Slip.CONSTANT
                yield 0.24 + factor.cost + (0.06 if term.op is Op.ADD else 0), slip, factor.times(term)
        if place.is_value and term.sort in NUMBERS and (is_number or is_sum):
            trials = (make(Op.ADD, [term, step]) for step in (ONE, TWO))
            steps = _roots(printed, *(self.gaps(place, trial) for trial in trials))
            if is_number:
                for value in self.monomials({model: term.value + step for model, step in steps.items()}):
                    slip = Slip.FACTOR if value.above or value.below else Slip.CONSTANT
                    yield 0.22 + value.cost, slip, value.times(ONE)
            for lost in self.monomials(steps) if term.free else ():
                yield 0.36 + lost.cost, Slip.TERM, writing.total([*writing.summands(term), lost.times(ONE)])

    @cached_property
    def powers(self) -> list[tuple[_Monomial, _Column]]:
        """Each piece that is a number, its square and its root, above the bar and below it."""
        found = []
        for piece, cost in self.stock.pieces(self.comparison).items():
            column = self.column(piece) if piece.sort in NUMBERS and piece not in self.link.args else {}
            forms = [(0.1, piece, column)]
            if column and piece.op not in (Op.POW, Op.SQRT, Op.MUL, Op.DIV):
                forms.append((0.14, writing.power(piece, TWO), {m: x * x for m, x in column.items()}))
                forms.append((0.16, make(Op.SQRT, [piece]), {m: x**0.5 for m, x in column.items() if x > 0}))
            for extra, form, own in forms if len({*column.values()}) > 1 else ():
                inverses = {model: 1 / value for model, value in own.items() if value}
                found.append((_Monomial(cost + extra, ONE, above=(form,)), own))
                found.append((_Monomial(cost + extra + 0.02, ONE, below=(form,)), inverses))
        return sorted(found, key=lambda pair: pair[0].cost)

    def monomials(self, wanted: _Column) -> Iterator[_Monomial]:
        """The plainest product of a constant and at most two pieces that has these values, if any has."""
        wanted = {model: value for model, value in wanted.items() if abs(value) > _TOLERANCE}
        if (constant := _constant(list(wanted.values()))) is not None:
            yield constant
        elif len(wanted) >= _LEAST_MODELS:
            yield from sorted(self.products(wanted), key=lambda monomial: monomial.cost)[:1]

    def products(self, wanted: _Column) -> Iterator[_Monomial]:
        usable = [(part, [own.get(model, 0) for model in wanted]) for part, own in self.powers]
        usable = [(_Monomial(0, ONE), [1.0] * len(wanted)), *(pair for pair in usable if all(pair[1]))]
        by_shape = {_shape(own): (part, own) for part, own in reversed(usable)}
        for first, own in usable:
            rest = [value / divisor for value, divisor in zip(wanted.values(), own, strict=True)]
            if (match := by_shape.get(_shape(rest))) is None:
                continue
            second, other = match
            if (constant := _constant([x / y for x, y in zip(rest, other, strict=True)])) is not None:
                cost = constant.cost + first.cost + second.cost
                yield _Monomial(
                    cost, constant.constant, first.above + second.above, first.below + second.below
                )


def _agree(one: float, other: float) -> bool:
    return math.isclose(one, other, rel_tol=_TOLERANCE, abs_tol=_TOLERANCE**1.5)


def _roots(at_0: _Column, at_1: _Column, at_2: _Column) -> _Column:
    """Where the gap vanishes, if it is a quotient of two linear functions, which keeps cross ratios."""
    roots = {}
    for model in (model for model in at_0 if model in at_1 and model in at_2):
        first, last = at_0[model] * (at_1[model] - at_2[model]), at_2[model] * (at_1[model] - at_0[model])
        if first + last and math.isfinite(first + last):
            roots[model] = 2 * first / (first + last)
    return roots


def _shape(values: Sequence[float]) -> tuple[str, ...]:
    """The same for lists that differ by a constant factor."""
    return tuple(f"{value / values[0]:.4e}" for value in values[1:4]) if values[0] else ()


def _constant(values: Sequence[float]) -> _Monomial | None:
    """A short number that all the values are near, at a cost that grows with its length."""
    if not values or not all(math.isclose(value, values[0], rel_tol=1e-6) for value in values):
        return None
    with suppress(ProofError):
        for form in closed_forms(sorted(values)[len(values) // 2], _TOLERANCE):
            if form.op is not Op.NUM:
                return _Monomial(0.12, plain(form))
            length = abs(form.value.numerator) * form.value.denominator
            return _Monomial(0.02 * math.log2(length), writing.numeral(form.value)) if length else None
    return None
